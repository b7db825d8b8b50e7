"""A trial of the chart on a real API server: it plays real games, upgrades, and keeps its number of pods."""

import unittest

from .machine import Machine
from .programs import output
from .release import FANOUT, GATEWAY, QUICK, Release


class Trial(unittest.TestCase):
    def test_one_flag_gives_a_cluster_that_plays_and_upgrades(self) -> None:
        machine = Machine()
        self.addCleanup(machine.close)
        release, trial = Release(machine, "trial"), ("--set", "trial.enabled=true", *QUICK)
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
            release = Release(machine, f"autoscaling-{on_server}")
            fixed = (f"--server-side={on_server}", "--set", "trial.enabled=true,gateway.replicas=3")
            gateways = f"{release.path('deployments')}/flagfall-gateway"
            release.must("install", *fixed)
            for count in (3, 7):
                release.api.ask("PATCH", f"{gateways}/scale?fieldManager=autoscaler", {"spec": {"replicas": count}})
                for _ in range(2):
                    release.must("upgrade", *fixed, "--set", "gateway.autoscaling.enabled=true")
                    self.assertEqual(release.api.ask("GET", gateways)["spec"]["replicas"], count)
            release.must("rollback")
            self.assertEqual(release.api.ask("GET", gateways)["spec"]["replicas"], 7)
