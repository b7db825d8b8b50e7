"""Starts processes of a cluster, and waits until they are ready."""

import resource

from . import processes, roles
from .cluster import Cluster, Process

READY_S = 90


def launch(cluster: Cluster, group: list[Process]) -> None:
    spawn(cluster, group)
    wait_until_ready(cluster, group)


def spawn(cluster: Cluster, group: list[Process]) -> None:
    _, most_descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_descriptors, most_descriptors))
    for process in group:
        command = roles.command(cluster, process).inside(cluster.namespace(process))
        process.pid = command.spawn(cluster.log(process.name)).pid
        process.started_at_tick = processes.started_at_tick(process.pid)
        process.struck = None
        cluster.save()


def wait_until_ready(cluster: Cluster, group: list[Process]) -> None:
    for process in group:
        _wait_for(cluster, process)


def _wait_for(cluster: Cluster, process: Process) -> None:
    def is_ready() -> bool:
        if not processes.is_running(process):
            raise processes.failure(f"{process.name} ended", cluster.log(process.name))
        return roles.is_ready(cluster, process)

    if not processes.wait_until(is_ready, READY_S, poll_s=0.05):
        raise processes.failure(f"{process.name} was not ready in {READY_S} s", cluster.log(process.name))
