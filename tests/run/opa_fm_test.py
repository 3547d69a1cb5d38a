"""An unmodified opa-fm manages the fabric of `ibwire run --fake --opa`, where its tools work."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from lab.fat_tree import fat_tree
from lab.opa_fm import OpaFabric
from run.harness import IBWIRE

FIFTY = fat_tree(4, 2, 11)

# Prints libibverbs' events, up to that of an active port.
WATCHER = """
import ctypes
verbs = ctypes.CDLL(None)
verbs.ibv_get_device_list.restype = ctypes.POINTER(ctypes.c_void_p)
verbs.ibv_open_device.restype = ctypes.c_void_p
device = verbs.ibv_open_device(ctypes.c_void_p(verbs.ibv_get_device_list(None)[0]))
print("open", flush=True)
event = (ctypes.c_int * 4)()
names = {9: "active", 11: "LID", 12: "P_Keys", 13: "manager"}
while event[2] != 9 and verbs.ibv_get_async_event(ctypes.c_void_p(device), event) == 0:
    print(names.get(event[2]))
"""

# Prints the cause with which each call fails. libibverbs itself would crash on the faked device.
ASKER = """
import ctypes, errno
ctypes.CDLL("libibverbs.so.1", ctypes.RTLD_GLOBAL)
verbs = ctypes.CDLL(None, use_errno=True)
verbs.ibv_get_device_list.restype = ctypes.POINTER(ctypes.c_void_p)
verbs.ibv_open_device.restype = ctypes.c_void_p
device = verbs.ibv_open_device(ctypes.c_void_p(verbs.ibv_get_device_list(None)[0]))
for call in ("ibv_query_device ibv_query_port ibv_query_gid _ibv_query_gid_ex _ibv_query_gid_table"
             " ibv_query_pkey ibv_get_pkey_index ibv_alloc_pd ibv_import_pd ibv_import_dm"
             " ibv_create_comp_channel ibv_create_cq").split():
    ctypes.set_errno(0)
    verbs[call](ctypes.c_void_p(device), 1, 0, 0, 0, 64)
    print(call, ctypes.get_errno() == errno.EOPNOTSUPP)
