"""How each kind of process is started, and how it shows that it is ready."""

import os
import re
import socket
import sys

from . import kafka, kafka_metadata, network, patroni, postgres, tools
from .cluster import FIRST_CELL, FLAGFALL_ROLES, Cell, Cluster, Process
from .processes import Command
from .request import request

# Long enough for the checks in haproxy.cfg to notice.
BALANCED_SETTINGS = {"FLAGFALL_STOP_DELAY_MS": "600"}


def callers_settings() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.startswith("FLAGFALL_")}


def command(cluster: Cluster, process: Process) -> Command:
    cell = cluster.cell(process.cell or FIRST_CELL)
    match process.role:
        case "postgres" if cell.layout.standbys:
            return patroni.member(cluster, process)
        case "etcd":
            return patroni.etcd(cluster, process)
        case "postgres-proxy":
            return patroni.proxy(cluster, process)
        case "postgres":
            return postgres.command(cluster, process)
        case "redis":
            flags = ["--bind", process.host, "--port", str(process.port), "--save", "", "--appendonly", "no"]
            flags += ["--databases", "256"]  # Each test takes one.
            flags += ["--protected-mode", "no"] if cluster.network else []
            return Command([tools.find("redis-server"), *flags], cluster.folder)
        case "kafka" if cluster.broker == "memory":
            return _flagfall(cluster, cell, "memory-broker", [])
        case "kafka":
            nodes = cell.with_role("kafka")
            settings = kafka.node(nodes.index(process), process.address, [node.admin_address for node in nodes])
            return kafka.command(cluster.folder / process.name, settings)
        case "balancer":
            return _balancer(cluster, process)
        case "delay-line":
            one_way_ms = (cluster.layout.cell_distance_ms or 0) / 2
            program = [sys.executable, str(tools.ROOT / "deploy/local_cluster/delay_line.py"), str(one_way_ms)]
            return Command([*program, *map(":".join, network.long_links(cluster))], cluster.folder)
        case role:
            flags = _stores(cluster, cell, cell.with_role(role).index(process))
            flags += ["--region", cell.region] if role == "gateway" and cluster.layout.cell_count > 1 else []
            flags += ["--redis-url", cell.redis_url, "--admin-listen", process.admin_address]
            flags += ["--listen", process.address] if process.port else []
            flags += ["--name", process.name] if role == "shard" else []
            return _flagfall(cluster, cell, role, flags)


def migration(cluster: Cluster, cell: Cell) -> Command:
    flags = _stores(cluster, cell, 0)
    if cluster.layout.cell_count > 1:
        flags += ["--redis-url", cell.redis_url, "--region", cell.region]
        flags += ["--cell-url", cluster.entrance(cell).urls()["url"]]
    return _flagfall(cluster, cell, "migrate", flags)


def sees_every_cell_open(cluster: Cluster, process: Process) -> bool:
    """Whether this gateway or matchmaker would put games in each of them."""
    metrics = request(f"http://{process.admin_address}/metrics")[1].splitlines()
    return all(f'flagfall_cell_open{{cell="{cell.name}"}} 1' in metrics for cell in cluster.cells)


def is_ready(cluster: Cluster, process: Process) -> bool:
    cell = cluster.cell(process.cell or FIRST_CELL)
    try:
        match process.role:
            case "delay-line":
                return network.long_links_are_up(cluster)
            case "postgres" | "postgres-proxy" if cell.layout.standbys:
                return request(f"http://{process.admin_address}/health")[0] == 200
            case "postgres":
                return postgres.is_ready(process)
            case "etcd":
                return request(f"http://{process.address}/health")[0] == 200
            case "kafka" if cluster.broker == "memory":
                return _learn_port(cluster, process)
            case "kafka":
                return kafka_metadata.has_its_share(process, cell.with_role("kafka").index(process))
            case role if role in FLAGFALL_ROLES or (role == "balancer" and cluster.with_role("gateway")):
                return request(f"http://{process.admin_address}/readyz")[0] == 200
        socket.create_connection((process.host, process.port or 0), timeout=2).close()
        return True
    except OSError:
        return False


