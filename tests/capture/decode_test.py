"""What `ibwire decode` prints, and how it behaves in a pipeline."""

import os
import pty
import select
import struct
import subprocess
import unittest
import zlib

from support import captures as c
from support.commands import IBWIRE, CommandTest

KEY = 0x5EC2E75EC2E75EC2
PATH_QUERY = bytes(40) + struct.pack(">2H", 5, 4) + b"\xff" * 20
CAPTURE = c.fabric_capture([
    (c.directed(c.GET, 0x15, 1, [0, 1, 3], b"\xee" * 64, modifier=3),),
    (c.directed(c.GET_RESP, 0x15, 1, [0, 1, 3], struct.pack(">Q8xH14xB", KEY, 9, 4), modifier=3),),
    (c.sa(c.GET, 0x35, 2, PATH_QUERY, mask=0x30, sm_key=KEY), 4, 1),
    (c.sa(c.GET_RESP, 0x35, 2, PATH_QUERY, status=0x0300), 1, 4),
    *((segment, 1, 6) for segment in c.table(0x11, 7 << 32 | 3, [c.node_record(1)] * 2)),
    (c.mad(0x0A, c.SET, 0x50, 4, b"the key!\x01\x02"), 6, 7),
])


class Printing(CommandTest):
    def test_summary(self):
        self.assertEqual(self.ibwire("decode", "-", data=CAPTURE).splitlines(), [
            "     1 22:13:20.000000 DR > 0,1,3 SubnDR Get PortInfo tid=0x0000000000000001"
            " port=3",
            "     2 22:13:20.001000 DR < 0,1,3 SubnDR GetResp PortInfo tid=0x0000000000000001"
            " port=3 lid=9 port_state=Active (reply to 1, 1.00 ms)",
            "     3 22:13:20.002000 4 > 1 SubnAdm Get PathRecord tid=0x0000000000000002"
            " dlid=5 slid=4",
            "     4 22:13:20.003000 1 > 4 SubnAdm GetResp PathRecord tid=0x0000000000000002"
            " ERROR: no records (reply to 3, 1.00 ms)",
            "     6 22:13:20.005000 1 > 6 SubnAdm GetTableResp NodeRecord tid=0x0000000700000003"
            " 2 records",
            "     7 22:13:20.006000 6 > 7 NvidiaVS Set ConfigSpaceAccess tid=0x0000000000000004",
        ])

    def test_records_are_those_that_mean_something(self):
        get, port, query, refusal, table, vendor = self.decode(CAPTURE)
        self.assertEqual(get["records"], [])
        self.assertEqual(get["header"]["initial_path"], [0, 1, 3])
        self.assertEqual(port["header"]["status"], 0)
        self.assertEqual(query["records"], [{"dlid": 5, "slid": 4}])
        self.assertEqual((refusal["records"], refusal["header"]["status"]), ([], 0x300))
        self.assertEqual([r["node_description"] for r in table["records"]], ["node"] * 2)
        self.assertEqual((vendor["records"], vendor["data"]), ([], "00" * 8 + "0102" + "00" * 222))

    def test_listing_gives_meanings(self):
        record = bytes(54) + bytes([0x85, 0x91, 0x92])
        text = self.ibwire("decode", "-v", "-", data=c.sa(c.GET_RESP, 0x35, 1, record))
        self.assertRegex(text, r"\n    mtu +4096 bytes\n")
        self.assertRegex(text, r"\n    rate +200 Gb/s\n")
        self.assertRegex(text, r"\n    packet_life_time +18 \(1.07 s\)\n")

    def test_keys_are_printed_only_when_asked_for(self):
        key = struct.pack(">Q", KEY)
        newer_version = bytearray(c.smp(c.SET, 0x15, 5, key))
        newer_version[2] = 2
        trap = struct.pack(">B3sH18x", 0x82, b"\0\0\1", 256) + key
        for name, message in {
            "header": c.smp(c.GET, 0x11, 1, m_key=KEY),
            "PortInfo": c.smp(c.SET, 0x15, 1, key),
            "SMInfo": c.smp(c.GET_RESP, 0x20, 1, bytes(8) + key),
            "trap 256": c.smp(c.TRAP, 0x02, 1, trap),
            "SM_Key": c.sa(c.GET, 0x11, 1, sm_key=KEY),
            "ServiceKey": c.sa(c.SET, 0x31, 1, bytes(32) + key * 2, mask=0xFF),
            "B_Key": c.mad(0x05, c.GET, 1, 1, key),
            "CC_Key": c.mad(0x21, c.GET, 1, 1, key),
            "unknown version": bytes(newer_version),
            "a stray method": c.sa(0x13, 0x31, 1, bytes(32) + key * 2, mask=0xFF),
        }.items():
            for style in (["-v"], ["--json"], []):
                with self.subTest(name, style=style):
                    self.assertNotIn("5ec2e7", self.ibwire("decode", "-", *style, data=message))
            self.assertIn(key.hex(), self.ibwire("decode", "-", "-v", "--show-keys", data=message))

    def test_text_from_the_wire_stays_text(self):
        message = c.smp(c.GET_RESP, 0x10, 1, b'\x1b]0;x\x07"\n\xff\xc2\x9b')
        for style in (["-v"], []):
            self.assertIn(r'"\x1b]0;x\x07\"\x0a\xff\xc2\x9b"',
                          self.ibwire("decode", "-", *style, data=message))
        self.assertEqual(self.decode(message)[0]["records"],
                         [{"node_string": '\x1b]0;x\x07"\n\ufffd\x9b'}])

    def test_filters(self):
        for options, frames in {
            "--class sa": [3, 4, 6], "--class SMP": [1, 2], "--class 0x0a,subn_adm": [3, 4, 6, 7],
            "--method GetResp": [2, 4], "--attr path": [3, 4], "--attr NodeInfo": [],
            "--attr 0x11": [6], "--lid 6": [6, 7], "--lid 4 --method get": [3], "--tid 3": [6],
            "--tid 0x700000003": [6], "--tid 0x100000003": [], "--errors": [4],
            "--attr pat": [3, 4], "--attr port": [1, 2], "--attr opa::node": [],
        }.items():
            with self.subTest(options):
                self.assertEqual([m["frame"] for m in self.decode(CAPTURE, *options.split())],
                                 frames)

    def test_wrong_usage(self):
        self.ibwire("decode", "-", "--attr", "PathRecrod", status=2)
        self.assertIn("did you mean PathRecord?", self.complaint)
        self.ibwire("decode", "-", "--attr", "re", status=2)
        self.assertIn("could be REQ, REJ, REP", self.complaint)
        self.ibwire("decode", "-", "--class", "0x103", status=2)
        self.ibwire("decode", "-", "--lid", "0x100000000", status=2)
        self.ibwire("decode", status=2)
        self.ibwire("decode", "/no/such/file", status=2)
        self.ibwire("stats", "/", status=2)


