"""Who leads the members under Patroni, and how the lead is made to change."""

import base64
import json
import re
import subprocess
import time
from collections.abc import Callable
from typing import Any

from . import processes, tools
from .cluster import Cluster, ClusterError, Process
from .request import request

PATIENCE_S = 120
# Each question costs Patroni a query.
POLL_S = 0.1
PROMOTED = re.compile(rb"^(\d+)\.(\d{3}) \[\d+\] LOG:  database system is ready to accept connections", re.MULTILINE)


def leader(cluster: Cluster) -> Process | None:
    """As etcd has it, which also knows when the member is dead or silent."""
    name = _value(cluster, "leader")
    return cluster.named(name) if name else None


def last_leader(cluster: Cluster) -> Process:
    """Known also between the end of its lease and the next promotion."""
    return cluster.named(json.loads(_value(cluster, "sync"))["leader"])


def end_lease(cluster: Cluster) -> None:
    """What etcd does by itself once the leader has been silent for `ttl`."""
    if entry := _entry(cluster, "leader"):
        request(f"http://{cluster.named('etcd').address}/v3/lease/revoke", json.dumps({"ID": entry["lease"]}))


def force_failover(standbys: list[Process]) -> None:
    """Patroni may have taken lost standbys off its list, and then promotes one only by order."""
    candidate = max(standbys, key=_position)
    _order(candidate, "failover", {"candidate": candidate.name})


def switch_over(primary: Process) -> None:
    # With a candidate named, the other standby would sleep for 2 s before it followed.
    _order(primary, "switchover", {"leader": primary.name})


def log_ends(cluster: Cluster) -> dict[str, int]:
    return {member.name: cluster.log(member.name).stat().st_size for member in cluster.first_cell.with_role("postgres")}


def promotion(cluster: Cluster, since: dict[str, int]) -> tuple[Process, int] | None:
    """The member whose log has told of its promotion after these places, and the Unix time of that in ms."""
    for name, place in since.items():
        with cluster.log(name).open("rb") as log:
            log.seek(place)
            if found := PROMOTED.search(log.read()):
                return cluster.named(name), int(found[1] + found[2])
    return None


def first_commit_ms(cluster: Cluster) -> int:
    """Waits until a primary has committed something, which takes a standby's word. It leaves no row behind."""
    statement = "select pg_logical_emit_message(true, 'local-cluster', '')"

    def commits() -> bool:
        if not (primary := leader(cluster)):
            return False
        url = f"postgres://flagfall@{primary.address}/postgres?connect_timeout=2"
        try:
            psql = [tools.postgres("psql"), "--no-psqlrc", url, "--command", statement]
            done = subprocess.run(psql, capture_output=True, timeout=10, check=False)
        except subprocess.TimeoutExpired:
            return False
        return done.returncode == 0 and not done.stderr  # A wait that was cut short is only a warning.

    wait(cluster, "no primary could commit", commits)
    return time.time_ns() // 1_000_000


def is_whole(cluster: Cluster) -> bool:
    """Whether every standby streams from the primary, confirms its commits, and may take its place."""
    if not (primary := leader(cluster)):
        return False
    standbys = {member.name for member in cluster.first_cell.with_role("postgres") if member is not primary}
    streams = _status(primary).get("replication", [])
    confirming = {each["application_name"] for each in streams if each["sync_state"] in ("sync", "quorum")}
    eligible = json.loads(_value(cluster, "sync") or "{}").get("sync_standby") or ""
    return standbys == confirming == set(eligible.split(",")) and all(
        _status(cluster.named(name)).get("replication_state") == "streaming" for name in standbys
    )


def wait(cluster: Cluster, failure: str, condition: Callable[[], bool]) -> None:
    if not processes.wait_until(condition, PATIENCE_S, POLL_S):
        raise ClusterError(f"{failure} in {PATIENCE_S} s: see {cluster.log('postgres-*')}")


def _order(member: Process, action: str, body: dict[str, str]) -> None:
    """Patroni answers up to a second after it is done. 503 says only that it did not care to wait any longer."""
    status, answer = request(f"http://{member.admin_address}/{action}", json.dumps(body), timeout_s=PATIENCE_S)
    if status not in (200, 503):
        raise ClusterError(f"Patroni refused the {action}: {answer}")


def _position(standby: Process) -> int:
    log = _status(standby).get("xlog", {})
    return int(max(log.get("received_location") or 0, log.get("replayed_location") or 0))


def _status(member: Process) -> dict[str, Any]:
    status, answer = request(f"http://{member.admin_address}/patroni", timeout_s=2)
    return dict(json.loads(answer)) if status else {}


def _value(cluster: Cluster, key: str) -> str:
    return base64.b64decode(_entry(cluster, key).get("value", "")).decode()


def _entry(cluster: Cluster, key: str) -> dict[str, str]:
    body = {"key": base64.b64encode(f"/service/{cluster.id}/{key}".encode()).decode()}
    status, answer = request(f"http://{cluster.named('etcd').address}/v3/kv/range", json.dumps(body))
    if status != 200:
        raise ClusterError(f"etcd does not answer: {answer}")
    return dict(json.loads(answer).get("kvs", [{}])[0])
