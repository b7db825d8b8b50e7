"""Postgres, Redis, Kafka and a collector: in place of an image, or locked down as a managed service is."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from local_cluster import kafka, tools
from local_cluster import postgres as local_postgres

from .machine import Container, Machine
from .programs import call, output


@dataclass
class Certificate:
    authority: str
    chain: str
    key: str


def certificate(machine: Machine, label: str, names: list[str]) -> Certificate:
    """For the addresses of these processes."""
    return signed(machine, label, "subjectAltName=" + ",".join(f"IP:{machine.address(name)}" for name in names))


def signed(machine: Machine, label: str, *wanted: str) -> Certificate:
    """By a new authority, with these extensions."""
    authority, chain, key, signer = (str(machine.folder / f"{label}.{end}") for end in ("ca", "pem", "pem.key", "k"))
    new = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", "1"]
    output(*new, "-subj", f"/CN={label}", "-keyout", signer, "-out", authority)
    extensions = [flag for each in (*wanted, "basicConstraints=CA:FALSE") for flag in ("-addext", each)]
    output(
        *new, "-subj", "/CN=services", "-CA", authority, "-CAkey", signer, *extensions, "-keyout", key, "-out", chain
    )
    return Certificate(authority, chain, key)


def stand_in(machine: Machine, container: Container) -> None:
    """Does what the image's entry point would do with these arguments and variables."""
    name, variables = container.name, container.environment
    match container.image.partition(":")[0]:
        case "docker.io/library/postgres":
            account = (variables[f"POSTGRES_{key}"] for key in ("USER", "PASSWORD", "DB"))
            postgres(machine, name, *account, flags=container.arguments[1:])
        case "docker.io/library/redis" | "docker.io/library/haproxy":
            machine.run(container)
        case "docker.io/apache/kafka":
            _kafka_image(machine, container)
        case other:
            raise AssertionError(f"nothing stands in for the image {other}")


def postgres(
    machine: Machine,
    name: str,
    user: str,
    password: str,
    database: str,
    *,
    flags: list[str],
    tls: Certificate | None = None,
) -> None:
    data, account = machine.folder / name, local_postgres.account(machine.folder)
    data.mkdir(mode=0o700)
    os.chown(data, *account or (-1, -1))
    login = ["-U", user, "-A", "scram-sha-256", "--pwfile", machine.write(f"{name}.password", password)]
    machine.start(name, [tools.postgres("initdb"), "-D", name, "-E", "UTF8", "--no-sync", *login], account=account)
    machine.succeed(name)
    (data / "pg_hba.conf").write_text(f"{'hostssl' if tls else 'host'} all all 127.0.0.0/8 scram-sha-256\n")
    if tls:
        for file, source in (("server.crt", tls.chain), ("server.key", tls.key)):
            (data / file).touch(mode=0o600)
            (data / file).write_bytes(Path(source).read_bytes())
            os.chown(data / file, *account or (-1, -1))
    settings = [f"--listen_addresses={machine.address(name)}", "--unix_socket_directories=", f"--ssl={bool(tls)}"]
    machine.start(name, [tools.postgres("postgres"), "-D", name, *settings, *flags], account=account)
    create = [tools.postgres("createdb"), "-h", machine.address(name), "-U", user, database]
    machine.until(name, "made its database", lambda: call(*create, environment={"PGPASSWORD": password})[0] == 0)


def managed_redis(machine: Machine, name: str, port: int, password: str, tls: Certificate) -> None:
    flags = ["--bind", machine.address(name), "--port", "0", "--tls-port", str(port), "--tls-auth-clients", "no"]
    flags += ["--tls-cert-file", tls.chain, "--tls-key-file", tls.key, "--requirepass", password, "--save", ""]
    machine.start(name, ["redis-server", *flags])
    machine.until_listening(name, port)


def managed_kafka(machine: Machine, names: list[str], port: int, user: str, password: str, tls: Certificate) -> None:
    """One cluster, whose clients need TLS and the password. Its nodes talk to each other on other ports."""
    keystore = machine.write(f"{names[0]}.keystore", Path(tls.key).read_text() + Path(tls.chain).read_text())
    controllers = [f"{machine.address(name)}:19093" for name in names]
    scrams, modules = ("SCRAM-SHA-256", "SCRAM-SHA-512"), "org.apache.kafka.common.security"
    logins = dict.fromkeys(scrams, f"{modules}.scram.ScramLoginModule required;")
    logins["PLAIN"] = f'{modules}.plain.PlainLoginModule required user_{user}="{password}";'
    for number, name in enumerate(names):
        settings = kafka.node(number, f"{machine.address(name)}:19092", controllers)
        settings["listeners"] += f",CLIENT://{machine.address(name)}:{port}"
        settings["listener.security.protocol.map"] += ",CLIENT:SASL_SSL"
        settings |= {"ssl.keystore.type": "PEM", "ssl.keystore.location": keystore}
        settings["sasl.enabled.mechanisms"] = ",".join(logins)
        settings |= {f"listener.name.client.{each.lower()}.sasl.jaas.config": login for each, login in logins.items()}
        _kafka(machine, name, settings, *(f"--add-scram={each}=[name={user},password={password}]" for each in scrams))
    for name in names:
        machine.until_listening(name, port)


def _kafka_image(machine: Machine, container: Container) -> None:
    """The image reads KAFKA_NODE_ID as node.id, and so on. Each listener goes to the container's own address."""
    address = machine.address(container.name)
    assert "PLAINTEXT://:9092" in container.environment["KAFKA_LISTENERS"], "Kafka must listen on every address"
    pom = (tools.ROOT / "deploy/kafka/pom.xml").read_text()
    assert f"<version>{container.image.partition(':')[2]}<" in pom, "the image must be the Kafka that is tested"
    machine.endpoints["localhost:9093"] = f"{address}:9093"
    settings = {
        name.removeprefix("KAFKA_").lower().replace("_", "."): value.replace("://:", f"://{address}:")
        for name, value in machine.localise(container).environment.items()
        if name != "KAFKA_HEAP_OPTS"
    }
    _kafka(machine, container.name, settings)
    machine.until_listening(container.name, 9092)


def _kafka(machine: Machine, name: str, settings: kafka.Settings, *format_flags: str) -> None:
    machine.start(name, kafka.command(machine.folder / name, settings, format_flags).arguments)


def collector(machine: Machine, name: str) -> None:
    """rotel, which logs each span that it receives."""
    address = machine.address(name)
    flags = ["--otlp-http-endpoint", f"{address}:4318", "--otlp-grpc-endpoint", f"{address}:4317"]
    flags += ["--exporter", "blackhole", "--debug-log", "traces", "--debug-log-verbosity", "detailed"]
    machine.start(name, ["rotel-agent", "start", *flags])
    machine.until_listening(name, 4318)


def received_spans(log: Path) -> list[dict[str, str]]:
    """Each has `Trace ID`, `ID`, `Parent ID`, `Name`, `service.name` and its attributes."""
    spans = []
    for batch in log.read_text().split("ResourceSpans #")[1:]:
        resource, *texts = re.split(r"^Span #\d+$", batch, flags=re.MULTILINE)
        for text in texts:
            fields = re.findall(r"^ +(\w[\w ]*?) *: (\w*)$", text, re.MULTILINE)
            spans.append(dict(fields + re.findall(r"-> ([\w.]+): \w+\((.*)\)", resource + text)))
    return spans
