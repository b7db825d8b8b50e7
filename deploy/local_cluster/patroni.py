"""Postgres with synchronous standbys: Patroni on each member, etcd for its elections, and HAProxy as the one address."""

import json
import os
import shutil
import signal

from . import postgres, processes, tools
from .cluster import Cluster, Process
from .processes import Command

# The system's, which `nobody` can run too. install-tools gets Patroni's packages for it.
PYTHON = "/usr/bin/python3"
SETTINGS = postgres.SETTINGS | {
    # Unix time, from which `promote` tells when the promotion was.
    "log_line_prefix": "%n [%p] ",
    # By default, a standby that has just failed to stream waits 5 s before it tries the new primary.
    "wal_retrieve_retry_interval": "100ms",
    # pg_rewind reads a former primary's log from its last checkpoint before the failover.
    "wal_keep_size": "2GB",
}


def member(cluster: Cluster, process: Process) -> Command:
    home, packages, owner = cluster.folder / process.name, cluster.folder / "patroni", postgres.account(cluster.folder)
    if not packages.exists():
        shutil.copytree(tools.patroni_packages(), packages)  # Root's cache is closed to `nobody`.
    home.mkdir(exist_ok=True)
    os.chown(home, *owner or (-1, -1))
    processes.kill(processes.freeze_families(server(cluster, process)))
    (home / "data" / "postmaster.pid").unlink(missing_ok=True)
    rules = {
        # The least that Patroni takes.
        "ttl": 20,
        "loop_wait": 1,
        "retry_timeout": 3,
        "synchronous_mode": "quorum" if cluster.layout.standbys > 1 else True,
        "synchronous_mode_strict": True,
        "postgresql": {"use_pg_rewind": True, "parameters": SETTINGS},
    }
    config = {
        "scope": cluster.id,
        "name": process.name,
        "etcd3": {"hosts": cluster.named("etcd").address, "use_proxies": True},
        "restapi": {"listen": process.admin_address, "connect_address": process.admin_address},
        "bootstrap": {"dcs": rules, "initdb": [{"encoding": "UTF8"}, "no-sync"]},
        "watchdog": {"mode": "off"},
        "postgresql": {
            "listen": process.address,
            "connect_address": process.address,
            "data_dir": str(home / "data"),
            "bin_dir": os.path.dirname(tools.postgres("postgres")),
            "pgpass": str(home / "pgpass"),
            "authentication": {"superuser": {"username": "flagfall"}, "replication": {"username": "standby"}},
            "pg_hba": postgres.ACCESS,
            "basebackup": [{"checkpoint": "fast"}, "no-sync"],
            "remove_data_directory_on_rewind_failure": True,
        },
    }
    (home / "patroni.json").write_text(json.dumps(config, indent=2, ensure_ascii=False))
    environment = {"PYTHONPATH": str(packages), "PYTHONUTF8": "1", "PATH": os.defpath, "LC_ALL": "C"}
    return Command([PYTHON, "-m", "patroni", "patroni.json"], home, environment, owner)


def etcd(cluster: Cluster, process: Process) -> Command:
    clients, peers = f"http://{process.address}", f"http://{process.admin_address}"
    flags = ["--data-dir=etcd", f"--listen-client-urls={clients}", f"--advertise-client-urls={clients}"]
    flags += [f"--listen-peer-urls={peers}", f"--initial-advertise-peer-urls={peers}"]
    return Command([tools.find("etcd", tools.FOR_FAULTS), *flags, f"--initial-cluster=default={peers}"], cluster.folder)


def proxy(cluster: Cluster, process: Process) -> Command:
    """Like a Kubernetes Service, it sends new connections to the primary and leaves the old ones where they are."""
    members = cluster.first_cell.with_role("postgres")
    lines = [
        "global",
        "    nbthread 1",
        "    maxconn 2000",
        "defaults",
        "    timeout connect 2s",
        "    timeout check 1s",
        "    timeout client 24h",
        "    timeout server 24h",
        # Until its first checks, it takes every member for the primary.
        "frontend health",
        "    mode http",
        f"    bind {process.admin_address}",
        "    monitor-uri /health",
        "    monitor fail unless { nbsrv(primary) eq 1 }",
        "listen primary",
        f"    bind {process.address}",
        "    option httpchk GET /primary",
        "    default-server check inter 500ms fastinter 100ms downinter 250ms fall 2 rise 1",
        *(f"    server {each.name} {each.address} port {each.admin_port}" for each in members),
    ]
    config = cluster.folder / "postgres-proxy.cfg"
    config.write_text("\n".join(lines) + "\n")
    return Command([tools.find("haproxy"), "-db", "-f", str(config)], cluster.folder)


def server(cluster: Cluster, process: Process) -> list[int]:
    """The member's postmaster, if it runs. Patroni detaches it, so only its command line says whose it is."""
    mark = b"/postgres\0-D\0%b\0" % bytes(cluster.folder / process.name / "data")
    return processes.titled(lambda title: mark in title)


def stop(cluster: Cluster) -> None:
    members = cluster.first_cell.with_role("postgres")
    processes.kill(processes.freeze_families(processes.pids(members)))
    servers = [pid for each in members for pid in server(cluster, each)]
    # An immediate shutdown, because in any other a primary waits for standbys that may be away.
    processes.send(processes.freeze_families(servers), signal.SIGCONT)
    processes.send(servers, signal.SIGQUIT)
    processes.wait_until(lambda: not any(map(processes.started_at_tick, servers)), processes.GRACE_S)
    processes.kill(servers)
    postgres.end_orphans(cluster, cluster.first_cell)
    processes.end(cluster.with_role("etcd", "postgres-proxy"))
