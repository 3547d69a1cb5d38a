"""Several nodes in one run, and `ibwire sim`."""

import os
import re
import unittest
from pathlib import Path

from run.harness import IBWIRE, RunCase

os.environ["PATH"] = f"{Path(IBWIRE).parent}:{os.environ['PATH']}"
ROOT = Path(__file__).resolve().parents[2]


class SimTest(RunCase):
    def script(self, text, *options, **checks):
        """`lid NAME` prints a node's LID."""
        text = 'lid() { IBWIRE_NODE=$1 ibstat | sed -n "s/.*Base lid: //p"; }\n' + text
        return self.ibwire("run", "--fake", "tree", *options, "--", "sh", "-ec", text, **checks)

    def words(self, text, *options):
        return self.script(text, *options).stdout.split()

    def test_each_program_picks_its_node(self):
        printed = self.script("""
            own() { smpquery -D nodedesc 0; }
            own
            for node in node7 leaf1 node5:1 $(lid node2) $(IBWIRE_NODE=node9 ibstat -p); do
                IBWIRE_NODE=$node own
            done""", "--node", "node3").stdout
        self.assertEqual(re.findall(r"\.(\w+)$", printed, re.M),
                         ["node3", "node7", "leaf1", "node5", "node2", "node9"])

    def test_a_lid_names_the_port_that_has_it_now(self):
        printed = self.words("""
            ibportstate -D 0,1,2 1 lid 9 >&2
            IBWIRE_NODE=9 smpquery -D nodedesc 0 | sed "s/.*[.]//"
            ibwire sim down 9; IBWIRE_NODE=node1 ibstat | grep State
            ibwire sim down 8 2>&1 || true""", "--no-sm", "--node", "node0")
        self.assertEqual(printed, "node1 State: Down ibwire: no port has LID 8".split())

    def test_the_variable_and_the_ids_of_ibsim_name_a_node_too(self):
        printed = self.script("""
            SIM_HOST=node7 smpquery -D nodedesc 0
            SIM_HOST=node7 IBWIRE_NODE=node2 smpquery -D nodedesc 0
            SIM_HOST=S-$(IBWIRE_NODE=leaf1 ibstat -p | cut -c3-) smpquery -D nodedesc 0
            SIM_HOST=node99 ibstat""", status=255)
        self.assertEqual(re.findall(r"\.(\w+)$", printed.stdout, re.M), ["node7", "node2", "leaf1"])
        self.assertRegex(printed.stderr, "SIM_HOST: .*node99")

    def test_an_unknown_node_is_named(self):
        done = self.script("IBWIRE_NODE=node99 smpquery -D nodedesc 0 2>/dev/null", status=255)
        self.assertRegex(done.stderr, r"^ibwire: IBWIRE_NODE: .*node99.*\n\Z")

    def test_listing_the_devices_of_an_unknown_node_fails(self):
        done = self.script("export IBWIRE_NODE=node99; ibstat || ibstat", status=255)
        self.assertEqual(len(re.findall(r"ibwire: IBWIRE_NODE: .*node99", done.stderr)), 2)

    def test_a_second_server_on_a_port_is_refused(self):
        done = self.script("""
            at=$(lid node7)
            IBWIRE_NODE=node7 ibping -S >/dev/null 2>&1 &
            trap "kill $!" EXIT
            until ibping -f -c 1 -t 20 $at 2>&1 | grep -q " 1 received"; do :; done
            IBWIRE_NODE=node7 timeout 30 ibping -S""", status=255)
        self.assertIn("can't serve class 50", done.stdout)

    def test_far_more_programs_than_ibsim_takes(self):
        # Each keeps its port open until the last has been pinged.
        printed = self.script("""
            for i in $(seq 100); do
                IBWIRE_NODE=node$((i % 16)) ibping -S -o $i >/dev/null 2>&1 &
            done
            for i in $(seq 100); do
                ibping -f -c 1 -o $i $(lid node$((i % 16))) | grep transmitted
            done""").stdout
        self.assertEqual(printed.count(" 1 received"), 100)

    def test_nobody_answers_ibsysstat_without_a_server(self):
        self.assertNotIn("succeeded", self.script("ibsysstat -t 50 $(lid node7) || true").stdout)

    def test_a_link_and_a_node_go_down_and_up(self):
        self.assertEqual(self.words("""
            hosts() { ibhosts | wc -l; }
            hosts
            ibwire sim down leaf1 --port 1; hosts
            ibwire sim down leaf2; hosts
            ibwire sim down node15; hosts
            IBWIRE_NODE=node15 ibstat | grep State
            ibwire sim up leaf2; ibwire sim up node15; ibwire sim up leaf1:1; hosts
            """, "--node", "node0"), ["16", "15", "11", "10", "State:", "Down", "16"])

    def test_counters_are_set_and_run(self):
        printed = self.script("""
            ibwire sim counters node7 --port 1 symbol_error_counter=120 port_xmit_data=1000000/s
            ibwire sim counters node7 --port 1 symbol_error_counter=7 bogus=1 || true
            perfquery $(lid node7) 1; sleep 0.2; perfquery $(lid node7) 1""").stdout
        self.assertEqual(re.findall(r"SymbolErrorCounter:\.*(\d+)", printed), ["120", "120"])
        before, after = map(int, re.findall(r"PortXmitData:\.*(\d+)", printed))
        self.assertTrue(190_000 < after - before < 30_000_000, (before, after))

    def test_drop_loses_one_class_of_one_node_by_chance(self):
        answered = list(map(int, self.words("""
            count() { for i in $(seq 40); do "$@" >/dev/null 2>&1 && echo & done | wc -l; }
            at=$(lid node7)
            get="ibwire get counters --port 1 --timeout 20 --retries 0 --lid"
            ibwire sim drop node7 --class perf
            count $get $at; count $get $(lid node6); count smpquery nodeinfo $at
            ibwire sim drop node7 --class perf --chance 0.5; count $get $at
            ibwire sim drop node7 --class pma --chance 0; count $get $at""")))
        self.assertTrue(0 < answered.pop(3) < 40)
        self.assertEqual(answered, [0, 40, 40, 40])

    def test_failover_moves_the_manager(self):
        before, after, node = self.words("""
            sm() { ibstat | sed -n "s/.*SM lid: //p"; }
            sm; ibwire sim failover node2; sm; lid node2; saquery NR 1 >&2""")
        self.assertNotEqual(before, node)
        self.assertEqual(after, node)
        self.assertIn("Active", self.words("ibwire sim failover node2; ibstat",
                                           "--no-sm", "--node", "node0"))

    def test_what_cannot_be_done_is_refused(self):
        for arguments, cause in (("down node99", "node99"), ("down leaf0 --port 99", "99"),
                                 ("counters node7 --port 1 symbol_eror=1", "symbol_eror"),
                                 ("counters node7 SymbolError=1", "mean symbol_error_counter"),
                                 ("counters node7 --port 1 port_xmit_data=-1/s", "RATE/s"),
                                 ("counters node7 --port 1 port_xmit_data", "FIELD=COUNT"),
                                 ("counters leaf1 symbol_error_counter=1", "give --port"),
                                 ("drop node7 --class none", "class"),
                                 ("drop node7 --chance 2", "--chance")):
            self.assertIn(cause, self.script(f"ibwire sim {arguments}", status=2).stderr)
        self.assertIn("only inside", self.ibwire("sim", "down", "leaf0", status=2).stderr)
        replayed = self.ibwire("run", "--replay", ROOT / "examples/failed-join.pcapng", "--",
                               IBWIRE, "sim", "up", "node0", status=2)
        self.assertIn("replays", replayed.stderr)

    def test_a_script_with_the_line_endings_of_windows_is_told_so(self):
        (self.folder / "script").write_bytes(b"#!/bin/sh\r\ntrue\r\n")
        (self.folder / "script").chmod(0o755)
        self.assertIn("CRLF", self.faked("./script", status=2).stderr)

    def test_the_scenario_of_the_docs_passes_and_can_fail(self):
        page = (ROOT / "docs/simulating.md").read_text()
        scenario = re.search(r"^```sh\n(#!/bin/sh\n.*?)^```", page, re.M | re.S)[1]
        for script, status in ((scenario, 0), (scenario.replace("ibwire sim", ": "), 1)):
            self.ibwire("run", "--fake", ROOT / "examples/cluster.topo", "--", "sh", "-c", script,
                        status=status)


if __name__ == "__main__":
    unittest.main()
