"""`ibwire devices` and the example, against ibstat on ibsim."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest

from lab.fabric import Fabric
from lab.fat_tree import fat_tree
from support import captures as c

IBWIRE = os.environ["IBWIRE"]
EXAMPLES = [os.path.abspath(path) for path in sys.argv[1:]]


class DevicesTest(unittest.TestCase):
    def test_devices_agrees_with_ibstat(self):
        with Fabric(fat_tree(2, 1, 2), sm_node="node1") as fabric:
            def output(*command):
                return fabric.run(*command, node="node2").stdout

            ibstat = dict(re.findall(r"^\s*([\w ]+): (.*)$", output("ibstat"), re.M))
            device = json.loads(output(IBWIRE, "devices", "--json"))
            table = output(IBWIRE, "devices")
            for example in EXAMPLES:
                self.assertIn(f"port 1: Active, LID {ibstat['Base lid']},", output(example))

        [port] = device["ports"]
        self.assertEqual((device["name"], device["node_guid"]), ("ibsim0", ibstat["Node GUID"]))
        self.assertEqual(
            [str(port[key]) for key in ("state", "physical_state", "lid", "sm_lid", "port_guid")],
            [ibstat[key] for key in ("State", "Physical state", "Base lid", "SM lid", "Port GUID")])
        self.assertEqual(table.splitlines()[1].split(), [
            "ibsim0", ibstat["Node GUID"], "1", "InfiniBand", "Active", ibstat["Base lid"],
            ibstat["SM lid"], port["gid"]])

    def test_long_lids_are_shown_whole(self):
        port = b"ibwire port: format=2 lid=74565 number=1 base_version=0x80 sm_lid=49153"
        frame = c.erf(c.infiniband(c.smp(c.GET, 0x11, 1)))
        with tempfile.NamedTemporaryFile() as trace:
            trace.write(c.section() + c.interface(c.ERF, description=port) + c.packet(frame, 1))
            trace.flush()
            command = [IBWIRE, "run", "--replay", trace.name, "--", IBWIRE, "devices"]
            table = subprocess.check_output(command, text=True)
            [shown] = json.loads(subprocess.check_output(command + ["--json"]))["ports"]
        self.assertEqual((shown["link_layer"], shown["lid"], shown["sm_lid"]),
                         ("Omni-Path", 74565, 49153))
        self.assertIn(" 74565   49153 ", table)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
