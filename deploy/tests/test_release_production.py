"""The chart on a real API server with production's values, and real games through its pods."""

import base64
import json
import secrets
import unittest
from pathlib import Path

from local_cluster import tools
from local_cluster.request import request

from . import stores
from .kubernetes import selects
from .machine import Machine
from .programs import call, output
from .release import FANOUT, GATEWAY, QUICK, SHARD, Release


def component(name: str) -> dict[str, str]:
    names = {"name": "flagfall", "instance": "flagfall", "component": name}
    return {f"app.kubernetes.io/{key}": value for key, value in names.items()}


class Production(unittest.TestCase):
    """Postgres, Redis and Kafka here take only TLS with a password."""

    machine: Machine
    release: Release
    secrets: dict[str, str]
    tls: stores.Certificate
    values = ("--values", str(tools.ROOT / "helm/values-production.yaml"), *QUICK, "--set", "kafka.topic.replicas=1")

    @classmethod
    def setUpClass(cls) -> None:
        machine = cls.machine = Machine()
        cls.addClassCleanup(machine.close)
        # With characters that a URL would need escaped.
        keys = ("postgres-password", "redis-password", "kafka-password", "admin-token", "cluster-token")
        passwords = cls.secrets = {key: f"{secrets.token_hex(8)}/@:%#{secrets.token_hex(4)}" for key in keys}
        tls = cls.tls = stores.certificate(machine, "ours", ["postgres", "redis", "kafka"])
        stores.postgres(machine, "postgres", "flagfall", passwords["postgres-password"], "flagfall", flags=[], tls=tls)
        stores.managed_redis(machine, "redis", 6380, passwords["redis-password"], tls)
        stores.managed_kafka(machine, ["kafka"], 9096, "flagfall", passwords["kafka-password"], tls)
        stores.collector(machine, "collector")
        for name, port in (("postgres", 5432), ("redis", 6380), ("kafka", 9096), ("collector", 4318)):
            machine.endpoints[f"{name}.example:{port}"] = f"{machine.address(name)}:{port}"

        release = cls.release = Release(machine, "production")
        # As `kubectl create secret --from-file` makes them, with line ends.
        files = {key: f"{value}\n" for key, value in passwords.items()}
        release.add_secret("flagfall-secrets", files | {"ca.pem": Path(tls.authority).read_text()})
        release.must("install", *cls.values)
        release.reconcile()
        release.until_ready()
        release.must("test")
        release.must("upgrade", *cls.values, "--set", "tracing.sampledShare=1,log.level=trace")
        release.reconcile()
        release.must("test")

    def in_pod(self, pod: str, *arguments: str, **changed: str) -> tuple[int, str]:
        """As `kubectl exec` would."""
        container = self.machine.localise(self.release.container(pod, self.release.pods()[pod]))
        return call("flagfall", *arguments, environment=container.environment | changed)

    def test_the_game_went_through_redis_and_kafka(self) -> None:
        # Games go on without either, so a game alone would not show that they were reached.
        for name in self.release.roles():
            self.assertIn("\nflagfall_redis_up 1\n", "\n" + self.machine.admin(name, "/metrics")[1])
        client = [
            "redis-cli",
            "--tls",
            "--cacert",
            self.tls.authority,
            "-h",
            self.machine.address("redis"),
            "-p",
            "6380",
        ]
        commands = output(
            *client, "info", "commandstats", environment={"REDISCLI_AUTH": self.secrets["redis-password"]}
        )
        self.assertIn("cmdstat_rpush:", commands)
        self.assertIn("cmdstat_subscribe", commands)
        self.assertTrue(self.whole_trace())

    def whole_trace(self) -> dict[str, dict[str, str]]:
        """The spans, by name, of a logged move that reached the fanout that had its spectators."""

        def find() -> dict[str, dict[str, str]]:
            spans = stores.received_spans(self.machine.log("collector"))
            # Before the upgrade a move may be sampled too, by chance, and that one is not logged.
            log = self.machine.log(GATEWAY).read_text()
            for seen in (span for span in spans if span.get("viewers") == "2" and span["Trace ID"] in log):
                trace = {span["Name"]: span for span in spans if span["Trace ID"] == seen["Trace ID"]}
                if len(trace) == 5:
                    return trace | {"fanout": seen}
            return {}

        self.machine.until("collector", "received a whole trace", find)
        return find()

    def test_one_move_is_one_trace_from_gateway_to_fanout(self) -> None:
        trace = self.whole_trace()
        names = {span["ID"]: name for name, span in trace.items()}
        self.assertEqual(
            {name: (span["service.name"], names.get(span["Parent ID"])) for name, span in trace.items()},
            {
                "move": ("flagfall-gateway", None),
                "shard": ("flagfall-shard", "move"),
                "commit": ("flagfall-shard", "shard"),
                "publish": ("flagfall-shard", "shard"),
                "fanout": ("flagfall-fanout", "publish"),
            },
        )
        self.assertEqual((trace["move"]["k8s.pod.name"], trace["move"]["game"]), (GATEWAY, trace["fanout"]["game"]))
        lines = map(json.loads, self.machine.log(GATEWAY).read_text().split("\n")[:-1])
        logged = [line["game"] for line in lines if line.get("trace_id") == trace["move"]["Trace ID"]]
        self.assertEqual(logged, [trace["move"]["game"]])

    def test_no_token_or_password_is_logged_even_at_the_finest_level(self) -> None:
        site, password = f"http://{self.machine.address(GATEWAY)}:8080", secrets.token_hex(8)
        status, made = request(f"{site}/api/auth/register", json.dumps({"name": "logged", "password": password}))
        self.assertEqual(status, 201)
        token = json.loads(made)["token"]
        upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
        upgrade["Sec-WebSocket-Key"] = base64.b64encode(bytes(16)).decode()
        self.assertEqual(request(f"{site}/ws/chess?token={token}", headers=upgrade)[0], 101)
        for name in [*self.release.roles(), "flagfall-migrate", "flagfall-test", "collector", "helm"]:
            log = self.machine.log(name).read_text()
            self.assertEqual([each for each in (token, password, *self.secrets.values()) if each[:16] in log], [], name)

    def test_a_grpc_call_without_the_clusters_token_is_refused(self) -> None:
        def grpc_status(*headers: str) -> str:
            flags = ["--http2-prior-knowledge", "--silent", "--include", "--max-time", "10", "--data-binary", ""]
            flags += [f"-H{header}" for header in ("content-type: application/grpc", "te: trailers", *headers)]
            reply = call("curl", "-q", *flags, f"http://{self.machine.address(SHARD)}:7070/flagfall.v1.Shard/Link")[1]
            return reply.partition("grpc-status: ")[2].partition("\n")[0]

        self.assertEqual(grpc_status(), "16")
        self.assertEqual(grpc_status(f"authorization: Bearer {self.secrets['admin-token']}"), "16")
        self.assertEqual(grpc_status(f"authorization: Bearer {self.secrets['cluster-token']}"), "0")
        self.assertIn("flagfall_link_refused_total 2\n", self.machine.admin(SHARD, "/metrics")[1])

    def test_a_wrong_password_or_authority_is_named(self) -> None:
        wrong = self.machine.write("wrong", "not-the-password")
        stranger = stores.certificate(self.machine, "strangers", ["postgres"]).authority
        for changed, reason in [
            ({"FLAGFALL_DATABASE_PASSWORD_FILE": wrong}, "password authentication failed"),
            ({"SSL_CERT_FILE": stranger}, "certificate verify failed"),
            ({"FLAGFALL_KAFKA_PASSWORD_FILE": wrong}, "SASL"),
            ({"FLAGFALL_KAFKA_SETTINGS": f"ssl.ca.location={stranger}"}, "certificate verify failed"),
        ]:
            with self.subTest(changed):
                status, said = self.in_pod(SHARD, "migrate", **changed)
                self.assertEqual(status, 1)
                self.assertIn(reason, said)

    def test_kafka_takes_the_other_mechanisms_too(self) -> None:
        for mechanism in ("SCRAM-SHA-256", "PLAIN"):
            status, said = self.in_pod(SHARD, "migrate", FLAGFALL_KAFKA_MECHANISM=mechanism)
            self.assertEqual(status, 0, said)

    def test_a_failed_migration_stops_the_upgrade_before_any_pod_changes(self) -> None:
        before = self.release.pods()
        wrong = "postgres.password.key=redis-password,jobs.waitSeconds=0"
        self.assertNotEqual(self.release.helm("upgrade", *self.values, "--set", wrong), 0)
        self.assertIn("password authentication failed", self.machine.log("flagfall-migrate").read_text())
        self.assertEqual(self.release.pods(), before)

    def test_the_format_level_rises_only_when_asked_as_the_notes_say_and_restarts_no_pod(self) -> None:
        def sql(statement: str) -> str:
            url = f"postgres://flagfall@{self.machine.address('postgres')}/flagfall"
            login = {"PGPASSWORD": self.secrets["postgres-password"]}
            return output(tools.postgres("psql"), "-XAtq", url, "-c", statement, environment=login).strip()

        newest, pods = sql("select level from format"), self.release.pods()
        sql("update format set level = 1")
        self.release.must("upgrade", "--reuse-values")
        self.assertEqual(sql("select level from format"), "1")
        self.assertIn(f"`formatLevel: {newest}`", self.machine.log("helm").read_text())
        self.release.must("upgrade", "--reuse-values", "--set", f"formatLevel={newest}")
        self.assertEqual(sql("select level from format"), newest)
        self.assertEqual(self.release.pods(), pods)

    def test_status_works_inside_a_pod(self) -> None:
        status, said = self.in_pod(GATEWAY, "status")
        self.assertEqual(status, 0, said)
        self.assertRegex(said, r"flagfall-shard-2 +127\S+:7070 +serving +8\d ")

    def test_backup_works_inside_a_pod(self) -> None:
        status, said = self.in_pod(GATEWAY, "backup", str(self.machine.folder / "cluster.backup"))
        self.assertEqual(status, 0, said)

    def test_the_route_reaches_no_admin_listener(self) -> None:
        rules = self.release.all("httproutes")["flagfall-public"]["spec"]["rules"]
        backends = {rule["matches"][0]["path"]["value"]: rule["backendRefs"] for rule in rules}
        routed = {path: self.release.behind(each["name"], each["port"]) for path, (each,) in backends.items()}
        self.assertEqual(routed, {"/ws/watch": (FANOUT, 8080), "/": (GATEWAY, 8080)})

    def test_the_policies_admit_each_role_to_what_it_needs_and_no_more(self) -> None:
        senders = {name: component(name) for name in ("gateway", "shard", "matchmaker", "fanout", "test")} | {
            "other": {}
        }
        for receiver, port, admitted in [
            (SHARD, 7070, ["gateway", "matchmaker"]),
            (GATEWAY, 8080, ["test"]),
            (FANOUT, 8080, ["test"]),
            (GATEWAY, 8081, ["test"]),
        ]:
            self.assertEqual([name for name in senders if self.release.admits(senders[name], receiver, port)], admitted)

    def test_each_role_is_scraped_and_budgeted_and_the_rules_select_its_job(self) -> None:
        monitor = self.release.all("servicemonitors")["flagfall-metrics"]["spec"]
        services = self.release.all("services").values()
        (service,) = [each["spec"] for each in services if selects(monitor["selector"], each["metadata"]["labels"])]
        self.assertEqual(self.release.behind("flagfall-pods", monitor["endpoints"][0]["port"])[1], 8081)
        budgets = [each["spec"]["selector"] for each in self.release.all("poddisruptionbudgets").values()]
        for pod in self.release.pods().values():
            self.assertTrue(selects({"matchLabels": service["selector"]}, pod["metadata"]["labels"]))
            self.assertEqual(sum(selects(budget, pod["metadata"]["labels"]) for budget in budgets), 1)

        rules = json.dumps(self.release.all("prometheusrules")["flagfall-alerts"]["spec"])
        output("promtool", "check", "rules", self.machine.write("rules.json", rules))
        self.assertIn(f'job=\\"{monitor["endpoints"][0]["relabelings"][0]["replacement"]}\\"', rules)
        self.assertNotIn('job=\\"flagfall\\"', rules)
        dashboard = self.release.all("configmaps")["flagfall-dashboard"]["data"]["flagfall.json"]
        whole = json.loads((tools.ROOT / "helm/monitoring/dashboard.json").read_text())
        panels = [panel for panel in whole["panels"] if panel["title"] != "Cells"]
        self.assertEqual(json.loads(dashboard), whole | {"panels": panels})
