"""The SA of the real opa-fm, as the judge of our client and of the fake's own SA."""

import json
import os
import unittest
from pathlib import Path
from xml.etree import ElementTree

from lab.opa_fm import OpaFabric
from opa.cabling import Cabling

BUILD = Path(os.environ["IBWIRE_BUILD"]).resolve()
SEED = os.environ.get("IBWIRE_SEED", "1")
FEATURES = {"Sm/CongestionControl/Enable": 1, "Sm/AdaptiveRouting/Enable": 1}
# One route between any two ports, and the lanes of each link.
TREE = [("root", 1, "left", 1, 4), ("root", 2, "right", 1, 2), ("root", 3, "node0", 1, 4),
        ("left", 2, "twig", 1, 4), ("left", 3, "node1", 1, 1), ("left", 4, "node2", 1, 4),
        ("right", 3, "node3", 1, 4), ("right", 5, "node4", 1, 2), ("twig", 2, "node5", 1, 4),
        ("twig", 3, "node6", 1, 4), ("twig", 4, "tip", 7, 4), ("tip", 1, "node7", 1, 4)]
ALWAYS_EMPTY = {"opa::QuarantinedNodeRecord", "opa::SCtoVLrMappingTableRecord"}


def two_spines():
    """Two cables from each of ten leaves to spine0 give that more port groups than fill a block."""
    links = []
    for leaf in range(10):
        links += [(f"leaf{leaf}", host + 1, f"node{4 * leaf + host}", 1, 4) for host in range(4)]
        links += [(f"leaf{leaf}", 5 + cable, "spine0", 2 * leaf + 1 + cable, 4) for cable in (0, 1)]
        links.append((f"leaf{leaf}", 7, "spine1", leaf + 1, 2))
    return Cabling(links + [("leaf3", 8, "node40", 1, 4)], home="node0")


def add_policy(root):
    """The device group and the virtual fabric that library_test.cpp asks for."""
    common = root.find("Common")
    common.find("Applications").append(ElementTree.fromstring("""
        <Application><Name>Files</Name><ServiceID>0x1000117500e1e2e3</ServiceID>
        <MGID>0xff12000080020000:0xc1c2c3c4</MGID></Application>"""))
    common.find("DeviceGroups").append(ElementTree.fromstring(
        "<DeviceGroup><Name>LastLeaf</Name><NodeDesc>node[36-39]</NodeDesc></DeviceGroup>"))
    fabrics = common.find("VirtualFabrics")
    for fabric in fabrics.findall("VirtualFabric[Enable='0']"):
        fabrics.remove(fabric)
    fabrics.append(ElementTree.fromstring("""
        <VirtualFabric><Name>Storage</Name><Enable>1</Enable><PKey>0x0002</PKey>
        <Security>0</Security><QOS>1</QOS><BaseSL>3</BaseSL><Bandwidth>20%</Bandwidth>
        <Member>All</Member><Application>Files</Application></VirtualFabric>"""))


