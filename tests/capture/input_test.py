"""A capture gives the same messages in every wrapping, compression and paste that it comes in."""

import os
import struct
import unittest
from pathlib import Path

from support import captures as c
from support.commands import CommandTest, output_of, tshark_fields
from wrappings import COMPRESSORS, LITERALS, PASTERS,  frames_of, rebuilt

REQ, REP, RTU = 0x10, 0x13, 0x14
AWKWARD = b"  {A'\"\\[ // #\t\n" + bytes(range(200))
ARP = c.ethernet(bytes.fromhex("0001080006040001") + bytes(38), 0x0806)
DATA = c.roce(b"abcdefgh" * 9, opcode=4, qp=0x33)
OWN = c.pcap(c.ETHERNET, [
    ARP, c.roce(c.cm(REQ, 1), psn=1), DATA,
    c.ethernet(c.ipv6(c.udp(c.datagram(c.cm(RTU, 1, 2, AWKWARD))), "fe80::1", "fe80::2", 17),
               0x86DD),
    c.ethernet(c.ipv4(c.udp(b"x", port=9)).ljust(46, b"\0"), 0x0800),
    c.roce(c.cm(REP, 2, 1), "10.0.0.2", "10.0.0.1", psn=2),
])


def roce_captures():
    """Our own and, in the suite that has them, the real ones."""
    yield "own", OWN
    if os.environ.get("WITH_SAMPLES"):
        for path in sorted(Path(os.environ["IBWIRE_SAMPLES"], "captures").iterdir()):
            if frames_of(path.read_bytes())[0] == c.ETHERNET and "kernel" not in path.name:
                yield path.name, path.read_bytes()


def untimed(messages):
    return [{key: value for key, value in message.items() if key not in ("time", "latency_ns")}
            for message in messages]


class Wrappings(CommandTest):
    def each_capture(self):
        for name, capture in roce_captures():
            expected = self.decode(capture)
            self.assertEqual([[str(m["frame"])] for m in expected],
                             tshark_fields(capture, "frame.number"), name)
            yield capture, expected

    def test_tunnels(self):
        for capture, expected in self.each_capture():
            _, frames = frames_of(capture)
            for_tshark = []
            for tunnel in c.TUNNELS:
                for version in (4, 6):
                    wrapped = rebuilt(frames, lambda frame: c.tunnelled(frame, tunnel, version))
                    self.assertEqual(self.decode(wrapped), expected, (tunnel, version))
                    for_tshark += [wrapped[24:]] * (tunnel != "NVIDIA")
            self.assertEqual(
                tshark_fields(c.pcap_header(c.ETHERNET) + b"".join(for_tshark),
                              "infiniband.mad.transactionid"),
                [[m["header"]["tid"]] for m in expected] * len(for_tshark))

    def test_compression(self):
        for capture, expected in self.each_capture():
            for program in COMPRESSORS:
                self.assertEqual(self.decode(output_of(program, "-c", data=capture)), expected)

    def test_a_native_erf_file(self):
        for capture, expected in self.each_capture():
            native = b"".join(c.erf(frame, 2, time_ns) for time_ns, frame in frames_of(capture)[1])
            self.assertEqual(self.decode(native), expected)
            self.assertEqual([[str(m["frame"])] for m in expected],
                             tshark_fields(native, "frame.number"))

    def test_pastes(self):
        for capture, expected in self.each_capture():
            for name, command in PASTERS.items():
                self.assertEqual(untimed(self.decode(output_of(*command, data=capture))),
                                 untimed(expected), name)
            for name, write in LITERALS.items():
                text = "".join(write(frame) for _, frame in frames_of(capture)[1])
                self.assertEqual(untimed(self.decode(text.encode())), untimed(expected), name)


