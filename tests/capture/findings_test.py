"""Findings about the fabric, on made-up traffic. opensm_test.py has them on a real sweep."""

import ipaddress
import struct
import unittest
from pathlib import Path

from support import captures as c
from support.commands import CommandTest

DOWN, INIT, ACTIVE = 1, 2, 4
CA, SWITCH = 1, 2
MGID = ipaddress.IPv6Address("ff12:401b:ffff::ffff:ffff").packed


def port_info(state=ACTIVE, widths=(3, 2), extended=(0, 0), lid=0, sm=0):
    """`widths` and `extended` are the codes of what is enabled, and of what is active."""
    return struct.pack(">16x2H9x4BBxB26x2B", lid, sm, widths[0], widths[0], widths[1], 0x70 | state,
                       0x50 if state != DOWN else 0x20, 0x47, extended[1] << 4 | extended[0],
                       extended[0])


def port(route, number, **settings):
    return (c.directed(c.GET_RESP, 0x15, 1, route, port_info(**settings), modifier=number),)


def node(route, guid, kind, arrival):
    info = struct.pack(">4B3Q8xB", 1, 1, kind, 36, guid, guid, guid, arrival)
    return (c.directed(c.GET_RESP, 0x11, 1, route, info),)


def counters(number, symbol_errors=0, downed=0, lid=5):
    data = struct.pack(">40xxB2xHxB16xI", number, symbol_errors, downed, 12345)
    return c.mad(c.PERF, c.GET_RESP, 0x12, 1, data), lid, 1


def notice(number, details, issuer=3):
    return struct.pack(">B3s2H2x", 0x81, b"\0\0\2", number, issuer) + details


def member(mtu=0x84, rate=0x83, q_key=0xB1B, p_key=0xFFFF):
    return MGID + struct.pack(">2QI2xBxHB", 0xFE80 << 48, 0x77, q_key, mtu, p_key, rate)


