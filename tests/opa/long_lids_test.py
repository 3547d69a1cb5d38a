"""16B packets and LIDs above 0xBFFF."""

import json
import struct
import tempfile
import unittest
from pathlib import Path

from support import captures as c
from support.commands import CommandTest
from support.packets_16b import (ETHERNET, GLOBAL, LOCAL, MANAGEMENT, RECEIVED, SENT, capture,
                                 packet_16b)


def opa_mad(mgmt_class, method, attribute, tid, rest=b"", hops=0):
    direction = 0x8000 if mgmt_class == c.DIRECTED and method & 0x80 else 0
    return struct.pack(">4B2HQ2HI", 0x80, mgmt_class, 0x80, method, direction, hops, tid,
                       attribute, 0, 0) + rest


def node_query(tid, method=c.GET):
    return opa_mad(c.SA, method, 0x11, tid, struct.pack(">24xQI", 1, 0x10005) + bytes(116))


def directed(method, tid, route):
    path = bytes(route).ljust(128, b"\0")
    return opa_mad(c.DIRECTED, method, 0x10, tid, bytes(8) + b"\xff" * 8 + path + bytes(72),
                   len(route) - 1)


def lids(messages):
    return [(each["source"]["lid"], each["destination"]["lid"]) for each in messages]


class Reading(CommandTest):
    def test_each_form_gives_the_mad_and_its_ends(self):
        for l4, mark in (MANAGEMENT, SENT), (LOCAL, RECEIVED), (GLOBAL, SENT):
            with self.subTest(l4):
                packet = packet_16b(node_query(7), 0xABCDEF, 0x123456, l4, sc=17, mark=mark)
                [message] = self.decode(capture(packet))
                gid = {"gid": "fe80::1"} if l4 == GLOBAL else {}
                self.assertEqual(message["source"],
                                 {"lid": 0xABCDEF, "qp": 1, "sl": 17, "p_key": "0x7fff", **gid})
                self.assertEqual(message["destination"]["lid"], 0x123456)
                self.assertEqual(message["records"][0]["lid"], 0x10005)
                self.assertEqual(self.complaint, "")

    def test_padding_is_no_part_of_the_mad(self):
        for size in range(24, 41):
            mad = opa_mad(0x09, c.GET, 0x7777, 1, b"\x5a" * (size - 24))
            for l4 in [LOCAL] + [MANAGEMENT] * (size % 8 == 0):
                [message] = self.decode(capture(packet_16b(mad, 1, 2, l4)), "-x", "--show-keys")
                self.assertEqual(message["bytes"], mad.hex())

    def test_special_lids_keep_their_meaning(self):
        text = self.ibwire("decode", "-", data=capture(
            packet_16b(node_query(1), 0xC001, 0xF00A2B), packet_16b(node_query(2), 0xFFFFFF, 5)))
        self.assertIn(" 49153 > 0xca2b ", text)
        self.assertIn(" 65535 > 5 ", text)

    def test_a_management_packet_has_no_psn_so_a_quick_retry_is_no_copy(self):
        packet = packet_16b(node_query(1), 1, 2)[:-5] + b"ICRC\x40"
        data = c.timed(c.ERF, [(seconds, c.erf(packet, kind=28)) for seconds in (0, 0, 0.035)])
        self.assertEqual([(each["frame"], each.get("retry_of")) for each in self.decode(data)],
                         [(1, None), (3, 1)])

    def test_an_old_trace_has_the_whole_lid_in_a_gid(self):
        packet = c.lrh(c.grh(c.datagram(node_query(1)), destination="fe80::6:6a00:1:2345"),
                       7, 0x2345, global_route=True)[:-2]
        self.assertEqual(lids(self.decode(c.pcap(c.ERF, [c.erf(packet, kind=29)]))), [(7, 0x12345)])

    def test_other_packets_are_counted_and_cut_ones_reported(self):
        self.assertEqual(self.decode(capture(packet_16b(node_query(1), 1, 2, ETHERNET))), [])
        self.assertIn("1 other InfiniBand, RoCE or Omni-Path", self.complaint)
        whole = packet_16b(node_query(1), 1, 2)
        for size in 20, 36:
            self.assertEqual(self.decode(capture(whole[:size]), status=1), [])
            self.assertIn("too short", self.complaint)
        [message] = self.decode(capture(whole[:-40]), status=1)
        self.assertIn("of the MAD's 176 bytes", message["error"])


