"""The command says the same with 1, 2 and 8 threads."""

import gzip
import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import captures as c
from support.commands import IBWIRE, output_of

THREADS = ("1", "2", "8")
LARGE = 2_500_000  # Bytes. Threads start after the first MiB.


def traffic(size):
    """Queries with answers, errors, silence, and tables that cross the edges of chunks."""
    chance = random.Random(19)
    for tid in range(1, size // 900):
        host = chance.randint(2, 50)
        yield c.sa(c.GET, 0x11, tid, c.node_record(host), mask=1), host, 1
        if tid % 20 == 0:
            records = [c.node_record(lid) for lid in range(1, chance.randint(2, 70))]
            yield from ((segment, 1, host) for segment in c.table(0x11, tid, records))
        elif tid % 7 != 0:
            status = 0x300 * (tid % 5 == 0)
            yield c.sa(c.GET_RESP, 0x11, tid, c.node_record(host), status=status), 1, host


CAPTURE = c.fabric_capture(traffic(LARGE))


class Comparing(unittest.TestCase):
    def file(self, content):
        file = self.enterContext(tempfile.NamedTemporaryFile())
        Path(file.name).write_bytes(content)
        return file.name

    def same(self, *arguments, status=0, data=b""):
        """Both streams, in the order in which they were written."""
        first, *others = (
            subprocess.run([IBWIRE, *arguments, "--threads", count], input=data,
                           stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            for count in THREADS)
        self.assertIn(first.returncode, [status] if status is not None else [0, 1])
        for other in others:
            self.assertEqual(other.returncode, first.returncode, other.stdout[-2000:])
            self.assertTrue(other.stdout == first.stdout, other.args)
        return first.stdout.decode()


class Threads(Comparing):
    def test_threads_start_early_enough_for_these_tests(self):
        # This ends before the damage, and the paste, of the tests below.
        start = c.fabric_capture(traffic(LARGE * 2 // 3))
        last = output_of(IBWIRE, "decode", "-", data=start).splitlines(keepends=True)[-1]
        with subprocess.Popen(["cat", self.file(start), "-"], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE) as feed, \
             subprocess.Popen([IBWIRE, "decode", "-", "--threads", "8"], stdin=feed.stdout,
                              stdout=subprocess.PIPE) as run, feed.stdin:
            self.assertIn(last, iter(run.stdout))
            self.assertGreater(len(os.listdir(f"/proc/{run.pid}/task")), 1)

    def test_each_form_of_output(self):
        path = self.file(CAPTURE)
        for words in ("decode -v", "decode --json -x", "decode --errors", "stats --json",
                      "decode --where lid>40 -f frame,lid,latency --csv"):
            with self.subTest(words):
                self.assertGreater(len(self.same(*words.split(), path)), 1000)

    def test_a_file_a_pipe_and_gzip_agree(self):
        text = self.same("decode", self.file(CAPTURE))
        self.assertTrue(self.same("decode", "-", data=CAPTURE) == text)
        self.assertTrue(self.same("decode", self.file(gzip.compress(CAPTURE, 1))) == text)

    def test_a_compressed_file_that_is_unpacked_ahead(self):
        # More than is ever unpacked ahead, in frames that are quick to pass over.
        filler = c.pcap_record(c.erf(c.lrh(c.datagram(bytes(4000), opcode=4)))) * 1500
        plain = CAPTURE[:24] + filler + c.fabric_capture(traffic(300_000))[24:]
        text = self.same("decode", self.file(plain))
        for tool in ("gzip", "zstd", "lz4", "xz", "bzip2"):
            with self.subTest(tool):
                packed = output_of(tool, "-1", data=plain)
                self.assertTrue(self.same("decode", self.file(packed)) == text)
                self.assertIn("cut off", self.same("decode", self.file(packed[:-20]), status=1))

    def test_damage_ends_the_unpacking_ahead(self):
        damaged = CAPTURE + b"\xff" * 400 + bytes(20_000_000)
        told = self.same("decode", "--errors", self.file(gzip.compress(damaged, 1)), status=1)
        self.assertIn("ibwire: ", told)

    def test_a_table_that_several_threads_print(self):
        records = [c.node_record(lid) for lid in range(1, 9501)]
        path = self.file(c.fabric_capture((part, 1, 2) for part in c.table(0x11, 1, records)))
        self.assertEqual(self.same("decode", "--json", path).count('"node_info"'), 9500)
        self.assertEqual(self.same("decode", "-v", "--where", "lid>9000 or lid<=500", path)
                         .count("\n  NodeRecord "), 1000)

    def test_damage_is_told_after_all_before_it(self):
        at = len(CAPTURE) * 4 // 5
        whole = output_of(IBWIRE, "decode", "-", data=CAPTURE).decode().splitlines()
        for damaged in (CAPTURE[:at], CAPTURE[:at] + b"\xff" * 400 + CAPTURE[at + 400:]):
            lines = self.same("decode", self.file(damaged), status=1).splitlines()
            told = next(n for n, line in enumerate(lines) if line.startswith("ibwire: "))
            self.assertGreater(told, len(whole) * 3 // 4)
            self.assertEqual(lines[:told - 1], whole[:told - 1])
            self.assertTrue(all(line.startswith("ibwire: ") for line in lines[told:]))

    def test_a_refused_paste_is_told_in_its_place(self):
        mads = (c.cm(0x14, 1, tid=tid).hex() for tid in range(1, 4001))
        text = "".join(f"rcv buf\n{mad[:-2] if n % 500 == 499 else mad}\n"
                       for n, mad in enumerate(mads))
        lines = self.same("decode", self.file(text.encode()), status=1).splitlines()
        told = [n for n, line in enumerate(lines) if line.startswith("ibwire: ")]
        self.assertEqual(told, list(range(499, 4000, 500)))

    def test_a_reader_that_leaves_ends_an_endless_input(self):
        for count in THREADS:
            line = (f'(cat "$1"; while tail -c +25 "$1"; do :; done) | '
                    f'"$0" decode - --threads {count} | head -n 9000 | wc -l')
            self.assertEqual(int(output_of("sh", "-c", line, IBWIRE, self.file(CAPTURE))), 9000)


class Samples(Comparing):
    def test_each_repeated_until_it_is_large(self):
        samples = sorted(Path(os.environ["IBWIRE_SAMPLES"], "captures").iterdir())
        self.assertTrue(samples)
        for sample in samples:
            with self.subTest(sample.name):
                once = output_of("editcap", "-F", "pcapng", sample, "-")
                path = self.file(once * (1 + LARGE // len(once)))
                for words in ("decode --json", "stats --json"):
                    self.assertTrue(self.same(*words.split(), path, status=None))


unittest.main()
