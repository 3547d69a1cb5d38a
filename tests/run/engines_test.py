"""On real clusters' topologies, OpenSM's engines write the same tables on the fake as on ibsim.

`Samples` is every sample topology but one, and `Largest` is that.
"""

import os
import re
import unittest
from collections import defaultdict
from pathlib import Path

from lab.fabric import Fabric
from lab.faked import FakedFabric

LARGEST = "selene_compute_2021.txt"
SWITCH = re.compile(r'^Switch\s+\d+ "S-(\w+)"', re.M)
CABLE = re.compile(r"^SW +\d+ +\d+ (0x\w+) .* - (SW|CA) +\d+ +\d+ (0x\w+)", re.M)


def levels_from(first, neighbours):
    levels, seen = [], set()
    while first:
        levels.append(sorted(first))
        seen |= first
        first = {peer for switch in first for peer in neighbours[switch]} - seen
    return levels


def tree_options(fabric):
    """Names the roots and the compute nodes, as the administrator of a real cluster has to: the
    switches furthest from the hosts, and the hosts furthest from those. Returns OpenSM's options,
    and the number of leaves."""
    switches, hosts = defaultdict(set), defaultdict(set)
    for switch, kind, peer in CABLE.findall(fabric.run("ibnetdiscover", "--ports").stdout):
        (switches if kind == "SW" else hosts)[switch].add(peer)
    # A switch's only host may be the aggregation node that is built into it.
    edge = {switch for switch in hosts if len(hosts[switch]) > 1}
    *lower, top = levels_from(edge, switches)
    while len(top) == 1 and len(lower) > 1:  # A spare switch that hangs off the core is no root.
        top = lower.pop()
    roots = top if lower else top[:1]
    leaves = [edge & {*level} for level in levels_from({*roots}, switches) if edge & {*level}][-1]
    (fabric.folder / "roots").write_text("\n".join(roots) + "\n")
    (fabric.folder / "hosts").write_text("".join(f"{h}\n" for leaf in leaves for h in hosts[leaf]))
    return ["--root_guid_file", "roots", "--cn_guid_file", "hosts"], len(leaves)


class EnginesCase(unittest.TestCase):
    def tables(self, fabric, engine, node):
        options, leaves = tree_options(fabric) if engine != "minhop" else ([], None)
        sm = fabric.start_sm(node, ["--routing_engine", engine, *options])
        log = sm.log.read_text(errors="replace")
        errors = re.findall(r"0x01 -> (.*)", log) + re.findall(r".*ERR .*", log)
        if engine == "ftree" and leaves == 1:  # It needs two, and OpenSM falls back.
            errors.remove("ucast_mgr_route: ftree: cannot build lid matrices")
            engine = "minhop"
        self.assertEqual(errors[:5], [])
        self.assertIn(f"{engine} tables configured on all switches", log)
        links = fabric.run("iblinkinfo", "--line", node=node).stdout
        self.assertEqual(set(re.findall(r"(\w+)/\s*LinkUp", links)), {"Active"})
        return fabric.run("dump_fts", "--no_dests", node=node).stdout.splitlines()

    def assert_as_on_ibsim(self, topology):
        for_ibsim = topology
        if not SWITCH.search(topology):  # ibsim cannot read a list of ports.
            with FakedFabric(topology, managed=False) as fabric:
                for_ibsim = fabric.run("ibnetdiscover").stdout
        guid = SWITCH.search(for_ibsim)[1]
        for engine in ("minhop", "updn", "ftree"):
            with self.subTest(engine=engine):
                with FakedFabric(topology, managed=False) as fabric:
                    ours = self.tables(fabric, engine, f"0x{guid}")
                with Fabric(for_ibsim, managed=False) as fabric:
                    theirs = self.tables(fabric, engine, f"S-{guid}")
                self.assertRegex(theirs[-1], r"[1-9]\d* valid lids dumped")
                self.assertEqual([pair for pair in zip(ours, theirs) if pair[0] != pair[1]][:5], [])
                self.assertEqual(len(ours), len(theirs))


def topologies():
    return Path(os.environ["IBWIRE_SAMPLES"], "topologies")


class Samples(EnginesCase):
    def test_each_engine(self):
        files = sorted(file for file in topologies().iterdir() if file.name != LARGEST)
        self.assertTrue(files)
        for file in files:
            with self.subTest(file.name):
                self.assert_as_on_ibsim(file.read_text())


class Largest(EnginesCase):
    def test_each_engine(self):
        self.assert_as_on_ibsim((topologies() / LARGEST).read_text())


if __name__ == "__main__":
    unittest.main()
