"""What a cluster consists of, and cluster.json, where other programs read it."""

import fcntl
import json
import os
import random
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

HOST = "127.0.0.1"
# Under load, clients take the ports from 32768 up.
PORTS = range(10_000, 32_768)
FLAGFALL_ROLES = ("shard", "matchmaker", "fanout", "gateway")


class ClusterError(Exception):
    """Something that the user can put right. The message says what."""


@dataclass
class Process:
    name: str
    role: str
    port: int | None
    # Kafka's is that of its controller.
    admin_port: int | None
    pid: int | None = None
    # Tells the process from a later one with the same pid.
    started_at_tick: int | None = None

    @property
    def address(self) -> str:
        return f"{HOST}:{self.port}"

    @property
    def admin_address(self) -> str:
        return f"{HOST}:{self.admin_port}"

    def urls(self) -> dict[str, str]:
        urls = {"url": f"http://{self.address}"} if self.role in ("gateway", "fanout", "balancer") else {}
        has_admin_url = self.role in (*FLAGFALL_ROLES, "balancer")
        return urls | ({"admin_url": f"http://{self.admin_address}"} if has_admin_url else {})


@dataclass
class Cluster:
    folder: Path
    id: str
    admin_token: str
    broker: str
    # The FLAGFALL_* variables of `up`, so that a process started later is set up like the rest.
    settings: dict[str, str]
    processes: list[Process] = field(default_factory=list)

    def with_role(self, *roles: str) -> list[Process]:
        return [process for process in self.processes if process.role in roles]

    def named(self, name: str) -> Process:
        for process in self.processes:
            if process.name == name:
                return process
        raise ClusterError(f"there is no process {name!r}; choose from {', '.join(p.name for p in self.processes)}")

    def add(self, role: str) -> Process:
        name = f"{role}-{len(self.with_role(role)) + 1}" if role in FLAGFALL_ROLES else role
        process = Process(name, role, port=None, admin_port=None)
        self.processes.append(process)
        if role != "matchmaker":
            process.port = self._free_port()
        if role in (*FLAGFALL_ROLES, "balancer", "kafka"):
            process.admin_port = self._free_port()
        return process

    def log(self, name: str) -> Path:
        return self.folder / f"{name}.log"

    @property
    def database_url(self) -> str:
        return f"postgres://flagfall@{self.named('postgres').address}/postgres"

    @property
    def redis_url(self) -> str:
        return f"redis://{self.named('redis').address}"

    @property
    def kafka_brokers(self) -> str:
        return self.named("kafka").address

    def save(self) -> None:
        described = {
            **self.named("balancer").urls(),
            "admin_token": self.admin_token,
            "database_url": self.database_url,
            "redis_url": self.redis_url,
            "kafka_brokers": self.kafka_brokers,
            "id": self.id,
            "broker": self.broker,
            "settings": self.settings,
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
            processes = [Process(*(each[key.name] for key in fields(Process))) for each in saved["processes"]]
            return Cluster(folder, saved["id"], saved["admin_token"], saved["broker"], saved["settings"], processes)
        except FileNotFoundError:
            raise ClusterError(f"there is no cluster in {folder}; `up` makes one") from None
        except (ValueError, KeyError, TypeError) as error:
            raise ClusterError(f"{path} is not as `up` wrote it: {error!r}") from None

    def _free_port(self) -> int:
        taken = {port for process in self.processes for port in (process.port, process.admin_port)}
        for port in random.sample(PORTS, 200):
            with socket.socket() as probe, suppress(OSError):
                probe.bind((HOST, port))
                if port not in taken:
                    return port
        raise ClusterError(f"found no free port from {PORTS.start} to {PORTS.stop - 1}")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes commands on one cluster take turns."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
