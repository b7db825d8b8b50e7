"""The catalogue of metrics agrees with the code, the rules, the dashboard and the manual."""

import re
import unittest

from local_cluster import tools

LISTED = set(re.findall(r'"(flagfall_\w+)"', (tools.ROOT / "libs/telemetry/src/catalogue.rs").read_text()))


class Catalogue(unittest.TestCase):
    def test_the_code_writes_every_metric_that_it_lists(self) -> None:
        # A listed metric is in every scrape, so a scrape cannot show that nothing writes it any more.
        sources = [path for folder in ("libs", "services") for path in tools.ROOT.glob(f"{folder}/*/src/**/*.rs")]
        code = "".join(path.read_text() for path in sources)
        written = re.findall(r'(?:counter|gauge|histogram)!\(\s*"(\w+)"', code)
        written += re.findall(r'"(\w+)"', "".join(re.findall(r"const OF_A_CELL[^=]*=([^;]*);", code)))
        self.assertEqual(LISTED, set(written))

    def test_the_rules_and_the_dashboard_name_only_listed_metrics(self) -> None:
        # No scrape of one cell shows the metrics of several.
        text = "".join(
            (tools.ROOT / "helm/monitoring" / file).read_text() for file in ("alerts.yaml", "dashboard.json")
        )
        named = re.findall(r"(?<!:)\b(flagfall_\w+?)(?:_bucket|_count|_sum)?\b", text)
        self.assertEqual(set(named) - LISTED, set())

    def test_the_manual_names_every_metric_and_no_other(self) -> None:
        manual = (tools.ROOT / "docs/operations.md").read_text()
        self.assertEqual(set(re.findall(r"`(flagfall_\w+)", manual)), LISTED)
