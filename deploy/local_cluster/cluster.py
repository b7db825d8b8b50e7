"""What a cluster consists of, and cluster.json, where other programs read it."""

import fcntl
import json
import os
import random
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, fields
from ipaddress import IPv4Network
from pathlib import Path
from typing import Any

LOOPBACK = "127.0.0.1"
# Under load, clients take the ports from 32768 up.
PORTS = range(10_000, 32_768)
FLAGFALL_ROLES = ("shard", "matchmaker", "fanout", "gateway")
FIRST_CELL = "cell-1"


class ClusterError(Exception):
    """Something that the user can put right. The message says what."""


@dataclass
class Process:
    name: str
    role: str
    port: int | None
    # Kafka's is that of its controller, a Postgres's that of its Patroni, and etcd's that for peers.
    admin_port: int | None
    pid: int | None = None
    # Tells the process from a later one with the same pid.
    started_at_tick: int | None = None
    host: str = LOOPBACK
    # The blow that `heal` has yet to undo.
    struck: str | None = None
    # None for what stands between or in front of the cells.
    cell: str | None = FIRST_CELL

    @property
    def address(self) -> str:
        return f"{self.host}:{self.port}"

    @property
    def admin_address(self) -> str:
        return f"{self.host}:{self.admin_port}"

    def urls(self) -> dict[str, str]:
        urls = {"url": f"http://{self.address}"} if self.role in ("gateway", "fanout", "balancer") else {}
        has_admin_url = self.role in (*FLAGFALL_ROLES, "balancer")
        return urls | ({"admin_url": f"http://{self.admin_address}"} if has_admin_url else {})


@dataclass(frozen=True)
class Layout:
    """How the stores are set up. Only the first cell has standbys, or several brokers."""

    standbys: int = 0
    brokers: int = 1
    database_route: str = "proxy"
    cell_count: int = 1
    # The round trip between any two cells. With one, each cell is a region.
    cell_distance_ms: int | None = None

    def stores(self) -> dict[str, int]:
        around_patroni = {"etcd": 1, "postgres-proxy": 1} if self.standbys else {}
        return {"postgres": 1 + self.standbys, "redis": 1, "kafka": self.brokers} | around_patroni


@dataclass(frozen=True)
class Cell:
    """A view of a cluster's processes. A cluster without further cells is its first."""

    name: str
    region: str
    layout: Layout
    everyone: list[Process]

    @property
    def is_first(self) -> bool:
        return self.name == FIRST_CELL

    @property
    def processes(self) -> list[Process]:
        return [process for process in self.everyone if process.cell == self.name]

    def with_role(self, *roles: str) -> list[Process]:
        return [process for process in self.processes if process.role in roles]

    @property
    def database_url(self) -> str:
        (entrance,) = self.with_role("postgres-proxy" if self.layout.standbys else "postgres")
        return f"postgres://flagfall@{entrance.address}/postgres"

    @property
    def database_hosts_url(self) -> str:
        hosts = ",".join(member.address for member in self.with_role("postgres"))
        return f"postgres://flagfall@{hosts}/postgres?target_session_attrs=read-write"

    @property
    def redis_url(self) -> str:
        return f"redis://{self.with_role('redis')[0].address}"

    @property
    def kafka_brokers(self) -> str:
        return ",".join(broker.address for broker in self.with_role("kafka"))


