"""The verbs that start, change and end a cluster."""

import os
import secrets
import signal
import time
from pathlib import Path

from . import network, patroni, postgres, processes, replication, roles, tools
from .cluster import FLAGFALL_ROLES, Cluster, ClusterError, Layout, locked
from .launch import launch

# Several of the checks in haproxy.cfg.
BALANCER_NOTICES_S = 0.5


def up(folder: Path, counts: dict[str, int], layout: Layout, namespaces: bool) -> str:
    """Returns the cluster's URL. Data that an earlier cluster left in the folder is kept."""
    broker = os.environ.get("LOCAL_CLUSTER_BROKER", "").strip().lower() or "kafka"
    if broker not in ("kafka", "memory"):
        raise ClusterError(f"LOCAL_CLUSTER_BROKER is {broker!r}; it can be `kafka` or `memory`")
    if broker == "memory" and (namespaces or layout.brokers > 1):
        raise ClusterError("the in-memory broker is one process on loopback: unset LOCAL_CLUSTER_BROKER")
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        name = _retire_earlier_cluster(folder, layout) or f"flagfall-{secrets.token_hex(4)}"
        settings = roles.callers_settings() | {"FLAGFALL_BIN": tools.flagfall()}
        token = settings.pop("FLAGFALL_ADMIN_TOKEN", "") or secrets.token_hex(16)
        cluster = Cluster(folder, name, token, broker, settings, layout, network.choose() if namespaces else None)
        for role, count in (layout.stores() | counts | {"balancer": 1}).items():
            for _ in range(count):
                cluster.add(role)
        cluster.log("kafka").unlink(missing_ok=True)  # It may name an earlier broker's port.
        try:
            network.make(cluster)
            _launch_stores(cluster)
            roles.migration(cluster).run(cluster.log("migrate"))
            launch(cluster, cluster.with_role(*FLAGFALL_ROLES))
            launch(cluster, cluster.with_role("balancer"))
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


def add_shard(folder: Path) -> str:
    with locked(folder):
        cluster = Cluster.load(folder)
        shard = cluster.add("shard")
        network.join(cluster, shard)
        launch(cluster, [shard])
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
                launch(cluster, [process])
                if role in ("gateway", "fanout"):
                    time.sleep(BALANCER_NOTICES_S)


def down(folder: Path) -> None:
    if (folder / "cluster.json").exists():
        with locked(folder):
            _end_all(Cluster.load(folder))


def _retire_earlier_cluster(folder: Path, layout: Layout) -> str | None:
    """Gives its id if the new cluster must keep it, as Patroni's members are known to etcd by it."""
    if not (folder / "cluster.json").exists():
        return None
    earlier = Cluster.load(folder)
    if processes.pids(earlier.processes):
        raise ClusterError(f"a cluster is running in {folder}; take it `down` first")
    if earlier.layout.stores() != layout.stores():
        flags = f"--standbys {earlier.layout.standbys} --brokers {earlier.layout.brokers}"
        raise ClusterError(f"the data in {folder} is that of a cluster with {flags}: give those, or another folder")
    _end_all(earlier)
    return earlier.id if layout.standbys else None


def _launch_stores(cluster: Cluster) -> None:
    launch(cluster, cluster.with_role("etcd"))
    launch(cluster, cluster.with_role("postgres", "redis", "kafka"))
    if cluster.layout.standbys:
        replication.wait(cluster, "the standbys did not join", lambda: replication.is_whole(cluster))
        launch(cluster, cluster.with_role("postgres-proxy"))


def _end_all(cluster: Cluster) -> None:
    # The stores go last, because a stopping shard writes to them.
    processes.end(cluster.with_role("balancer", *FLAGFALL_ROLES))
    # The last of several brokers would wait in vain for a quorum to let it go.
    processes.end(cluster.with_role("kafka"), signal.SIGKILL if cluster.layout.brokers > 1 else signal.SIGTERM)
    processes.end(cluster.with_role("redis"))
    (patroni if cluster.layout.standbys else postgres).stop(cluster)
    network.remove(cluster)