class Findings(CommandTest):
    def findings(self, messages, *options):
        found = self.stats(c.fabric_capture(messages), *options)["findings"]
        return [(each.get("lid"), each.get("port"), each["text"], each["frame"]) for each in found]

    def test_a_snap_length_does_not_merge_nodes(self):
        messages = [node([0, 1], 0xA, SWITCH, 1), node([0, 2], 0xB, SWITCH, 1), port([0, 1], 7),
                    port([0, 2], 7, state=DOWN), port([0, 1], 7), port([0, 1], 7, state=DOWN)]
        frames = [c.erf(c.infiniband(*message)) for message in messages]
        path = 44 + 128  # Where it starts in a frame.
        went_down = [("0x000000000000000a", "0,1", "went Down", 6)]
        for kept, expected in (127, went_down), (2, went_down), (1, []), (0, []):
            found = self.stats(c.pcap(c.ERF, frames, snap=path + kept), status=1)["findings"]
            self.assertEqual([(f["guid"], f["route"], f["text"], f["frame"]) for f in found],
                             expected)

    def test_ports_that_go_down(self):
        start = [node([0, 1], 0xA, SWITCH, 1), port([0, 1], 0, lid=3, sm=1),
                 node([0, 2, 5], 0xA, SWITCH, 4)]
        for states, text in [
            ((DOWN, INIT, DOWN, INIT, ACTIVE), None), ((ACTIVE, DOWN, DOWN), "went Down"),
            ((ACTIVE, INIT, ACTIVE), "flapped: went Down once, and came back"),
            ((ACTIVE, DOWN, INIT, DOWN), "flapped: went Down 2 times, and is still Down"),
        ]:
            looks = [port([0, 2, 5] if n else [0, 1], 7, state=s) for n, s in enumerate(states)]
            self.assertEqual(self.findings(start + looks), [(3, 7, text, 5)] if text else [])

    def test_a_slow_link_is_judged_by_both_ends(self):
        fast, slow = {"extended": (7, 2)}, {"extended": (3, 2)}
        for near, far, text in [
            (fast, slow, None), (slow, fast, None), (slow, slow, None),
            ({"widths": (0x13, 0x10)}, {"widths": (0x11, 0x10)}, None),
            (fast, fast, "runs at 4x EDR, though both ends enable 4x HDR"),
            ({"widths": (3, 1)}, {"widths": (0x13, 1)},
             "runs at 1x QDR, though both ends enable 4x QDR"),
            (fast, None, "runs at 4x EDR, though it enables 4x HDR; its other end is not in the "
                         "capture"),
        ]:
            sweep = [node([0], 0xA, SWITCH, 0), port([0], 2, **near), node([0, 2], 0xB, CA, 1)]
            sweep += [port([0, 2], 1, **far)] if far else []
            self.assertEqual(self.findings(sweep), [(None, 2, text, 2)] if text else [], near)

    def test_extended_speeds_that_are_disabled_are_not_missed(self):
        for enabled, findings in (2, 1), (30, 0):
            info = port_info(extended=(2, 0))[:63] + bytes([enabled])
            reply = c.directed(c.GET_RESP, 0x15, 1, [0], info, modifier=2)
            self.assertEqual(len(self.findings([(reply,)])), findings)

    def test_the_sas_port_records_count_too(self):
        records = [struct.pack(">HBx", 3, n) + port_info(widths=(3, n)) + bytes(4) for n in (1, 2)]
        [found] = self.findings((segment, 1, 4) for segment in c.table(0x12, 1, records))
        self.assertEqual(found[:2], (3, 1))

    def test_error_counters(self):
        for readings, text in [((0, 0), None), ((7, 7), "is 7"), ((7, 9), "rose by 2, to 9"),
                               ((0, 4), "rose by 4, to 4"), ((7, 0), "was 7, and was cleared"),
                               ((7, 0, 3), "rose by 3, to 3"), ((65535,), "is 65535 (saturated)")]:
            found = self.findings(counters(2, value) for value in readings)
            self.assertEqual([each[:3] for each in found],
                             [(5, 2, "symbol_error_counter " + text)] if text else [])
        self.assertEqual(self.findings([counters(255, 7, 1), counters(2, 7)]), [
            (5, None, "link_downed_counter is 1, over all ports", 1),
            (5, 2, "symbol_error_counter is 7", 2)])
        self.assertEqual(self.findings([counters(2, 7)], "--lid", "6"), [])

    def test_wide_error_counters_need_their_capability(self):
        wide = c.mad(c.PERF, c.GET_RESP, 0x1D, 1, struct.pack(">41xB70xQ", 2, 100_000)), 5, 1
        agent = c.mad(c.PERF, c.GET_RESP, 1, 1, struct.pack(">42xHI", 0x200, 2 << 5)), 5, 1
        self.assertEqual(self.findings([wide]), [])
        self.assertEqual(self.findings([agent, counters(2, 65535), wide, counters(2, 65535)]),
                         [(5, 2, "symbol_error_counter is 100000", 2)])

    def test_traps_in_words(self):
        threshold = notice(129, struct.pack(">2xHB", 3, 9))
        found = self.stats(c.fabric_capture([
            *[(c.smp(c.TRAP, 2, 1, threshold), 3, 1)] * 2, (c.smp(c.TRAP, 2, 2, threshold), 3, 1),
            (c.sa(c.REPORT, 2, 3, threshold), 1, 4), (c.sa(c.REPORT, 2, 4, notice(66, b"")), 1, 4),
            (c.smp(c.TRAP, 2, 5, notice(257, struct.pack(">2x2H", 6, 3))), 3, 1),
        ]))["findings"]
        self.assertEqual([(each.get("port"), each["text"], each["count"]) for each in found], [
            (9, "trap 129: too many link integrity errors", 2),
            (None, "trap 257: a packet from LID 6 to LID 3 had a bad P_Key", 1)])

    def test_a_change_of_master(self):
        def master(guid, lid):
            return c.smp(c.GET_RESP, 0x20, 1, struct.pack(">Q12xB", guid, 3)), lid, 9

        ports = [port([0, n], 0, lid=n, sm=sm) for sm in (1, 8) for n in (2, 3)]
        self.assertEqual(self.findings([master(0xA, 1)] * 2 + ports[:2]), [])
        self.assertEqual(self.findings([master(0xA, 1), master(0xB, 8)]), [
            (8, None, "became the master SM, in place of GUID 0x000000000000000a", 2)])
        self.assertEqual(self.findings([master(0xA, 1), *ports, master(0xB, 8)]),
                         [(8, None, "became the master SM, in place of LID 1", 4)])

    def test_a_failed_join_names_what_differs(self):
        group = c.sa(c.GET_RESP, 0x38, 9, member(rate=0x80 | 6)), 1, 5
        for asked, mask, why in [
            (member(mtu=0x85), 0x33, ": it asks for mtu 4096 bytes, and the group has 2048 bytes"),
            (member(mtu=0x85, q_key=1), 0x07, ": it asks for q_key 0x1, and the group has 0xb1b"),
            (member(rate=5, p_key=0x7FFF), 0x383, ""),
            (member(rate=0x40 | 5), 0x303,
             ": it asks for rate under 5 Gb/s, and the group has 20 Gb/s"),
        ]:
            join = [(c.sa(c.SET, 0x38, 1, asked, mask=mask), 4, 1),
                    (c.sa(c.GET_RESP, 0x38, 1, status=0x200), 1, 4)]
            text = "cannot join ff12:401b:ffff::ffff:ffff (invalid request)"
            self.assertEqual(self.findings(join), [(4, None, text, 2)])
            self.assertEqual(self.findings([*join, group]), [(4, None, text + why, 2)])

    def test_sites_and_ends_have_their_nodes_names(self):
        names = "--names", Path(__file__).parents[2] / "examples/cluster.topo"
        capture = c.fabric_capture([port([0, 1, 3], 3), port([0, 1, 3], 3, state=DOWN),
                                    counters(2, 7, lid=3), (c.cm(0x10, 1), 5, 6)])
        found = self.stats(capture, *names)
        self.assertEqual([each.get("name") for each in found["findings"]], ["spine0", "leaf1"])
        self.assertEqual([found["connections"][0][end].get("name") for end in ("client", "server")],
                         ["node1", "node2"])
        self.assertIn('LID 3 "leaf1" port 2: ', self.ibwire("stats", "-", *names, data=capture))

    def test_findings_have_a_limit(self):
        found = self.stats(c.fabric_capture(counters(1, 1, 1, lid) for lid in range(1, 9001)))
        self.assertEqual((len(found["findings"]), found["findings_left_out"]), (16383, 1617))


unittest.main()