class Asking(CommandTest):
    # Three hosts whose LIDs end alike use one TID, and the first is not answered.
    DATA = capture(*[packet_16b(node_query(9), lid, 0x20001) for lid in (5, 0x10005, 0x20005)],
                   *[packet_16b(node_query(9, c.GET_RESP), 0x20001, lid)
                     for lid in (0x20005, 0x10005)])

    def test_pairing(self):
        self.assertEqual(lids(self.decode(self.DATA, "--unanswered")), [(5, 0x20001)])
        self.assertRegex(self.ibwire("stats", "-", data=self.DATA), r"LID 131073\b")

    def test_the_port_with_lid_0xffff_is_no_directed_route(self):
        data = capture(packet_16b(node_query(1), 0xFFFF, 1),
                       packet_16b(directed(c.GET, 2, [0, 1]), 0xFFFFFF, 0xFFFFFF, sc=15))
        self.assertEqual({row["address"] for row in self.stats(data)["requesters"]},
                         {"LID 65535", "directed routes"})

    def test_filters(self):
        for options in (["--lid", "0x10005"], ["--lid", "6-70000"],
                        ["--where", "source.lid=65541 or destination.lid=65541"]):
            self.assertEqual(lids(self.decode(self.DATA, *options)),
                             [(0x10005, 0x20001), (0x20001, 0x10005)])
        self.assertEqual(lids(self.decode(self.DATA, "--lid", "5")), [(5, 0x20001)])

    def test_a_service_class_above_15_can_be_asked_for(self):
        data = capture(packet_16b(node_query(1), 1, 2), packet_16b(node_query(2), 3, 4, sc=31))
        self.assertEqual(lids(self.decode(data, "--where", "source.sl=31 and destination.sl=31")),
                         [(3, 4)])

    def test_directed_routes_are_told_apart(self):
        data = capture(*[packet_16b(directed(method, 3, route), 0xFFFFFF, 0xFFFFFF, sc=15)
                         for method, route in [(c.GET, [0, 1, 2]), (c.GET, [0, 1, 3]),
                                               (c.GET_RESP, [0, 1, 3])]])
        self.assertEqual([each["frame"] for each in self.decode(data, "--unanswered")], [1])
        nine_b = c.pcap(c.ERF, [c.erf(c.infiniband(directed(c.GET, 3, [0, 1, 2]))[:-2], kind=29)])
        self.assertIn("route 0,1,2", self.ibwire("stats", "-", data=nine_b))
        self.assertIn("route 0,1,2", self.ibwire("stats", "-", data=data))


class Naming(CommandTest):
    def test_a_topology_names_long_lids(self):
        topology = "".join(
            f'Ca 1 "{name}"\n[1] "{peer}"[1] # lid {lid} lmc 1 "{peer}" 4x25Gb\n'
            for name, peer, lid in [("near", "far", 4), ("far", "near", 0x10004)])
        data = capture(packet_16b(node_query(1), 5, 0x10005), packet_16b(node_query(2), 5, 0x20005))
        with tempfile.NamedTemporaryFile("w") as file:
            file.write(topology)
            file.flush()
            first, second = self.decode(data, "--names", file.name)
            self.assertEqual(len(self.decode(data, "--names", file.name, "--node", "far")), 1)
        self.assertEqual((first["source"]["name"], first["destination"]["name"],
                          first["records"][0]["lid_name"]), ("near", "far", "far"))
        self.assertNotIn("name", second["destination"])


class Writing(CommandTest):
    def encode(self, messages):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "out.pcapng"
            self.ibwire("encode", "-", "--write", str(path),
                        data="".join(json.dumps(each) + "\n" for each in messages).encode())
            return path.read_bytes()

    def test_a_long_lid_takes_a_16b_packet(self):
        for l4 in LOCAL, GLOBAL:
            packet = packet_16b(node_query(7)[:172], 0xABCDEF, 0xC001, l4, sc=3, psn=1)
            written = self.encode(self.decode(capture(packet)))
            if l4 == GLOBAL:  # But for the GRH's hop limit.
                packet = packet[:39] + bytes(1) + packet[40:]
            self.assertIn(packet.hex(), written.hex())

    def test_a_group_stays_a_group(self):
        [message] = self.decode(capture(packet_16b(node_query(7), 1, 0xF00A2B, LOCAL)))
        for qp, shown in (0xFFFFFF, " 1 > 0xca2b "), (1, " 1 > 51755 "):
            message["destination"]["qp"] = qp
            self.assertIn(shown, self.ibwire("decode", "-", data=self.encode([message])))

    def test_every_lid_comes_back(self):
        [message] = self.decode(capture(packet_16b(node_query(7), 1, 2)))
        ends = [(1, 0xBFFF), (0xC000, 1), (0xEFFFFF, 0x10000), (0xF00000, 7), (0xBFFFFFFF, 0x1FFFF)]
        written = self.encode({**message, "source": {"lid": slid}, "destination": {"lid": dlid},
                               "frame": slid} for slid, dlid in ends)
        self.assertEqual(lids(self.decode(written)), ends)


if __name__ == "__main__":
    unittest.main()
