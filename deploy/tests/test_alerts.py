"""Each alert fires when it should, stays quiet when it should, and has an entry in the manual."""

import re
import unittest

from local_cluster import tools

from .machine import output

RULES = (tools.ROOT / "helm/monitoring/alerts.yaml").read_text()


class Alerts(unittest.TestCase):
    def test_they_pass_their_unit_tests(self) -> None:
        output("promtool", "test", "rules", "deploy/tests/alerts.yaml")

    def test_each_is_tested_and_links_to_its_own_runbook(self) -> None:
        alerts = re.findall(r"alert: (\w+)", RULES)
        self.assertEqual(re.findall(r"operations\.md#(\w+)", RULES), [name.lower() for name in alerts])
        manual, tests = ((tools.ROOT / file).read_text() for file in ("docs/operations.md", "deploy/tests/alerts.yaml"))
        self.assertEqual(re.findall(r"^### (Flagfall\w+)", manual, re.MULTILINE), alerts)
        self.assertEqual(set(re.findall(r'\{alertname="(\w+)"', tests)), set(alerts))

    def test_the_code_writes_every_metric_that_it_lists(self) -> None:
        # A listed metric is in every scrape, so a scrape cannot show that nothing writes it any more.
        catalogue = tools.ROOT / "libs/telemetry/src/catalogue.rs"
        sources = [path for folder in ("libs", "services") for path in tools.ROOT.glob(f"{folder}/*/src/**/*.rs")]
        code = "".join(path.read_text() for path in sources)
        written = re.findall(r'(?:counter|gauge|histogram)!\(\s*"(\w+)"', code)
        written += re.findall(r'"(\w+)"', "".join(re.findall(r"const OF_A_CELL[^=]*=([^;]*);", code)))
        self.assertEqual(set(re.findall(r'"(flagfall_\w+)"', catalogue.read_text())), set(written))

    def test_the_rules_and_the_dashboard_name_only_listed_metrics(self) -> None:
        # No scrape of one cell shows the metrics of several.
        dashboard, catalogue = (
            (tools.ROOT / file).read_text()
            for file in ("helm/monitoring/dashboard.json", "libs/telemetry/src/catalogue.rs")
        )
        named = re.findall(r"(?<!:)\b(flagfall_\w+?)(?:_bucket|_count|_sum)?\b", RULES + dashboard)
        self.assertEqual(set(named) - set(re.findall(r'"(flagfall_\w+)"', catalogue)), set())
