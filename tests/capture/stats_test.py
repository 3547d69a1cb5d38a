"""Pairing requests with replies, in `decode` and `stats`."""

import struct
import unittest

from support import captures as c
from support.commands import CommandTest

REQ, MRA, REJ, REP, RTU, DREQ, DREP, SIDR_REQ, SIDR_REP, LAP, APR = range(0x10, 0x1B)
TOTALS = ("requests", "answered", "unanswered", "retries", "errors")


def ask(tid, lid=4, method=c.GET):
    return c.sa(method, 0x35, tid), lid, 1


def answer(tid, lid=4, status=0):
    return c.sa(c.GET_RESP, 0x35, tid, status=status), 1, lid


class Pairing(CommandTest):
    def check(self, messages, replies, totals):
        """`replies` maps a reply's frame to its request's."""
        capture = c.fabric_capture(messages)
        paired = [m for m in self.decode(capture) if "request_frame" in m]
        self.assertEqual({m["frame"]: m["request_frame"] for m in paired}, replies)
        for m in paired:
            self.assertEqual(m["latency_ns"], (m["frame"] - m["request_frame"]) * 10**6)
        found = self.stats(capture)
        self.assertEqual(tuple(found[key] for key in TOTALS), totals)
        return found

    def test_two_hosts_with_one_tid(self):
        self.check([ask(1, 4), ask(1, 5), answer(1, 5), answer(1, 4)], {3: 2, 4: 1},
                   (2, 2, 0, 0, 0))

    def test_two_agents_of_one_host(self):
        one, two = 1 << 32 | 9, 2 << 32 | 9
        self.check([ask(one), ask(two), answer(one)], {3: 1}, (2, 1, 1, 0, 0))

    def test_a_request_logged_before_linux_set_its_tid(self):
        self.check([ask(9), answer(5 << 32 | 9)], {2: 1}, (1, 1, 0, 0, 0))

    def test_directed_routes_with_one_tid(self):
        far = [0] + [1] * 20
        routes = [[0, 1], [0, 2], far + [1], far + [2]]
        found = self.check([*((c.directed(c.GET, 0x11, 1, r),) for r in routes),
                            *((c.directed(c.GET_RESP, 0x11, 1, r),) for r in routes[:0:-1])],
                           {5: 4, 6: 3, 7: 2}, (4, 3, 1, 0, 0))
        self.assertEqual(found["silent_targets"],
                         [{"address": "route 0,1", "count": 1, "frame": 1}])

    def test_retries_and_a_second_reply(self):
        found = self.check([ask(1), ask(1), ask(1), answer(1), answer(1), ask(1)], {4: 1},
                           (2, 1, 1, 2, 0))
        self.assertEqual(found["stray_replies"], 1)

    def test_an_ack_is_no_request(self):
        first, last = c.table(0x11, 1, [c.node_record(1)] * 2)
        ack = c.sa(c.GET_TABLE, 0x11, 1, rmpp=struct.pack(">4B2I", 1, 2, 1, 0, 1, 9))
        self.check([(c.sa(c.GET_TABLE, 0x11, 1), 4, 1), (first, 1, 4), (ack, 4, 1), (last, 1, 4),
                    (ack, 4, 1)], {4: 1}, (1, 1, 0, 0, 0))

    def test_traps_and_reports(self):
        self.check([(c.smp(c.TRAP, 2, 1), 9, 1), (c.sa(c.REPORT, 2, 1), 1, 4),
                    (c.smp(c.TRAP_REPRESS, 2, 1), 1, 9), (c.sa(c.REPORT_RESP, 2, 1), 4, 1)],
                   {3: 1, 4: 2}, (2, 2, 0, 0, 0))

    def test_cm_by_communication_id(self):
        found = self.check([
            (c.cm(REQ, 10), 1, 2), (c.cm(REQ, 11), 1, 2), (c.cm(MRA, 20, 10), 2, 1),
            (c.cm(REJ, 0, 11, struct.pack(">2H", 0, 8)), 2, 1), (c.cm(REP, 20, 10, tid=99), 2, 1),
            (c.cm(RTU, 10, 20), 1, 2), (c.cm(LAP, 10, 20), 1, 2), (c.cm(APR, 20, 10), 2, 1),
            (c.cm(DREQ, 20, 10), 2, 1), (c.cm(DREP, 10, 20), 1, 2), (c.cm(SIDR_REQ, 5), 1, 2),
            (c.cm(SIDR_REP, 5), 2, 1),
        ], {3: 1, 4: 2, 5: 1, 6: 5, 8: 7, 10: 9, 12: 11}, (5, 5, 0, 0, 0))
        self.assertEqual(found["cm_rejects"],
                         [{"reason": "Invalid service ID", "count": 1, "frame": 4}])

    def test_a_late_start_and_one_direction(self):
        self.check([answer(1, status=0x300), ask(2), answer(2)], {3: 2}, (1, 1, 0, 0, 1))
        one_way = c.fabric_capture([ask(1), ask(2)])
        self.assertIn("one direction", self.ibwire("stats", "-", data=one_way))

    def test_more_open_requests_than_are_remembered(self):
        capture = c.fabric_capture([*map(ask, range(70_000)), answer(0), answer(69_999)])
        found = self.stats(capture)
        self.assertEqual([found[key] for key in TOTALS], [70_000, 1, 69_999, 0, 0])