def _stores(cluster: Cluster, cell: Cell, place_in_role: int) -> list[str]:
    route = cluster.layout.database_route
    lists_hosts = route == "hosts" or (route == "both" and place_in_role % 2 == 1)
    directory = cluster.first_cell.database_hosts_url if lists_hosts else cluster.first_cell.database_url
    flags = ["--database-url", directory, "--kafka-brokers", cell.kafka_brokers]
    flags += ["--cell", cell.name] if cluster.layout.cell_count > 1 else []
    return flags + ([] if cell.is_first else ["--cell-database-url", cell.database_url])


def _defaults(cluster: Cluster, cell: Cell, role: str) -> dict[str, str]:
    """Variables rather than flags, so that the caller's own win."""
    defaults = {
        "FLAGFALL_TRUSTED_PROXIES": ",".join(sorted({f"{each.host}/32" for each in cluster.with_role("balancer")})),
        "FLAGFALL_KAFKA_REPLICAS": str(cell.layout.brokers),
    }
    if cluster.network:
        # A shard beyond loopback needs a token, and every client has the caller's one address.
        defaults["FLAGFALL_CLUSTER_TOKEN"] = f"{cluster.id}-{cluster.admin_token}"
        defaults["FLAGFALL_MAX_SOCKETS_PER_ADDRESS"] = "20000"
    if cluster.layout.cell_distance_ms is not None:
        # A page from the balancer of all cells opens its sockets at a region's.
        defaults["FLAGFALL_PUBLIC_URL"] = cluster.named("balancer").urls()["url"]
    return defaults | (BALANCED_SETTINGS if role in ("gateway", "fanout") else {})


def _flagfall(cluster: Cluster, cell: Cell, role: str, flags: list[str]) -> Command:
    token = {"FLAGFALL_ADMIN_TOKEN": cluster.admin_token}
    environment = _defaults(cluster, cell, role) | cluster.settings | dict(os.environ) | token
    binary = tools.flagfall() if os.environ.get("FLAGFALL_BIN") else cluster.settings["FLAGFALL_BIN"]
    return Command([binary, role, *flags], cluster.folder, environment)


def _balancer(cluster: Cluster, process: Process) -> Command:
    behind = cluster.cell(process.cell) if process.cell else cluster
    gateways, fanouts = behind.with_role("gateway"), behind.with_role("fanout")
    lines = [
        # Its threads spin while they wait for each other, which is ruinous on cores that the whole cluster shares.
        "global",
        "    nbthread 1",
        "backend gateways",
        *(f"    server {each.name} {each.address} port {each.admin_port}" for each in gateways),
        "backend fanouts",
        *(f"    server {each.name} {each.address} port {each.admin_port}" for each in fanouts),
        "backend admin",
        *(f"    server {each.name} {each.admin_address} track gateways/{each.name} no-check" for each in gateways),
    ]
    servers = cluster.folder / f"{process.name.replace('balancer', 'haproxy')}-servers.cfg"
    servers.write_text("\n".join(lines) + "\n")
    arguments = [tools.find("haproxy"), "-db", "-f", str(tools.ROOT / "deploy" / "haproxy.cfg"), "-f", str(servers)]
    listeners = {"BALANCER_LISTEN": process.address, "BALANCER_ADMIN_LISTEN": process.admin_address}
    return Command(arguments, cluster.folder, listeners)


def _learn_port(cluster: Cluster, broker: Process) -> bool:
    """The in-memory broker cannot be given a port. It prints the one that it took."""
    printed = re.search(r"^[\w.]+:(\d+)\n", cluster.log(broker.name).read_text(errors="replace"), re.MULTILINE)
    if printed:
        broker.port = int(printed[1])
        cluster.save()
    return bool(printed)
