"""How each kind of process is started, and how it shows that it is ready."""

import os
import re
import socket

from . import kafka, kafka_metadata, patroni, postgres, tools
from .cluster import FLAGFALL_ROLES, Cluster, Process
from .processes import Command
from .request import request

# Long enough for the checks in haproxy.cfg to notice.
BALANCED_SETTINGS = {"FLAGFALL_STOP_DELAY_MS": "600"}


def callers_settings() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.startswith("FLAGFALL_")}


def command(cluster: Cluster, process: Process) -> Command:
    match process.role:
        case "postgres" if cluster.layout.standbys:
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
            return _flagfall(cluster, "memory-broker", [])
        case "kafka":
            nodes = cluster.with_role("kafka")
            settings = kafka.node(nodes.index(process), process.address, [node.admin_address for node in nodes])
            return kafka.command(cluster.folder / process.name, settings)
        case "balancer":
            return _balancer(cluster, process)
        case role:
            flags = _stores(cluster, cluster.with_role(role).index(process))
            flags += ["--redis-url", cluster.redis_url, "--admin-listen", process.admin_address]
            flags += ["--listen", process.address] if process.port else []
            flags += ["--name", process.name] if role == "shard" else []
            return _flagfall(cluster, role, flags)


def migration(cluster: Cluster) -> Command:
    return _flagfall(cluster, "migrate", _stores(cluster, 0))


def is_ready(cluster: Cluster, process: Process) -> bool:
    try:
        match process.role:
            case "postgres" | "postgres-proxy" if cluster.layout.standbys:
                return request(process.admin_address, "/health")[0] == 200
            case "postgres":
                return postgres.is_ready(process)
            case "etcd":
                return request(process.address, "/health")[0] == 200
            case "kafka" if cluster.broker == "memory":
                return _learn_port(cluster, process)
            case "kafka":
                return kafka_metadata.has_its_share(process, cluster.with_role("kafka").index(process))
            case role if role in FLAGFALL_ROLES or (role == "balancer" and cluster.with_role("gateway")):
                return request(process.admin_address, "/readyz")[0] == 200
        socket.create_connection((process.host, process.port or 0), timeout=2).close()
        return True
    except OSError:
        return False


def _stores(cluster: Cluster, place_in_role: int) -> list[str]:
    route = cluster.layout.database_route
    lists_hosts = route == "hosts" or (route == "both" and place_in_role % 2 == 1)
    database_url = cluster.database_hosts_url if lists_hosts else cluster.database_url
    return ["--database-url", database_url, "--kafka-brokers", cluster.kafka_brokers]


def _defaults(cluster: Cluster, role: str) -> dict[str, str]:
    """Variables rather than flags, so that the caller's own win."""
    defaults = {
        "FLAGFALL_TRUSTED_PROXIES": f"{cluster.named('balancer').host}/32",
        "FLAGFALL_KAFKA_REPLICAS": str(cluster.layout.brokers),
    }
    if cluster.network:
        # A shard beyond loopback needs a token, and every client has the caller's one address.
        defaults["FLAGFALL_CLUSTER_TOKEN"] = f"{cluster.id}-{cluster.admin_token}"
        defaults["FLAGFALL_MAX_SOCKETS_PER_ADDRESS"] = "20000"
    return defaults | (BALANCED_SETTINGS if role in ("gateway", "fanout") else {})


def _flagfall(cluster: Cluster, role: str, flags: list[str]) -> Command:
    token = {"FLAGFALL_ADMIN_TOKEN": cluster.admin_token}
    environment = _defaults(cluster, role) | cluster.settings | dict(os.environ) | token
    binary = tools.flagfall() if os.environ.get("FLAGFALL_BIN") else cluster.settings["FLAGFALL_BIN"]
    return Command([binary, role, *flags], cluster.folder, environment)


def _balancer(cluster: Cluster, process: Process) -> Command:
    gateways, fanouts = cluster.with_role("gateway"), cluster.with_role("fanout")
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
    servers = cluster.folder / "haproxy-servers.cfg"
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
