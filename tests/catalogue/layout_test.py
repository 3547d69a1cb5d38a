"""`ibwire layout`, the pages that come from the layouts, and the rules for their names."""

import collections
import re
import unittest

from catalogue.layouts import ROOT, all_layouts, find_field, ibwire, layout

LINK_RECORD = """\
LinkRecord: SubnAdm attribute 0x0020, 6 bytes, IBA 15.2.5.13

byte  0               8               16              24           31
     +-------------------------------+---------------+---------------+
   0 |           from_lid            |   from_port   |    to_port    |
     +-------------------------------+---------------+---------------+
   4 |            to_lid             |
     +-------------------------------+

  field      byte   bits      mask bit  type
  from_lid   0      16        0         number
  from_port  2      8         1         number
  to_port    3      8         2         number
  to_lid     4      16        3         number
"""


class Command(unittest.TestCase):
    def test_lists_both_dialects(self):
        self.assertRegex(ibwire("layout").stdout, r"\nPathRecord +SubnAdm +0x0035 +64\n")
        names = [line.split()[0] for line in ibwire("layout", "--opa").stdout.splitlines()[1:]]
        self.assertIn("opa::NodeRecord", names)
        self.assertTrue(all(name.startswith("opa::") for name in names))

    def test_draws_a_record(self):
        self.assertEqual(ibwire("layout", "LinkRecord").stdout, LINK_RECORD)

    def test_a_narrow_field_is_a_letter_that_the_table_explains(self):
        drawing = ibwire("layout", "PathRecord").stdout
        self.assertIn("  44 |a|.....|              flow_label               |", drawing)
        self.assertRegex(drawing, r"\na raw_traffic +44 +1 +6 +bool\n")
        self.assertIn(" dgid (16 bytes) ", drawing)

    def test_draws_every_layout(self):
        for record in all_layouts():
            drawing = ibwire("layout", record["name"]).stdout
            self.assertTrue(drawing.startswith(record["name"] + ": "), record["name"])
            for field in record["fields"]:
                if field["type"] != "elsewhere":
                    self.assertIn(" " + field["name"], drawing)

    def test_takes_names_as_people_type_them(self):
        for typed, name in [("portinfo", "PortInfo"), ("path", "PathRecord"), ("CmReq", "REQ"),
                            ("P_KeyTable", "PKeyTable"), ("node --opa", "opa::NodeRecord"),
                            ("vf_info", "opa::VFInfoRecord"), ("sidr_rep", "SIDR_REP"),
                            ("lft", "LinearForwardingTable"), ("vlarb", "VLArbitrationTable"),
                            ("opa::link", "opa::LinkRecord")]:
            self.assertEqual(ibwire("layout", *typed.split()).stdout.split(": ")[0], name)

    def test_an_unknown_name_is_wrong_usage(self):
        done = ibwire("layout", "PortImfo\x1b")
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn(r'unknown record "PortImfo\x1b": did you mean PortInfo?', done.stderr)
        done = ibwire("layout", "PortInf\x1b")
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn(r'"PortInf\x1b" could be PortInfo, PortInfoExtended', done.stderr)


class Docs(unittest.TestCase):
    def test_the_reference_is_fresh(self):
        fresh = (ROOT / "docs/records.md").read_text() == ibwire("layout", "--markdown").stdout
        self.assertTrue(fresh, "run: ibwire layout --markdown > docs/records.md")

    def test_the_map_of_constants_is_the_one_that_is_tested(self):
        source = (ROOT / "tests/catalogue/constants_test.cpp").read_text()
        tested = re.findall(r"^    (?:NETWORK|HOST)\((\w+),\s+(\S+)\);", source, re.M)
        page = (ROOT / "docs/references.md").read_text()
        self.assertGreater(len(tested), 83)
        self.assertEqual(re.findall(r"^\| `([A-Z_0-9]+)` \| `(\S+)` \|$", page, re.M), tested)


