import unittest
from pathlib import Path
from unittest import mock

from lab.fabric import Fabric, LabError, default_preloads
from lab.fat_tree import fat_tree


class FabricTest(unittest.TestCase):
    def test_two_fabrics_at_once_give_their_own_whole_tables(self):
        with Fabric(fat_tree(2, 1, 2)) as small, Fabric(fat_tree(4, 2, 4)) as large:
            self.assertEqual(small.run("saquery", "NR").stdout.count("NodeRecord dump"), 7)
            self.assertEqual(large.run("saquery", "NR").stdout.count("NodeRecord dump"), 22)

    def test_a_command_runs_on_the_chosen_node_until_it_is_unplugged(self):
        with Fabric(fat_tree(2, 1, 2)) as fabric:
            own = fabric.run("smpquery", "--Direct", "nodedesc", "0", node="node3")
            self.assertIn("node3", own.stdout)
            fabric.console('Unlink "node3"')
            self.assertIn("State: Down", fabric.run("ibstat", node="node3").stdout)

    def test_nothing_is_left_behind(self):
        with Fabric(fat_tree(1, 0, 2)) as fabric:
            pass
        self.assertIsNotNone(fabric.sm.poll())
        self.assertFalse(fabric.folder.exists())
        self.assertNotIn(fabric.folder.name, Path("/proc/net/unix").read_text())

    def test_opensm_is_not_started_unless_both_preloads_work(self):
        for broken in range(2):
            preloads = default_preloads()
            preloads[broken] = preloads[broken].with_name("absent.so")
            with mock.patch.object(Fabric, "start_sm") as start_sm:
                with self.assertRaisesRegex(LabError, "the preloads do not work"):
                    Fabric(fat_tree(1, 0, 2), preloads=preloads).__enter__()
                start_sm.assert_not_called()


if __name__ == "__main__":
    unittest.main()
