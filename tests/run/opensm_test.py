"""An unmodified OpenSM manages the fake fabric as it does ibsim's."""

import json
import re
import subprocess
import tempfile
import time
import unittest

from lab.fabric import PATIENCE_S, Fabric
from lab.faked import FakedFabric
from run.harness import IBWIRE, TREE


def tables(fabric, node):
    return fabric.run("dump_fts", "--no_dests", node=node).stdout


class OpenSmCase(unittest.TestCase):
    maxDiff = 3000

    def eventually(self, is_so):
        deadline = time.monotonic() + PATIENCE_S / 5
        while not is_so():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    def assert_brought_up(self, fabric, engine):
        log = fabric.sm.log.read_text(errors="replace")
        self.assertEqual(re.findall(r".*(?:ERR |0x01 ->).*", log)[:5], [])
        self.assertIn(f"{engine} tables configured on all switches", log)
        links = fabric.run("iblinkinfo", "--line").stdout
        self.assertEqual(set(re.findall(r"(\w+)/\s*LinkUp", links)), {"Active"})

    def assert_as_on_ibsim(self, topology, engine, node):
        options = ["--routing_engine", engine]
        with FakedFabric(topology, sm_node=node, sm_options=options) as fabric:
            self.assert_brought_up(fabric, engine)
            ours = tables(fabric, node)
        with Fabric(topology, sm_node=node, sm_options=options) as fabric:
            theirs = tables(fabric, node)
        self.assertIn("valid lids dumped", theirs)
        self.assertEqual(ours, theirs)


class Tree(OpenSmCase):
    def test_each_routing_engine_writes_the_tables_that_it_does_on_ibsim(self):
        for engine in ("minhop", "updn", "ftree"):
            with self.subTest(engine):
                self.assert_as_on_ibsim(TREE, engine, "node0")

    def test_it_starts_unconfigured(self):
        with FakedFabric(TREE, managed=False) as fabric:
            self.assertRegex(fabric.run("ibstat", node="node0").stdout,
                             r"(?s)Initializing.*SM lid: 0\n")

    def test_it_configures_congestion_control(self):
        with FakedFabric(TREE, managed=False) as fabric:
            (fabric.folder / "settings").write_text(
                "congestion_control TRUE\ncc_sw_cong_setting_control_map 0x1f\n"
                "cc_sw_cong_setting_marking_rate 77\ncc_cct 0:1,0:99\n")
            fabric.sm = fabric.start_sm("node0", ["--config", "settings"])
            self.assert_brought_up(fabric, "minhop")
            for what, node, value in (("SS", "leaf3", 77), ("CT", "node15", 99)):
                guid = fabric.run("ibstat", "-p", node=node).stdout.strip()
                self.assertIn(f"...{value}\n", fabric.run("ibccquery", "-G", what, guid).stdout)

    def test_a_trace_has_its_lid_as_soon_as_it_has_taken_one(self):
        with tempfile.TemporaryDirectory() as folder:
            with FakedFabric(TREE, managed=False, record=f"{folder}/trace") as fabric:
                (fabric.folder / "settings").write_text("congestion_control TRUE\n")
                fabric.start_sm("node0", ["--config", "settings"])
            listing = subprocess.check_output(
                [IBWIRE, "decode", "--json", "--class", "cc", "--method", "Set", f"{folder}/trace"])
        self.assertEqual({json.loads(line)["source"]["lid"] for line in listing.splitlines()}, {1})

    def test_it_reroutes_round_a_link_that_goes_down(self):
        with FakedFabric(TREE, sm_node="node0", sm_options=["--sweep", "0"]) as fabric:
            far = re.search(r"Base lid: (\d+)", fabric.run("ibstat", node="node15").stdout)[1]

            def spine():
                route = fabric.run("ibtracert", "-t", "50", "1", far, node="node0", check=False)
                return re.findall(r'"(spine\d)"', route.stdout) if route.returncode == 0 else []

            [before] = spine()
            fabric.sim("down", before)
            self.eventually(lambda: spine() not in ([], [before]))

    def test_a_standby_takes_over_from_a_master_that_is_killed(self):
        with FakedFabric(TREE, sm_node="node0", sm_options=["--priority", "9"]) as fabric:
            (fabric.folder / "quick").write_text("sminfo_polling_timeout 100\n")
            standby = fabric.start_sm("node9", ["--config", fabric.folder / "quick"],
                                      until="Entering STANDBY state")
            fabric.sm.kill()
            self.eventually(lambda: "SUBNET UP" in standby.log.read_text(errors="replace"))
            guid = int(fabric.run("ibstat", "-p", node="node9").stdout, 16)
            self.assertRegex(fabric.run("sminfo", node="node3").stdout, f"{guid:#x}.*MASTER")

    def test_osmtest_passes_against_it(self):
        with FakedFabric(TREE, sm_node="node0") as fabric:
            for flow in ("c", "m", "e"):
                done = fabric.run("osmtest", "-f", flow, "-l", fabric.folder / "log", node="node5")
                self.assertRegex(done.stdout, "TEST .* PASS")


if __name__ == "__main__":
    unittest.main()