"""


def ask(fabric, command, node="node1"):
    return fabric.run(*command.split(), node=node).stdout


def lid_of(fabric, node):
    return int(re.search(r"BaseLID: +(\w+)", ask(fabric, "opaportinfo", node))[1], 16)


def port_states(fabric, node="node1"):
    return re.findall(r"PortState: +(\w+)", ask(fabric, "opasaquery -o portinfo", node))


class OpaFmCase(unittest.TestCase):
    def assert_active(self, fabric, switches, hosts, links, excused="^$"):
        complaints = [line for line in fabric.complaints() if not re.search(excused, line)]
        self.assertEqual(complaints[:5], [])
        self.assertRegex(re.findall(r"CYCLE END.*", fabric.log())[-1],
                         f" {switches} SWs, {hosts} HFIs")
        states = port_states(fabric)
        self.assertEqual(states.count("Active"), 2 * links + switches)
        self.assertLessEqual(set(states), {"Active", "Down"})


class Small(OpaFmCase):
    def test_it_brings_up_fifty_nodes_and_reroutes_round_a_switch_that_goes_down(self):
        with OpaFabric(FIFTY, sm_node="node0", settings={"Pm/Start": 1}) as fabric:
            self.assert_active(fabric, 6, 44, 52)
            far = f"opasmaquery -o desc -l {lid_of(fabric, 'node43')}"
            # Both managers first try the old routes, as they would on real switches.
            lost = "Timeout|: PM: "
            for spine in ("spine0", "spine1"):
                fabric.change("down", spine)
                self.assertIn("node43", ask(fabric, far))
                self.assert_active(fabric, 5, 44, 48, lost)
                fabric.change("up", spine)
                self.assert_active(fabric, 6, 44, 52, lost)

    def test_it_sets_keys_lmc_congestion_control_and_adaptive_routing(self):
        # The key reads alike from both ends: opa-fm swaps its bytes only in a directed route.
        settings = {"Sm/MKey": "0x1200000000000012", "Sm/Lmc": 1, "Sm/CongestionControl/Enable": 1,
                    "Sm/AdaptiveRouting/Enable": 1}
        with OpaFabric(fat_tree(2, 2, 2), sm_node="node0", settings=settings) as fabric:
            self.assert_active(fabric, 4, 4, 8)
            self.assertRegex(ask(fabric, "opaportinfo"), r"LMC: +1 (?s:.*)M_KEY: +0x0{16} ")
            self.assertRegex(ask(fabric, "opasmaquery -o hficongcon"), r"Max CCTI: 127")
            leaf = re.search(r"LID: (\w+) .*leaf0", ask(fabric, "opasaquery -o node"))[1]
            self.assertIn("Routing: Enable: 1", ask(fabric, f"opasmaquery -o swinfo -l {leaf}"))
            self.assertRegex(ask(fabric, f"opasmaquery -o portgroup -l {leaf}"), r"3,? +4")

    def test_a_port_starts_unconfigured_and_its_programs_hear_of_each_change(self):
        with OpaFabric(fat_tree(1, 1, 2), managed=False) as fabric:
            self.assertRegex(ask(fabric, "opaportinfo"), r"(?s)PortState: +Init.*BaseLID: +0x0{8} ")
            self.assertIn("Rate: 100", ask(fabric, "ibstat"))
            watcher = fabric.start(sys.executable, "-c", WATCHER, node="node1", text=True,
                                   stdout=subprocess.PIPE)
            self.assertEqual(watcher.stdout.readline(), "open\n")
            fabric.start_sm("node0")
            self.assertEqual(watcher.stdout.read().split(), ["LID", "manager", "active"])

    def test_a_trace_from_before_the_first_sweep_replays_whole_and_as_anothers_capture(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        with OpaFabric(fat_tree(1, 1, 2), sm_node="node0", record=folder / "trace") as fabric:
            theirs, ours = ask(fabric, "opasaquery -o node"), ask(fabric, f"{IBWIRE} sa node")
            path = fabric.environment()["PATH"]

        def output(*command, **options):
            return subprocess.check_output([IBWIRE, *command], cwd=folder, text=True,
                                           env=os.environ | {"PATH": path}, **options)

        self.assertEqual(output("sa", "node", "--replay", "trace"), ours)
        by_lid = output("decode", "--json", "--class", "1", "--method", "Set", "trace")
        self.assertEqual({json.loads(line)["source"]["lid"] for line in by_lid.splitlines()}, {1})
        of_sa = output("decode", "--json", "--class", "sa", "trace")
        output("encode", "--write", "bare", input=of_sa)
        again = output("run", "--replay", "bare", "--", "opasaquery", "-o", "node")
        self.assertEqual(again, theirs)

    def test_programs_start_on_a_host_whose_link_takes_a_quality_by_name(self):
        with OpaFabric('Switch 4 "hub"\n[1] "host"[1]\n\nHca 1 "host"\n[1] "hub"[1]\n',
                       built_in_sm=True) as fabric:
            self.assertIn("host", ask(fabric, "opasmaquery -o desc", node=None))
            fabric.sim("counters", "host", "link_quality_indicator=Poor")
            for wrong in ("0", "6", "1/s"):
                with self.assertRaisesRegex(AssertionError, "from 1 to 5|no rate"):
                    fabric.sim("counters", "host", f"link_quality_indicator={wrong}")
            self.assertIn("2 (Poor)", ask(fabric, "opapmaquery", node=None))

    def test_the_other_calls_of_libibverbs_are_refused(self):
        with OpaFabric(fat_tree(1, 1, 2), built_in_sm=True) as fabric:
            printed = fabric.run(sys.executable, "-c", ASKER).stdout
        self.assertEqual(printed.count("True"), 12, printed)

    def test_a_port_that_a_tool_disables_leaves_the_fabric_until_it_is_enabled(self):
        with OpaFabric(fat_tree(1, 1, 3), sm_node="node0") as fabric:
            leaf = re.search(r"LID: (\w+) .*leaf0", ask(fabric, "opasaquery -o node"))[1]
            for action, hosts in ("disable", 2), ("enable", 3):
                with fabric.changing():
                    ask(fabric, f"opaportconfig -l {leaf} -m 3 {action}")
                self.assert_active(fabric, 2, hosts, hosts + 1)


class Large(OpaFmCase):
    def test_it_brings_up_a_thousand_nodes(self):
        with OpaFabric(fat_tree(32, 16, 30), sm_node="node0") as fabric:
            self.assert_active(fabric, 48, 960, 960 + 32 * 16)


class Samples(OpaFmCase):
    def test_it_brings_up_the_topologies_of_real_clusters(self):
        for name in ("ibtopotool_3", "ufm_small_2021"):
            topology = Path(os.environ["IBWIRE_SAMPLES"], "topologies", f"{name}.txt").read_text()
            first_ports = re.findall(r'^Ca\s+\d+ "H-\w+"\s+# "(.*)"\n\[1\]', topology, re.M)
            host = min(first_ports, key=topology.count)
            with self.subTest(name), OpaFabric(topology, sm_node=host) as fabric:
                self.assertEqual(fabric.complaints()[:5], [])
                self.assertEqual(set(port_states(fabric, host)) - {"Down"}, {"Active"})


if __name__ == "__main__":
    unittest.main()
