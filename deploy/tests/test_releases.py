"""The chart on a real API server, with the trial's values and with production's, and real games through its pods."""

import base64
import json
import secrets
import socket
import ssl
import unittest
from pathlib import Path

from local_cluster import tools

from . import stores
from .kubernetes import ApiServer, selects
from .machine import PATIENCE_S, Machine, call, output, request
from .release import Release

GATEWAY, SHARD, FANOUT = "flagfall-gateway-0", "flagfall-shard-0", "flagfall-fanout-0"
# No proxy here needs time to notice a stop.
QUICK = ("--set", "gateway.stopDelaySeconds=0,fanout.stopDelaySeconds=0")
api: ApiServer


def setUpModule() -> None:
    global api
    machine = Machine()
    unittest.addModuleCleanup(machine.close)
    api = ApiServer(machine)


def component(name: str) -> dict[str, str]:
    names = {"name": "flagfall", "instance": "flagfall", "component": name}
    return {f"app.kubernetes.io/{key}": value for key, value in names.items()}


class Trial(unittest.TestCase):
    def test_one_flag_gives_a_cluster_that_plays_and_upgrades(self) -> None:
        machine = Machine()
        self.addCleanup(machine.close)
        release, trial = Release(api, machine, "trial"), ("--set", "trial.enabled=true", *QUICK)
        release.must("install", *trial)

        # Kubernetes starts everything at once. Here the roles come first, and must wait and say why.
        release.reconcile(only=release.roles())
        for reason in ("Connection refused", "flagfall migrate"):
            for name in release.roles():
                machine.until(name, f"said {reason}", lambda: reason in machine.admin(name, "/readyz")[1])  # noqa: B023
                self.assertEqual([machine.admin(name, path)[0] for path in ("/readyz", "/healthz")], [503, 200])
            release.reconcile()
        release.run_jobs(hooks=False)
        release.until_ready()
        release.must("test")
        for name in release.roles():
            for store, port in (("postgres", 5432), ("redis", 6379), ("kafka", 9092)):
                self.assertTrue(release.admits(release.pods()[name]["metadata"]["labels"], f"flagfall-{store}-0", port))
        self.assertFalse(release.admits({}, "flagfall-redis-0", 6379))
        site, admin = (
            f"http://{machine.endpoints[each]}" for each in ("flagfall-balancer:8080", "flagfall-admin:8081")
        )
        token = release.secret("flagfall-generated", "admin-token").decode()
        target = [f"--url={site}", f"--admin-url={admin}", f"--admin-token={token}"]
        output("flagfall-loadtest", "watch", *target, "--games=0", "--viewers=1", "--seconds=2", "--require=views>0")

        made = release.all("secrets")["flagfall-generated"]["data"]
        ingress = (
            "ingress.enabled=true,ingress.tlsSecret=tls,publicUrl=https://chess.example,trustedProxies={10.0.0.0/8}"
        )
        release.must("upgrade", *trial, "--set", f"{ingress},shard.replicas=4")
        self.assertEqual(release.all("secrets")["flagfall-generated"]["data"], made)
        self.assertEqual(list(release.all("jobs")), ["flagfall-migrate-2"])
        release.run_jobs(hooks=False)
        release.reconcile()
        release.until_ready()
        release.must("test")
        paths = release.all("ingresses")["flagfall-public"]["spec"]["rules"][0]["http"]["paths"]
        services = {each["path"]: each["backend"]["service"] for each in paths}
        routed = {path: release.behind(each["name"], each["port"]["name"]) for path, each in services.items()}
        self.assertEqual(routed, {"/ws/watch": (FANOUT, 8080), "/": (GATEWAY, 8080)})

        for name in ("flagfall-fanout-0", "flagfall-fanout-1"):
            machine.stop(name)
        self.assertNotEqual(release.helm("test"), 0, "`helm test` must fail when nobody can watch")
        release.must("uninstall")
        self.assertEqual(release.pods(), {})


class Autoscaling(unittest.TestCase):
    def test_no_upgrade_changes_the_number_of_pods(self) -> None:
        machine = Machine()
        self.addCleanup(machine.close)
        # Helm 4 applies on the server, and Helm 3 on the client.
        for on_server in ("true", "false"):
            release = Release(api, machine, f"autoscaling-{on_server}")
            fixed = (f"--server-side={on_server}", "--set", "trial.enabled=true,gateway.replicas=3")
            gateways = f"{release.path('deployments')}/flagfall-gateway"
            release.must("install", *fixed)
            for count in (3, 7):
                api.ask("PATCH", f"{gateways}/scale?fieldManager=autoscaler", {"spec": {"replicas": count}})
                for _ in range(2):
                    release.must("upgrade", *fixed, "--set", "gateway.autoscaling.enabled=true")
                    self.assertEqual(api.ask("GET", gateways)["spec"]["replicas"], count)
            release.must("rollback")
            self.assertEqual(api.ask("GET", gateways)["spec"]["replicas"], 7)


class Operators(unittest.TestCase):
    def test_the_example_plays_with_the_secrets_that_the_operators_make(self) -> None:
        machine = Machine()
        self.addCleanup(machine.close)
        release, passwords = Release(api, machine, "operators"), [secrets.token_hex(8) for _ in range(2)]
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
            api.ask("POST", release.path("secrets"), {"metadata": {"name": name}, "stringData": data})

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
        self.release = Release(api, self.machine, "mutual-tls")

    def issue(self, label: str) -> stores.Certificate:
        """As cert-manager would, from the chart's own request, and with a new authority each time."""
        wanted = self.release.all("certificates")["flagfall-tls"]["spec"]
        purposes = [usage.replace(" auth", "Auth") for usage in wanted["usages"] if usage.endswith(" auth")]
        names = ",".join(f"DNS:{name}" for name in wanted["dnsNames"])
        made = stores.signed(self.machine, label, f"subjectAltName={names}", f"extendedKeyUsage={','.join(purposes)}")
        files = {"tls.crt": made.chain, "tls.key": made.key, "ca.crt": made.authority}
        data = {key: Path(path).read_text() for key, path in files.items()}
        if wanted["secretName"] in self.release.all("secrets"):
            api.ask("DELETE", f"{self.release.path('secrets')}/{wanted['secretName']}")
        api.ask("POST", self.release.path("secrets"), {"metadata": {"name": wanted["secretName"]}, "stringData": data})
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

        release = cls.release = Release(api, machine, "production")
        # As `kubectl create secret --from-file` makes them, with line ends.
        files = {key: f"{value}\n".encode() for key, value in passwords.items()}
        data = files | {"ca.pem": Path(tls.authority).read_bytes()}
        encoded = {key: base64.b64encode(value).decode() for key, value in data.items()}
        api.ask("POST", release.path("secrets"), {"metadata": {"name": "flagfall-secrets"}, "data": encoded})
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
        """The spans, by name, of a move that reached the fanout that had its spectators."""

        def find() -> dict[str, dict[str, str]]:
            spans = stores.received_spans(self.machine.log("collector"))
            for seen in (span for span in spans if span.get("viewers") == "2"):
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
