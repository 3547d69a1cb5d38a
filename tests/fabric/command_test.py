"""`ibwire discover` on the fake: its forms of output, its files and its exit status."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from lab.fat_tree import fat_tree
from support.commands import CommandTest, output_of

# As a topology file and a name map can hold it, neither of which has escapes.
NASTY = r'a\"] n0 -- n9 [x=\N &lt; <b>'


class Discover(CommandTest):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.tree = self.saved("tree", fat_tree(2, 1, 2))

    def saved(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def discover(self, *options, status=0):
        return self.ibwire("discover", "--fake", self.tree, *options, status=status)

    def test_the_text_reads_back_as_the_same_fabric(self):
        text = self.discover()
        self.assertEqual(self.discover("--by", "route"), text)
        self.assertEqual(self.ibwire("discover", "--fake", "-", data=text.encode()), text)
        self.assertEqual(self.discover("--diff", self.saved("old", text)), "")

    def test_a_node_without_cables_reads_back(self):
        for node in "node3", "leaf1":
            text = self.discover("--node", node, "--hops", "0")
            again = self.ibwire("discover", "--fake", "-", "--hops", "0", data=text.encode())
            self.assertEqual((again, self.complaint), (text, ""))
            self.assertRegex(text, r"# No cable is listed for \[[01]\]\(\w+\) lid [1-9]")

    def test_omni_path(self):
        text = self.discover("--opa")
        self.assertEqual(text, self.discover().replace("4xSDR", "4x25Gb"))
        self.tree = self.saved("opa", text)
        self.assertEqual(self.discover("--opa"), text)
        self.discover(status=2)
        self.assertIn("4x25Gb, which is Omni-Path's: add --opa", self.complaint)

    def test_json(self):
        found = json.loads(self.discover("--json", "--node", "node3", "--hops", "1"))
        self.assertEqual([(node["node_description"], node["node_type"]) for node in found["nodes"]],
                         [("node3", "CA"), ("leaf1", "Switch")])
        [cable] = found["cables"]
        self.assertEqual(cable["from"], found["home"])
        self.assertEqual((cable["to"]["node_guid"], cable["to"]["port_num"], cable["link"]),
                         ("0x0000000000200001", 2,
                          {"link_width_active": "4x", "link_speed": "SDR"}))
        self.assertEqual(found["unreached"], [])

    def test_changes_as_json(self):
        old = self.saved("old", self.discover().replace("4xSDR", "4xDDR"))
        changes = [json.loads(line) for line in self.discover("--diff", old, "--json").splitlines()]
        self.assertEqual([(each["change"], each["before"]["link"]["link_speed"],
                           each["after"]["link"]["link_speed"]) for each in changes],
                         [("cable slowed", "DDR", "SDR")] * 6)

    def test_what_lies_beyond_the_hops_has_not_gone(self):
        self.tree = self.saved("meshed", fat_tree(3, 2, 2))
        old = self.saved("old", self.discover())
        for start in ([], ["--node", "node3"], ["--node", "spine1"], ["--lid", "3"]):
            for hops in "01234":
                self.assertEqual(self.discover("--diff", old, "--hops", hops, *start), "")

    def test_changes_within_the_hops_are_listed(self):
        old = self.saved("old", self.discover().replace("4xSDR", "4xDDR"))
        self.assertEqual(
            self.discover("--diff", old, "--hops", "1", "--node", "node0"),
            'cable slowed: port 1 of "node0" - port 1 of "leaf0", 4xSDR; was 4xDDR\n')
        near = self.saved("near", self.discover("--hops", "1"))
        self.assertEqual(self.discover("--diff", near, "--hops", "1"), "")
        self.discover("--diff", near, "--hops", "1", "--node", "node3", status=1)
        self.assertIn('--hops counts from port 1 of "node3"', self.complaint)

    def test_a_file_of_the_other_kind_is_named(self):
        trace = self.folder / "trace"
        self.discover("--record", trace)
        self.discover("--diff", trace, status=2)
        self.assertIn(f"{trace}: this is a capture", self.complaint)
        self.ibwire("discover", "--from", self.tree, status=2)
        self.assertIn(f"{self.tree}: this is not a pcap", self.complaint)

    def test_a_name_map_renames_in_every_form(self):
        names = self.saved("names", "# switches\r\n0x200001 \"rack 2\"\r\n")
        for form in ([], ["--json"], ["--dot"]):
            text = self.discover("--node-name-map", names, *form)
            self.assertIn('"rack 2"', text)
            self.assertNotIn("leaf1", text)

    def test_dot_draws_500_nodes_in_few_boxes_and_a_name_stays_text(self):
        self.tree = self.saved("large", fat_tree(16, 8, 30).replace(
            'Switch 16 "spine0"', f'Switch 16 "spine0" # "{NASTY}"'))
        drawing = ElementTree.fromstring(
            output_of("dot", "-Tsvg", data=self.discover("--dot").encode()))
        kinds = [part.get("class") for part in drawing.iter()]
        self.assertEqual((kinds.count("node"), kinds.count("edge")), (8 + 16 + 16, 8 * 16 + 16))
        texts = [part.text for part in drawing.iter() if part.tag.endswith("}text")]
        self.assertIn("node[450-479]", texts)
        self.assertIn(NASTY, texts)
        self.assertIn(NASTY, [node["node_description"]
                              for node in json.loads(self.discover("--json"))["nodes"]])

    def test_a_capture_that_is_cut_off_gives_what_it_has(self):
        trace = self.folder / "trace"
        text = self.discover("--by", "route", "--record", trace)
        self.assertEqual(self.ibwire("discover", "--from", trace), text)
        self.assertEqual(self.ibwire("discover", "--by", "route", "--replay", trace), text)
        half = trace.read_bytes()[:trace.stat().st_size // 2 + 1]
        found = json.loads(self.ibwire("discover", "--from", "-", "--json", data=half, status=1))
        self.assertIn(len(found["nodes"]), range(2, 7))
        self.assertIn(found["unreached"][0]["error"], self.complaint)

    def test_wrong_usage(self):
        for options, complaint in (
                (["--lid", "0"], "no unicast LID"), (["--by", "magic"], "magic"),
                (["--hops", "-1"], "--hops"), (["--dot", "--json"], "excludes"),
                (["--from", self.tree], "excludes"), (["--diff", "/nonexistent"], "/nonexistent"),
                (["--node-name-map", self.tree], 'line 1: "Switch" is no GUID')):
            self.assertEqual(self.discover(*options, status=2), "")
            self.assertIn(complaint, self.complaint)

    def test_the_trace_cannot_replace_an_input(self):
        text = self.discover()
        for option, path in (("--diff", self.saved("old", text)),
                             ("--node-name-map", self.saved("names", "0x1 one\n"))):
            before = path.read_text()
            self.discover(option, path, "--record", path, "--force", status=2)
            self.assertEqual(path.read_text(), before)


class Example(unittest.TestCase):
    def test_coroutines_trace_every_route(self):
        self.assertEqual(subprocess.check_output([EXAMPLE], text=True).splitlines(), [
            "node0",
            "node0[1] > leaf0[2] > node1",
            "node0[1] > leaf0[3] > spine0[2] > leaf1[1] > node2",
            "node0[1] > leaf0[3] > spine0[2] > leaf1[2] > node3"])


if __name__ == "__main__":
    EXAMPLE = Path(sys.argv.pop()).resolve() if sys.argv[1] == "Example" else None
    unittest.main()
