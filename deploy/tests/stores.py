"""Postgres, Redis, a broker and a collector: in place of an image, or locked down as a managed service is."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from local_cluster import postgres as local_postgres
from local_cluster import tools

from .machine import Container, Machine, call, output


@dataclass
class Certificate:
    authority: str
    chain: str
    key: str


def certificate(machine: Machine, label: str, names: list[str]) -> Certificate:
    """Signed by a new authority, for the addresses of these processes."""
    authority, chain, key, signer = (str(machine.folder / f"{label}.{end}") for end in ("ca", "pem", "pem.key", "k"))
    new = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", "1"]
    output(*new, "-subj", f"/CN={label}", "-keyout", signer, "-out", authority)
    addresses = ",".join(f"IP:{machine.address(name)}" for name in names)
    extensions = ["-addext", f"subjectAltName={addresses}", "-addext", "basicConstraints=CA:FALSE"]
    output(
        *new, "-subj", "/CN=services", "-CA", authority, "-CAkey", signer, *extensions, "-keyout", key, "-out", chain
    )
    return Certificate(authority, chain, key)


def stand_in(machine: Machine, container: Container) -> None:
    """Does what the image's entry point would do with these arguments and variables."""
    name, variables = container.name, container.environment
    match container.image.partition(":")[0]:
        case "postgres":
            account = (variables[f"POSTGRES_{key}"] for key in ("USER", "PASSWORD", "DB"))
            postgres(machine, name, *account, flags=container.arguments[1:])
        case "redis" | "haproxy":
            machine.run(container)
        case "apache/kafka":
            listened = re.search(r"PLAINTEXT://:(\d+)", variables["KAFKA_LISTENERS"])
            assert listened, "Kafka must listen on every address"
            advertised = machine.endpoints[variables["KAFKA_ADVERTISED_LISTENERS"].removeprefix("PLAINTEXT://")]
            _tansu(machine, name, int(listened[1]), advertised)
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


def managed_kafka(machine: Machine, name: str, port: int, user: str, password: str, tls: Certificate) -> None:
    """tansu has SCRAM but no TLS, so HAProxy ends TLS in front of it."""
    behind = f"{name}-behind"
    plain, front = f"{machine.address(behind)}:9092", f"{machine.address(name)}:{port}"
    _tansu(machine, behind, 9092, plain)
    output(tools.tansu(), "user", "create", "--broker", f"tcp://{plain}", user, password)
    machine.stop(behind)
    _tansu(machine, behind, 9092, front, "--authentication")
    timeouts = "".join(f" timeout {each} 5m\n" for each in ("connect", "client", "server"))
    config = f"global\n maxconn 200\nlisten tls\n{timeouts} bind {front} ssl crt {tls.chain}\n server tansu {plain}\n"
    machine.start(name, ["haproxy", "-db", "-f", machine.write(f"{name}.cfg", config)])
    machine.until_listening(name, port)


def _tansu(machine: Machine, name: str, port: int, advertised: str, *flags: str) -> None:
    urls = [
        "--listener-url",
        f"tcp://{machine.address(name)}:{port}",
        "--advertised-listener-url",
        f"tcp://{advertised}",
    ]
    machine.start(name, [tools.tansu(), "broker", "--silent", "--storage-engine", f"sqlite://{name}.db", *urls, *flags])
    machine.until_listening(name, port)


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
