"""`ibwire encode`, against bytes that are built by hand and against tshark."""

import json
import struct
import unittest

from inputs import CAPTURE, EXAMPLES, KEY, MESSAGES, every_record
from round_trip import RoundTripTest
from support import captures as c
from support.commands import tshark_fields

PATH = '{"attribute":"PathRecord","records":[{"slid":2,"dlid":7}]}'


class Encoding(RoundTripTest):
    def hex(self, text, *options, status=0):
        data = text if isinstance(text, bytes) else text.encode()
        return self.ibwire("encode", "--hex", *options, data=data, status=status).split()

    def test_every_record_of_the_fuzzing_kit(self):
        data = every_record(6)
        for options in (["--show-keys"], []):
            names = {message["attribute"] for message in self.check_round_trip(data, *options)}
        self.assertGreater(len(names), 100)

    def test_the_bytes_are_those_that_were_decoded(self):
        lines = self.ibwire("decode", "-", "--json", "--show-keys", "--frame", "1-5,8,9,11-",
                            data=CAPTURE)
        wanted = [message[0].hex() for n, message in enumerate(MESSAGES, 1) if n not in (6, 7, 10)]
        self.assertEqual(self.hex(lines, "--show-keys"), wanted)
        self.check_round_trip(CAPTURE)

    def test_hex_names_and_bytes_go_back_too(self):
        capture = EXAMPLES / "failed-join.pcapng"
        plain = self.ibwire("decode", capture, "--json")
        rich = self.ibwire("decode", capture, "--json", "-x", "--names", EXAMPLES / "cluster.topo")
        self.assertEqual(self.hex(rich), self.hex(plain))
        again = self.decode(self.ibwire("encode", "--hex", data=plain.encode()).encode())
        self.assertEqual([m["records"] for m in again],
                         [json.loads(line)["records"] for line in plain.splitlines()])

    def test_a_few_words_make_a_mad(self):
        self.assertEqual(self.hex(PATH), [c.sa(c.GET, 0x35, 0, bytes(40) + struct.pack(">2H", 7, 2),
                                               mask=0x30).hex()])
        self.assertEqual(self.hex('{"attribute":"RTU","records":[{"local_comm_id":5}]}'),
                         [c.cm(0x14, 5, tid=0).hex()])
        self.assertEqual(self.hex('{"class":"0x30","method":2,"attribute":"0x99","data":"ab"}'),
                         [c.mad(0x30, c.SET, 0x99, 0, bytes(16) + b"\xab").hex()])
        group = json.dumps({
            "method": "set", "attribute": "mcmember", "source": {"lid": 4},
            "destination": {"lid": 1, "sl": 3}, "records": [
                {"mgid": "ff12::1", "mtu": "2048", "rate": "100 Gb/s", "join_state": "FullMember"}
            ]})
        fields = [f"infiniband.{name}" for name in (
            "lrh.slid", "lrh.sl", "mcmemberrecord.mgid", "mcmemberrecord.mtu",
            "mcmemberrecord.rate", "sa.componentmask")]
        self.assertEqual(tshark_fields(self.encoded(group), *fields),
                         [["4", "3", "ff12::1", "0x04", "0x10", "0x0000000000010221"]])

    def test_a_table_is_segmented(self):
        table = {"attribute": "NodeRecord", "method": "GetTableResp", "records": [
            {"lid": lid, "node_info": {"base_version": 1, "class_version": 1, "node_type": "CA",
                                       "num_ports": 1},
             "node_description": "node"} for lid in range(1, 6)]}
        capture = self.encoded(json.dumps(table))
        for segment in c.table(0x11, 0, [c.node_record(lid) for lid in range(1, 6)]):
            self.assertIn(segment, capture)

    def test_json_as_people_save_it(self):
        wanted = self.hex(PATH) * 2
        both = [json.loads(PATH)] * 2
        for text in (f"\ufeff{PATH}\r\n\r\n{PATH}", json.dumps(both), json.dumps(both, indent=0),
                     json.dumps(both[0], indent=2, sort_keys=True) * 2):
            self.assertEqual(self.hex(text), wanted)
        self.assertEqual(self.hex(PATH.encode("utf-16"), status=1), [])
        self.assertIn("UTF-16", self.complaint)

    def test_what_follows_an_object_on_its_line_is_read_too(self):
        self.assertEqual(self.hex(f"{PATH}{PATH}\n{PATH},{PATH}\n"), self.hex(PATH) * 4)
        # A NUL in the first chunk would pass for UTF-16.
        text = PATH + "\n" * 2_000_000 + PATH + "\0}\n"
        self.assertEqual(len(self.hex(text, status=1)), 2)
        self.assertIn("line 2000001: expected a JSON object", self.complaint)

    def test_a_wrong_line_is_named_and_costs_only_itself(self):
        def path(record):
            return '{"attribute":"PathRecord","records":[%s]}' % record

        for line, words in {
            path('{"dlld":7}'): 'records[0]: unknown key "dlld": did you mean dlid?',
            path('{"dlid":65536}'): "records[0].dlid: the most that it holds is 65535",
            path('{"sl":-1}'): "records[0].sl: expected a whole number",
            path('{"service_id":1.2345678901234567e19}'): "expected a whole number",
            path('{"sl":1,"sl":2}'): "comes twice",
            path('{"dgid":"fe80"}'): "expected a GID",
            path("{},{}"): "several records",
            path("7"): "records[0]: expected an object",
            '{"attribute":"NodeDescription","records":[{"node_string":"%s"}]}' % ("x" * 65):
                "at most 64 bytes",
            '{"attribute":"PortInfo","records":[{"link_speed":"EDR"}]}':
                "follows from other fields",
            '{"attribute":"PortInfo","header":{"m_key":%d}}' % KEY: "header.m_key: it is a key",
            '{"attribute":"PortInfo","header":{"attribute_id":17}}':
                "but header.attribute_id is 0x0011",
            '{"attribute":"PortInfo","header":{"hop_count":1}}': 'header: unknown key "hop_count"',
            '{"attribute":"PortInfo","class":"CM"}': "PortInfo is not of class CM",
            '{"attribute":"PortInfo","data":"%s"}' % ("00" * 65): "room for 64 bytes",
            '{"attribute":"PortInfo","source":{"sl":16}}':
                "source.sl: the most that it holds is 15",
            '{"attribute":"PortInfo","time":"noon"}': "time: expected a time",
            '{"attribute":"PortInfo","error":"cut"}': "was damaged",
            '{"attribute":"REQ","consumer":{"protocol":"NVMe-oF","queue_id":1}}':
                "follows from the private data",
            '{"atribute":"PortInfo"}': "did you mean attribute?",
            "{}": 'give a "class"',
            '{"attribute":"PortInfo",': "this is not JSON",
            '{"attribute":"Port': "this is not JSON",
            '{"data":%s}' % ("[" * 100_000): "nest more than",
            "Saved on Monday {": "expected a JSON object",
        }.items():
            with self.subTest(line[:80]):
                self.assertEqual(len(self.hex(f"{PATH}\n{line}\n{PATH}\n", status=1)), 2)
                self.assertRegex(self.complaint, r"\Aibwire: standard input: line 2: .*\n\Z")
                self.assertIn(words, self.complaint)

    def test_a_key_in_data_is_written_only_when_asked_for(self):
        newer = c.fabric_capture([(b"\x01\x81\x07" + MESSAGES[1][0][3:],)])  # Class version 7.
        unknown = self.ibwire("decode", "-", "--json", "--show-keys", data=newer)
        bad_m_key = json.dumps({
            "class": "Subn", "method": "Trap", "attribute": "Notice", "records": [
                {"data_details": {"data": f"{0:028x}{KEY:x}"}, "is_generic": 1,
                 "trap_number": 256}]})
        for line in (unknown, '{"attribute":"PortInfo","method":"Set","data":"%x"}' % KEY,
                     bad_m_key):
            self.assertEqual(self.hex(line, status=1), [])
            self.assertIn("data: it may hold a key", self.complaint)
            self.assertIn(f"{KEY:x}", self.hex(line, "--show-keys")[0])

    def test_no_file_is_replaced_unasked(self):
        old, source = self.file("old", b"precious"), self.file("in.json", PATH)
        self.ibwire("encode", source, "--write", old, status=2)
        self.ibwire("encode", self.folder / "absent", "--write", old, "--force", status=2)
        self.ibwire("encode", source, "--write", source, "--force", status=2)
        self.assertEqual((old.read_bytes(), source.read_text()), (b"precious", PATH))


unittest.main()
