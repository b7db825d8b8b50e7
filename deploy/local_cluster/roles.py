"""How each kind of process is started, and how it shows that it is ready."""

import http.client
import os
import re
import socket

from . import kafka, postgres, tools
from .cluster import FLAGFALL_ROLES, HOST, Cluster, Process
from .processes import Command

# Variables rather than flags, so that the caller's own win.
DEFAULT_SETTINGS = {"FLAGFALL_TRUSTED_PROXIES": f"{HOST}/32"}
# Long enough for the checks in haproxy.cfg to notice.
BALANCED_SETTINGS = {"FLAGFALL_STOP_DELAY_MS": "600"}


def callers_settings() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.startswith("FLAGFALL_")}


def command(cluster: Cluster, process: Process) -> Command:
    match process.role:
        case "postgres":
            return postgres.command(cluster, process)
        case "redis":
            flags = ["--bind", HOST, "--port", str(process.port), "--save", "", "--appendonly", "no"]
            flags += ["--databases", "256"]  # Each test takes one.
            return Command([tools.find("redis-server"), *flags], cluster.folder)
        case "kafka" if cluster.broker == "memory":
            return _flagfall(cluster, "memory-broker", [])
        case "kafka":
            return kafka.command(cluster.folder / "kafka", kafka.node(0, process.address, [process.admin_address]))
        case "balancer":
            return _balancer(cluster, process)
        case role:
            flags = [*_stores(cluster), "--redis-url", cluster.redis_url, "--admin-listen", process.admin_address]
            flags += ["--listen", process.address] if process.port else []
            flags += ["--name", process.name] if role == "shard" else []
            return _flagfall(cluster, role, flags)


def migration(cluster: Cluster) -> Command:
    return _flagfall(cluster, "migrate", _stores(cluster))


def is_ready(cluster: Cluster, process: Process) -> bool:
    if process.role == "postgres":
        return postgres.is_ready(process)
    if process.role == "kafka" and cluster.broker == "memory":
        return _learn_port(cluster, process)
    try:
        if process.role in FLAGFALL_ROLES or (process.role == "balancer" and cluster.with_role("gateway")):
            return _answers_readyz(process)
        socket.create_connection((HOST, process.port or 0), timeout=2).close()
        return True
    except (OSError, http.client.HTTPException):
        return False


def _stores(cluster: Cluster) -> list[str]:
    return ["--database-url", cluster.database_url, "--kafka-brokers", cluster.kafka_brokers]


def _flagfall(cluster: Cluster, role: str, flags: list[str]) -> Command:
    defaults = DEFAULT_SETTINGS | (BALANCED_SETTINGS if role in ("gateway", "fanout") else {})
    environment = defaults | cluster.settings | dict(os.environ) | {"FLAGFALL_ADMIN_TOKEN": cluster.admin_token}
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


def _answers_readyz(process: Process) -> bool:
    connection = http.client.HTTPConnection(HOST, process.admin_port, timeout=2)
    try:
        connection.request("GET", "/readyz")
        return connection.getresponse().status == 200
    finally:
        connection.close()


def _learn_port(cluster: Cluster, broker: Process) -> bool:
    """The in-memory broker cannot be given a port. It prints the one that it took."""
    printed = re.search(r"^[\w.]+:(\d+)\n", cluster.log(broker.name).read_text(errors="replace"), re.MULTILINE)
    if printed:
        broker.port = int(printed[1])
        cluster.save()
    return bool(printed)
