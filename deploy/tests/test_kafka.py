"""Three Apache Kafka nodes with TLS and SCRAM lose their leader while a crowd watches, and refuse strangers."""

import json
import secrets
import signal
import unittest

from local_cluster import kafka

from . import stores
from .machine import Machine

NODES = ["kafka-0", "kafka-1", "kafka-2"]
BOARDS, VIEWERS = 12, 600
TOKEN = secrets.token_hex(16)


class ThreeNodes(unittest.TestCase):
    def setUp(self) -> None:
        machine = self.machine = Machine()
        self.addCleanup(machine.close)
        password, tls = secrets.token_hex(8), stores.certificate(machine, "ours", NODES)
        stores.managed_kafka(machine, NODES, 9096, "flagfall", password, tls)
        stores.postgres(machine, "postgres", "flagfall", password, "flagfall", flags=[])
        machine.start("redis", ["redis-server", "--bind", machine.address("redis"), "--save", ""])
        stores.collector(machine, "collector")
        settings = self.settings = {
            "FLAGFALL_DATABASE_URL": f"postgres://flagfall:{password}@{machine.address('postgres')}/flagfall",
            "FLAGFALL_REDIS_URL": f"redis://{machine.address('redis')}",
            "FLAGFALL_KAFKA_BROKERS": ",".join(f"{machine.address(name)}:9096" for name in NODES),
            "FLAGFALL_KAFKA_TLS": "true",
            "FLAGFALL_KAFKA_USERNAME": "flagfall",
            "FLAGFALL_KAFKA_PASSWORD": password,
            "FLAGFALL_ADMIN_TOKEN": TOKEN,
            "SSL_CERT_FILE": tls.authority,
            "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://{machine.address('collector')}:4318",
            "OTEL_BSP_SCHEDULE_DELAY": "200",
        }
        # Each node leads one partition.
        topic = ["--kafka-partitions=3", "--kafka-replicas=3"]
        machine.start("migrate", ["flagfall", "migrate", "--wait-s=60", *topic], settings)
        machine.succeed("migrate")
        for role in ("shard", "gateway", "fanout"):
            listeners = [f"--listen={machine.address(role)}:8080", f"--admin-listen={machine.address(role)}:8081"]
            machine.start(role, ["flagfall", role, *listeners], settings)
            machine.until_ready(role)

    def until_kafka_carries_every_board_past(self, plies: dict[str, int]) -> dict[str, int]:
        """Spectators also get moves from the log, but only a record from Kafka makes a `fanout` span."""

        def carried() -> dict[str, int]:
            spans = stores.received_spans(self.machine.log("collector"))
            traces = {span["Trace ID"] for span in spans if span["Name"] == "fanout"}
            moves = (span for span in spans if span["Name"] == "move" and span["Trace ID"] in traces)
            return dict(sorted((move["game"], int(move["ply"])) for move in moves))

        def is_done() -> bool:
            return sum(ply > plies.get(game, 0) for game, ply in carried().items()) >= BOARDS

        self.machine.until("crowd", "got every board through Kafka", is_done)
        return carried()

    def test_spectators_miss_nothing_and_the_others_take_over(self) -> None:
        machine = self.machine
        gateway = f"http://{machine.address('gateway')}"
        target = [f"--url={gateway}:8080", f"--admin-url={gateway}:8081", f"--admin-token={TOKEN}"]
        target += [f"--watch-url=http://{machine.address('fanout')}:8080"]
        crowd = ["--games=0", f"--boards={BOARDS}", f"--viewers={VIEWERS}", "--seconds=80", "--require=views>0"]
        machine.start("crowd", ["flagfall-loadtest", "watch", *target, *crowd, "--json"])
        before = self.until_kafka_carries_every_board_past({})

        leader = NODES[kafka.leader([machine.folder / name for name in NODES])]
        machine.children[leader].kill()
        machine.finish(leader)
        # Records of a few more moves may have been on their way.
        self.until_kafka_carries_every_board_past({game: ply + 4 for game, ply in before.items()})

        machine.children["crowd"].send_signal(signal.SIGINT)
        report = json.loads(machine.succeed("crowd").splitlines()[-1])
        self.assertEqual([report[each] for each in ("missed_by_viewers", "lost_moves", "errors")], [0, 0, 0])

    def test_a_refused_login_and_an_unknown_authority_are_named_with_the_flags_to_change(self) -> None:
        machine = self.machine
        strangers = stores.certificate(machine, "strangers", NODES).authority
        for name, wrong, remedy in [
            ("wrong-password", {"FLAGFALL_KAFKA_PASSWORD": "wrong"}, "--kafka-password"),
            ("wrong-authority", {"SSL_CERT_FILE": strangers}, "the authority in SSL_CERT_FILE"),
        ]:
            listeners = [f"--listen={machine.address(name)}:8080", f"--admin-listen={machine.address(name)}:8081"]
            machine.start(name, ["flagfall", "fanout", *listeners], self.settings | wrong)
            machine.until_ready(name)
            machine.until(name, f"said {remedy}", lambda: remedy in machine.admin(name, "/readyz")[1])  # noqa: B023
            self.assertIn(remedy, machine.log(name).read_text())
