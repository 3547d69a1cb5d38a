"""`sa`, `mcast` and `get` as a user runs them, on a fake fabric and on traces."""

import gzip
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from lab.fat_tree import fat_tree

IBWIRE = os.environ["IBWIRE"]
SUITE = Path(os.environ["IBWIRE_BUILD"], "tests/client/client_suite")


class WithFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.topology = self.folder / "fabric.topo"
        self.topology.write_text(fat_tree(2, 2, 2))
        self.trace = self.folder / "trace.pcapng"

    def ibwire(self, line, *more, status=0, replay=None):
        """Every run names a fake fabric or a trace, so that none can open a device."""
        link = ["--replay", replay] if replay else ["--fake", self.topology]
        done = subprocess.run([IBWIRE, *line.split(), *link, *more], capture_output=True,
                              text=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def records(self, line, *more, **options):
        return [json.loads(row)
                for row in self.ibwire(line, *more, "--json", **options).stdout.splitlines()]


class Commands(WithFolder):
    def test_a_table_has_aligned_columns(self):
        done = self.ibwire("sa node node_type=switch -f node_description,num_ports")
        self.assertEqual(done.stdout,
                         "node_description  num_ports\n"
                         "leaf0             4\n"
                         "leaf1             4\n"
                         "spine0            2\n"
                         "spine1            2\n")

    def test_json_is_one_record_a_line(self):
        path, = self.records("sa path slid=1 dlid=5")
        self.assertEqual((path["slid"], path["dlid"], path["p_key"]), (1, 5, "0xffff"))
        self.assertEqual(self.records("sa path slid=1 dlid=5 -f dlid"), [{"dlid": 5}])
        self.assertEqual(self.records("sa node lid=999"), [])

    def test_an_mtu_without_its_selector_means_exactly(self):
        self.assertEqual(self.records("sa path slid=1 dlid=5 mtu=512 -f mtu"),
                         [{"mtu": "512 bytes"}])

    def test_a_derived_field_is_shown_but_not_asked_for(self):
        self.assertIn("link_speed", self.ibwire("sa port").stdout.split())
        port, = self.records("sa port endport_lid=2")
        self.assertEqual(self.records("sa port endport_lid=2 -f link_speed"),
                         [{"link_speed": port["port_info"]["link_speed"]}])
        self.ibwire("sa port link_speed=SDR", status=2)

    def test_a_trace_of_the_first_version_still_replays_whole(self):
        """Never record this file anew: it stands for the traces that users have stored."""
        stored = Path(__file__).parent / "stored/version-0.1.pcapng"
        self.assertEqual(len(self.records("sa node", replay=stored)), 8)
        self.assertEqual(self.records("get nodedesc --route 0,1,3 -f node_string", replay=stored),
                         [{"target": {"route": "0,1,3"}, "node_string": "spine0"}])
        self.assertIn("no reply", self.ibwire("get counters --lid 999", replay=stored,
                                              status=1).stderr)
        # A join names the local port, which comes from the trace's description.
        self.assertEqual(self.records("mcast join ff12::5017 q_key=77 -f port_gid", replay=stored),
                         [{"port_gid": "fe80::10:3"}])

    def test_an_empty_node_name_is_the_home_port(self):
        self.assertEqual(self.records("sa node", "--node", ""), self.records("sa node"))

    def test_omni_path_records(self):
        nodes = self.records("sa node --opa", "--record", self.trace)
        self.assertEqual({node["node_info"]["base_version"] for node in nodes}, {0x80})
        # The port that the trace describes is an Omni-Path one, so no flag is needed.
        self.assertEqual(self.records("sa node", replay=self.trace), nodes)

    def test_wrong_usage_is_explained_and_sends_nothing(self):
        for line, advice in {
            "sa ndoe": "did you mean Node?",
            "sa PathRecrod": "did you mean PathRecord?",
            "sa s": "could be",
            "sa path dild=1": "did you mean dlid?",
            "sa path dlid=1 dlid=2": "given twice",
            "sa path dlid=70000": "65535",
            "sa path 5": "field=value",
            "sa node -f lidd": "did you mean lid?",
            "sa node --sm-key hunter2": "a key is",
            "sa node --node nobody": "nobody",
            "mcast join 5": "expected a GID",
            "get portinf0 --lid 1": "did you mean PortInfo?",
            "get nodeinfo --guid x": "is no GUID",
            "get nodeinfo --block 1": "does not apply",
            "get cpi --class sna": "unknown class",
            "get nodeinfo --class cc": "no attribute of class CC",
            "get path --lid 1": "use `ibwire sa PathRecord",
            "get nodeinfo --lid 0": "from 1 to 49151",
            "get nodeinfo --lid 5-2": "is no LID",
            "get nodeinfo --route 1,2": "is no route",
            "get nodeinfo --lid 1 --port 1": "does not apply",
            "get counters --route 0": "use --lid",
            "get pkeys --lid 1-9 --modifier 0-4294967295": "more than 4000000",
        }.items():
            with self.subTest(line):
                done = self.ibwire(line, "--record", self.trace, status=2)
                self.assertIn(advice, done.stderr)
                self.assertEqual(done.stdout, "")
                self.assertFalse(self.trace.exists())

    def test_get_prints_what_it_could_read_and_names_the_rest(self):
        done = self.ibwire("get counters --lid 1,3 999 --port 1-2 --json", status=1)
        self.assertEqual([json.loads(row)["target"] for row in done.stdout.splitlines()],
                         [{"lid": lid, "port": port} for lid in (1, 3) for port in (1, 2)])
        self.assertIn("LID 999, port 2: no reply", done.stderr)
        self.assertRegex(self.ibwire("get nodedesc --route 0,1 --node node0").stdout,
                         r'^NodeDescription of route 0,1\n +node_string +"leaf0"\n$')

    def test_multicast(self):
        group, = self.records("mcast join new sl=3")
        self.assertEqual((group["mgid"][:9], group["sl"]), ("ff12:a01b", 3))
        self.assertIn("no such group",
                      self.ibwire("mcast join ff12::1 --no-create", status=1).stderr)
        self.assertIn("not be a member", self.ibwire("mcast leave ff12::1", status=1).stderr)
        self.assertEqual(self.records("mcast list --sm-key 1 -f mlid"),
                         [{"members": [], "mlid": 0xC000}])

    def test_text_from_the_wire_stays_text(self):
        self.topology.write_text(fat_tree(1, 1, 1).replace("node0", "a\x1b[2Jb"))
        self.assertIn(r"a\x1b[2Jb", self.ibwire("sa node").stdout)

    def test_files_are_not_replaced_by_accident(self):
        self.ibwire("sa node", "--record", self.trace)
        before = self.trace.read_bytes()
        self.assertIn("--force", self.ibwire("sa link", "--record", self.trace, status=2).stderr)
        self.ibwire("sa node --force", "--record", self.trace, replay=self.trace, status=2)
        self.ibwire("sa node --force", "--record", self.topology, status=2)
        self.assertEqual(self.trace.read_bytes(), before)
        self.ibwire("sa link --force", "--record", self.trace)
        self.assertNotEqual(self.trace.read_bytes(), before)

    def test_a_key_is_recorded_only_when_asked(self):
        for flag, kept in (("", False), ("--show-keys", True)):
            self.ibwire(f"get nodeinfo --lid 1 --m-key 0x5345435245542121 --force {flag}",
                        "--record", self.trace)
            self.assertEqual(b"SECRET!!" in self.trace.read_bytes(), kept)

    def test_replay_of_gzipped_cut_and_wrong_files(self):
        live = self.ibwire("get nodeinfo --lid 1-3 --window 1", "--record", self.trace).stdout
        other = self.folder / "other"
        self.ibwire("sa node", replay=other, status=2)
        self.ibwire("sa node", replay=self.topology, status=2)
        other.write_bytes(gzip.compress(self.trace.read_bytes()))
        self.assertEqual(self.ibwire("get nodeinfo --lid 1-3", replay=other).stdout, live)
        self.assertIn("destination (LID 4, recorded LID",
                      self.ibwire("get nodeinfo --lid 4", replay=other, status=1).stderr)
        other.write_bytes(self.trace.read_bytes()[:-100])
        cut = self.ibwire("get nodeinfo --lid 1-3", replay=other, status=1)
        self.assertEqual(cut.stdout.splitlines(), live.splitlines()[:-1])
        self.assertIn("the trace is damaged", cut.stderr)

    def test_the_client_suite_passes_on_the_fake_and_on_its_trace(self):
        for settings in ({"IBWIRE_SUITE": f"fake:{self.topology}",
                          "IBWIRE_SUITE_RECORD": self.trace},
                         {"IBWIRE_SUITE": f"replay:{self.trace}"}):
            subprocess.run([SUITE], env=os.environ | settings, check=True)


class Samples(WithFolder):
    def test_other_programs_captures_answer(self):
        captures = Path(os.environ["IBWIRE_SAMPLES"], "captures")
        nodes = self.records("sa node", replay=captures / "opensm-22-nodes.pcap")
        self.assertGreaterEqual(len(nodes), 22)
        own, = self.records("get nodeinfo --route 0", replay=captures / "opensm-22-nodes.pcap")
        self.assertIn(own["node_guid"], [node["node_info"]["node_guid"] for node in nodes])
        self.assertTrue(self.records("sa node", replay=captures / "opa-all-records.pcap"))


if __name__ == "__main__":
    unittest.main()
