"""What the chart renders for the cells of a site, and what it refuses."""

import json
import re
import tempfile
import unittest
from pathlib import Path

from .programs import call, output

PRODUCTION = ("--values", "helm/values-production.yaml")
NAMED = "cell.name=frankfurt,cell.region=europe,networkPolicy.cells[0].ipBlock.cidr=10.2.0.0/16"
FIRST = (*PRODUCTION, "--set", NAMED)
SECOND = (*PRODUCTION, "--values", "helm/examples/second-cell-values.yaml")
FURTHER_PODS = ("Job/migrate", "Deployment/gateway", "StatefulSet/shard", "Deployment/fanout")
IN_SECRET = "cell.databaseUrlSecret.name=sydney,cell.databaseUrlSecret.key=url"


def render(values: tuple[str, ...], *changes: str) -> dict[str, str]:
    """Each manifest's text, under a name such as `Deployment/gateway`."""
    rendered = output("helm", "template", "flagfall", "helm", *values, *(f"--set={each}" for each in changes))
    names = re.compile(r"^kind: (\w+)$.*?^  name: flagfall-(\S+)$", re.MULTILINE | re.DOTALL)
    return {f"{found[1]}/{found[2]}": text for text in rendered.split("\n---\n") if (found := names.search(text))}


def variables(manifest: str) -> dict[str, str]:
    return dict(re.findall(r'\{name: FLAGFALL_(\w+), value: "(.*)"\}', manifest))


