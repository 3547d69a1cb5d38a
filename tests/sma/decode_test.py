"""Omni-Path's SMPs through `decode` and `encode`: many blocks, Aggregates, traps and their keys."""

import json
import struct
import subprocess
import unittest

from sma import smps as s
from sma.smps import COUNT
from support import captures as c
from support.commands import IBWIRE, CommandTest

KEY = 0x5EC2E7C0FFEE1234
KEY_BYTES, KEY_TEXT = KEY.to_bytes(8, "big"), f"{KEY:x}"
NAME = s.part(s.NODE_DESCRIPTION, b"leaf 1".ljust(64, b"\0"))


class SmaTest(CommandTest):
    def records(self, mad, *options):
        return self.decode(s.capture(mad), *options)[0]["records"]

    def line(self, mad, *options, status=0):
        return self.ibwire("decode", "-", *options, data=s.capture(mad), status=status)

    def written(self, data, *options):
        return subprocess.run([IBWIRE, "decode", "-", "--write", "-", *options], input=data,
                              capture_output=True, check=False).stdout


class Blocks(SmaTest):
    def test_each_port_that_the_modifier_counts_is_a_record(self):
        mad = s.smp(c.GET_RESP, s.PORT_INFO, s.port_info(7) + s.port_info(0x12345) + s.port_info(9),
                    2 * COUNT | 3, route=[0, 1, 5])
        self.assertEqual([port["lid"] for port in self.records(mad)], [7, 0x12345])
        self.assertRegex(self.line(mad), r"DR < 0,1,5 SubnDR GetResp PortInfo .* port=3 count=2 "
                                         r"\{ lid=7 port_state=Active \} \{ lid=74565 ")
        self.assertEqual(self.line(mad, "--where", "lid>100", "-f", "modifier.count,lid").split(),
                         ["modifier.count", "lid", "2", "74565"])

    def test_each_record_has_its_own_port_or_block(self):
        def places(mad, *options):
            fields = "modifier.input_port,modifier.port,modifier.block"
            return self.line(mad, "--csv", "-f", fields, *options).split()[1:]

        states = s.smp(c.GET_RESP, s.PORT_STATE, struct.pack(">I4xI4xI4x", 4, 1, 4), 3 * COUNT | 5)
        self.assertEqual(places(states, "--where", "port_state=Down"), [",6,"])
        self.assertEqual(places(states, "--where", "modifier.port=7"), [",7,"])
        self.assertEqual(places(states, "--where", "modifier.port=5 and port_state=Down"), [])
        self.assertIn("  PortStateInfo 2 (port=6)\n", self.line(states, "-v"))
        p_keys, sc_to_sc = 0x16, 0x81
        for attribute, modifier, expected in [
            (s.FORWARDING, 9, [",,9", ",,10"]), (p_keys, 4 << 16 | 1, [",4,1", ",4,2"]),
            (s.VL_ARBITRATION, 1 << 16 | 4, [",4,1", ",5,1"]), (sc_to_sc, 0x304, ["3,4,", "3,5,"]),
            (sc_to_sc, 0x10304, ["3,4,", "4,4,"]),
        ]:
            self.assertEqual(places(s.smp(c.SET, attribute, bytes(512), 2 * COUNT | modifier)),
                             expected)

    def test_blocks_start_on_words_but_for_port_congestion_settings(self):
        limits = b"".join(s.padded(struct.pack(">2xH128x", limit)) for limit in (5, 6))
        self.assertEqual([each["tx_overall_shared_limit"] for each in
                          self.records(s.smp(c.SET, s.BUFFERS, limits[:-4], 2 * COUNT))], [5, 6])
        rates = struct.pack(">2xH2xH2xH", 1, 2, 3)
        self.assertEqual([each["marking_rate"] for each in
                          self.records(s.smp(c.SET, s.PORT_CONGESTION, rates, 3 * COUNT))],
                         [1, 2, 3])

    def test_too_few_blocks_are_damage_and_the_whole_ones_are_shown(self):
        message, = self.decode(s.capture(s.smp(c.SET, s.FORWARDING, bytes(160), 3 * COUNT)),
                               status=1)
        self.assertEqual(message["error"], "the MAD ends after 192 bytes, inside record 3")
        self.assertEqual(len(message["records"]), 2)

    def test_the_modifier_gives_a_length_or_a_layout(self):
        cable = s.smp(c.GET_RESP, s.CABLE_INFO, b"\x11\x22\x33\x44", 128 << 19 | 2 << 13 | 5)
        self.assertEqual(self.records(cable), [{"cable_bytes": ["0x11", "0x22", "0x33"]}])
        self.assertIn(" port=5 address=128 length=3", self.line(cable))
        table, = self.records(s.smp(c.SET, s.CONGESTION_TABLE, bytes(400), 2 * COUNT))
        self.assertEqual(len(table["entry_list"]), 128)
        for block, field in ((2, "elements"), (3, "matrix"), (0, "elements")):
            mad = s.smp(c.SET, s.VL_ARBITRATION, bytes(256), COUNT | block << 16)
            self.assertEqual(list(self.records(mad)[0]), [field])

    def test_a_bare_record_may_be_a_variant_or_a_request(self):
        [matrix] = self.decode(bytes(256).hex().encode(), "--as", "PreemptionMatrix")
        self.assertEqual(matrix["attribute"], "PreemptionMatrix")
        [request] = self.decode(b"07000000 00008001", "--as", "PortStatusRequest")
        self.assertEqual(list(request["records"][0].values()), [7, "0x00008001"])

    def test_a_congestion_log_has_its_qpns_as_linux_copies_them_from_memory(self):
        event = (struct.pack("<I", 0x123456)[:3] + struct.pack("<I", 7)[:3]
                 + struct.pack(">Bx2I", 5 << 3 | 1, 0x10002, 9))
        log, = self.records(s.smp(c.GET_RESP, s.CONGESTION_LOG, bytes(12) + event * 96))
        self.assertEqual(log["entry_list"][95], {"local_qp": 0x123456, "remote_qp": 7, "sl": 5,
                                                 "service_type": 1, "remote_lid": 0x10002,
                                                 "timestamp": 9})

    def test_a_change_of_modifier_alone_is_not_missed_in_a_long_capture(self):
        mads = [s.smp(c.SET, s.VL_ARBITRATION, bytes(512), modifier, tid=tid) for tid, modifier in
                enumerate([COUNT, 2 * COUNT, COUNT | 3 << 16, COUNT])]
        self.assertEqual([[next(iter(record)) for record in message["records"]]
                          for message in self.decode(s.capture(*mads))],
                         [["elements"], ["elements"] * 2, ["matrix"], ["elements"]])

    def test_encode_counts_the_records_or_refuses_a_count_that_differs(self):
        message = {"class": "Subn", "method": "Set", "attribute": "opa::PortStateInfo",
                   "records": [{"port_state": "Armed"}, {"port_state": "Active"}]}
        made = self.ibwire("encode", "--hex", data=json.dumps(message).encode())
        self.assertEqual(bytes.fromhex(made),
                         s.smp(c.SET, s.PORT_STATE, struct.pack(">I4xI4x", 3, 4), 2 * COUNT, tid=0))
        message["header"] = {"attribute_modifier": 3 * COUNT}
        self.ibwire("encode", "--hex", data=json.dumps(message).encode(), status=1)
        self.assertIn("there are 2, but header.attribute_modifier counts 3", self.complaint)


