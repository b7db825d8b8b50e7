"""The chart's own checks, which need no cluster."""

import re
import unittest

from .programs import call, output

TRIAL = ("--set", "trial.enabled=true")
PRODUCTION = ("--values", "helm/values-production.yaml")


class Chart(unittest.TestCase):
    def test_it_passes_lint(self) -> None:
        for values in (TRIAL, PRODUCTION, ("--values", "helm/examples/operators-values.yaml")):
            output("helm", "lint", "--strict", "helm", *values)

    def test_it_does_without_the_values_that_the_first_release_lacked(self) -> None:
        # As `helm upgrade --reuse-values` leaves them.
        later = (
            "formatLevel",
            "kafka.caBundle",
            "clusterTls",
            "monitoring.rules.disabled",
            "cell",
            "networkPolicy.cells",
            "visibility",
            "oidc",
            "mail",
            "backups",
            "analyst",
        )
        output("helm", "template", "helm", *PRODUCTION, *(f"--set={name}=null" for name in later))

    def test_sign_in_mail_and_backups_reach_the_gateways_alone_and_visibility_the_fanouts_too(self) -> None:
        values = (
            "visibility=members,backups.claimName=kept,mail.from=a@b.example,mail.smtpUrl.name=m,mail.smtpUrl.key=url",
            "oidc.issuer=https://id.example,oidc.clientId=chess,oidc.admit={a,b},oidc.roles.b=admin",
        )
        rendered = output("helm", "template", "helm", *PRODUCTION, *(f"--set={each}" for each in values))
        once = (
            "--oidc-admit=a,b",
            "--oidc-roles=b=admin",
            "--backup-dir=/backups",
            'claimName: "kept"',
            "SMTP_URL_FILE",
        )
        self.assertEqual([rendered.count(text) for text in (*once, "--visibility=members")], [1, 1, 1, 1, 1, 2])

    def test_analysts_run_only_when_asked_for_and_get_no_token(self) -> None:
        def rendered(*flags: str) -> list[str]:
            documents = output("helm", "template", "helm", *PRODUCTION, *flags).split("\n---\n")
            return [each for each in documents if "- name: analyst\n" in each]

        self.assertEqual(rendered(), [])
        [deployment] = rendered("--set=analyst.replicas=3")
        self.assertIn("replicas: 3", deployment)
        self.assertNotIn("TOKEN", deployment)

    def test_an_alert_can_be_left_out(self) -> None:
        def alerts(*flags: str) -> set[str]:
            return set(re.findall(r'"alert":"(\w+)"', output("helm", "template", "helm", *PRODUCTION, *flags)))

        unwanted = "FlagfallDatabaseUnreplicated"
        self.assertEqual(alerts() - alerts(f"--set=monitoring.rules.disabled={{{unwanted}}}"), {unwanted})

    def test_a_secret_or_an_issuer_of_ones_own_gets_no_authority_from_the_chart(self) -> None:
        def kinds(*values: str) -> list[str]:
            rendered = output("helm", "template", "helm", *TRIAL, *(f"--set=clusterTls.{each}" for each in values))
            self.assertEqual(rendered.count('name: "ours"'), 3 * 3, "three files, for each of three roles")
            return re.findall(r"^kind: (Issuer|Certificate)$", rendered, re.MULTILINE)

        self.assertEqual(kinds("secretName=ours"), [])
        self.assertEqual(
            kinds("secretName=ours", "certManager.enabled=true", "certManager.issuerRef.name=a"), ["Certificate"]
        )

    def test_its_default_image_is_this_version(self) -> None:
        version = output("flagfall", "--version").split()[1]
        self.assertIn(f'image: "flagfall:{version}"', output("helm", "template", "helm", *TRIAL))

    def test_a_wrong_value_is_refused_by_its_name(self) -> None:
        for values, wrong, named in [
            ((), "log.level=info", "kafka.brokers"),
            (TRIAL, "gateway.replica=3", "replica"),
            (TRIAL, "shard.replicas=0", "shard/replicas"),
            (TRIAL, "shard.takeoverAfterMs=soon", "shard/takeoverAfterMs"),
            (TRIAL, "tracing.sampledShare=1.5", "tracing/sampledShare"),
            (TRIAL, "log.level=loud", "log/level"),
            (TRIAL, "postgres.url=postgres://postgres.example/flagfall", "postgres.url"),
            (TRIAL, "ingress.enabled=true", "publicUrl"),
            (TRIAL, "ingress.enabled=true,publicUrl=https://chess.example", "trustedProxies"),
            (TRIAL, "adminToken.name=tokens", "adminToken"),
            (PRODUCTION, "postgres.url=mysql://postgres.example", "postgres/url"),
            (PRODUCTION, "redis.url=rediss://:a-password@redis.example", "redis.password"),
            (TRIAL, "clusterTls.certManager.issuerRef.name=ours", "clusterTls.certManager.enabled"),
            (PRODUCTION, "monitoring.rules.disabled={FlagfallDatabase}", "monitoring.rules.disabled"),
            (TRIAL, "oidc.issuer=https://id.example", "oidc.clientId"),
            (TRIAL, "oidc.roles.staff=teacher", "oidc/roles"),
            (TRIAL, "mail.from=a@b.example", "mail.smtpUrl"),
            (TRIAL, "formatLevel=0", "formatLevel"),
            (TRIAL, "kafka.caBundle.name=ours,kafka.caBundle.key=ca.crt", "kafka.tls"),
            (PRODUCTION, "kafka.username=", "kafka.username"),
            (PRODUCTION, "kafka.mechanism=GSSAPI", "kafka/mechanism"),
            (PRODUCTION, "publicUrl=https://chess.example/club", "publicUrl"),
            (PRODUCTION, "trustedProxies={everyone}", "trustedProxies"),
            (PRODUCTION, "gateway.replicas=11", "gateway.autoscaling.maxReplicas"),
        ]:
            with self.subTest(wrong):
                status, said = call("helm", "template", "helm", *values, "--set", wrong)
                self.assertNotEqual(status, 0)
                self.assertIn(named, said)

    def test_values_may_be_written_as_people_write_them(self) -> None:
        typed = "tracing.sampledShare=0.5,publicUrl=https://Chess.Example:8443/,ipFamily=IPv6"
        rendered = output("helm", "template", "a" * 53, "helm", *PRODUCTION, "--set", typed)
        for expected in ('value: "0.5"', 'hostnames: ["chess.example"]', "--advertise=[$(POD_IP)]:7070"):
            self.assertIn(expected, rendered)
        self.assertLessEqual(max(map(len, re.findall(r"^  name: (.*)", rendered, re.MULTILINE))), 52)