class Cells(unittest.TestCase):
    def test_they_pass_lint(self) -> None:
        for values in (FIRST, SECOND):
            output("helm", "lint", "--strict", "helm", *values)

    def test_a_site_of_one_never_meets_the_word(self) -> None:
        for values in (PRODUCTION, ("--set", "trial.enabled=true")):
            self.assertNotRegex(output("helm", "template", "helm", *values), "(?i)cell|directory|FLAGFALL_REGION")

    def test_the_first_cell_keeps_its_matchmakers_and_its_database(self) -> None:
        first = render(FIRST)
        self.assertEqual(first.keys(), render(PRODUCTION).keys())
        for name in (*FURTHER_PODS, "Deployment/matchmaker"):
            self.assertEqual(variables(first[name])["CELL"], "frankfurt")
            self.assertNotIn("CELL_DATABASE_URL", first[name])

    def test_a_further_cell_has_no_matchmaker(self) -> None:
        for second in (render(SECOND), render(SECOND, "cell.databaseUrl=", IN_SECRET)):
            missing = render(FIRST).keys() - second.keys()
            self.assertEqual(missing, {"Deployment/matchmaker", "PodDisruptionBudget/matchmaker"})

    def test_the_migration_enters_the_cell_that_the_roles_run(self) -> None:
        second = render(SECOND, "cell.url=https://sydney.chess.example/")
        shared = {
            "CELL": "sydney",
            "REGION": "oceania",
            "DATABASE_URL": variables(render(FIRST)["Job/migrate"])["DATABASE_URL"],
            "CELL_DATABASE_URL": "postgres://flagfall@postgres.sydney.example:5432/flagfall?sslmode=verify-full",
            "REDIS_URL": "rediss://redis.sydney.example:6380",
            "REDIS_PASSWORD_FILE": "/run/flagfall/FLAGFALL_REDIS_PASSWORD",
        }
        entered = shared | {"CELL_URL": "https://sydney.chess.example", "KAFKA_BROKERS": "kafka.sydney.example:9096"}
        for name in FURTHER_PODS:
            # The runbook has `flagfall migrate` run in a shard's pod too.
            expected, found = shared if "gateway" in name else entered, variables(second[name])
            self.assertEqual({key: found.get(key) for key in expected}, expected, name)

    def test_a_database_from_a_secret_reaches_each_pod_as_a_file(self) -> None:
        second = render(SECOND, "cell.databaseUrl=", IN_SECRET)
        for name in FURTHER_PODS:
            found = variables(second[name])
            self.assertNotIn("CELL_DATABASE_URL", found)
            self.assertEqual(found["CELL_DATABASE_URL_FILE"], "/run/flagfall/FLAGFALL_CELL_DATABASE_URL")
            self.assertRegex(
                second[name], r'name: "sydney"\s+items: \[\{key: "url", path: FLAGFALL_CELL_DATABASE_URL\}'
            )

    def test_the_routes_serve_the_cells_host_too(self) -> None:
        for url, hosts in [
            ("https://Sydney.chess.example:8443", ["chess.example", "sydney.chess.example"]),
            ("https://chess.example", ["chess.example"]),
            ("", ["chess.example"]),
        ]:
            second = render(SECOND, f"cell.url={url},ingress.enabled=true,ingress.tlsSecret=tls")
            ingress, listed = second["Ingress/public"], json.dumps(hosts, separators=(",", ":"))
            self.assertEqual(re.findall(r'- host: "(.*)"', ingress), hosts)
            self.assertEqual(ingress.count("path: /ws/watch,"), len(hosts))
            self.assertIn(f"hosts: {listed}", ingress)
            self.assertIn(f"hostnames: {listed}", second["HTTPRoute/public"])

    def test_shards_advertise_their_pods_or_the_names_given(self) -> None:
        self.assertIn("--advertise=$(POD_IP):7070\n", render(SECOND)["StatefulSet/shard"])
        for address in ("$(POD_NAME).sydney.example:7070", "$(POD_IP):7070", "[$(POD_IP)]:7070"):
            shards = render(SECOND, f"cell.shardAddress={address}")["StatefulSet/shard"]
            self.assertIn(f"--advertise={address}\n", shards)

    def test_other_cells_reach_only_the_shards_and_are_reached_only_there(self) -> None:
        second = render(SECOND)
        opened = {name for name, text in second.items() if "10.1.0.0/16" in text}
        self.assertEqual(opened, {"NetworkPolicy/default", "NetworkPolicy/shard"})
        self.assertRegex(second["NetworkPolicy/shard"], r"from:\n( +)- podSelector.*\n\1- ipBlock:\s+cidr: 10.1.0.0/16")
        self.assertRegex(second["NetworkPolicy/default"], r"ports: \[\{port: 7070\}\]\s+to: .*10.1.0.0/16")

    def test_a_cell_gets_the_row_and_the_alerts(self) -> None:
        def alerts(values: tuple[str, ...]) -> set[str]:
            return set(re.findall(r'"alert":"Flagfall(\w+)"', render(values)["PrometheusRule/alerts"]))

        for values in (FIRST, SECOND):
            self.assertEqual(alerts(values) ^ alerts(PRODUCTION), {"DirectoryAway", "CellUnreachable", "CellClosed"})
            self.assertIn("flagfall_games_placed_total", render(values)["ConfigMap/dashboard"])

    def test_only_the_first_cell_misses_a_matchmaker(self) -> None:
        series = [
            {"series": f'flagfall_{name}{{job="default/flagfall", instance="{role}", role="{role}"}}', "values": "1x9"}
            for role in ("gateway", "shard")
            for name in ("build_info", "ready")
        ]
        for values, missed in ((FIRST, ["fanout", "matchmaker"]), (SECOND, ["fanout"])):
            samples = [{"labels": f'{{role="{role}"}}', "value": 1} for role in missed]
            check = {"expr": "count by (role) (ALERTS)", "eval_time": "9m", "exp_samples": samples}
            test = {"interval": "1m", "input_series": series, "promql_expr_test": [check]}
            with tempfile.TemporaryDirectory() as folder:
                rules = render((*values, "--namespace=default"))["PrometheusRule/alerts"].partition("\nspec:\n")[2]
                Path(folder, "rules.yaml").write_text(rules)
                Path(folder, "test.json").write_text(json.dumps({"rule_files": ["rules.yaml"], "tests": [test]}))
                output("promtool", "test", "rules", f"{folder}/test.json")

    def test_values_that_can_work_are_taken(self) -> None:
        for right in (
            r"cell.databaseUrl=postgres://flagfall@a.example:5432\,10.2.0.9:5432/flagfall",
            "redis.url=redis://[fd00::1]:6379",
            "gateway.extraArgs={--region-header=x-region}",
            "clusterTls.certManager.enabled=true,clusterTls.certManager.issuerRef.name=site",
            "formatLevel=2",
            "networkPolicy.enabled=false,networkPolicy.cells=null",
        ):
            with self.subTest(right):
                self.assertIn("Job/migrate", render(SECOND, right))

    def test_values_that_cannot_work_are_refused_by_their_names(self) -> None:
        stores = "postgres.url=postgres://a.example/a,redis.url=redis://a.example,kafka.brokers={a.example:9092}"
        without_tokens = ("--set", NAMED, "--set", stores)
        for values, wrong, named in [
            (PRODUCTION, "cell.databaseUrl=postgres://postgres.sydney.example/flagfall", "but cell.name is not"),
            (PRODUCTION, IN_SECRET, "but cell.name is not"),
            (PRODUCTION, "networkPolicy.cells[0].ipBlock.cidr=10.2.0.0/16", "but cell.name is not"),
            (("--set", "trial.enabled=true"), NAMED, "trial.enabled=true, whose"),
            (SECOND, "cell.name=Sydney", "cell/name"),
            (SECOND, f"cell.name={'a' * 33}", "cell/name"),
            (SECOND, "cell.region=", "cell.region is missing"),
            (SECOND, "gateway.extraArgs={--region=asia}", "leave that to cell.region"),
            (SECOND, "gateway.extraEnv[0].name=FLAGFALL_REGION", "leave that to cell.region"),
            (SECOND, "formatLevel=1", "formatLevel of 2"),
            (SECOND, IN_SECRET, "not both"),
            (SECOND, "cell.databaseUrl=postgres://flagfall:a-password@a.example/flagfall", "holds a password"),
            (SECOND, "cell.databaseUrl=postgres://flagfall@postgres.example:5432/flagfall", "is postgres.url"),
            (SECOND, r"cell.databaseUrl=postgres://flagfall@a.example\,db-2/flagfall", "cell.databaseUrl has db-2"),
            (FIRST, "postgres.url=postgres://flagfall@flagfall-db-rw:5432/flagfall", "postgres.url has flagfall-db-rw"),
            (FIRST, "redis.url=redis://127.0.0.1:6379", "redis.url has 127.0.0.1"),
            (FIRST, "kafka.brokers={kafka.example:9096,kafka:9096}", "kafka.brokers has kafka:9096"),
            (SECOND, "cell.shardAddress=$(POD_NAME):7070", "cell.shardAddress has"),
            (SECOND, "cell.shardAddress=shards.sydney.example:7070", "cell/shardAddress"),
            (without_tokens, "clusterToken.name=ours,clusterToken.key=cluster", "adminToken must name"),
            (without_tokens, "adminToken.name=ours,adminToken.key=admin", "clusterToken must name"),
            (FIRST, "clusterToken.name=flagfall-generated", "clusterToken must name"),
            (FIRST, "clusterTls.certManager.enabled=true", "issuerRef is missing"),
            (SECOND, "cell.url=https://chess.example/sydney", "cell/url"),
            (SECOND, "cell.url=http://sydney.chess.example", "cell.url must be https"),
            (SECOND, "httpRoute.enabled=false,publicUrl=", "but publicUrl is not"),
            (PRODUCTION, "cell.name=frankfurt,cell.region=europe", "networkPolicy.cells is missing"),
        ]:
            with self.subTest(wrong):
                status, said = call("helm", "template", "flagfall", "helm", *values, "--set", wrong)
                self.assertNotEqual(status, 0)
                self.assertIn(named, said)