class Aggregates(SmaTest):
    REPLY = s.aggregate(
        c.GET_RESP, NAME,
        s.part(s.PORT_INFO, s.port_info(7, 2) + s.port_info(8), 2 * COUNT | 1),
        s.part(0x7777, b"whatever"), s.part(s.VL_ARBITRATION, bytes(256), COUNT | 3 << 16))

    def test_each_part_is_decoded(self):
        name, ports, unknown, matrix = self.records(self.REPLY)
        self.assertEqual(name["part_records"], [{"node_string": "leaf 1"}])
        self.assertEqual(ports["part_attribute"], "PortInfo")
        self.assertEqual([port["lid"] for port in ports["part_records"]], [7, 8])
        self.assertEqual(unknown["part_records"], [{"part_data": b"whatever".hex()}])
        self.assertEqual(list(matrix["part_records"][0]), ["matrix"])
        self.assertIn('{ part_attribute=NodeDescription node_string="leaf 1" } '
                      "{ part_attribute=PortInfo part_modifier=0x02000001 lid=7 port_state=Init "
                      "lid=8 port_state=Active }", self.line(self.REPLY))
        self.assertRegex(self.line(self.REPLY, "-v"), r"\n    part_records\[1\]\n      lid +8\n")

    def test_conditions_and_columns_reach_into_the_parts(self):
        for condition, found in (("port_state=Init", 1), ("port_state=Down", 0),
                                 ("part_records[1].lid=8", 1), ("part_records[0].lid=8", 0),
                                 ("part_attribute=PortInfo", 1), ("node_string~leaf", 1)):
            self.assertEqual(len(self.decode(s.capture(self.REPLY), "--where", condition)), found,
                             condition)
        self.assertIn("7,8", self.line(self.REPLY, "-f", "part_attribute,lid"))

    def test_each_record_of_a_part_has_its_own_port(self):
        self.assertEqual(self.line(self.REPLY, "--csv", "-f", "modifier.port,lid").split()[1:],
                         ["1,7", "2,8"])
        for port, found in (1, 0), (2, 1):
            condition = f"modifier.port={port} and lid=8"
            self.assertEqual(len(self.decode(s.capture(self.REPLY), "--where", condition)), found)
        self.assertIn("  Aggregate 2 (port=1 count=2)\n", self.line(self.REPLY, "-v"))

    def test_each_part_of_a_get_has_the_first_port_that_it_asks_for(self):
        get = s.aggregate(c.GET, NAME, s.part(s.PORT_STATE, bytes(16), 2 * COUNT | 5))
        self.assertEqual(self.line(get, "--csv", "-f", "part_attribute,modifier.port", "--where",
                                   "modifier.port=5").split()[1:], ["PortStateInfo,5"])
        self.assertIn("  AggregateRequest 2 (port=5 count=2)\n", self.line(get, "-v"))

    def test_a_get_shows_what_it_asks_for_also_once_it_is_written(self):
        get = s.aggregate(c.GET, s.part(s.NODE_INFO, bytes(44)),
                          s.part(s.PORT_INFO, s.port_info(7, m_key=KEY), COUNT | 1))
        copy = self.written(s.capture(get))
        self.assertNotIn(KEY_BYTES, copy)
        self.assertEqual([(each["part_attribute"], "part_records" in each)
                          for each in self.decode(copy)[0]["records"]],
                         [("NodeInfo", False), ("PortInfo", False)])

    def test_a_get_may_end_after_the_head_of_its_last_part_as_those_of_opa_fm_do(self):
        get = s.aggregate(c.GET, NAME, s.part(s.PORT_INFO, bytes(242), COUNT))[:-248]
        self.assertEqual([each["part_words"] for each in self.records(get)], [8, 31])
        self.decode(s.capture(get[:-8]), status=1)

    def test_a_refusal_shows_the_part_that_failed_even_if_it_ends_there(self):
        parts = NAME + s.part(s.SM_INFO, bytes(26), failed=True)
        refusal = s.smp(c.GET_RESP, s.AGGREGATE, parts, 3, status=0x0C)
        self.assertIn("{ part_attribute=SMInfo part_failed=true } ERROR", self.line(refusal))

    def test_a_part_that_is_too_short_is_damage(self):
        for mad, error in (
                (s.aggregate(c.SET, NAME, s.part(s.PORT_INFO, s.port_info(7), 2 * COUNT)),
                 "record 2 is too short for what it says it holds"),
                (s.aggregate(c.SET, NAME, NAME)[:-8],
                 "the MAD ends after 168 bytes, inside record 2")):
            message, = self.decode(s.capture(mad), status=1)
            self.assertEqual((message["error"], len(message["records"])), (error, 1))

    def test_it_is_encoded_to_the_same_bytes(self):
        lines = self.line(self.REPLY, "--json").encode()
        self.assertEqual(bytes.fromhex(self.ibwire("encode", "--hex", data=lines)), self.REPLY)


