"""Traces as the commands make and replay them. The stored ones are version 0.1's: never record
them anew."""

import os
import struct
import subprocess
import unittest
from pathlib import Path

from run.harness import BUILD, RunCase
from support import captures

AGENTS = BUILD / "tests/trace/agents"
STORED = Path(__file__).resolve().parent / "stored"
KEY = 0x5EC2E7C0FFEE1234


class TraceCase(RunCase):
    def record(self, *command):
        self.ibwire("run", "--fake", "tree", "--record", "t", "--force", "--", *command)

    def replayed(self, line, trace="t", status=0):
        done = self.ibwire(*line.split(), "--replay", trace, status=status)
        return done.stdout + done.stderr

    def tids(self):
        """Of the requests and of the replies, as tshark reads them."""
        rows = subprocess.run(["tshark", "-r", self.folder / "t", "-T", "fields", "-e",
                               "infiniband.mad.method", "-e", "infiniband.mad.transactionid"],
                              capture_output=True, text=True, check=True).stdout.splitlines()
        return [sorted(row.split()[1] for row in rows if row.startswith(method))
                for method in ("0x01", "0x81")]


class Agents(TraceCase):
    def check_apart(self, count):
        requests, replies = self.tids()
        self.assertEqual((len(requests), len(set(requests))), (count, count))
        self.assertEqual(replies, requests)
        self.assertEqual(self.ibwire("decode", "t").stdout.count("(reply to "), count)

    def test_two_ports_of_one_program(self):
        self.record(AGENTS, "ports")
        self.check_apart(2)
        self.assertIn('"node0"', self.replayed("get nodedesc --lid 2"))
        self.assertIn('"leaf0"', self.replayed("get nodedesc --lid 1"))

    def test_two_agents_of_one_port(self):
        self.record(AGENTS, "agents")
        self.check_apart(2)

    def test_two_questions_to_the_sa_under_one_tid(self):
        self.record(AGENTS, "paths")
        self.check_apart(2)
        self.ibwire("run", "--replay", "t", "--", AGENTS, "paths")

    def test_an_agent_is_not_the_one_whose_id_it_took(self):
        self.record(AGENTS, "again")
        requests, _ = self.tids()
        self.assertEqual(len(set(requests)), 2)

    def test_64_threads(self):
        self.record(AGENTS, "threads")
        self.check_apart(19_200)


class OldTraces(TraceCase):
    def test_agents_that_shared_a_tid_are_told_apart_by_their_targets(self):
        for lid, name in ((1, '"leaf0"'), (2, '"node0"')):
            self.assertIn(name, self.replayed(f"get nodedesc --lid {lid}",
                                              STORED / "two-targets.pcapng"))

    def test_replies_that_cannot_be_told_apart_are_refused(self):
        done = self.ibwire("run", "--replay", STORED / "two-paths.pcapng", "--", AGENTS, "paths",
                           status=1)
        self.assertIn("cannot be told from that to another with its TID", done.stderr)

    def test_a_list_of_groups_that_was_asked_with_and_without_a_key(self):
        for key in ("", "--sm-key 5"):
            self.assertIn("ff12:401b:ffff::ffff:ffff",
                          self.replayed(f"mcast list {key}", STORED / "trusted-list.pcapng"))


class Keys(TraceCase):
    def test_a_list_of_groups_replays_with_any_key_or_none(self):
        ask = ["mcast", "list", "--fake", "tree"]
        live = self.ibwire(*ask, "--sm-key", "1", "--record", "t").stdout
        self.assertEqual(self.replayed("mcast list --sm-key 99"), live)
        self.assertEqual(self.replayed("mcast list"), self.ibwire(*ask).stdout)

        rows = subprocess.run(["tshark", "-r", self.folder / "t", "-Y", "frame.comment", "-T",
                               "fields", "-e", "frame.comment", "-e", "infiniband.sa.smkey"],
                              capture_output=True, text=True, check=True).stdout
        self.assertEqual(rows, "ibwire: key hidden\t0x0000000000000000\n")

    def test_the_keys_of_perfmgt_and_of_vendor_classes_are_zeros(self):
        for mgmt_class, attribute in ((captures.PERF, 0x12), *((n, 0x78) for n in range(9, 13))):
            mad = captures.mad(mgmt_class, captures.GET, attribute, 1, struct.pack(">Q", KEY))
            (self.folder / "mad").write_bytes(mad)
            self.record(AGENTS, "send", "mad")
            trace = (self.folder / "t").read_bytes()
            self.assertIn(mad[12:24] + bytes(8), trace)
            self.assertNotIn(mad[24:32], trace)


class ClosedStreams(TraceCase):
    def test_no_text_lands_in_a_trace(self):
        query = ["sa", "node", "--fake", "tree", "--record", "t", "--force"]
        silent = ["get", "nodeinfo", "--lid", "999", "--retries", "1", *query[2:]]
        run = ["run", *query[2:], "--", "saquery", "NR"]
        for arguments in (query, silent, run):
            self.ibwire(*arguments, status=1 if arguments is silent else 0)
            whole = len(self.decoded("t"))
            for closed in ((1,), (2,), (0, 1, 2)):
                with self.subTest(arguments=arguments, closed=closed):
                    with self.start(*arguments,
                                    preexec_fn=lambda: list(map(os.close, closed))) as process:
                        process.communicate()
                    self.assertEqual(len(self.decoded("t")), whole)


if __name__ == "__main__":
    unittest.main()
