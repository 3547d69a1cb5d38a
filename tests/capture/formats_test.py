"""Each file format and framing gives the frames, times and addresses that tshark finds."""

import gzip
import struct
import unittest

from support import captures as c
from support.commands import CommandTest, epoch_ns, time_ns, tshark_fields

MAD = c.mad(c.PERF, c.GET, 0x12, 0xABCD)
UD = c.datagram(MAD)
OVER_IPV4 = c.ipv4(c.udp(UD))
OVER_IPV6 = c.ipv6(c.udp(UD), "fe80::1", "fe80::2", 17)
HOP_BY_HOP = c.ipv6(bytes([17, 0, 1, 4, 0, 0, 0, 0]) + c.udp(UD), "fe80::1", "fe80::2", 0)
OTHER = [
    c.ethernet(bytes(46), 0x0806),
    c.ethernet(c.ipv4(c.udp(UD, port=9)), 0x0800),
    c.ethernet(c.ipv4(c.udp(c.datagram(MAD, qp=77))), 0x0800),
    c.ethernet(c.ipv4(c.udp(c.datagram(MAD, opcode=4, qp=77))), 0x0800),
]
FRAMINGS = {
    c.ETHERNET: [
        *OTHER,
        c.ethernet(OVER_IPV4, 0x0800),
        c.ethernet(c.ipv4(c.udp(UD), options=bytes([1] * 8)), 0x0800, tags=[0x8100]),
        c.ethernet(OVER_IPV6, 0x86DD, tags=[0x88A8, 0x8100]),
        c.ethernet(HOP_BY_HOP, 0x86DD),
        c.ethernet(c.grh(UD), 0x8915),
        c.ethernet(c.grh(UD), 0x8915, tags=[0x8100]),
    ],
    c.COOKED: [struct.pack(">3H8xH", 0, 1, 6, 0x0800) + OVER_IPV4],
    c.COOKED_2: [struct.pack(">H2xIH2B8x", 0x86DD, 1, 1, 0, 6) + OVER_IPV6],
    c.RAW_IP: [OVER_IPV4, OVER_IPV6],
    c.ERF: [
        c.erf(c.lrh(UD), overstate=6),
        c.erf(c.lrh(c.grh(UD), global_route=True), time_ns=c.START_NS + 123456789),
        c.erf(c.lrh(UD), extensions=2),
        c.erf(c.ethernet(OVER_IPV4, 0x0800), kind=2, extensions=1),
    ],
}


class Formats(CommandTest):
    def assert_as_tshark(self, capture, count):
        rows = tshark_fields(capture, "frame.number", "frame.time_epoch", "infiniband.lrh.slid",
                             "ip.src", "ipv6.src", "infiniband.grh.sgid")
        expected = [(int(number), epoch_ns(time), int(lid) if lid else None,
                     "::ffff:" + v4 if v4 else v6 or gid or None)
                    for number, time, lid, v4, v6, gid in rows]
        messages = self.decode(capture)
        self.assertEqual([(m["frame"], time_ns(m), m["source"].get("lid"), m["source"].get("gid"))
                          for m in messages], expected)
        self.assertEqual([m["header"]["tid"] for m in messages], ["0x000000000000abcd"] * count)

    def test_each_framing(self):
        for link, frames in FRAMINGS.items():
            with self.subTest(link=link):
                self.assert_as_tshark(c.pcap(link, frames), len(set(frames) - set(OTHER)))

    def test_each_kind_of_pcap(self):
        for order in "<>":
            for nanoseconds in (False, True):
                self.assert_as_tshark(c.pcap(c.ETHERNET, [c.roce(MAD)] * 2, order, nanoseconds), 2)

    def test_pcapng_with_unlike_sections_and_interfaces(self):
        seconds = c.START_NS // 10**9
        for order in "<>":
            one = (c.section(order) + c.interface(c.ETHERNET, order, snap=1500)
                   + c.interface(c.RAW_IP, order, resolution=9, offset=-100)
                   + c.interface(c.ETHERNET, order, resolution=0x80 | 20)
                   + c.packet(OVER_IPV6, c.START_NS + 5, 1, order)
                   + c.block(5, bytes(12), order)
                   + c.block(0xBAD, bytes(8), order)
                   + c.packet(c.roce(MAD), (seconds << 20) + (3 << 18), 2, order)
                   + c.packet(c.roce(MAD), seconds * 10**6 + 7, 0, order))
            two = (c.section(order) + c.interface(c.ERF, order, resolution=9)
                   + c.packet(c.erf(c.lrh(UD)), c.START_NS, 0, order))
            self.assert_as_tshark(one, 3)
            self.assertEqual([m["frame"] for m in self.decode(one + two)], [1, 3, 4, 5])

    def test_raw_infiniband_is_as_in_erf(self):
        """tshark 4.0 does not open this link type."""
        packets = [c.lrh(UD), c.lrh(c.grh(UD), global_route=True)]
        framed = [c.erf(p, time_ns=c.START_NS + n * 10**6) for n, p in enumerate(packets)]
        self.assert_as_tshark(c.pcap(c.ERF, framed), 2)
        self.assertEqual(self.decode(c.pcap(c.INFINIBAND, packets)),
                         self.decode(c.pcap(c.ERF, framed)))

    def test_gzip_of_several_members(self):
        capture = c.pcap(c.ETHERNET, [c.roce(MAD)] * 3000)
        packed = gzip.compress(capture[:1001]) + gzip.compress(capture[1001:])
        self.assertEqual(self.decode(packed), self.decode(capture))


unittest.main()
