"""The chart on a real API server, playing with what CloudNativePG, Strimzi and cert-manager would make."""

import secrets
import socket
import ssl
import unittest
from pathlib import Path

from local_cluster import tools

from . import stores
from .machine import Machine
from .programs import PATIENCE_S
from .release import GATEWAY, QUICK, SHARD, Release


class Operators(unittest.TestCase):
    def test_the_example_plays_with_the_secrets_that_the_operators_make(self) -> None:
        machine = Machine()
        self.addCleanup(machine.close)
        release, passwords = Release(machine, "operators"), [secrets.token_hex(8) for _ in range(2)]
        # Each operator is an authority of its own.
        postgres, kafka = (stores.certificate(machine, name, [name]) for name in ("postgres", "kafka"))
        stores.postgres(machine, "postgres", "flagfall", passwords[0], "flagfall", flags=[], tls=postgres)
        stores.managed_kafka(machine, ["kafka"], 9093, "flagfall-bus-user", passwords[1], kafka)
        machine.start("redis", ["redis-server", "--bind", machine.address("redis"), "--save", ""])
        machine.endpoints["flagfall-db-rw:5432"] = f"{machine.address('postgres')}:5432"
        machine.endpoints["flagfall-bus-kafka-bootstrap:9093"] = f"{machine.address('kafka')}:9093"
        machine.endpoints["redis.example:6379"] = f"{machine.address('redis')}:6379"
        for name, data in {
            "flagfall-db-app": {"password": passwords[0]},
            "flagfall-db-ca": {"ca.crt": Path(postgres.authority).read_text()},
            "flagfall-bus-user": {"password": passwords[1]},
            "flagfall-bus-cluster-ca-cert": {"ca.crt": Path(kafka.authority).read_text()},
        }.items():
            release.add_secret(name, data)

        example = str(tools.ROOT / "helm/examples/operators-values.yaml")
        release.must("install", "--values", example, *QUICK, "--set", "kafka.topic.replicas=1")
        release.reconcile()
        release.until_ready()
        release.must("test")
        for name in release.roles():
            self.assertNotIn("certificate", machine.log(name).read_text())


class MutualTls(unittest.TestCase):
    def setUp(self) -> None:
        self.machine = Machine()
        self.addCleanup(self.machine.close)
        self.release = Release(self.machine, "mutual-tls")

    def issue(self, label: str) -> stores.Certificate:
        """As cert-manager would, from the chart's own request, and with a new authority each time."""
        wanted = self.release.all("certificates")["flagfall-tls"]["spec"]
        purposes = [usage.replace(" auth", "Auth") for usage in wanted["usages"] if usage.endswith(" auth")]
        names = ",".join(f"DNS:{name}" for name in wanted["dnsNames"])
        made = stores.signed(self.machine, label, f"subjectAltName={names}", f"extendedKeyUsage={','.join(purposes)}")
        files = {"tls.crt": made.chain, "tls.key": made.key, "ca.crt": made.authority}
        data = {key: Path(path).read_text() for key, path in files.items()}
        if wanted["secretName"] in self.release.all("secrets"):
            self.release.api.ask("DELETE", f"{self.release.path('secrets')}/{wanted['secretName']}")
        self.release.add_secret(wanted["secretName"], data)
        return made

    def shard_answers(self, trusted: stores.Certificate, shown: stores.Certificate | None) -> bool:
        """An HTTP/2 server speaks first, but only to a caller whose certificate it has accepted."""
        context = ssl.create_default_context(cafile=trusted.authority)
        if shown:
            context.load_cert_chain(shown.chain, shown.key)
        with socket.create_connection((self.machine.address(SHARD), 7070), timeout=PATIENCE_S) as plain:
            try:
                with context.wrap_socket(plain, server_hostname="flagfall") as link:
                    return bool(link.recv(1))
            except (ssl.SSLError, ConnectionResetError):
                return False

    def test_the_roles_play_on_the_charts_certificate_and_take_a_new_one_without_a_restart(self) -> None:
        release, machine = self.release, self.machine
        one_each = [f"--set={role}.replicas=1" for role in ("gateway", "shard", "matchmaker", "fanout")]
        release.must("install", "--set", "trial.enabled=true,clusterTls.certManager.enabled=true", *one_each, *QUICK)
        certificates, issuers = (release.all(kind) for kind in ("certificates", "issuers"))
        signer = issuers[certificates["flagfall-tls"]["spec"]["issuerRef"]["name"]]["spec"]["ca"]["secretName"]
        (authority,) = (each["spec"] for each in certificates.values() if each["spec"]["secretName"] == signer)
        self.assertIn("selfSigned", issuers[authority["issuerRef"]["name"]]["spec"])

        first = self.issue("first")
        release.reconcile()
        release.run_jobs(hooks=False)
        release.until_ready()
        release.must("test")
        self.assertEqual([self.shard_answers(first, shown) for shown in (first, None)], [True, False])

        second = self.issue("second")
        for name in release.roles():
            machine.localise(release.container(name, release.pods()[name]))  # The kubelet renews a pod's files.
        machine.until(SHARD, "took the new certificate", lambda: self.shard_answers(second, second))
        self.assertFalse(self.shard_answers(second, first))
        machine.stop(GATEWAY)
        machine.run(release.container(GATEWAY, release.pods()[GATEWAY]))
        machine.until_ready(GATEWAY)
        release.must("test")
