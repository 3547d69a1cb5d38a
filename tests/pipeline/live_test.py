"""The command between a feed that stays open and a reader that may leave."""

import json
import os
import signal
import subprocess
import unittest

from support import captures as c
from support.commands import IBWIRE, CommandTest


def ask(tid, lid=4):
    return c.sa(c.GET, 0x35, tid), lid, 1


def answer(tid, lid=4):
    return c.sa(c.GET_RESP, 0x35, tid), 1, lid


CAPTURE = c.fabric_capture([ask(1), answer(1), ask(2), answer(2)])
PATIENCE = 120  # Seconds. Only a failure waits for so long.


class Live(CommandTest):
    def start(self, command, *options, data=CAPTURE):
        signal.alarm(PATIENCE)
        run = self.enterContext(subprocess.Popen(
            [IBWIRE, command, "-", *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            stderr=subprocess.PIPE, bufsize=0,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)))
        run.stdin.write(data)
        return run

    def saved(self, data, *options):
        return subprocess.run([IBWIRE, "decode", "-", "-w", "-", *options], input=data,
                              capture_output=True).stdout

    def read_exactly(self, run, size):
        data = b""
        while len(data) < size and (more := run.stdout.read(size - len(data))):
            data += more
        return data

    def test_a_reader_that_leaves_ends_a_silent_feed(self):
        for options in ([], ["-f", "frame"], ["-w", "-"], ["--threads", "8"]):
            with self.subTest(options):
                run = self.start("decode", *options, data=CAPTURE[:-5])
                self.assertTrue(run.stdout.read(1))
                run.stdout.close()
                self.assertEqual((run.wait(), run.stderr.read()), (0, b""))

    def test_a_reader_that_leaves_ends_a_silent_feed_of_bare_records(self):
        run = self.start("decode", "--as", "NodeInfo", data=b"")
        run.stdout.close()
        self.assertEqual(run.wait(), 0)

    def test_a_reader_that_leaves_ends_a_feed_of_which_nothing_is_printed(self):
        for words in ("decode --frame 1", "decode --unanswered", "stats"):
            with self.subTest(words):
                run = self.start(*words.split())
                run.stdout.close()
                with self.assertRaises(BrokenPipeError):
                    while True:
                        run.stdin.write(CAPTURE[24:] * 100)
                self.assertEqual(run.wait(), 0)

    def test_a_saved_capture_is_live(self):
        whole = self.saved(CAPTURE)
        self.assertEqual(self.read_exactly(self.start("decode", "-w", "-"), len(whole)), whole)

    def test_a_pause_does_not_change_the_order_of_a_saved_capture(self):
        first, last = ((part, 1, 4) for part in c.table(0x11, 3, [c.node_record(1)] * 2))
        for opener, closer in (ask(3), answer(3)), (first, last):
            messages = [ask(1), answer(1), opener, ask(2), answer(2), closer]
            options = "--method", "GetResp,GetTableResp"
            data = c.fabric_capture(messages)
            pause = len(c.fabric_capture(messages[:-1]))
            run = self.start("decode", "-w", "-", *options, data=data[:pause])
            early = self.saved(c.fabric_capture(messages[:2]), *options)
            self.assertEqual(self.read_exactly(run, len(early)), early)
            self.assertEqual(early + run.communicate(data[pause:])[0], self.saved(data, *options))

    def test_stats_outlasts_the_ctrl_c_that_ends_its_feed(self):
        # More than a pipe holds, so that `stats` is reading by the time that it is written.
        filler = c.pcap_record(c.erf(c.lrh(c.datagram(bytes(4000), opcode=4)))) * 300
        run = self.start("stats", "--json", data=CAPTURE + filler)
        os.kill(run.pid, signal.SIGINT)
        found = json.loads(run.communicate()[0])
        self.assertEqual((run.returncode, found["answered"], found["cut_off"]), (0, 2, True))


unittest.main()
