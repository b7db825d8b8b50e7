"""The verbs that break a cluster and mend it. Each gives a report, whose times are Unix milliseconds."""

import signal
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import product

from . import kafka, launch, network, patroni, processes, replication
from .cluster import Cluster, ClusterError, Process

Report = dict[str, object]

TARGETS = ("primary", "standbys", "kafka-leader")
BLOWS = ("kill", "freeze", "cut", "crash")


def strike(cluster: Cluster, target: str, blow: str) -> Report:
    victims = _chosen(cluster, target)
    if blow == "crash" and target == "kafka-leader":
        raise ClusterError("only Postgres can `crash`, because only Patroni would start it again")
    at_ms = _now_ms()
    if blow == "cut":
        everyone = [cluster.callers_host, *(process.host for process in cluster.processes)]
        network.cut(cluster, _both_ways([victim.host for victim in victims], everyone))
    else:
        pids = [pid for victim in victims for pid in patroni.server(cluster, victim)]
        frozen = processes.freeze_families(pids if blow == "crash" else pids + processes.pids(victims))
        if blow != "freeze":
            processes.kill(frozen)
    if blow != "crash":
        for victim in victims:
            victim.struck = blow
        cluster.save()
    return {"victims": [victim.name for victim in victims], "at_ms": at_ms}


def cut(cluster: Cluster, sender: str, receiver: str, one_way: bool) -> Report:
    senders, receivers = _chosen(cluster, sender), _chosen(cluster, receiver)
    hosts = [each.host for each in senders], [each.host for each in receivers]
    network.cut(cluster, product(*hosts) if one_way else _both_ways(*hosts))
    return {"victims": [each.name for each in senders], "at_ms": _now_ms()}


def promote(cluster: Cluster) -> Report:
    (former,), standbys = _chosen(cluster, "primary"), _chosen(cluster, "standbys")
    if not former.struck:
        raise ClusterError(f"the primary, {former.name}, is well: `strike` it first, or use `switchover`")
    since, lost = replication.log_ends(cluster), [standby for standby in standbys if standby.struck]
    if lost:
        _reconnect(cluster, lost)
        _revive(cluster, lost)
        launch.wait_until_ready(cluster, lost)
    replication.end_lease(cluster)
    return _watch_promotion(cluster, since, lambda: replication.force_failover(standbys) if lost else None)


def switchover(cluster: Cluster) -> Report:
    (former,) = _chosen(cluster, "primary")
    if not replication.is_whole(cluster):
        raise ClusterError("a switchover needs the primary and every standby: `heal` first")
    promotion = _watch_promotion(cluster, replication.log_ends(cluster), lambda: replication.switch_over(former))
    return {"victims": [former.name]} | promotion


def heal(cluster: Cluster) -> Report:
    network.mend(cluster)
    report: Report = {"at_ms": _now_ms(), "primary": None, "writable_at_ms": None}
    victims = [process for process in cluster.processes if process.struck]
    _revive(cluster, victims)
    if cluster.layout.standbys:
        report["writable_at_ms"] = replication.first_commit_ms(cluster)
        replication.wait(cluster, "the standbys did not rejoin", lambda: replication.is_whole(cluster))
        report["primary"] = _chosen(cluster, "primary")[0].name
    launch.wait_until_ready(cluster, victims)
    return report


def _watch_promotion(cluster: Cluster, since: dict[str, int], order: Callable[[], None]) -> Report:
    with ThreadPoolExecutor() as pool:
        ordered = pool.submit(order)

        def is_promoted() -> bool:
            if ordered.done():
                ordered.result()
            return replication.promotion(cluster, since) is not None

        replication.wait(cluster, "no standby was promoted", is_promoted)
        promotion = replication.promotion(cluster, since)
        assert promotion
        has_standby = sum(not member.struck for member in cluster.first_cell.with_role("postgres")) > 1
        writable_at_ms = replication.first_commit_ms(cluster) if has_standby else None
    return {"primary": promotion[0].name, "promoted_at_ms": promotion[1], "writable_at_ms": writable_at_ms}


def _reconnect(cluster: Cluster, victims: list[Process]) -> None:
    """Joins them again to all but the others that were struck. What a dead primary had yet to send must stay lost."""
    if cluster.network:
        well = [cluster.callers_host, *(each.host for each in cluster.processes if each in victims or not each.struck)]
        network.mend_only(cluster, _both_ways([victim.host for victim in victims], well))


def _revive(cluster: Cluster, victims: list[Process]) -> None:
    for victim in victims:
        if processes.is_running(victim):
            pids = patroni.server(cluster, victim) + processes.pids([victim])
            processes.send(processes.freeze_families(pids) if victim.struck == "freeze" else [], signal.SIGCONT)
            victim.struck = None
    cluster.save()
    launch.spawn(cluster, [victim for victim in victims if victim.struck])


def _chosen(cluster: Cluster, name: str) -> list[Process]:
    if name == "kafka-leader":
        brokers = cluster.first_cell.with_role("kafka")
        if cluster.broker == "memory":
            raise ClusterError("the in-memory broker has no leader")
        return [brokers[kafka.leader([cluster.folder / broker.name for broker in brokers])]]
    if name in ("primary", "standbys"):
        if not cluster.layout.standbys:
            raise ClusterError(f"only a cluster that was started with --standbys has a {name.removesuffix('s')}")
        primary = replication.leader(cluster) or replication.last_leader(cluster)
        members = cluster.first_cell.with_role("postgres")
        return [member for member in members if (member is primary) == (name == "primary")]
    if name in (cell.name for cell in cluster.cells):
        return cluster.cell(name).processes
    roles = ("postgres", "postgres-proxy") if name == "postgres" else (name,)
    return cluster.with_role(*roles) or [cluster.named(name)]


def _both_ways(these: list[str], those: list[str]) -> set[tuple[str, str]]:
    return {*product(these, those), *product(those, these)}


def _now_ms() -> int:
    return time.time_ns() // 1_000_000