class Edges(CommandTest):
    def test_the_depth_of_tunnels_has_a_limit(self):
        frame = c.roce(c.cm(RTU, 1))
        for tunnel in ("VXLAN", "GRE", "ERSPAN II", "NVIDIA"):
            frame = c.tunnelled(frame, tunnel)
        [message] = self.decode(c.pcap(c.ETHERNET, [frame]))
        self.assertEqual(message["source"]["gid"], "::ffff:10.0.0.1")
        deeper = c.pcap(c.ETHERNET, [frame, c.tunnelled(frame, "VXLAN")])
        self.assertEqual(len(self.decode(deeper, status=1)), 1)
        self.assertIn("1 inside more than the limit of 4 tunnels", self.complaint)

    def test_a_tunnel_of_ip_packets(self):
        packet = c.roce(c.cm(RTU, 1))[14:]
        frames = [c.ethernet(c.ipv4(body, protocol=47), 0x0800) for body in (
            c.gre(packet, 0x0800), c.gre(b"\x20" + bytes(9) + b"\x08\0" + packet, 0x22EB))]
        self.assertEqual(len(self.decode(c.pcap(c.ETHERNET, frames))), 2)

    def test_mirrored_infiniband(self):
        packet = c.infiniband(c.cm(REQ, 1), 4, 5)
        outer = struct.pack(">2B3H2HI", 0, 0, 9, (16 + len(packet)) // 4, 1, 0, 0x1123, 0)
        self.assertEqual(self.decode(c.pcap(c.ERF, [c.erf(outer + packet)])),
                         self.decode(c.pcap(c.ERF, [c.erf(packet)])))

    def test_erf_records_with_padding_and_damage(self):
        record = c.erf(c.infiniband(c.cm(REQ, 1)))
        native = record + c.erf(bytes(8), kind=48) + record * 2
        self.assertEqual([m["frame"] for m in self.decode(native)], [1, 2, 3])
        for tail, cause in [(record[:40], "cut off"), (bytes(16), "impossible length")]:
            self.assertEqual(len(self.decode(native + tail, status=1)), 3)
            self.assertRegex(self.complaint, f"{cause}.*at byte {len(native)},")

    def test_damaged_compression_is_an_error(self):
        capture = c.pcap(c.ETHERNET, [c.roce(c.cm(RTU, n, 0, AWKWARD)) for n in range(2000)])
        for program in COMPRESSORS:
            packed = output_of(program, "-c", data=capture)
            middle = len(packed) // 2
            changed = packed[:middle] + bytes(b ^ 0x55 for b in packed[middle:middle + 9])
            self.ibwire("stats", "-", data=changed + packed[middle + 9:], status=1)
            self.ibwire("stats", "-", data=packed[:-3], status=1)
            self.assertRegex(self.complaint, "(gzip|compressed) data is .*cut off.*of the unpacked")

    def test_a_zstd_window_has_a_limit(self):
        self.assertEqual(self.decode(output_of("zstd", "--long=27", data=OWN)), self.decode(OWN))
        self.decode(output_of("zstd", "--long=28", data=OWN), status=1)
        self.assertIn("limit of 128 MiB", self.complaint)


class Copies(CommandTest):
    GET = c.sa(c.GET_TABLE, 0x11, 1)
    SEGMENTS = list(c.table(0x11, 1, [c.node_record(lid) for lid in range(1, 7)]))

    def counts(self, capture):
        found = self.stats(capture)
        return [found[key] for key in ("requests", "retries", "stray_replies", "damaged", "copies")]

    def test_a_mirror_of_both_ports(self):
        frames = [c.roce(self.GET, psn=7), *(c.roce(segment, "10.0.0.2", "10.0.0.1", psn=n + 1)
                                             for n, segment in enumerate(self.SEGMENTS))]
        both = [pair for n, frame in enumerate(frames) for pair in (
            (n / 1000, frame), (n / 1000 + 0.0025, c.tunnelled(frame, "ERSPAN II")))]
        capture = c.timed(c.ETHERNET, sorted(both))
        self.assertEqual([len(m["records"]) for m in self.decode(capture)], [0, 6])
        self.assertIn("5 MADs; 5 copies", self.complaint)
        self.assertEqual(self.counts(capture), [1, 0, 0, 0, 5])
        pasted = output_of(*PASTERS["tcpdump -X"], data=capture)
        self.assertEqual(self.counts(pasted), [1, 0, 0, 0, 5])

    def test_a_true_retry_is_still_one(self):
        for gap, psns, retries in [(1e-5, (7, 8), 1), (1e-5, (7, 7), 0), (1e-5, (0, 0), 0),
                                   (0.01, (7, 7), 0), (0.01, (0, 0), 1), (0.2, (7, 7), 1),
                                   (-1e-5, (7, 7), 0)]:
            frames = zip((0, gap), (c.roce(self.GET, psn=psn) for psn in psns))
            self.assertEqual(self.counts(c.timed(c.ETHERNET, frames)),
                             [1, retries, 0, 0, 1 - retries], (gap, psns))

    def test_any_other_byte_or_address_is_no_copy(self):
        rtu = c.cm(RTU, 1)
        changed = [rtu[:at] + b"\x80" + rtu[at + 1:] for at in range(4, 256)]
        frames = [*map(c.roce, [rtu, *changed]), c.roce(rtu, "10.0.0.3"),
                  c.roce(rtu, "10.0.0.2", "10.0.0.1")]
        capture = c.timed(c.ETHERNET, ((0, frame) for frame in frames))
        self.assertEqual(len(self.decode(capture)), len(frames))


unittest.main()