class UnderOpaFm(unittest.TestCase):
    def library_test(self, case):
        done = self.fabric.run(BUILD / "tests/opa/opa_library_test", "--test-suite=opa-fm",
                               f"--test-case={case}", node="node1", check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertRegex(done.stdout, r"test cases: +1 \| +1 passed")


class Queries(UnderOpaFm):
    """One manager for all. It expects another host where node40 is, and so quarantines that.

    Its records do not hold still in a sweep, so what brings one belongs in `Changes`.
    """

    @classmethod
    def setUpClass(cls):
        cls.cabling = two_spines()

        def edit(root):
            add_policy(root)
            plan = cls.fabric.folder / "plan.xml"
            plan.write_text(cls.cabling.plan(renamed={"node40": "expected"}))
            expects = root.find("Fm/Sm/PreDefinedTopology")
            expects.find("Enable").text, expects.find("TopologyFilename").text = "1", str(plan)

        settings = FEATURES | {"Sm/PreDefinedTopology/FieldEnforcement/NodeDesc": "Enabled"}
        cls.fabric = OpaFabric(cls.cabling.topology(), settings=settings, edit=edit)
        cls.enterClassContext(cls.fabric)

    def records(self, *words):
        done = self.fabric.run(os.environ["IBWIRE"], "sa", *words, "--json", node="node1")
        return [json.loads(line) for line in done.stdout.splitlines()]

    def test_every_query_gives_what_libopamgt_gets(self):
        self.library_test("*same records*")

    def test_a_trace_has_the_guids_and_ports_of_the_topology(self):
        ends = self.cabling.lids["node1"], self.cabling.lids["node39"]
        hops = self.records("trace", f"slid={ends[0]}", f"dlid={ends[1]}")
        names = ["node1", "leaf0", "spine0", "leaf9", "node39"]
        for field, guids in ("node_id", self.cabling.guids), ("chassis_id", self.cabling.images):
            self.assertEqual([int(hop[field], 16) for hop in hops], [guids[name] for name in names])
        self.assertEqual(int(hops[0]["entry_port_id"], 16), self.cabling.guids["node1"])
        self.assertEqual({int(hop["exit_port_id"], 16) for hop in hops}, {0})
        self.assertEqual((hops[1]["entry_port"], hops[3]["exit_port"]), (2, 4))

    def test_switch_costs_have_the_lids_of_the_topology(self):
        lids = self.cabling.lids
        (record,) = self.records("swcost", f"slid={lids['leaf0']}")
        # A link costs 1200 divided by its Gb/s.
        expected = {lids[f"leaf{leaf}"]: 24 for leaf in range(1, 10)}
        expected |= {lids["leaf0"]: 0, lids["spine0"]: 12, lids["spine1"]: 24}
        self.assertEqual({slot["dlid"]: slot["value"] for slot in record["cost"] if slot["dlid"]},
                         expected)

    def test_the_fake_has_the_same_switch_costs_where_ways_differ_in_width(self):
        real, fake = (sorted(self.records("swcost", *words), key=lambda each: each["slid"])
                      for words in ([], ["--opa", "--fake", "topology"]))
        self.assertEqual(len(real), 12)
        self.assertEqual(fake, real)

    def test_port_groups_count_their_blocks_and_hold_the_parallel_cables(self):
        spine = f"lid={self.cabling.lids['spine0']}"
        blocks = self.records("portgroup", spine)
        self.assertEqual([(each["block_num"], each["position"]) for each in blocks],
                         [(0, 0), (1, 0)])
        masks = {int(mask, 16) for each in blocks for mask in each["group_block"]}
        self.assertLessEqual({0b11 << 2 * leaf for leaf in range(10)}, masks)
        self.assertEqual(self.records("portgroup", spine, "block_num=1"), blocks[1:])

    def test_the_unexpected_host_is_quarantined(self):
        (record,) = self.records("quarantine")
        self.assertEqual((record["node_description"], record["expected_node_description"]),
                         ("node40", "expected"))
        self.assertEqual((record["trusted_lid"], record["trusted_port_num"]),
                         (self.cabling.lids["leaf3"], 8))


class Changes(UnderOpaFm):
    @classmethod
    def setUpClass(cls):
        cls.fabric = cls.enterClassContext(OpaFabric(Cabling(TREE, home="node0").topology()))

    def test_a_subscriber_gets_its_report(self):
        self.library_test("a subscriber*")

    def test_mcast_creates_lists_and_leaves(self):
        def mcast(*words, node):
            return self.fabric.run(os.environ["IBWIRE"], "mcast", *words, node=node).stdout

        def members():
            groups = map(json.loads, mcast("list", "--json", node="node1").splitlines())
            return [len(group["members"]) for group in groups if group["mgid"] == "ff12::7"]

        for node in "node1", "node2":
            mcast("join", "ff12::7", node=node)
        self.assertEqual(members(), [2])
        for node in "node1", "node2":
            mcast("leave", "ff12::7", node=node)
        self.assertEqual(members(), [])


def drop_examples(root):
    root.find("Common/PmPortGroups").clear()
    groups = root.find("Common/DeviceGroups")
    for name in "Example", "Rack1DG":
        groups.remove(groups.find(f"DeviceGroup[Name='{name}']"))


class FakeSa(unittest.TestCase):
    def compare(self, links, routes, count, lmc):
        topology = Cabling(links, home="node0", lmc=lmc, base_port0=["tip"]).topology()
        with OpaFabric(topology, settings=FEATURES | {"Sm/Lmc": lmc}, edit=drop_examples) as fabric:
            done = fabric.run(BUILD / "tests/opa/opa_differential", "topology", routes, SEED,
                              str(count), "node6", "node0", "node3", "node5", check=False)
        self.assertEqual(done.returncode, 0, "\n" + done.stderr)
        before, after, counts = map(json.loads, done.stdout.splitlines())
        print(self.id(), counts)
        self.assertEqual(after["opa::NodeRecord"], before["opa::NodeRecord"] - 1)
        self.assertGreater(counts["requests"], count)
        self.assertGreater(counts["with_records"], count * 0.4)
        self.assertGreater(min(counts["refused"], counts["unanswered"]), 0)
        return {name for name, size in after.items() if size == 0}

    def test_tree_with_mixed_widths(self):
        empty = self.compare(TREE, "unique", 4000, lmc=0)
        self.assertEqual(empty, ALWAYS_EMPTY | {"opa::PortGroupTableRecord"})

    def test_tree_with_lmc_and_parallel_cables(self):
        empty = self.compare(TREE + [("twig", 5, "tip", 6, 4)], "several", 2000, lmc=2)
        self.assertEqual(empty, ALWAYS_EMPTY)


if __name__ == "__main__":
    unittest.main()