class Report(CommandTest):
    CAPTURE = c.fabric_capture([
        (c.mad(c.PERF, c.GET, 0x12, 1), 4, 9), (c.mad(c.PERF, c.GET_RESP, 0x12, 1), 9, 4),
        ask(1, 5), ask(2, 5), answer(2, 5, 0x300), ask(3, 5), answer(3, 5), answer(1, 5, 0x300),
        (c.smp(c.GET, 0x11, 1), 4, 7),
    ])

    def test_worst_first_with_a_frame_for_each_finding(self):
        text = self.ibwire("stats", "-", data=self.CAPTURE)
        self.assertRegex(text, r"(?s)^5 requests: 4 answered, 1 unanswered, 0 retries, 2 errors\n"
                               r".* 2  SubnAdm PathRecord: no records +frame 5\n"
                               r" +1  Subn NodeInfo: unanswered +frame 9\n"
                               r".*\nSubnAdm PathRecord +3 +2 +0 +0 +1.00 ms +5.00 ms +5.00 ms +8\n"
                               r".*did not answer\n +1  LID 7 +frame 9\n"
                               r".*requesters\n +3  LID 5 +frame 3\n.*█.*over time")

    def test_a_target_is_not_blamed_for_a_cut(self):
        # Replies take 2 ms. LID 7 has had 6, LID 8 was asked twice, and LID 9 has had only 2.
        silent, again, late = ((c.sa(c.GET, 0x35, lid), 4, lid) for lid in (7, 8, 9))
        whole = c.fabric_capture([silent, ask(1), ask(2), answer(1), late, again, again])
        for cut, targets in (0, (1, 7, 8, 9)), (1, (1, 7, 8)):
            found = self.stats(whole + b"\1" * cut, status=cut)
            self.assertEqual({row["address"] for row in found["silent_targets"]},
                             {f"LID {lid}" for lid in targets})
            self.assertEqual((found["cut_off"], found["in_flight"]), (cut == 1, cut))

    def test_filters_choose_whole_transactions(self):
        for options, totals in {"--class perf": (1, 1, 0, 0, 0), "--lid 5": (3, 3, 0, 0, 2),
                                "--method Get --attr path": (3, 3, 0, 0, 2),
                                "--errors": (3, 2, 1, 0, 2)}.items():
            found = self.stats(self.CAPTURE, *options.split())
            self.assertEqual(tuple(found[key] for key in TOTALS), totals, options)


unittest.main()
