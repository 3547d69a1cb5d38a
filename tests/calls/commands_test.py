"""`get` and `counters`, and help with typing them, on a fake fabric and on traces."""

import csv
import io
import json
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from lab.fat_tree import fat_tree
from support import captures as c

IBWIRE = os.environ["IBWIRE"]
DUAL_PORT = ('Hca 2 "h1"\n[1] "sw"[1]\n[2] "sw"[2]\n\nHca 1 "h2"\n[1] "sw"[3]\n\n'
             'Switch 8 "sw"\n[1] "h1"[1]\n[2] "h1"[2]\n[3] "h2"[1]\n')


def run(*arguments):
    return subprocess.run([IBWIRE, *arguments], capture_output=True, text=True, check=False)


class OnTheFake(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.topology = self.folder / "fabric.topo"
        self.topology.write_text(fat_tree(2, 1, 2))
        self.link = ["--fake", self.topology]

    def ibwire(self, line, *more, status=0):
        """Every run names a fake fabric or a trace, so that none can open a device."""
        done = run(*line.split(), *more, *self.link)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def records(self, line, *more):
        return [json.loads(row) for row in self.ibwire(line, *more, "--json").stdout.splitlines()]

    def targets(self, line, *more):
        return [record["target"] for record in self.records(line, *more)]


class Get(OnTheFake):
    def replay(self, *attributes):
        """A trace with LID 5's PerfMgt replies: each an attribute's id and its bytes."""
        trace = self.folder / "counters.pcap"
        trace.write_bytes(c.fabric_capture([
            (struct.pack(">4B2HQ2HI40x192s", 1, 4, 1, 0x81, 0, 0, tid, attribute, 0, 0, data), 5, 1)
            for tid, (attribute, data) in enumerate(attributes, 1)]))
        self.link = ["--replay", trace]

    COUNTERS = (0x12, struct.pack(">xB2xHxB16x2I12x", 1, 65535, 255, 2**32 - 1, 1000))

    def test_saturation_and_bytes_in_a_trace_without_class_port_info(self):
        self.replay(self.COUNTERS)
        done = self.ibwire("get counters --lid 5 --port 1")
        for line in (r"symbol_error_counter +65535 \(saturated\)", r"qp1_dropped +0",
                     r"link_downed_counter +255 \(saturated\)",
                     r"port_rcv_data +1000 \(4000 bytes\)",
                     r"port_xmit_data +4294967295 \(17179869180 bytes, saturated\)"):
            self.assertRegex(done.stdout, f"(?m)^  {line}$")
        self.assertIn("LID 5: no ClassPortInfo", done.stderr)

        record, = self.records("get counters --lid 5 --port 1")
        self.assertEqual((record["port_rcv_data"], record["port_rcv_data_bytes"]), (1000, 4000))
        self.assertEqual(record["saturated"],
                         ["symbol_error_counter", "link_downed_counter", "port_xmit_data"])
        self.assertIn("so this is port 1", self.ibwire("get counters --lid 5").stderr)

    def test_a_counter_that_the_node_lacks_is_not_zero(self):
        self.replay(self.COUNTERS, (0x01, struct.pack(">2BH", 1, 1, 0x1000)))
        done = self.ibwire("get counters --lid 5 --port 1")
        self.assertEqual(done.stderr, "")
        self.assertRegex(done.stdout, r"port_xmit_wait +0\n  not supported: qp1_dropped\n$")
        self.assertEqual(done.stdout.count("qp1_dropped"), 1)
        record, = self.records("get counters --lid 5 --port 1")
        self.assertEqual((record["qp1_dropped"], record["port_xmit_wait"]), (None, 0))
        self.assertIn("not supported",
                      self.ibwire("get counters --lid 5 --port 1 -f qp1_dropped").stdout)

    def test_the_default_port_is_the_one_that_owns_the_lid(self):
        self.topology.write_text(DUAL_PORT)
        records = self.records("get counters --lid 1-3")
        self.assertEqual([record["port_select"] for record in records], [1, 0, 2])

    def test_nodes_by_guid_and_by_name(self):
        self.topology.write_text(DUAL_PORT.replace('"h2"', '"h2 HCA-1"'))
        node, = self.records("get nodeinfo --lid 3")
        self.assertEqual(self.targets("get nodedesc --guid", node["port_guid"]),
                         [{"lid": 3, "name": "h1"}])
        for named in (["--guid", node["node_guid"]], ["--name", "h1"]):
            self.assertEqual(self.targets("get counters", *named),
                             [{"lid": 1, "name": "h1", "port": 1},
                              {"lid": 3, "name": "h1", "port": 2}])
        self.assertEqual(self.targets("get nodedesc --name h2"), [{"lid": 4, "name": "h2 HCA-1"}])
        done = self.ibwire("get nodedesc --name nobody sw", status=1)
        self.assertIn('"nobody"', done.stderr)
        self.assertIn('"sw"', done.stdout)

    def test_all_ports(self):
        self.topology.write_text(DUAL_PORT)
        for line, ports in {"portinfo --name sw": range(9), "counters --name sw": range(1, 9),
                            "portinfo --lid 3": [1, 2], "counters --lid 3": [2]}.items():
            self.assertEqual([target["port"] for target in self.targets(f"get {line} --port all")],
                             list(ports), line)
        self.assertIn("LID 99: no reply",
                      self.ibwire("get pi --lid 99 --port all", status=1).stderr)

    def test_a_silent_node_is_named_once(self):
        for line in "get ni --lid 99", "get pi --lid 99 --port all":
            self.assertIn("LID 99: no reply after 4 attempts", self.ibwire(line, status=1).stderr)

    def test_no_target_is_the_local_port(self):
        self.assertEqual(self.records("get nodedesc --node node2"),
                         [{"target": {"route": "0"}, "node_string": "node2"}])
        self.assertEqual(self.targets("get counters --node node2"), [{"lid": 6, "port": 1}])

    def test_every_attribute_of_layout_is_asked_for_or_explained(self):
        listed = [json.loads(line) for line in run("layout", "--json").stdout.splitlines()]
        names = {each["name"] for each in listed if each.get("attribute_id") is not None}
        self.assertGreater(len(names), 100)
        unreadable = set()
        for name in names:
            done = run("get", name, *self.link, *["--opa"] * name.startswith("opa::"))
            self.assertIn(done.returncode, (0, 1, 2))
            if name.startswith("opa::Pa"):
                self.assertIn("the performance administrator's", done.stderr)
            elif done.returncode == 2:
                self.assertIn("only ever sent or reported", done.stderr)
                unreadable.add(name)
        self.assertEqual(unreadable, {"InformInfo", "MultiPathRecord", "opa::InformInfo",
                                      "opa::SCtoSCMultiSet", "opa::ClearPortStatus"}
                         | {each["name"] for each in listed if each.get("class") == "CM"})

    def test_omni_path_by_lid_route_guid_and_name(self):
        for way in "--lid 2", "--route 0,1", "--guid 0x100001", "--name node0":
            [node] = self.records(f"get nodeinfo --opa {way}")
            self.assertEqual((node["base_version"], node["node_guid"]),
                             (0x80, "0x0000000000100000"))
        self.assertEqual(self.targets("get pstateinfo --opa --lid 1,2 --port all"),
                         [{"lid": 1, "port": port} for port in range(4)] + [{"lid": 2, "port": 1}])
        self.assertIn("LID 65538: no reply",
                      self.ibwire("get nodeinfo --opa --lid 0x10002", status=1).stderr)
        self.assertIn("is no LID", self.ibwire("get nodeinfo --lid 0x10002", status=2).stderr)
        self.assertIn("add --opa", self.ibwire("get scvlt", status=2).stderr)
        self.assertIn("is InfiniBand's", self.ibwire("get mepi --opa", status=2).stderr)

    def test_omni_paths_port_info_has_narrow_rows_and_a_hint(self):
        for line in "get portinfo --lid 1 --port all", "sa portinfo":
            rows = self.ibwire(f"{line} --opa").stdout.splitlines()
            self.assertLess(max(map(len, rows)), 100)
        self.assertIn("did you mean endport_lid?",
                      self.ibwire("sa portinfo lid=2 --opa", status=2).stderr)

    def test_switch_costs_have_a_row_for_each_pair(self):
        heading, *rows = map(str.split, self.ibwire("sa swcost --opa").stdout.splitlines())
        self.assertEqual(heading, ["slid", "entry", "dlid", "value"])
        pairs = [[str(each) for each in (record["slid"], entry, slot["dlid"], slot["value"])]
                 for record in self.records("sa swcost --opa")
                 for entry, slot in enumerate(record["cost"]) if slot["dlid"]]
        self.assertEqual(rows, [[pairs[0][2], "-", "-", "-"], *pairs])

    def test_each_part_of_an_omni_path_modifier(self):
        trace = self.folder / "trace"
        for line, modifier in {
            "scsc --input-port 2 --port 3": 0x01000203,
            "pkey --port 2 --block 0": 0x01020000,
            "vlarb --port 1 --block 3": 0x01030001,
            "mcfdb --block 5 --position 0": 0x01000005,
            "cableinfo --port 1 --address 128": 128 << 19 | 63 << 13 | 1,
            "cableinfo --port 1 --length 5": 4 << 13 | 1,
        }.items():
            self.ibwire(f"get {line} --opa --lid 1 --force --record", trace)
            request = json.loads(run("decode", trace, "--json", "-x").stdout.splitlines()[0])
            self.assertEqual(request["bytes"][40:48], f"{modifier:08x}", line)
        self.assertIn("does not apply", self.ibwire("get pi --opa --address 1", status=2).stderr)

    def test_tails_variants_and_counts_are_printed_whole(self):
        cable = "get cableinfo --opa --lid 1 --port 1 --length 3"
        [record] = self.records(cable)
        self.assertEqual(len(record["cable_bytes"]), 3)
        for form in "--csv", "--address 0,1", "-f cable_bytes":
            self.assertIn(record["cable_bytes"][0], self.ibwire(f"{cable} {form}").stdout)
        blocks = self.records("get vlarb --opa --lid 1 --port 1 --block 2,3")
        self.assertEqual([list(each)[1] for each in blocks], ["elements", "matrix"])
        self.assertEqual(len(self.records("get pi --opa --lid 1 --modifier 0x3000001")), 3)

    def test_a_request_names_its_class_port_block_and_key(self):
        trace = self.folder / "trace"
        for line, expected in {
            "CongestionInfo --key 5": ("CC", "CongestionInfo", 0),
            "cp --class cc": ("CC", "ClassPortInfo", 0),
            "cp --class sa": ("SubnAdm", "ClassPortInfo", 0),
            "pkeys --port 2 --block 1": ("Subn", "PKeyTable", 0x2_0001),
            "vlarb --port 2": ("Subn", "VLArbitrationTable", 0x1_0002),
            "sl2vl --port 2 --modifier 0x100": ("Subn", "SLtoVLMappingTable", 0x102),
            "pie --port 3": ("Subn", "PortInfoExtended", 3),
            "mepi --port 3": ("Subn", "MlnxExtendedPortInfo", 3),
        }.items():
            run("get", *line.split(), "--lid", "1", *self.link, "--record", trace, "--force")
            sent = json.loads(run("decode", trace, "--json").stdout.splitlines()[0])
            modifier = sent["header"]["attribute_modifier"]
            self.assertEqual((sent["class"], sent["attribute"], modifier), expected)

    def test_short_names_of_saquery(self):
        for short, whole in {"NR": "node", "PIR": "portinfo", "lr": "link", "SWIR": "switchinfo",
                             "LFTRecord": "linearforwardingtable", "CPI": "classportinfo"}.items():
            self.assertEqual(self.records(f"sa {short}"), self.records(f"sa {whole}"))
        self.assertEqual(self.records("get NR"), self.records("sa node"))

    def test_tables_of_zeros_say_so(self):
        self.assertEqual(self.ibwire("get counters --lid 1 --port 1,2").stdout,
                         "LID  port  counters\n1    1     all zero\n1    2     all zero\n")
        self.assertEqual(self.ibwire("get pkeys --lid 5,6 --block 1").stdout,
                         "LID  block  p_key_block\n5    1      0x0000\n6    1      0x0000\n")

    def test_a_capability_finds_ports_that_have_more(self):
        for dialect in ("", "--opa"):
            self.assertEqual(self.records(f"sa port capability_mask=IsSM -f endport_lid {dialect}"),
                             [{"endport_lid": 1}])


class Counters(OnTheFake):
    def test_every_linked_port_has_both_names(self):
        ends = {(each["node"], each["port"], each["peer"], each["peer_port"])
                for each in self.records("counters")}
        self.assertEqual(len(ends), 12)
        self.assertLess({("leaf1", 3, "spine0", 2), ("spine0", 2, "leaf1", 3)}, ends)
        self.assertRegex(self.ibwire("counters").stdout, r"(?m)^node3 +1 +leaf1 +2( +0){5} +none$")
        done = self.ibwire("counters --errors")
        self.assertEqual(done.stdout, "")
        self.assertIn("no port that was read has errors", done.stderr)

    def test_names_stay_text(self):
        names = self.folder / "names"
        names.write_text('0x200000 "=1+1,\x1b[2J\\"\n')
        options = ("--node-name-map", names)
        self.assertEqual(self.records("counters", *options)[0]["node"], "=1+1,\x1b[2J\\")
        rows = list(csv.DictReader(io.StringIO(self.ibwire("counters --csv", *options).stdout)))
        self.assertTrue(rows[0]["node"].startswith("'=1+1,\\x1b[2J"), rows[0]["node"])
        for form in ("", "--csv", "--json", "--prometheus"):
            self.assertNotIn("\x1b", self.ibwire(f"counters {form}", *options).stdout)

    def test_csv_has_what_json_has(self):
        for every in ("", "--every 10ms --count 2"):
            records = self.records(f"counters {every}")
            rows = list(csv.DictReader(io.StringIO(self.ibwire(f"counters --csv {every}").stdout)))
            self.assertEqual(len(records), 24 if every else 12)
            self.assertEqual([list(row) for row in rows], [list(record) for record in records])
            self.assertEqual([row["peer"] for row in rows], [record["peer"] for record in records])

    def test_nothing_is_cleared_unless_asked(self):
        trace = self.folder / "trace"
        for options, sets in {"": 0, "--every 1ms --count 1": 0, "--errors --clear": 0,
                              "--clear": 24}.items():
            self.ibwire(f"counters {options} --force", "--record", trace)
            self.assertEqual(len(run("decode", trace, "--method", "Set").stdout.splitlines()), sets)

    def test_the_trace_cannot_replace_the_names(self):
        names = self.folder / "names"
        names.write_text("0x1 one\n")
        self.ibwire("counters --force --node-name-map", names, "--record", names, status=2)
        self.assertEqual(names.read_bytes(), b"0x1 one\n")

    def test_replayed_increases_have_no_made_up_time(self):
        trace = self.folder / "trace"
        keys = ("time", "seconds", "port_rcv_pkts_per_second", "port_rcv_pkts_increase")
        live = self.records("counters --every 50ms --count 1 --record", trace)[0]
        self.assertNotIn(None, [live[key] for key in keys])
        self.link = ["--replay", trace]
        replayed = self.records("counters --every 1ms --count 1")[0]
        self.assertEqual([replayed[key] for key in keys], [None, None, None, 0])
        self.assertRegex(self.ibwire("counters --every 1ms --count 1").stdout,
                         r"\AIncreases\n.*\n.* unknown +unknown +none\n")

    def test_a_recorded_sweep_replays(self):
        trace = self.folder / "trace"
        live = self.ibwire("counters --record", trace).stdout
        self.link = ["--replay", trace]
        self.assertEqual(self.ibwire("counters").stdout, live)

    def test_a_port_that_is_down_keeps_its_errors(self):
        script = ('"$0" sim counters leaf1 --port 1 port_rcv_errors=500; '
                  '"$0" sim down leaf1 --port 1; "$0" counters --errors "$@"')
        for dialect in [], ["--opa"]:
            def report(*options):
                return run("run", *self.link, *dialect, "--", "sh", "-ec", script, IBWIRE,
                           *options).stdout
            row = json.loads(report("--json"))
            self.assertEqual([row[key] for key in ("node", "port", "peer", "peer_port")],
                             ["leaf1", 1, None, None])
            self.assertEqual((row["port_rcv_errors"], row["link_downed_counter"]), (500, 1))
            self.assertRegex(report(), r"\nleaf1 +1 +\(no link\) +- .*port_rcv_errors=500")
            self.assertRegex(report("--prometheus"),
                             r'port_rcv_errors_total\{node="leaf1",.*peer="",.*\} 500\n')

    def test_a_fabric_with_only_long_lids(self):
        def lengthened(value, name=""):
            if isinstance(value, dict):
                return {key: lengthened(each, key) for key, each in value.items()}
            if isinstance(value, list):
                return [lengthened(each) for each in value]
            return value << 16 if name.split("_")[-1] == "lid" else value

        short, lines, long = (self.folder / name for name in ("short", "lines", "long"))
        rows = self.records("counters --opa --record", short)
        messages = map(json.loads, run("decode", short, "--json").stdout.splitlines())
        lines.write_text("".join(json.dumps(lengthened(each)) + "\n" for each in messages))
        self.assertEqual(run("encode", lines, "--write", long).returncode, 0)
        self.link = ["--replay", long]
        self.assertEqual(self.records("counters"), lengthened(rows))

    def test_wrong_usage(self):
        for options in ("--every 0", "--every soon", "--count 2", "--json --csv",
                        "--every 1s --clear", "--node-name-map /absent"):
            self.assertEqual(self.ibwire(f"counters {options}", status=2).stdout, "")


class Multicast(OnTheFake):
    def test_a_new_group_on_omni_path(self):
        [group] = self.records("mcast join new --opa --node node0")
        self.assertEqual((group["mgid"], group["p_key"]), ("ff12:0:8001::10:1", "0x8001"))

    def test_a_gid_of_no_group_is_wrong_usage(self):
        for line in ("mcast join fe80::1", "mcast leave fe80::1", "mcast join 1.2.3.4"):
            self.assertIn("is no MGID", self.ibwire(line, status=2).stderr)
        self.ibwire("mcast join new")


class Typing(unittest.TestCase):
    def test_a_misspelt_command_gets_a_suggestion(self):
        for words, meant in {"countres": "counters", "mcast jion": "join"}.items():
            done = run(*words.split())
            self.assertEqual(done.returncode, 2)
            self.assertIn(f"did you mean {meant}?", done.stderr)

    def test_help_and_the_manual_have_examples(self):
        manual = run("--manual").stdout
        for command in ("sa", "mcast", "get", "counters"):
            self.assertIn(f"Examples:\n  ibwire {command} ", run(command, "--help").stdout)
            self.assertIn(f"\\&  ibwire {command} ", manual)

    def test_completion_knows_records_and_fields(self):
        script = run("--completion").stdout
        for typed, offered in {
            "sa pa": "PathRecord", "sa --opa vf": "VFInfoRecord", "layout fan": "",
            "get --lid 1 portc": "PortCounters PortCountersExtended",
            "sa --fake node path dl": "dlid=", "sa NR node_g": "node_guid=",
            "get ni -f num_ports,ven": "num_ports,vendor_id", "mcast join ff12::1 q_": "q_key=",
            "decode x --as NodeI": "NodeInfo", "sa --fake pa": "", "co": "counters",
        }.items():
            done = subprocess.run(["bash", "-c", script + (
                'COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _ibwire; echo "${COMPREPLY[@]}"'),
                "bash", IBWIRE, *typed.split()], capture_output=True, text=True, check=True)
            self.assertEqual(done.stdout.split(), offered.split(), typed)


if __name__ == "__main__":
    unittest.main()