class Keys(SmaTest):
    PORT = s.port_info(7, m_key=KEY)
    TRAP = s.notice(256, 7, s.bad_m_key(9, KEY))
    READABLE = {
        "a port": s.smp(c.SET, s.PORT_INFO, PORT, COUNT),
        "a later port": s.smp(c.SET, s.PORT_INFO, s.port_info(6) + PORT, 2 * COUNT, route=[0, 1]),
        "a trap": s.smp(c.TRAP, s.NOTICE, TRAP),
        "a header": s.smp(c.SET, s.PORT_INFO, s.port_info(7), COUNT, route=[0], m_key=KEY),
        "a part": s.aggregate(c.SET, NAME, s.part(s.PORT_INFO, PORT * 2, 2 * COUNT), NAME),
        "an SMInfo part": s.aggregate(c.GET_RESP, NAME, s.part(s.SM_INFO, s.sm_info(5, KEY)), NAME),
        "a trap part": s.aggregate(c.GET_RESP, s.part(s.NOTICE, TRAP), NAME, route=[0, 3]),
    }
    ASTRAY = {
        "a port that is not counted": s.smp(c.SET, s.PORT_INFO, s.port_info(6) + PORT, COUNT),
        "a port that is cut": s.smp(c.SET, s.PORT_INFO, s.port_info(6) + PORT[:120], 2 * COUNT),
        "an uncounted part": s.smp(c.SET, s.AGGREGATE, NAME + s.part(s.PORT_INFO, PORT), 1),
        "a part that is cut": s.aggregate(c.SET, s.part(s.PORT_INFO, PORT, COUNT))[:-64],
        "a part that is too short": s.aggregate(c.SET, s.part(s.PORT_INFO, PORT[:120], COUNT)),
        "a part that is too long": s.aggregate(c.SET, s.part(s.PORT_INFO, PORT * 2, COUNT)),
        "after a damaged part": s.aggregate(c.SET, s.part(s.NODE_INFO, b""),
                                            s.part(s.PORT_INFO, PORT, COUNT)),
        "a part that failed": s.aggregate(c.GET_RESP, s.part(s.PORT_INFO, PORT, COUNT, failed=True),
                                          status=0x1C),
        "an Aggregate in another": s.aggregate(
            c.SET, s.part(s.AGGREGATE, s.part(s.PORT_INFO, PORT, COUNT), 1)),
        "another class version": b"\x80\x01\x81" + READABLE["a part"][3:],
    }

    def test_no_output_has_one(self):
        for name, mad in (self.READABLE | self.ASTRAY).items():
            data = s.capture(mad)
            self.assertIn(KEY_BYTES, self.written(data, "--show-keys"), name)
            self.assertNotIn(KEY_BYTES, self.written(data), name)
            for options in ([], ["-v", "-x"], ["--json", "-x"], ["-f", "m_key,sm_key,bytes,data"],
                            ["--json", "-f", "part_records"]):
                done = subprocess.run([IBWIRE, "decode", "-", *options], input=data,
                                      capture_output=True, check=False)
                self.assertLess(done.returncode, 2, done.stderr)
                self.assertNotIn(KEY_TEXT[:8], done.stdout.decode().replace(" ", ""), name)

    def test_all_else_stays_readable(self):
        for name, mad in self.READABLE.items():
            self.assertIn(KEY_TEXT, self.line(mad, "--json", "--show-keys"), name)
            self.assertIn(mad.replace(KEY_BYTES, bytes(8)), self.written(s.capture(mad)), name)

    def test_one_in_a_part_is_compared_or_encoded_only_on_request(self):
        data = s.capture(self.READABLE["a part"])
        self.ibwire("decode", "-", "--where", f"m_key={KEY}", data=data, status=2)
        self.assertEqual(len(self.decode(data, "--where", f"m_key={KEY}", "--show-keys")), 1)
        lines = self.ibwire("decode", "-", "--json", "--show-keys", data=data).encode()
        self.ibwire("encode", "--hex", data=lines, status=1)
        self.assertIn("records[1].part_records[0].m_key: it is a key", self.complaint)


