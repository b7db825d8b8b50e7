"""The compose file plays real games behind the real HAProxy, and a real Prometheus answers the dashboard from them."""

import json
import re
import unittest
from urllib.parse import urlencode

from local_cluster import tools
from local_cluster.request import request

from . import compose
from .machine import Machine
from .programs import Json, output

MONITORING = tools.ROOT / "helm" / "monitoring"


class File(unittest.TestCase):
    def test_the_profile_adds_the_monitoring_and_nothing_is_published_beyond_loopback(self) -> None:
        plain, observed = compose.services(), compose.services("--profile=observe")
        self.assertEqual(observed.keys() - plain.keys(), {"collector", "jaeger", "prometheus", "grafana"})
        ports = [port for service in observed.values() for port in service.get("ports", [])]
        self.assertEqual({port["host_ip"] for port in ports}, {"127.0.0.1"})

    def test_every_image_names_its_registry(self) -> None:
        images = [each["image"] for each in compose.services("--profile=observe").values() if "build" not in each]
        self.assertEqual({image.partition("/")[0] for image in images}, {"docker.io"})

    def test_every_role_waits_for_the_migration_to_complete(self) -> None:
        roles = [each for name, each in compose.services().items() if "build" in each and name != "migrate"]
        conditions = {role["depends_on"]["migrate"]["condition"] for role in roles}
        self.assertEqual(conditions, {"service_completed_successfully"})

    def test_the_balancer_believes_only_trusted_proxies_and_only_about_their_own_client(self) -> None:
        machine = Machine()
        self.addCleanup(machine.close)
        proxy, stranger = machine.address("proxy"), machine.address("stranger")
        echo = 'http-request return status 200 content-type text/plain lf-string "%[req.fhdr(X-Forwarded-For)]"'
        servers = f"backend gateways\n {echo}\nbackend fanouts\nbackend admin\n"

        def told(source: str, *claimed: str) -> str:
            headers = [f"-HX-Forwarded-For: {each}" for each in claimed]
            return output("curl", "-qs", "--interface", source, *headers, f"http://{machine.address('balancer')}:8080")

        for trusted, believed in (("", proxy), (f"10.0.0.0/8 {proxy}", "192.0.2.2")):
            service = compose.services(BALANCER_TRUSTED_PROXIES=trusted)["balancer"]
            (balancer,) = compose.containers("balancer", service)
            balancer.files["/etc/flagfall/servers.cfg"] = servers.encode()
            machine.run(balancer)
            machine.until_listening("balancer", 8080)
            self.assertEqual([told(proxy, "192.0.2.1, 192.0.2.2"), told(proxy, "::1", "192.0.2.2")], [believed] * 2)
            self.assertEqual([told(proxy), told(proxy, "nonsense"), told(stranger, "::1")], [proxy, proxy, stranger])
            machine.stop("balancer")

    def test_its_prometheus_reads_its_rules_and_scrapes_every_role(self) -> None:
        machine, observed = Machine(), compose.services("--profile=observe")
        self.addCleanup(machine.close)
        for name, service in observed.items():
            machine.localise(compose.containers(name, {"volumes": service.get("volumes", [])})[0])
        config = machine.folder / "prometheus.root/etc/prometheus/prometheus.yml"
        self.assertIn("1 rule files found", output("promtool", "check", "config", str(config)))
        roles = {
            name for name, service in observed.items() if "FLAGFALL_ADMIN_LISTEN" in service.get("environment", {})
        }
        self.assertEqual(set(re.findall(r"names: \[(.*)\]", config.read_text())[0].split(", ")), roles)


