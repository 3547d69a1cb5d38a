"""agents_test.py SHIM PROGRAM...: ibping and saquery ask the agent examples on a real kernel."""

import re
import sys
import unittest

from lab.kernel import run_in_kernel

SHIM, *PROGRAMS = sys.argv[1:]

# The examples answer on lab1. Their requesters are on lab0, and so is the SA.
ASK = "LD_PRELOAD=/shim.so PEER_GID=$(cat /sys/class/infiniband/lab1/ports/1/gids/0) "


def start(program, device):
    return (f"LD_PRELOAD=/shim.so {program} {device} > /tmp/{program} 2>&1 & "
            f"until [ -s /tmp/{program} ]; do sleep 0.1; done; cat /tmp/{program}")


COMMANDS = {
    "ping_server": "hostname far-end; " + start("ping_server", "lab1"),
    "second": "ping_server lab1",
    "ibping": ASK + "ibping -C lab0 -P 1 -t 5000 -f -c 20 1",
    "sa": start("sa_on_port", "lab0"),
    "path_cache": start("path_cache", "lab1"),
    "miss": ASK + "saquery -C lab0 -P 1 -t 20000 -p --slid 3",
    "hit": ASK + "saquery -C lab0 -P 1 -t 20000 -p --slid 3",
    "none": ASK + "saquery -C lab0 -P 1 -t 20000 -p --slid 999",
    "nodes": ASK + "saquery -C lab0 -P 1 -t 20000 NR",
    "asked": "cat /tmp/sa_on_port",
}


class Agents(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        programs = [*PROGRAMS, "ibping", "saquery"]
        done = run_in_kernel(COMMANDS.values(), programs, {"/shim.so": SHIM})
        cls.said = {name: each.stdout for name, each in zip(COMMANDS, done)}

    def test_ibping_is_answered(self):
        self.assertIn("--- far-end (Lid 1) ibping statistics", self.said["ibping"])
        self.assertIn("20 packets transmitted, 20 received", self.said["ibping"])

    def test_a_second_server_is_told_of_the_first(self):
        self.assertIn("another program already takes", self.said["second"])

    def test_saquery_reads_a_table_of_many_segments(self):
        self.assertEqual(sorted(map(int, re.findall(r"dlid\.+(\d+)", self.said["miss"]))),
                         list(range(1, 39)), self.said["miss"])
        self.assertEqual(set(re.findall(r"slid\.+(\d+)", self.said["miss"])), {"3"})

    def test_the_cache_asks_each_question_once(self):
        self.assertEqual(self.said["hit"], self.said["miss"])
        self.assertEqual(self.said["none"], "")
        self.assertEqual(self.said["asked"].split(), ["answering", "asked", "asked"])

    def test_another_attribute_is_refused(self):
        self.assertIn("Method/Attribute combination is not supported", self.said["nodes"])


unittest.main(argv=sys.argv[:1])
