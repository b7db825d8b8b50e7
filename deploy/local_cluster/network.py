"""A network namespace for each process, on a bridge that can drop the packets between any two.

The bridge and its filter are in a namespace too. Outside them there is only the caller's link to the bridge, and no
namespace has a route to anywhere else.

Cells that are apart each have a bridge of their own, with a direct link to the caller's bridge and a delayed one to each
other cell's. Those links are `isolated`: no bridge forwards from one to another, so there is no shortcut and no loop.
"""

import json
import os
import random
import subprocess
from collections.abc import Iterable
from ipaddress import IPv4Network
from itertools import combinations
from pathlib import Path

from . import tools
from .cluster import Cluster, ClusterError, Process

# Set aside for benchmarks, by RFC 2544.
RANGE = IPv4Network("198.18.0.0/16")
NAMESPACES = Path("/run/netns")
HUB = "hub"
# Frames that wait for the delay line to read them.
TAP_QUEUE = 10_000
# ARP still passes, so that a sender learns nothing and only its own deadlines help it.
FILTER = """
table bridge faults {
    set cuts { type ipv4_addr . ipv4_addr; }
    chain forward { type filter hook forward priority 0; ip saddr . ip daddr @cuts drop; }
}
"""


def choose() -> str:
    if os.geteuid() != 0:
        raise ClusterError("only root can make network namespaces")
    routes = json.loads(_ip("-json", "-4", "route"))
    taken = [IPv4Network(route["dst"]) for route in routes if route["dst"] != "default"]
    free = [each for each in RANGE.subnets(new_prefix=24) if not any(map(each.overlaps, taken))]
    if not free:
        raise ClusterError(f"the namespaces need a part of {RANGE}, but this machine has routes to all of it")
    return str(random.choice(free))


def make(cluster: Cluster) -> None:
    if not cluster.network:
        return
    _ip("netns", "add", cluster.id)
    _ip("-netns", cluster.id, "link", "add", "name", HUB, "up", "type", "bridge")
    if cluster.layout.cell_distance_ms is not None:
        _set_cells_apart(cluster)
    _filter(cluster, FILTER)
    _plug(cluster, [], _callers_link(cluster), cluster.callers_host, HUB)
    for process in cluster.processes:
        join(cluster, process)


def join(cluster: Cluster, process: Process) -> None:
    if (namespace := cluster.namespace(process)) and namespace != cluster.id:
        _ip("netns", "add", namespace)
        _ip("-netns", namespace, "link", "set", "lo", "up")
        bridge = process.cell if process.cell and cluster.layout.cell_distance_ms is not None else HUB
        _plug(cluster, ["-netns", namespace], "eth0", process.host, bridge)


def long_links(cluster: Cluster) -> list[tuple[str, str]]:
    """For each two cells, the TAP devices between which the delay line carries frames."""
    return [(f"{a.name}_{b.name}", f"{b.name}_{a.name}") for a, b in combinations(cluster.cells, 2)]


def long_links_are_up(cluster: Cluster) -> bool:
    links = json.loads(_ip("-netns", cluster.id, "-json", "-details", "link", "show", "type", "tun"))
    return all(link["linkinfo"]["info_slave_data"]["state"] == "forwarding" for link in links)


def remove(cluster: Cluster) -> None:
    if not cluster.network:
        return
    # A deleted namespace takes its links with it, but only some time later.
    if Path("/sys/class/net", _callers_link(cluster)).exists():
        _ip("link", "delete", _callers_link(cluster))
    for namespace in (cluster.id, *map(cluster.namespace, cluster.processes)):
        if namespace and (NAMESPACES / namespace).exists():
            _ip("netns", "delete", namespace)


def cut(cluster: Cluster, ways: Iterable[tuple[str, str]]) -> None:
    """Each way is a sender's address and a receiver's."""
    if not cluster.network:
        raise ClusterError("only a cluster that was started with --namespaces can be cut")
    _filter(cluster, f"add {_elements(ways)}")


def mend_only(cluster: Cluster, ways: set[tuple[str, str]]) -> None:
    _filter(cluster, f"add {_elements(ways)}; delete {_elements(ways)}")  # Deleting what is not there would fail.


def mend(cluster: Cluster) -> None:
    if cluster.network:
        _filter(cluster, "flush set bridge faults cuts")


def _set_cells_apart(cluster: Cluster) -> None:
    def attach(link: str, bridge: str) -> None:
        _ip("-netns", cluster.id, "link", "set", link, "master", bridge)
        _ip("-netns", cluster.id, "link", "set", link, "type", "bridge_slave", "isolated", "on")
        _ip("-netns", cluster.id, "link", "set", link, "txqueuelen", str(TAP_QUEUE), "up")

    for cell in cluster.cells:
        inward, outward = f"{HUB}_{cell.name}", f"{cell.name}_{HUB}"
        _ip("-netns", cluster.id, "link", "add", "name", cell.name, "up", "type", "bridge")
        _ip("-netns", cluster.id, "link", "add", "name", inward, "type", "veth", "peer", "name", outward)
        attach(inward, HUB)
        attach(outward, cell.name)
    for link in long_links(cluster):
        for tap in link:
            _ip("-netns", cluster.id, "tuntap", "add", "mode", "tap", "name", tap)
            attach(tap, tap.partition("_")[0])


def _plug(cluster: Cluster, where: list[str], link: str, host: str, bridge: str) -> None:
    port = f"port{host.rpartition('.')[2]}"
    _ip(*where, "link", "add", link, "type", "veth", "peer", "name", port, "netns", cluster.id)
    _ip("-netns", cluster.id, "link", "set", port, "master", bridge, "up")
    _ip(*where, "address", "add", f"{host}/24", "dev", link)
    _ip(*where, "link", "set", link, "up")


def _callers_link(cluster: Cluster) -> str:
    return cluster.id.replace("flagfall", "ff")  # A link's name has at most 15 characters.


def _elements(ways: Iterable[tuple[str, str]]) -> str:
    return f"element bridge faults cuts {{ {', '.join(' . '.join(way) for way in ways)} }}"


def _filter(cluster: Cluster, script: str) -> None:
    _ip("netns", "exec", cluster.id, tools.find("nft", tools.FOR_FAULTS), script)


def _ip(*arguments: str) -> str:
    done = subprocess.run([tools.find("ip", tools.FOR_FAULTS), *arguments], capture_output=True, text=True, check=False)
    if done.returncode:
        raise ClusterError(f"`ip {' '.join(arguments)}` failed: {done.stderr.strip()}")
    return done.stdout
