"""A durable Postgres that can be started again however it ended."""

import os
import pwd
import signal
import stat
import subprocess
from pathlib import Path

from . import processes, tools
from .cluster import Cell, Cluster, ClusterError, Process
from .processes import Command

# It listens only on loopback, or among the cluster's own namespaces.
ACCESS = ["host all all samenet trust", "host replication all samenet trust"]
SETTINGS = {
    "unix_socket_directories": "",
    "fsync": "on",
    "synchronous_commit": "on",
    "max_connections": 300,
    # Only what is used takes memory or disk.
    "shared_buffers": "1GB",
    "max_wal_size": "4GB",
}


def command(cluster: Cluster, process: Process) -> Command:
    """Makes the data folder fit to start from, and returns the command that does."""
    data, cell = cluster.folder / process.name, cluster.cell(process.cell)
    owner = account(cluster.folder)

    def program(name: str, *arguments: str) -> Command:
        return Command([tools.postgres(name), "-D", str(data), *arguments], data, {"LC_ALL": "C"}, owner)

    if not (data / "PG_VERSION").exists():
        data.mkdir(mode=0o700, exist_ok=True)
        if owner:
            os.chown(data, *owner)
        program("initdb", "-U", "flagfall", "-A", "trust", "-E", "UTF8", "--no-sync").run(cluster.log("initdb"))
    end_orphans(cluster, cell)
    # Postgres would take an unreaped zombie with the pid in this file for a running server.
    (data / "postmaster.pid").unlink(missing_ok=True)
    (data / "pg_hba.conf").write_text("\n".join(ACCESS))
    settings = SETTINGS | {
        "listen_addresses": process.host,
        "port": process.port,
        "cluster_name": _title(cluster, cell),
    }
    return program("postgres", *(f"--{name}={value}" for name, value in settings.items()))


def is_ready(process: Process) -> bool:
    flags = ["-q", "-h", process.host, "-p", str(process.port), "-U", "flagfall", "-d", "postgres"]
    return subprocess.run([tools.postgres("pg_isready"), *flags], check=False).returncode == 0


def stop(cluster: Cluster, cell: Cell, at_once: bool) -> None:
    processes.send(_backends(cluster, cell), signal.SIGCONT)
    # SIGTERM would wait for every client to leave.
    processes.end(cell.with_role("postgres"), signal.SIGQUIT if at_once else signal.SIGINT)
    end_orphans(cluster, cell)


def end_orphans(cluster: Cluster, cell: Cell) -> None:
    """Backends outlive a killed server, and hold the shared memory that the next one needs."""
    processes.kill(_backends(cluster, cell))


def _backends(cluster: Cluster, cell: Cell) -> list[int]:
    """Each leads a session of its own, so only the cluster's id in its title says whose it is."""
    start = f"postgres: {_title(cluster, cell)}: ".encode()
    return processes.titled(lambda title: title.startswith(start))


def _title(cluster: Cluster, cell: Cell) -> str:
    return cluster.id if cell.is_first else f"{cluster.id}-{cell.name}"


def account(folder: Path) -> tuple[int, int] | None:
    """Postgres refuses to run as root, and whoever runs it instead must be able to reach the folder."""
    if os.geteuid() != 0:
        return None
    for parent in folder.parents:
        if not parent.stat().st_mode & stat.S_IXOTH:
            raise ClusterError(f"Postgres runs as `nobody`, who may not enter {parent}: choose a folder outside it")
    folder.chmod(folder.stat().st_mode | stat.S_IXOTH)
    nobody = pwd.getpwnam("nobody")
    return nobody.pw_uid, nobody.pw_gid
