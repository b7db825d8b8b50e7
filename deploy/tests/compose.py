"""The compose file's services, running as Compose resolves them."""

import json
import socketserver
import struct
import threading
from pathlib import Path

from . import stores
from .machine import Container, Machine, unread_variables
from .programs import Json, output

PORTS = {"postgres": 5432, "redis": 6379, "kafka": 9092, "collector": 4318}


def services(*flags: str, **variables: str) -> dict[str, Json]:
    config = output("docker-compose", "--env-file=/dev/null", *flags, "config", "--format=json", environment=variables)
    return dict(json.loads(config)["services"])


def containers(service: str, described: Json) -> list[Container]:
    mounts = [each for each in described.get("volumes", []) if each["type"] == "bind"]
    files = {each["target"]: Path(each["source"]).read_bytes() for each in mounts}
    arguments = (["flagfall"] if "build" in described else []) + (described.get("command") or [])
    replicas = described.get("deploy", {}).get("replicas")
    names = [f"{service}-{index + 1}" for index in range(replicas)] if replicas else [service]
    image = described.get("image", "flagfall")
    variables = {name: value for name, value in described.get("environment", {}).items() if value is not None}
    return [Container(name, image, arguments, variables, dict(files)) for name in names]


def up(machine: Machine, described: dict[str, Json]) -> list[str]:
    """As Compose may, starts the migration before the stores, and the roles once it is done. Gives the roles' names."""
    running = {service: containers(service, each) for service, each in described.items()}
    shards = {service: 7070 for service in running if service.startswith("shard")}
    for service, port in (PORTS | shards).items():
        machine.endpoints[f"{service}:{port}"] = f"{machine.address(service)}:{port}"
    (balancer,) = running.pop("balancer")
    addresses = {service: [machine.address(each.name) for each in group] for service, group in running.items()}
    resolver = f"nameserver test {_serve_names(machine.address('names'), addresses)}".encode()
    balancer.files = {path: text.replace(b"parse-resolv-conf", resolver) for path, text in balancer.files.items()}
    machine.run(balancer)

    everything = [container for group in running.values() for container in group]
    ours = [container for container in everything if container.image == "flagfall"]
    for container in ours:
        assert not unread_variables(container), unread_variables(container)
    (migration,) = running["migrate"]
    machine.run(migration)
    for container in everything:
        if container not in ours:
            stores.stand_in(machine, container)
    machine.succeed("migrate")
    roles = [container for container in ours if container is not migration]
    for container in roles:
        machine.run(container)
    for container in roles:
        machine.until_ready(container.name)
    return [container.name for container in roles]


def _serve_names(address: str, addresses: dict[str, list[str]]) -> str:
    """Docker's DNS, as far as HAProxy needs it: a service's name has an A record for each container."""

    class Handler(socketserver.DatagramRequestHandler):
        def handle(self) -> None:
            query = self.rfile.read()
            question = query[12 : query.index(0, 12) + 5]
            found = addresses.get(question[1:-5].decode(), []) if question[-4:-2] == b"\0\1" else []
            self.wfile.write(query[:2] + struct.pack("!5H", 0x8180, 1, len(found), 0, 0) + question)
            for each in found:
                self.wfile.write(struct.pack("!3HIH4B", 0xC00C, 1, 1, 600, 4, *map(int, each.split("."))))

    server = socketserver.UDPServer((address, 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"{address}:{server.server_address[1]}"
