"""The verbs that start, change and end a cluster."""

import os
import secrets
import signal
import time
from functools import partial
from pathlib import Path

from . import network, patroni, postgres, processes, replication, roles, tools
from .cluster import FLAGFALL_ROLES, Cluster, ClusterError, Layout, locked
from .launch import READY_S, launch

# Several of the checks in haproxy.cfg.
BALANCER_NOTICES_S = 0.5


def up(folder: Path, counts: dict[str, int], layout: Layout, namespaces: bool) -> str:
    """Returns the cluster's URL. Data that an earlier cluster left in the folder is kept."""
    broker = os.environ.get("LOCAL_CLUSTER_BROKER", "").strip().lower() or "kafka"
    if broker not in ("kafka", "memory"):
        raise ClusterError(f"LOCAL_CLUSTER_BROKER is {broker!r}; it can be `kafka` or `memory`")
    if layout.cell_distance_ms is not None and layout.cell_count == 1:
        raise ClusterError("a distance needs at least two --cells")
    namespaces = namespaces or layout.cell_distance_ms is not None
    if broker == "memory" and (namespaces or layout.brokers > 1):
        raise ClusterError("the in-memory broker is one process on loopback: unset LOCAL_CLUSTER_BROKER")
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        name = _retire_earlier_cluster(folder, layout) or f"flagfall-{secrets.token_hex(4)}"
        settings = roles.callers_settings() | {"FLAGFALL_BIN": tools.flagfall()}
        token = settings.pop("FLAGFALL_ADMIN_TOKEN", "") or secrets.token_hex(16)
        cluster = Cluster(folder, name, token, broker, settings, layout, network.choose() if namespaces else None)
        _add_processes(cluster, counts)
        for each in cluster.with_role("kafka"):
            cluster.log(each.name).unlink(missing_ok=True)  # It may name an earlier broker's port.
        try:
            network.make(cluster)
            launch(cluster, cluster.with_role("delay-line"))
            _launch_stores(cluster)
            _migrate(cluster)
            launch(cluster, cluster.with_role(*FLAGFALL_ROLES))
            launch(cluster, cluster.with_role("balancer"))
            _wait_for_cells(cluster)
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
        launch(cluster, [process])


def add_shard(folder: Path, cell: str) -> str:
    with locked(folder):
        cluster = Cluster.load(folder)
        shard = cluster.add("shard", cluster.cell(cell))
        network.join(cluster, shard)
        launch(cluster, [shard])
        return shard.name


def upgrade(folder: Path) -> None:
    """Takes the caller's binary and FLAGFALL_* variables, as `up` would, and keeps the admin token."""
    with locked(folder):
        cluster = Cluster.load(folder)
        cluster.settings |= roles.callers_settings() | {"FLAGFALL_BIN": tools.flagfall()}
        cluster.settings.pop("FLAGFALL_ADMIN_TOKEN", None)
        _migrate(cluster)
        # Shards go last, so that a cluster token can be brought in: by then all their callers show it.
        for role in reversed(FLAGFALL_ROLES):
            for process in cluster.with_role(role):
                processes.end([process])
                launch(cluster, [process])
                if role in ("gateway", "fanout"):
                    time.sleep(BALANCER_NOTICES_S)


def down(folder: Path, at_once: bool) -> None:
    if (folder / "cluster.json").exists():
        with locked(folder):
            _end_all(Cluster.load(folder), at_once)


def _retire_earlier_cluster(folder: Path, layout: Layout) -> str | None:
    """Gives its id if the new cluster must keep it, as Patroni's members are known to etcd by it."""
    if not (folder / "cluster.json").exists():
        return None
    earlier = Cluster.load(folder)
    if processes.pids(earlier.processes):
        raise ClusterError(f"a cluster is running in {folder}; take it `down` first")
    had = earlier.layout
    if (had.stores(), had.cell_count) != (layout.stores(), layout.cell_count):
        flags = f"--standbys {had.standbys} --brokers {had.brokers} --cells {had.cell_count}"
        raise ClusterError(f"the data in {folder} is that of a cluster with {flags}: give those, or another folder")
    _end_all(earlier)
    return earlier.id if layout.standbys else None


def _add_processes(cluster: Cluster, counts: dict[str, int]) -> None:
    for cell in cluster.cells:
        for role, count in (cell.layout.stores() | counts | ({} if cell.is_first else {"matchmaker": 0})).items():
            for _ in range(count):
                cluster.add(role, cell)
    cluster.add("balancer")
    if cluster.layout.cell_count > 1:
        for cell in cluster.cells:
            cluster.add("balancer", cell)
    if cluster.layout.cell_distance_ms is not None:
        cluster.add("delay-line")


def _migrate(cluster: Cluster) -> None:
    for cell in cluster.cells:
        roles.migration(cluster, cell).run(cluster.log("migrate"))


def _wait_for_cells(cluster: Cluster) -> None:
    """A new cell gets no games for its first seconds, although its processes are ready."""
    if cluster.layout.cell_count > 1 and cluster.with_role("shard"):
        for process in cluster.with_role("gateway", "matchmaker"):
            if not processes.wait_until(partial(roles.sees_every_cell_open, cluster, process), READY_S, poll_s=0.2):
                what = f"{process.name} did not see every cell open in {READY_S} s"
                raise processes.failure(what, cluster.log(process.name))


def _launch_stores(cluster: Cluster) -> None:
    launch(cluster, cluster.with_role("etcd"))
    launch(cluster, cluster.with_role("postgres", "redis", "kafka"))
    if cluster.layout.standbys:
        replication.wait(cluster, "the standbys did not join", lambda: replication.is_whole(cluster))
        launch(cluster, cluster.with_role("postgres-proxy"))


def _end_all(cluster: Cluster, at_once: bool = False) -> None:
    # The stores go last, because a stopping shard writes to them.
    processes.end(cluster.with_role("balancer", *FLAGFALL_ROLES))
    # The last of several brokers would wait in vain for a quorum to let it go.
    processes.end(cluster.with_role("kafka"), signal.SIGKILL if cluster.layout.brokers > 1 else signal.SIGTERM)
    processes.end(cluster.with_role("redis"))
    for cell in cluster.cells:
        if cell.layout.standbys:
            patroni.stop(cluster)
        else:
            postgres.stop(cluster, cell, at_once)
    processes.end(cluster.with_role("delay-line"))
    network.remove(cluster)
