"""Findings in what a real OpenSM and infiniband-diags do on ibsim."""

import subprocess
import time
import unittest

from lab.fabric import PATIENCE_S, Fabric
from lab.fat_tree import fat_tree
from lab.sweep import recorder
from support.commands import IBWIRE, CommandTest, output_of


class Sweeps(CommandTest):
    def setUp(self):
        self.fabric = self.enterContext(Fabric(fat_tree(2, 2, 2), managed=False))
        self.trace = self.fabric.folder / "sm.pcapng"
        self.sm = self.fabric.start_sm(node="node0", under=recorder(IBWIRE, self.trace))
        self.wait_until(lambda: len(self.active_ports()) >= 16)

    def so_far(self):
        # The trace lags behind OpenSM, and may end inside a frame.
        return whole_blocks(self.trace.read_bytes())

    def active_ports(self):
        return {(*m["header"]["initial_path"], m["header"]["attribute_modifier"] & 0xFF)
                for m in self.decode(self.so_far(), "--class", "dr", "--attr", "PortInfo")
                if m["method"] == "GetResp" and m["records"][0]["port_state"] == "Active"
                and m["header"]["attribute_modifier"] & 0xFF}

    def findings(self, trace=None):
        found = self.stats(trace.read_bytes() if trace else self.so_far())
        self.assertGreater(found["answered"], 0)
        return found["findings"]

    def wait_until(self, done):
        deadline = time.monotonic() + PATIENCE_S / 10
        while not done():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.1)

    def wait_for(self, text):
        self.wait_until(lambda: any(text in each["text"] for each in self.findings()))

    def lid_of(self, node):
        return int(self.fabric.run("ibaddr", "-L", node=node).stdout.split()[2])

    def recorded(self, *command):
        trace = self.fabric.folder / "tool.pcapng"
        self.fabric.run(*recorder(IBWIRE, trace), *command, node="node1", check=False)
        return trace

    def test_a_healthy_fabric_has_no_findings(self):
        self.assertEqual(self.findings(), [])
        for command in (["ibqueryerrors"], ["iblinkinfo"], ["saquery", "PIR"]):
            self.assertEqual(self.findings(self.recorded(*command)), [], command)

    def test_a_link_that_flaps(self):
        leaf = self.lid_of("leaf1")
        self.fabric.console('Unlink "leaf1"[2]')
        self.wait_for("went Down")
        self.fabric.console('ReLink "leaf1"[2]')
        self.wait_for("came back")
        found = {(each["kind"], each["lid"], each.get("port")): each for each in self.findings()}
        self.assertEqual(found["port_down", leaf, 2]["text"],
                         "flapped: went Down once, and came back")
        trap = found["trap", leaf, None]
        self.assertEqual((trap["text"], trap["count"]),
                         ("trap 128: a link of this switch went up or down", 2))

    def test_error_counters(self):
        leaf = self.lid_of("leaf1")
        self.fabric.console('PerformanceSet "leaf1"[2] PortCounters.SymbolErrorCounter=123')
        self.assertEqual([(each["lid"], each["port"], each["text"])
                          for each in self.findings(self.recorded("ibqueryerrors"))],
                         [(leaf, 2, "symbol_error_counter is 123")])

    def test_copies_do_not_disturb_replay(self):
        trace = self.recorded("saquery", "NR")
        twice = self.fabric.folder / "twice.pcapng"
        output_of("mergecap", "-w", twice, trace, trace)
        found = self.stats(twice.read_bytes())
        self.assertEqual((found["retries"], found["stray_replies"]), (0, 0))
        self.assertGreater(found["copies"], 1)
        replayed = self.fabric.run(IBWIRE, "run", "--replay", twice, "--", "saquery", "NR",
                                   env={"LD_PRELOAD": ""})
        self.assertEqual(replayed.stdout.count("NodeRecord dump"), 8)

    def test_a_new_master(self):
        old, new = self.lid_of("node0"), self.lid_of("node3")
        look = "smpquery -D portinfo 0,1 0"
        trace = self.fabric.folder / "two.pcapng"
        watcher = self.fabric.start(
            *recorder(IBWIRE, trace), "sh", "-c", f"{look} && read go && {look}", node="node1",
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        watcher.stdout.readline()
        self.sm.terminate()
        self.sm.wait()
        self.fabric.start_sm(node="node3")
        watcher.communicate(b"\n")
        self.assertEqual([(each["lid"], each["text"]) for each in self.findings(trace)],
                         [(new, f"became the master SM, in place of LID {old}")])


def whole_blocks(data):
    at = 0
    while at + 8 <= len(data) and at + int.from_bytes(data[at + 4:at + 8], "big") <= len(data):
        at += int.from_bytes(data[at + 4:at + 8], "big")
    return data[:at]


unittest.main()