class Pipelines(unittest.TestCase):
    def start(self, **streams):
        process = subprocess.Popen([IBWIRE, "decode", "-"], stdin=subprocess.PIPE, bufsize=0,
                                   stderr=subprocess.PIPE, **streams)
        self.addCleanup(process.__exit__, None, None, None)
        return process

    def test_a_live_pipe_shows_each_message_as_it_arrives(self):
        packer = zlib.compressobj(wbits=31)
        for pack in (bytes, lambda b: packer.compress(b) + packer.flush(zlib.Z_SYNC_FLUSH)):
            process = self.start(stdout=subprocess.PIPE)
            process.stdin.write(pack(c.pcap_header(c.ETHERNET)))
            for tid in (1, 2):
                process.stdin.write(pack(c.pcap_record(c.roce(c.cm(0x14, 1, tid=tid)))))
                self.assertTrue(select.select([process.stdout], [], [], 60)[0])
                self.assertIn(f"RTU tid=0x{tid:016x}".encode(), process.stdout.readline())

    def test_a_closed_pipe_ends_quietly(self):
        process = self.start(stdout=subprocess.PIPE)
        process.stdout.close()
        process.stdin.write(CAPTURE)
        self.assertEqual((process.wait(60), process.stderr.read()), (0, b""))

    def test_a_failed_write_is_an_error(self):
        with open("/dev/full", "wb") as full:
            process = self.start(stdout=full)
        self.assertIn(b"No space left", process.communicate(CAPTURE)[1])
        self.assertEqual(process.returncode, 1)

    def test_colour_is_for_terminals(self):
        screen, terminal = pty.openpty()
        self.start(stdout=terminal, env={"TERM": "xterm"}).communicate(CAPTURE)
        self.assertIn(b"\x1b[31m ERROR: no records", os.read(screen, 4096))


unittest.main()