@dataclass
class Cluster:
    folder: Path
    id: str
    admin_token: str
    broker: str
    # The FLAGFALL_* variables of `up`, so that a process started later is set up like the rest.
    settings: dict[str, str]
    layout: Layout
    # The addresses of its namespaces, if it has any.
    network: str | None = None
    processes: list[Process] = field(default_factory=list)

    def with_role(self, *roles: str) -> list[Process]:
        return [process for process in self.processes if process.role in roles]

    def named(self, name: str) -> Process:
        for process in self.processes:
            if process.name == name:
                return process
        raise ClusterError(f"there is no process {name!r}; choose from {', '.join(p.name for p in self.processes)}")

    @property
    def cells(self) -> list[Cell]:
        names = [f"cell-{number + 1}" for number in range(self.layout.cell_count)]
        are_apart = self.layout.cell_distance_ms is not None
        return [
            Cell(name, name if are_apart else "local", self.layout if name == FIRST_CELL else Layout(), self.processes)
            for name in names
        ]

    @property
    def first_cell(self) -> Cell:
        return self.cells[0]

    def cell(self, name: str | None) -> Cell:
        for cell in self.cells:
            if cell.name == name:
                return cell
        raise ClusterError(f"there is no cell {name!r}; choose from {', '.join(cell.name for cell in self.cells)}")

    def entrance(self, cell: Cell) -> Process:
        """The balancer that leads only to this cell."""
        return self.named(f"{cell.name}-balancer" if self.layout.cell_count > 1 else "balancer")

    def add(self, role: str, cell: Cell | None = None) -> Process:
        is_one_of_several = cell and (role in FLAGFALL_ROLES or cell.layout.stores().get(role, 1) > 1)
        name = f"{role}-{len(cell.with_role(role)) + 1}" if cell and is_one_of_several else role
        if cell and (role == "balancer" or not cell.is_first):
            name = f"{cell.name}-{name}"
        process = Process(name, role, None, None, host=self._free_host(), cell=cell.name if cell else None)
        self.processes.append(process)
        if role not in ("matchmaker", "delay-line"):
            process.port = self._free_port()
        if is_one_of_several or role in ("balancer", "kafka", "etcd", "postgres-proxy"):
            process.admin_port = self._free_port()
        return process

    def namespace(self, process: Process) -> str | None:
        if process.role == "delay-line":
            return self.id  # Where the bridges are.
        return f"{self.id}-{process.name}" if self.network else None

    @property
    def callers_host(self) -> str:
        """Where connections from outside the namespaces come from."""
        return str(IPv4Network(self.network)[1]) if self.network else LOOPBACK

    def log(self, name: str) -> Path:
        return self.folder / f"{name}.log"

    def save(self) -> None:
        cells = [
            {"name": cell.name, "region": cell.region, **self.entrance(cell).urls(), "database_url": cell.database_url}
            for cell in self.cells
        ]
        described = {
            **self.named("balancer").urls(),
            "admin_token": self.admin_token,
            "database_url": self.first_cell.database_url,
            "database_hosts_url": self.first_cell.database_hosts_url,
            "redis_url": self.first_cell.redis_url,
            "kafka_brokers": self.first_cell.kafka_brokers,
            "id": self.id,
            "broker": self.broker,
            **asdict(self.layout),
            "network": self.network,
            "settings": self.settings,
            "cells": cells,
            "processes": [asdict(process) | process.urls() for process in self.processes],
        }
        draft = self.folder / "cluster.json.new"
        draft.touch(mode=0o600)
        draft.write_text(json.dumps(described, indent=2) + "\n")
        draft.replace(self.folder / "cluster.json")

    @staticmethod
    def load(folder: Path) -> "Cluster":
        path = folder / "cluster.json"
        try:
            saved = json.loads(path.read_text())
            processes = [Process(**_fields_of(Process, each)) for each in saved["processes"]]
            layout = Layout(**_fields_of(Layout, saved))
            return Cluster(**_fields_of(Cluster, saved) | {"folder": folder, "layout": layout, "processes": processes})
        except FileNotFoundError:
            raise ClusterError(f"there is no cluster in {folder}; `up` makes one") from None
        except (ValueError, KeyError, TypeError) as error:
            raise ClusterError(f"{path} is not as `up` wrote it: {error!r}") from None

    def _free_host(self) -> str:
        if not self.network:
            return LOOPBACK
        addresses = list(IPv4Network(self.network).hosts())[1:]
        if len(self.processes) >= len(addresses):
            raise ClusterError(f"a cluster with namespaces has at most {len(addresses)} processes")
        return str(addresses[len(self.processes)])

    def _free_port(self) -> int:
        taken = {port for process in self.processes for port in (process.port, process.admin_port)}
        for port in random.sample(PORTS, 200):
            with socket.socket() as probe, suppress(OSError):
                probe.bind((LOOPBACK, port))
                if port not in taken:
                    return port
        raise ClusterError(f"found no free port from {PORTS.start} to {PORTS.stop - 1}")


def _fields_of(kind: type, saved: dict[str, Any]) -> dict[str, Any]:
    return {each.name: saved[each.name] for each in fields(kind) if each.name in saved}


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes commands on one cluster take turns."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
