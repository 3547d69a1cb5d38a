"""`ibwire devices` and the example, against ibstat on ibsim."""

import json
import os
import re
import sys
import unittest

from lab.fabric import Fabric
from lab.fat_tree import fat_tree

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


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
