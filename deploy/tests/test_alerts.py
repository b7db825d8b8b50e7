"""Each alert fires when it should, stays quiet when it should, and has an entry in the manual."""

import re
import unittest

from local_cluster import tools

from .programs import output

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
