"""The local cluster's faults do what they say. What they cost players is for `flagfall-loadtest chaos` to measure."""

import json
import os
import subprocess
import time
import unittest
from pathlib import Path

from local_cluster import processes, tools
from local_cluster.request import request

from .machine import Machine
from .programs import PATIENCE_S, Json, call, output

NO_ROLES = ["--gateways=0", "--shards=0", "--matchmakers=0", "--fanouts=0"]
# Says whether the one datagram that it waits for has come.
RECEIVE = """
import select, socket, sys
inbox = socket.socket(type=socket.SOCK_DGRAM)
inbox.bind((sys.argv[1], 9))
print("listening", flush=True)
print(bool(select.select([inbox], [], [], 3)[0]))
"""
CONNECT = """
import socket, sys, time
began = time.monotonic()
socket.create_connection((sys.argv[1], int(sys.argv[2])), timeout=10)
print((time.monotonic() - began) * 1000)
"""


class LocalCluster(unittest.TestCase):
    def setUp(self) -> None:
        machine = Machine()
        self.addCleanup(machine.close)
        self.folder = machine.folder / "cluster"
        self.addCleanup(self.do, "down")

    def attempt(self, verb: str, *arguments: str) -> tuple[int, str]:
        variables = {"FLAGFALL_BIN": tools.find("flagfall"), "FLAGFALL_CACHE": str(tools.CACHE)}
        return call(str(tools.ROOT / "deploy/local-cluster"), verb, str(self.folder), *arguments, environment=variables)

    def do(self, verb: str, *arguments: str) -> Json:
        status, printed = self.attempt(verb, *arguments)
        self.assertEqual(status, 0, printed)
        return dict(json.loads(printed)) if printed.startswith("{") else {}

    def refusal(self, verb: str, *arguments: str) -> str:
        status, printed = self.attempt(verb, *arguments)
        self.assertEqual(status, 1, printed)
        return printed

    def described(self) -> Json:
        return dict(json.loads((self.folder / "cluster.json").read_text()))

    def psql(self, statement: str, url: str = "database_url") -> list[str]:
        flags = ["--no-psqlrc", "--quiet", "--tuples-only", "--no-align"]
        return [tools.postgres("psql"), *flags, self.described()[url], "--command", statement]

    def until_reads(self, statement: str, expected: str, url: str = "database_url") -> None:
        def reads() -> bool:
            return call(*self.psql(statement, url), environment={"PGCONNECT_TIMEOUT": "2"}) == (0, f"{expected}\n")

        self.assertTrue(processes.wait_until(reads, PATIENCE_S, poll_s=0.2), f"{statement} never gave {expected}")


class Single(LocalCluster):
    def test_what_was_committed_is_recovered_after_a_stop_at_once(self) -> None:
        self.do("up", *NO_ROLES)
        output(*self.psql("create table kept as select 7 as n"))
        self.do("down", "--at-once")
        self.do("up", *NO_ROLES)
        self.until_reads("select n from kept", "7")
        self.assertIn("automatic recovery in progress", (self.folder / "postgres.log").read_text())


class Pair(LocalCluster):
    def test_what_was_confirmed_survives_each_change_of_primary_and_nothing_else_does(self) -> None:
        self.do("up", *NO_ROLES, "--standbys=1")
        output(*self.psql("create table kept as select 0 as n"))
        self.assertIn("`strike` it first", self.refusal("promote"))
        self.assertIn("--namespaces", self.refusal("strike", "primary", "cut"))

        for number, blow in enumerate(("kill", "freeze"), start=1):
            struck, promoted = self.do("strike", "primary", blow), self.do("promote")
            self.assertNotIn(promoted["primary"], struck["victims"])
            self.assertTrue(struck["at_ms"] < promoted["promoted_at_ms"] < time.time() * 1000)
            self.assertIsNone(promoted["writable_at_ms"])
            self.assertEqual(self.do("heal")["primary"], promoted["primary"])
            self.until_reads("select count(*) from kept where not pg_is_in_recovery()", str(number))
            output(*self.psql(f"insert into kept values ({number})", "database_hosts_url"))

        switched = self.do("switchover")
        self.assertNotIn(switched["primary"], switched["victims"])
        self.do("heal")
        self.until_reads("select pg_is_in_recovery()", "f")

        # Without its standby a commit waits, a restart shows it all the same, and a failover loses it.
        self.do("strike", "standbys", "kill")
        with subprocess.Popen(self.psql("insert into kept values (99)"), stderr=subprocess.DEVNULL) as waiting:
            self.addCleanup(waiting.kill)
            self.until_reads("select count(*) from pg_stat_activity where wait_event = 'SyncRep'", "1")
            self.do("strike", "primary", "crash")
        self.assertNotEqual(waiting.returncode, 0)
        self.until_reads("select max(n) from kept", "99")
        self.do("strike", "primary", "kill")
        self.do("promote")
        self.do("heal")
        self.until_reads("select array_agg(n order by n) from kept", "{0,1,2}")

        self.do("down")
        self.assertIn("--standbys 1", self.refusal("up", *NO_ROLES))
        self.do("up", *NO_ROLES, "--standbys=1")
        self.until_reads("select count(*) from kept", "3")


