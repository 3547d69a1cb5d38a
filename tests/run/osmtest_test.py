"""All of osmtest against OpenSM on the fake. It mostly waits, so only the release check runs it."""

import unittest

from lab.faked import FakedFabric
from run.harness import TREE


class OsmTest(unittest.TestCase):
    def test_every_flow_passes(self):
        with FakedFabric(TREE, sm_node="node0") as fabric:
            for flow in ("c", "a"):  # The first writes the inventory that the second checks.
                done = fabric.run("osmtest", "-f", flow, "-l", fabric.folder / "log", node="node5")
                self.assertRegex(done.stdout, "TEST .* PASS")


if __name__ == "__main__":
    unittest.main()
