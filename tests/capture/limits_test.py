"""Under a memory cap of 1 GB, input past a limit is refused, and endless input streams."""

import gzip
import itertools
import resource
import struct
import subprocess
import tempfile
import unittest

from support import captures as c
from support.commands import IBWIRE

GB = 1 << 30
FIRST, SECOND = c.table(0x11, 0, [c.node_record(1)] * 2)


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (GB, GB))


def records(mads):
    """Pcap records, a thousand at a time."""
    head = c.pcap_record(c.infiniband(FIRST))[:16 + 28]
    while batch := [head + mad + bytes(6) for mad in itertools.islice(mads, 1000)]:
        yield b"".join(batch)


class Limits(unittest.TestCase):
    def feed(self, command, chunks, status=1):
        """The number of bytes that were taken, the end of the output, and the complaints."""
        with tempfile.TemporaryFile() as out, subprocess.Popen(
                [IBWIRE, *command.split()], stdin=subprocess.PIPE, stdout=out,
                stderr=subprocess.PIPE, preexec_fn=cap, bufsize=0) as process:
            taken = 0
            try:
                for chunk in chunks:
                    taken += process.stdin.write(chunk)
            except BrokenPipeError:
                pass
            complaint = process.communicate()[1].decode()
            self.assertEqual(process.returncode, status, complaint)
            out.seek(0)
            return taken, out.read(4096).decode(), complaint

    def test_a_block_that_claims_4_gb(self):
        start = c.section() + struct.pack("<2I", 6, 4 * GB - 4)
        taken, _, complaint = self.feed("decode -", [start, *[bytes(1 << 20)] * 4096])
        self.assertIn("limit of 16 MiB", complaint)
        self.assertLess(taken, 4 << 20)

    def test_a_segment_number_of_four_billion(self):
        segment = SECOND[:28] + b"\xff" * 4 + SECOND[32:]
        _, out, _ = self.feed("decode -", [c.fabric_capture([(FIRST,), (segment,)])])
        self.assertIn("segment 4294967295: the transfer would pass the reassembly limit", out)

    def test_transfers_that_announce_far_more_than_they_bring(self):
        """Together they bring 196 MB, and announce 1.12 GB."""
        first, *middle, _ = c.table(0x11, 0, [bytes(200)] * 1400)
        model = [first[:32] + struct.pack(">I", 1_600_000) + first[36:], *middle]
        mads = (mad[:8] + struct.pack(">Q", tid) + mad[16:] for tid in range(700) for mad in model)
        _, _, complaint = self.feed("decode -", itertools.chain([c.pcap_header(c.INFINIBAND)],
                                                                records(mads)))
        self.assertIn("700 messages are damaged or incomplete", complaint)

    def test_a_line_of_1_gb(self):
        line = [b"0" * (1 << 20)] * 1024
        taken, _, complaint = self.feed("decode -", line)
        self.assertIn("line 1 is longer than the limit of 32 MiB", complaint)
        self.assertLess(taken, 40 << 20)
        taken, _, complaint = self.feed("sa node --fake /dev/stdin", line, status=2)
        self.assertIn("256 MiB", complaint)
        self.assertLess(taken, 300 << 20)

    def test_a_million_unfinished_transfers(self):
        mads = (FIRST[:8] + struct.pack(">Q", tid) + FIRST[16:] for tid in range(1_000_000))
        _, out, complaint = self.feed("decode - --tid 0,999999", itertools.chain(
            [c.pcap_header(c.INFINIBAND)], records(mads)))
        self.assertRegex(out, "^ +1 .*dropped at the limit of 16384.*\n1000000 .*never finished")
        self.assertIn("1000000 messages are damaged or incomplete", complaint)

    def test_a_transfer_that_never_ends(self):
        middle = SECOND[:26] + b"\1\0"
        mads = (middle + struct.pack(">I", n) + SECOND[32:] for n in range(2, 1_400_000))
        _, out, _ = self.feed("stats -", itertools.chain(
            [c.pcap_header(c.INFINIBAND)], records(itertools.chain([FIRST], mads))))
        self.assertIn("damaged or incomplete", out)

    def test_gzip_streams(self):
        frames = c.pcap_record(c.ethernet(bytes(60_000), 0x0806)) * 200
        members = [gzip.compress(c.pcap_header(c.ETHERNET)), *[gzip.compress(frames)] * 100]
        _, _, complaint = self.feed("decode -", members, status=0)
        self.assertIn("no MADs in 20000 frames", complaint)


unittest.main()