class Names(unittest.TestCase):
    source = "".join(path.read_text() for path in sorted(ROOT.glob("include/ibwire/*/*.hpp")))

    def test_a_member_has_its_own_name_in_snake_case(self):
        members = re.findall(r'> +(\w+)\{\s*this,\s+"([^"]*)"', self.source)
        self.assertGreater(len(members), 900)
        for member, name in members:
            self.assertEqual(member, name)
            self.assertRegex(name, r"^[a-z][a-z0-9]*(_[a-z0-9]+)*$")

    def test_every_declared_record_is_listed(self):
        source = "".join(path.read_text() for folder in ("ib", "opa")
                         for path in ROOT.glob(f"include/ibwire/{folder}/*.hpp"))
        declared = set(re.findall(r'about\{\s*"(\w+)"', source))
        self.assertGreater(len(declared), 100)
        self.assertEqual(declared - {each["name"].split("::")[-1] for each in all_layouts()}, set())

    def test_keys_and_nothing_else_are_secret(self):
        keys = {"m_key", "sm_key", "service_key", "cc_key", "b_key", "pm_key", "vendor_key"}
        for record in all_layouts():
            for field in record["fields"]:
                self.assertEqual(field.get("secret", False), field["name"].split(".")[-1] in keys,
                                 field["name"])

    def test_a_name_keeps_its_json_type(self):
        strings = ("hex", "enum", "flags", "IPv4", "GID", "text", "bytes")
        in_json = {"number": int, "timeout": int, "bool": bool} | dict.fromkeys(strings, str)
        types = collections.defaultdict(set)
        for record in all_layouts():
            for field in record["fields"]:
                if field["type"] not in ("reserved", "elsewhere"):
                    kind = in_json.get(field["type"], dict)
                    types[field["name"].split(".")[-1]].add((kind, "entry_width" in field))
        self.assertEqual([name for name, kinds in types.items() if len(kinds) > 1], [])


class Linux(unittest.TestCase):
    """The parts of CM that Wireshark lacks or misreads, against include/rdma/ibta_vol1_c12.h."""

    # A field, then its byte, the bit in that byte, and its width.
    PLACES = {
        "REQ": """vendor_id 5 0 24, primary.flow_label 88 0 20, primary.packet_rate 91 2 6,
            alternate.flow_label 132 0 20, alternate.packet_rate 135 2 6""",
        "REP": "vendor_id_high 15 0 8, vendor_id_middle 19 0 8, vendor_id_low 23 0 8",
        "MRA": """local_comm_id 0 0 32, remote_comm_id 4 0 32, message_mraed 8 0 2,
            service_timeout 9 0 5, private_data 10 0 1776""",
        "LAP": """local_comm_id 0 0 32, remote_comm_id 4 0 32, remote_qpn_eecn 12 0 24,
            remote_cm_response_timeout 15 0 5, alternate_local_port_lid 20 0 16,
            alternate_remote_port_lid 22 0 16, alternate_local_port_gid 24 0 128,
            alternate_remote_port_gid 40 0 128, alternate_flow_label 56 0 20,
            alternate_traffic_class 59 0 8, alternate_hop_limit 60 0 8,
            alternate_packet_rate 61 2 6, alternate_sl 62 0 4, alternate_subnet_local 62 4 1,
            alternate_local_ack_timeout 63 0 5, private_data 64 0 1344""",
        "APR": """local_comm_id 0 0 32, remote_comm_id 4 0 32, additional_information_length 8 0 8,
            ap_status 9 0 8, additional_information 12 0 576, private_data 84 0 1184""",
        "SIDR_REQ": """request_id 0 0 32, partition_key 4 0 16, service_id 8 0 64,
            private_data 16 0 1728""",
        "SIDR_REP": """request_id 0 0 32, sidr_status 4 0 8, additional_information_length 5 0 8,
            vendor_id_high 6 0 16, qpn 8 0 24, vendor_id_low 11 0 8, service_id 12 0 64,
            q_key 20 0 32, additional_information 24 0 576, private_data 96 0 1088""",
    }

    def test_places(self):
        for message, places in self.PLACES.items():
            for name, byte, bit, width in map(str.split, places.split(",")):
                field = find_field(layout(message), name)
                self.assertEqual((field["offset"], field["width"]),
                                 (8 * int(byte) + int(bit), int(width)), f"{message} {name}")


if __name__ == "__main__":
    unittest.main()
