"""The real performance manager, inside opa-fm, sweeps the fake, and answers as its PA."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from lab.opa_fm import OpaFabric
from lab.fat_tree import fat_tree
from opa.pma_test import PORT_COUNTERS

IBWIRE = os.environ["IBWIRE"]
IN_BAND = Path(os.environ["IBWIRE_BUILD"]) / "tests/opa/pa_in_band"
SETTINGS = {"Pm/Start": 1, "Pm/SweepInterval": 1}


class RealPa(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = cls.enterClassContext(tempfile.TemporaryDirectory())
        cls.trace = Path(folder) / "trace.pcapng"
        with OpaFabric(fat_tree(3, 2, 8), sm_node="node0", settings=SETTINGS,
                       record=cls.trace) as fabric:
            fabric.sim("counters", "node3", "vl_rcv_data[0]=0x100000007",
                       "vl_xmit_discards[0]=0x12345",
                       *(f"{name}={101 + place}" for place, name in enumerate(PORT_COUNTERS)))
            fabric.sim("counters", "leaf2", "--port", "4", "fm_config_errors=77")
            fabric.sim("counters", "node9", "port_xmit_data=1e9/s", "port_xmit_pkts=1e6/s",
                       "vl_xmit_data[0]=1e9/s", "port_rcv_errors=50/s", "port_xmit_wait=1e6/s")
            fabric.await_log(r"Integrity .* node9 .*RxE=\d")  # So a sweep has seen them all.
            asking = fabric.start(IN_BAND, node="node3", text=True, stdout=subprocess.PIPE,
                                  stderr=subprocess.STDOUT)
            cls.report = asking.communicate(timeout=240)[0]
            cls.status = asking.returncode
            cls.log = fabric.log()

    def test_libopamgt_and_our_client_agree(self):
        self.assertEqual(self.status, 0, self.report)

    def test_the_manager_warns_only_of_the_errors_that_were_set(self):
        warnings = re.findall(r"(?:WARN|ERROR) *\[Pm\w+\].*", self.log)
        self.assertTrue(any(" node9 " in each for each in warnings))
        self.assertEqual([each for each in warnings if not re.search(
            r"Exceeded Threshold .* (node[39]|leaf2) |Duration exceeds SweepInterval", each)], [])

    def test_stats_finds_the_errors_in_the_sweeps(self):
        found = subprocess.run([IBWIRE, "stats", "--json", self.trace], capture_output=True,
                               text=True).stdout
        # The first is a switch's, in ErrorPortCounters, and the second a host's, in PortStatus.
        self.assertRegex(found, r"fm_config_errors (is|rose by 77, to) 77\b")
        self.assertRegex(found, r"uncorrectable_errors (is|rose by 127, to) 127\b")
        self.assertIn("no such group", found)

    def test_the_recording_decodes_whole(self):
        done = subprocess.run([IBWIRE, "decode", "--json", "--class", "perf,pa,sa", self.trace],
                              capture_output=True, text=True)
        messages = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertEqual([each["frame"] for each in messages if {"error", "data"} & set(each)], [])
        seen = {each["attribute"] for each in messages}
        self.assertEqual(len([name for name in seen if re.match("Pa[A-Z]", name)]), 24)
        self.assertLessEqual({"PortStatus", "DataPortCounters", "ErrorPortCounters"}, seen)
        # However Linux or the manager cut a table, each record is whole.
        ports = [record for each in messages if each["attribute"] == "PaGroupConfig"
                 and each["method"] == "GetTableResp" for record in each["records"]]
        self.assertGreater(len(ports), 64)
        for port in ports:
            self.assertRegex(port["node_description"], r"^(node|leaf|spine)\d+$")


if __name__ == "__main__":
    unittest.main()
