"""-f as a table, CSV and JSON; and -x."""

import csv
import io
import struct
import unittest

from inputs import CAPTURE, EXAMPLES, KEY_BYTES, MESSAGES, NODES, FolderTest
from support import captures as c


class Columns(FolderTest):
    def text(self, *options, data=CAPTURE):
        return self.ibwire("decode", "-", *options, data=data)

    def csv(self, fields, *options, data=CAPTURE):
        return list(csv.reader(io.StringIO(self.text("-f", fields, "--csv", *options, data=data))))

    def test_a_row_for_each_record_that_has_a_column(self):
        self.assertEqual(self.text("-f", "frame,lid,port_state,latency"), "\n".join([
            "frame  lid  port_state  latency",
            "2      9    Down        1.00 ms",
            "7      2    -           2.00 ms",
            "7      3    -           2.00 ms",
            "7      4    -           2.00 ms",
            "8      5    Active      5.00 ms", ""]))
        self.assertEqual(self.csv("frame,lid,port_state,latency", "--where", "lid>3"), [
            ["frame", "lid", "port_state", "latency"], ["2", "9", "Down", "1000000"],
            ["7", "4", "", "2000000"], ["8", "5", "Active", "5000000"]])

    def test_a_row_for_each_message_without_a_records_field(self):
        self.assertEqual(len(self.csv("frame,hop_count")), 1 + 13)
        self.assertEqual(self.csv("frame,status_text,dlid", "--errors")[1:],
                         [["11", "no records", ""]])

    def test_json_keeps_its_types(self):
        whole = self.decode(CAPTURE, "--frame", "2,12")
        rows = self.decode(CAPTURE, "--frame", "2,12", "-f",
                           "time,tid,direction,initial_path,capability_mask,private_data,protocol")
        header, record = whole[0]["header"], whole[0]["records"][0]
        self.assertEqual(rows, [
            {"time": whole[0]["time"], "tid": header["tid"], "direction": True,
             "initial_path": [0, 1, 3], "capability_mask": record["capability_mask"]},
            {"time": whole[1]["time"], "tid": whole[1]["header"]["tid"], "protocol": "NVMe-oF",
             "private_data": whole[1]["records"][0]["private_data"]}])

    def test_a_field_of_each_record_in_an_array(self):
        data = c.fabric_capture([(c.smp(c.GET_RESP, 0x18, 1, bytes([1, 10, 2, 20])), 2, 1)])
        [row] = self.decode(data, "-f", "weight")
        self.assertEqual(row["weight"][:3], [10, 20, 0])

    def test_text_from_the_wire_is_no_formula(self):
        self.assertEqual(self.csv("node_description")[2], ["'=cmd|' /C calc'!A0"])
        odd = [c.node_record(1, b'a,"b"\n\x1b[2J'), c.node_record(2, b"+1")]
        data = c.fabric_capture((segment, 1, 2) for segment in c.table(0x11, 1, odd))
        self.assertEqual(self.csv("node_description,lid", data=data)[1:],
                         [['a,"b"\\x0a\\x1b[2J', "1"], ["'+1", "2"]])
        self.assertNotIn("\x1b", self.text("-f", "node_description", data=data))

    def test_a_long_table_loses_no_row(self):
        nodes = [c.node_record(lid, b"x" * (lid // 30)) for lid in range(1, 1300)]
        data = c.fabric_capture((segment, 1, 2) for segment in c.table(0x11, 1, nodes))
        lines = self.text("-f", "node_description,lid", data=data).splitlines()
        self.assertEqual([int(line.split()[-1]) for line in lines[1:]], list(range(1, 1300)))

    def test_bytes(self):
        [message] = self.decode(CAPTURE, "-x", "--frame", "9")
        self.assertEqual(message["bytes"], MESSAGES[8][0].hex())
        self.assertEqual(self.csv("lid", "-x", "--where", "lid=4"),
                         [["lid", "bytes"], ["4", NODES[2].hex()]])
        self.assertEqual(self.csv("dlid", "-x")[1], ["7", MESSAGES[9][0][56:120].hex()])
        dump = self.text("-x", "--frame", "9").split("\n", 1)[1]
        self.assertEqual(self.decode(dump.encode())[0]["records"], message["records"])

    def test_keys_stay_hidden_in_every_form(self):
        for form in (["-x"], ["-xv"], ["-x", "--json"], ["-f", "frame", "-x"],
                     ["-f", "lid", "-x", "--csv"],
                     ["-f", "m_key"], ["-f", "m_key", "--csv"], ["-f", "data", "--json"]):
            with self.subTest(form):
                self.assertNotIn(KEY_BYTES.hex(), self.text(*form).replace(" ", ""))
                self.assertIn(KEY_BYTES.hex(), self.text(*form, "--show-keys").replace(" ", ""))

    def test_a_modifier_is_shown_as_its_parts(self):
        for attribute, modifier, shown in [(0x16, 0x30002, "port=3 block=2"), (0x19, 7, "block=7"),
                                           (0x17, 0x0102, "input_port=1 port=2"),
                                           (0x20, 3, "modifier=3"),
                                           (0x15, 0x80000001, "port=1 modifier=0x80000001")]:
            data = c.fabric_capture([(c.smp(c.GET, attribute, 1, modifier=modifier), 1, 2)])
            self.assertTrue(self.text(data=data).endswith(f"tid=0x0000000000000001 {shown}\n"),
                            shown)

    def test_numbers_are_shown_as_engineers_read_them(self):
        group = c.sa(c.GET_RESP, 0x38, 1, bytes(36) + struct.pack(">H", 0xC001))
        trap = c.smp(c.TRAP, 2, 2, bytes([0x81, 0, 0, 2, 0, 128]))
        vendors = c.smp(c.TRAP, 2, 3, bytes([0x01, 0, 0, 2, 0, 128]))
        reply = c.cm(0x13, 1, 2, bytes(4) + struct.pack(">I", 0x1234 << 8))
        data = c.fabric_capture((mad, 1, 2) for mad in (group, trap, vendors, reply))
        lines = self.text(data=data).splitlines()
        self.assertIn(" mlid=0xc001", lines[0])
        self.assertIn(' trap_number=128 ("link state changed")', lines[1])
        self.assertIn(" trap_number=128 issuer", lines[2])
        self.assertIn(" local_qpn=0x001234", lines[3])
        self.assertEqual(self.decode(data, "-f", "mlid,trap_number,local_qpn"), [
            {"mlid": 0xC001}, {"trap_number": 128}, {"trap_number": 128}, {"local_qpn": 0x1234}])

    def test_sa_and_get_have_the_same_forms(self):
        fake = "--fake", EXAMPLES / "cluster.topo"
        switches = "sa", "node", *fake, "--where", "node_description~LEAF or lid>=7"
        self.assertEqual(self.ibwire(*switches, "-f", "lid,node_description", "--csv").split(),
                         ["lid,node_description", "1,leaf0", "3,leaf1", "7,node3"])
        self.assertEqual(self.ibwire("sa", "port", *fake, "--where", "link_speed>SDR", "--json"),
                         "")
        self.assertIn("num_ports", self.ibwire("sa", "node", *fake, "--where", "num_ports=2"))
        self.ibwire("sa", "port", *fake, "--where", "link_sped=SDR", status=2)
        self.assertIn("did you mean link_speed?", self.complaint)
        name = "get", "nodedesc", "--lid", "3", *fake, "-x"
        digits = b"leaf1".ljust(64, b"\0").hex()
        self.assertEqual(self.ibwire(*name, "--csv").split()[1], f"3,leaf1,{digits}")
        self.assertIn(f'"bytes":"{digits}"', self.ibwire(*name, "--json"))

    def test_blanks_around_a_name_do_not_matter(self):
        self.assertEqual(self.csv("frame, lid ,port_state\r"), self.csv("frame,lid,port_state"))

    def test_a_multicast_lid_is_in_hex_as_in_a_summary(self):
        data = c.fabric_capture([(c.sa(c.GET, 0x35, 1), 12, 0xC001)])
        table = self.ibwire("decode", "-", "-f", "source.lid,destination.lid", data=data)
        self.assertEqual(table.split()[2:], ["12", "0xc001"])

    def test_a_summary_has_the_one_end_that_is_known(self):
        data = c.fabric_capture((c.sa(c.GET, 0x35, 1), *ends) for ends in [(0, 5), (5, 0), (0, 0)])
        lines = self.ibwire("decode", "-", data=data).splitlines()
        self.assertEqual([line.split("SubnAdm")[0].split()[2:] for line in lines],
                         [["0", ">", "5"], ["5", ">", "0"], []])

    def test_the_bytes_of_a_long_table(self):
        records = [c.node_record(lid) for lid in range(1, 100)]
        data = c.fabric_capture((part,) for part in c.table(0x11, 1, records))
        [message] = self.decode(data, "-x")
        self.assertEqual(bytes.fromhex(message["bytes"])[56:], b"".join(records))

    def test_mistakes(self):
        self.assertIn("did you mean port_state?", self.refusal("-f", "frame,port_stat"))
        self.assertIn("twice", self.refusal("-f", "lid,lid"))
        self.assertIn("no message has a field", self.refusal("-f", 'l"id', "--json"))
        self.assertIn("--fields", self.refusal("--csv"))


unittest.main()
