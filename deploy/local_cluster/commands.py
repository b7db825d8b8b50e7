"""The verbs of `local-cluster`."""

import os
import resource
import secrets
import time
from pathlib import Path

from . import postgres, processes, roles, tools
from .cluster import FLAGFALL_ROLES, Cluster, ClusterError, Process, locked

STORES = ("postgres", "redis", "kafka")
READY_S = 90
# Several of the checks in haproxy.cfg.
BALANCER_NOTICES_S = 0.5


def up(folder: Path, counts: dict[str, int]) -> str:
    """Returns the cluster's URL. Data that an earlier cluster left in the folder is kept."""
    broker = os.environ.get("LOCAL_CLUSTER_BROKER", "").strip().lower() or "kafka"
    if broker not in ("kafka", "memory"):
        raise ClusterError(f"LOCAL_CLUSTER_BROKER is {broker!r}; it can be `kafka` or `memory`")
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        _retire_earlier_cluster(folder)
        settings = roles.callers_settings() | {"FLAGFALL_BIN": tools.flagfall()}
        token = settings.pop("FLAGFALL_ADMIN_TOKEN", "") or secrets.token_hex(16)
        cluster = Cluster(folder, f"flagfall-{secrets.token_hex(4)}", token, broker, settings)
        for role, count in (dict.fromkeys(STORES, 1) | counts | {"balancer": 1}).items():
            for _ in range(count):
                cluster.add(role)
        cluster.log("kafka").unlink(missing_ok=True)  # It may name an earlier broker's port.
        try:
            _launch(cluster, cluster.with_role(*STORES))
            roles.migration(cluster).run(cluster.log("migrate"))
            _launch(cluster, cluster.with_role(*FLAGFALL_ROLES))
            _launch(cluster, cluster.with_role("balancer"))
        except BaseException:
            _end_all(cluster)
            raise
        return cluster.named("balancer").urls()["url"]


def start(folder: Path, name: str) -> None:
    with locked(folder):
        cluster = Cluster.load(folder)
        process = cluster.named(name)
        if process.role == "kafka" and cluster.broker == "memory":
            raise ClusterError("the in-memory broker cannot return to its port; only Apache Kafka can be started again")
        # A process that was signalled a moment ago may still be on its way out.
        if not processes.wait_until(lambda: not processes.is_running(process), timeout_s=5):
            raise ClusterError(f"{name} is still running, as process {process.pid}")
        _launch(cluster, [process])


def add_shard(folder: Path) -> str:
    with locked(folder):
        cluster = Cluster.load(folder)
        shard = cluster.add("shard")
        _launch(cluster, [shard])
        return shard.name


def upgrade(folder: Path) -> None:
    """Takes the caller's binary and FLAGFALL_* variables, as `up` would, and keeps the admin token."""
    with locked(folder):
        cluster = Cluster.load(folder)
        cluster.settings |= roles.callers_settings() | {"FLAGFALL_BIN": tools.flagfall()}
        cluster.settings.pop("FLAGFALL_ADMIN_TOKEN", None)
        roles.migration(cluster).run(cluster.log("migrate"))
        # Shards go last, so that a cluster token can be brought in: by then all their callers show it.
        for role in reversed(FLAGFALL_ROLES):
            for process in cluster.with_role(role):
                processes.end([process])
                _launch(cluster, [process])
                if role in ("gateway", "fanout"):
                    time.sleep(BALANCER_NOTICES_S)


def down(folder: Path) -> None:
    if (folder / "cluster.json").exists():
        with locked(folder):
            _end_all(Cluster.load(folder))


def _retire_earlier_cluster(folder: Path) -> None:
    if (folder / "cluster.json").exists():
        earlier = Cluster.load(folder)
        if any(map(processes.is_running, earlier.processes)):
            raise ClusterError(f"a cluster is running in {folder}; take it `down` first")
        postgres.end_orphans(earlier)


def _launch(cluster: Cluster, group: list[Process]) -> None:
    _, most_descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_descriptors, most_descriptors))
    for process in group:
        process.pid = roles.command(cluster, process).spawn(cluster.log(process.name)).pid
        process.started_at_tick = processes.started_at_tick(process.pid)
        cluster.save()
    for process in group:
        _wait_until_ready(cluster, process)


def _wait_until_ready(cluster: Cluster, process: Process) -> None:
    def is_ready() -> bool:
        if not processes.is_running(process):
            raise processes.failure(f"{process.name} ended", cluster.log(process.name))
        return roles.is_ready(cluster, process)

    if not processes.wait_until(is_ready, READY_S):
        raise processes.failure(f"{process.name} was not ready in {READY_S} s", cluster.log(process.name))


def _end_all(cluster: Cluster) -> None:
    # The stores go last, because a stopping shard writes to them.
    processes.end(cluster.with_role("balancer", *FLAGFALL_ROLES))
    processes.end(cluster.with_role("redis", "kafka"))
    postgres.stop(cluster)