class Namespaces(LocalCluster):
    def connect_ms(self, sender: str, receiver: str) -> float:
        described = self.described()
        (to,) = (each for each in described["processes"] if each["name"] == receiver)
        inside = ["nsenter", f"--net=/run/netns/{described['id']}-{sender}"]
        return float(output(*inside, "python3", "-c", CONNECT, to["host"], str(to["port"])))

    def arrives(self, sender: str, receiver: str) -> bool:
        described = self.described()
        (host,) = (each["host"] for each in described["processes"] if each["name"] == receiver)
        inside = {name: ["nsenter", f"--net=/run/netns/{described['id']}-{name}"] for name in (sender, receiver)}
        listen = [*inside[receiver], "python3", "-c", RECEIVE, host]
        with subprocess.Popen(listen, stdout=subprocess.PIPE, text=True) as listener:
            assert listener.stdout
            listener.stdout.readline()
            output(*inside[sender], "bash", "-c", f"echo >/dev/udp/{host}/9")
            return listener.stdout.read() == "True\n"

    def test_cuts_go_the_way_that_was_asked_and_leave_nothing_behind(self) -> None:
        self.assertEqual(os.geteuid(), 0, "only root can make network namespaces")
        self.do("up", "--gateways=1", "--shards=1", "--standbys=2", "--brokers=3", "--namespaces")
        self.do("add-shard")
        self.do("cut", "shard-2", "gateway", "--one-way")
        self.do("cut", "fanout-1", "postgres")
        ways = [("shard-2", "gateway-1"), ("gateway-1", "shard-2"), ("shard-1", "gateway-1")]
        ways += [("fanout-1", "postgres-proxy"), ("postgres-3", "fanout-1")]
        self.assertEqual([self.arrives(*way) for way in ways], [False, True, True, False, False])
        self.do("heal")
        self.assertTrue(self.arrives("shard-2", "gateway-1"))

        first = self.do("strike", "kafka-leader", "kill")
        self.do("heal")
        second = self.do("strike", "kafka-leader", "cut")
        self.assertNotEqual(first["victims"], second["victims"])
        self.do("strike", "primary", "cut")
        promoted = self.do("promote")
        self.assertGreater(promoted["writable_at_ms"], promoted["promoted_at_ms"])
        self.do("heal")
        described = self.described()
        self.assertEqual(request(f"{described['url']}/")[0], 200)

        self.do("down")
        self.assertEqual(list(Path("/run/netns").glob(f"{described['id']}*")), [])
        self.assertNotIn(described["network"], output("ip", "route"))
        self.assertEqual(processes.titled(lambda title: described["id"].encode() in title), [])

    def test_cells_that_are_apart_meet_only_over_a_slow_link_that_can_be_cut(self) -> None:
        self.assertIn("two --cells", self.refusal("up", "--cells=1", "--cell-distance-ms=100"))
        self.do("up", "--gateways=1", "--shards=1", "--cells=2", "--cell-distance-ms=100")
        self.do("add-shard", "--cell=cell-2")
        described = self.described()
        self.assertEqual([cell["region"] for cell in described["cells"]], ["cell-1", "cell-2"])
        self.assertGreaterEqual(self.connect_ms("cell-2-shard-2", "postgres"), 100)

        self.do("cut", "cell-1", "cell-2")
        ways = [("gateway-1", "cell-2-shard-2"), ("cell-2-gateway-1", "cell-2-shard-2")]
        ways += [("balancer", "gateway-1"), ("balancer", "cell-2-gateway-1")]
        self.assertEqual([self.arrives(*way) for way in ways], [False, True, True, True])
        self.do("heal")
        self.assertTrue(self.arrives("gateway-1", "cell-2-shard-2"))

        self.do("down")
        self.assertEqual(list(Path("/run/netns").glob(f"{described['id']}*")), [])
        self.assertEqual(processes.titled(lambda title: described["id"].encode() in title), [])
        self.assertIn("--cells 2", self.refusal("up", "--cells=1"))