class Copies(SmaTest):
    def test_a_long_smp_is_a_copy_only_if_all_of_its_bytes_are_the_same(self):
        def twice(tid, last):
            """The second is no copy if it ends otherwise."""
            first = s.smp(c.SET, s.FORWARDING, bytes(1920), 30 * COUNT, tid=tid)
            return [(0, s.frame(mad, psn=1)) for mad in (first, first[:-1] + last)]

        # So many that some pairs lie in two chunks of the file.
        for last, count in ((b"\0", 1500), (b"\1", 3000)):
            data = c.timed(c.ERF, [frame for tid in range(1500) for frame in twice(tid, last)])
            self.assertEqual(len(self.decode(data, "-f", "tid")), count)


class Traps(SmaTest):
    def test_a_trap_is_named_with_its_details(self):
        for number, words in ((128, "link state changed"), (2048, "link width downgraded")):
            mad = s.smp(c.TRAP, s.NOTICE, s.notice(number, 0x12345, struct.pack(">I", 0x12346)))
            self.assertIn(f'trap_number={number} ("{words}") issuer_lid=74565 lid_addr=74566',
                          self.line(mad))

    # As opa-fm sent it, for a new group.
    REPORT = bytes.fromhex("80038006000000007ce24fb20000024e000200000000000001" + "00" * 31 +
                           "84000004004200000000000100000000010000000000000000000000341212ff"
                           + "00" * 32)

    def test_a_report_of_opa_fm_is_no_damage(self):
        other = self.REPORT[:72] + b"\2" + self.REPORT[73:]
        found = self.decode(s.capture(self.REPORT, other), "--where", "trap_number=66")
        self.assertEqual([each["records"][0]["data_details"]["gid_addr"] for each in found],
                         ["ff12:1234::1", "ff12:1234::2"])
        made = self.ibwire("encode", "--hex", data=json.dumps(found[0]).encode())
        self.assertEqual(self.records(bytes.fromhex(made)), found[0]["records"])
        self.decode(s.capture(self.REPORT[:-8]), status=1)


if __name__ == "__main__":
    unittest.main()
