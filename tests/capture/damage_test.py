"""Damaged and oversized input gives all that can be read, then the cause."""

import gzip
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import captures as c
from support.commands import IBWIRE, CommandTest

FRAME = c.roce(c.cm(0x14, 1))
PCAP = c.pcap(c.ETHERNET, [FRAME] * 2)
PCAPNG = c.section() + c.interface(c.ETHERNET) + c.packet(FRAME, 1) * 2
SEGMENTS = list(c.table(0x11, 1, [c.node_record(lid) for lid in range(1, 7)]))


class Damage(CommandTest):
    def test_a_damaged_file(self):
        packet = c.packet(FRAME, 1)
        for whole, tail, cause in [
            (PCAP, c.pcap_record(FRAME)[:-1], "cut off"),
            (PCAP, bytes(5), "cut off"),
            (PCAP, bytes(4096), "blank"),
            (PCAP, struct.pack("<4I", 0, 0, 2**32 - 1, 0) + PCAP, "limit of 16 MiB"),
            (PCAPNG, packet[:30], "cut off"),
            (PCAPNG, packet[:-4] + bytes(4) + packet, "two ends"),
            (PCAPNG, struct.pack("<3I", 6, 2**32 - 4, 0), "limit of 16 MiB"),
            (PCAPNG, struct.pack("<3I", 6, 0, 0), "impossible length"),
            (PCAPNG, c.packet(FRAME, 1, number=1), "not described"),
            (PCAPNG, c.block(6, struct.pack("<5I", 0, 0, 0, 999, 999)), "too short"),
        ]:
            with self.subTest(cause):
                self.assertEqual(len(self.decode(whole + tail, status=1)), 2)
                self.assertIn(cause, self.complaint)
                self.assertIn(f"at byte {len(whole)},", self.complaint)

    def test_damaged_gzip(self):
        packed = gzip.compress(PCAP)
        for data, cause in [(packed[:-4], "cut off"), (packed[:-8] + bytes(8), "damaged")]:
            self.assertEqual(len(self.decode(data, status=1)), 2)
            self.assertRegex(self.complaint, f"gzip data is {cause}.*at byte {len(PCAP)} of the")

    def test_damage_is_told_after_a_report(self):
        data = c.fabric_capture([(c.sa(c.GET, 0x35, tid),) for tid in (1, 2)])[:-1]
        for words in (["stats"], ["decode", "--unanswered"]):
            done = subprocess.run([IBWIRE, *words, "-"], input=data, stdout=subprocess.PIPE,
                                  stderr=subprocess.STDOUT)
            *report, last = done.stdout.splitlines()
            self.assertTrue(report)
            self.assertRegex(last, b"^ibwire: .*cut off")

    def test_an_archive_is_named(self):
        with tempfile.TemporaryDirectory() as inside, tempfile.TemporaryDirectory() as outside:
            Path(inside, "a.pcap").write_bytes(PCAP)
            for form in "zip", "tar", "gztar":
                archive = Path(shutil.make_archive(f"{outside}/a", form, inside))
                self.assertEqual(self.decode(archive.read_bytes(), status=1), [])
                self.assertIn("archive: unpack it", self.complaint)

    def test_no_capture_at_all(self):
        for data, cause in [(b"", "empty"), (b"hello\n", "no pcap"), (PCAP[:10], "cut off"),
                            ("0103".encode("utf-16"), "UTF-16")]:
            self.assertEqual(self.decode(data, status=1), [])
            self.assertIn(cause, self.complaint)

    def test_one_bad_mad_does_not_end_the_run(self):
        bad = [b"\x07" + c.cm(0x14, 1)[1:], c.cm(0x14, 1)[:100],
               c.sa(c.GET_TABLE_RESP, 0x11, 1, c.node_record(1), stride=8)]
        messages = self.decode(c.pcap(c.ETHERNET, [*map(c.roce, bad), FRAME]), status=1)
        self.assertEqual([m.get("error") for m in messages], [
            "unknown base version 0x07", "the frame holds only 104 of the MAD's 256 bytes",
            "AttributeOffset puts records of 108 bytes only 8 apart", None])
        self.assertIn("3 messages are damaged", self.complaint)

    def test_a_short_snap_length_is_named(self):
        [message] = self.decode(c.pcap(c.ETHERNET, [FRAME], snap=128), status=1)
        self.assertIn("snap length", message["error"])
        self.assertEqual(message["attribute"], "RTU")
        self.assertEqual(self.decode(c.pcap(c.ETHERNET, [FRAME], snap=50), status=1), [])
        self.assertIn("snap length", self.complaint)

    def test_a_frame_that_a_mirror_port_cut_inside_its_headers_is_named(self):
        self.assertEqual(len(self.decode(c.pcap(c.ETHERNET, [FRAME[:60], FRAME]), status=1)), 1)
        self.assertIn("1 too short for their own headers", self.complaint)

    def test_a_cut_segment_is_not_read_as_records(self):
        messages = self.decode(c.pcap(c.ETHERNET, map(c.roce, SEGMENTS), snap=250), status=1)
        self.assertEqual([len(m["records"]) for m in messages], [1, 0, 0, 0])

    def test_a_file_without_mads_says_what_it_has(self):
        frames = [c.ethernet(bytes(46), 0x0806)] * 2 + [
            c.ethernet(c.ipv4(c.udp(c.datagram(bytes(8), opcode=4, qp=9))), 0x0800)]
        self.assertEqual(self.decode(c.pcap(c.ETHERNET, frames)), [])
        self.assertRegex(self.complaint, "no MADs in 3 frames: 1 other InfiniBand.*2 other Ether")

    def test_a_16b_packet_is_counted_and_named(self):
        inbound_bypass = struct.pack("<2B6xQ", 1, 1, 4 << 12)
        frames = [c.erf(inbound_bypass + bytes(64), kind=28), c.erf(c.infiniband(c.cm(0x14, 1)))]
        self.assertEqual(len(self.decode(c.pcap(c.ERF, frames))), 1)
        self.assertIn("1 Omni-Path 16B", self.complaint)

    def test_an_unfinished_transfer_gives_its_first_records(self):
        kept = [SEGMENTS[0], SEGMENTS[1], SEGMENTS[3]]
        [message] = self.decode(c.fabric_capture((s,) for s in kept), status=1)
        self.assertEqual([r["lid"] for r in message["records"]], [1, 2, 3])
        self.assertIn("segment 3 is missing", message["error"])

    def test_an_impossible_segment_number(self):
        segment = SEGMENTS[1][:28] + b"\xff" * 4 + SEGMENTS[1][32:]
        [message] = self.decode(c.fabric_capture([(segment,)]), status=1)
        self.assertIn("limit of 256 MiB", message["error"])


unittest.main()