class Cluster(unittest.TestCase):
    """As without the profile, so there is no collector. Every move is traced, to make the most of that."""

    machine: Machine
    roles: list[str]
    site: str
    token: str

    @classmethod
    def setUpClass(cls) -> None:
        machine = cls.machine = Machine()
        cls.addClassCleanup(machine.close)
        services = compose.services(OTEL_TRACES_SAMPLER_ARG="1")
        cls.roles = compose.up(machine, services)
        cls.site = f"http://{machine.address('balancer')}:8080"
        cls.token = services["gateway"]["environment"]["FLAGFALL_ADMIN_TOKEN"]
        machine.until_ready("balancer")
        for path in ("/api/chess/games", "/ws/watch/tv"):
            machine.until("balancer", f"routed {path}", lambda: request(cls.site + path)[0] in (200, 400))  # noqa: B023

        scraped = {
            "job_name": "flagfall",
            "static_configs": [{"targets": [f"{machine.address(name)}:8081" for name in cls.roles]}],
        }
        config = {
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "rule_files": [str(MONITORING / "alerts.yaml")],
            "scrape_configs": [scraped],
        }
        flags = [f"--config.file={machine.write('scrape.json', json.dumps(config))}", "--storage.tsdb.path=series"]
        machine.start(
            "prometheus", ["prometheus", *flags, f"--web.listen-address={machine.address('prometheus')}:9090"]
        )
        machine.until("prometheus", "scraped every role", lambda: len(cls.query("up == 1")) == len(cls.roles))

        target = [
            "--url",
            cls.site,
            "--admin-url",
            f"http://{machine.address('balancer')}:8081",
            "--admin-token",
            cls.token,
        ]
        play = ["--games=6", "--rate=20", "--viewers=2", "--seconds=3", "--require=views>0", "--require=moves>0"]
        output("flagfall-loadtest", "watch", *target, *play)
        output("flagfall-loadtest", "queue", *target, "--players=20", "--pools=3+0", "--regions=here", "--seconds=3")

    @classmethod
    def query(cls, expression: str) -> list[Json]:
        url = f"http://{cls.machine.address('prometheus')}:9090/api/v1/query?{urlencode({'query': expression})}"
        status, reply = request(url)
        assert status in (0, 200, 503), f"{expression}: {reply}"
        return list(json.loads(reply)["data"]["result"]) if status == 200 else []

    def until_answered(self, expression: str) -> None:
        self.machine.until("prometheus", f"had an answer to {expression}", lambda: self.query(expression))

    def scrape(self) -> str:
        return "".join(self.machine.admin(name, "/metrics")[1] for name in self.roles)

    def test_the_games_show_in_the_metrics_of_the_promises(self) -> None:
        for name in ("move_seconds", "commit_seconds", "commit_events", "match_seconds", "fanout_lag_seconds"):
            self.until_answered(f"flagfall_{name}_count > 0")
        self.until_answered("count(flagfall_move_seconds_count > 0) == 2")

    def test_every_metric_that_the_dashboard_and_the_alerts_name_is_in_a_real_scrape(self) -> None:
        text = "".join((MONITORING / file).read_text() for file in ("alerts.yaml", "dashboard.json"))
        named = set(re.findall(r"(?<!:)\b(?:flagfall|process)_\w+", text))
        self.assertGreater(len(named), 20)
        names = ("cell_up", "cell_open", "cell_draining", "directory_up", "games_placed_total")
        of_cells = {f"flagfall_{name}" for name in names}
        self.assertEqual(named - set(re.findall(r"^\w+", self.scrape(), re.MULTILINE)), of_cells)

    def test_every_panel_has_data(self) -> None:
        panels = json.loads((MONITORING / "dashboard.json").read_text())["panels"]
        for target in (target for panel in panels for target in panel.get("targets", [])):
            self.until_answered(re.sub(r"\$__\w+", "5m", target["expr"]).replace("$job", "flagfall"))

    def test_the_rules_see_a_healthy_cluster(self) -> None:
        self.until_answered("count(role:flagfall_ready:count) == 5 and on () job:flagfall_moves:rate5m > 0")
        self.until_answered('absent(ALERTS{alertname=~"Flagfall(RoleDown|PartitionsUnowned|RedisDown|MovesFailing)"})')

    def test_every_metric_is_described_and_its_labels_are_bounded(self) -> None:
        scrape = self.scrape()
        kept, described = (set(re.findall(rf"# {word} (flagfall_\w+)", scrape)) for word in ("TYPE", "HELP"))
        self.assertEqual(kept - described, set(), "list them in libs/telemetry/src/catalogue.rs")
        bounded = {"le", "code", "cause", "kind", "outcome", "role", "version"}
        self.assertLessEqual(set(re.findall(r'(\w+)="', scrape)), bounded)

    def test_the_public_listener_has_no_admin_route(self) -> None:
        made = request(f"{self.site}/admin/players", '{"players": [{}]}', {"Authorization": f"Bearer {self.token}"})
        self.assertIn(made[0], (404, 405))
        self.assertNotIn("flagfall_build_info", request(f"{self.site}/metrics")[1])

    def test_a_dead_collector_costs_spans_and_one_line(self) -> None:
        self.until_answered(f'flagfall_spans_dropped_total{{instance="{self.machine.address("gateway-1")}:8081"}} > 20')
        self.assertEqual(self.machine.log("gateway-1").read_text().count("cannot export spans"), 1)
