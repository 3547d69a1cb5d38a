"""--write, judged by tshark and libpcap."""


import struct
import unittest

from inputs import (CAPTURE, EXAMPLES, KEY_BYTES, MESSAGES, NODES, FolderTest, port_info,
                    renumbered, request_to)
from support import captures as c
from support.commands import output_of, tshark_fields


def identities(data):
    """Each frame's time, size and MD5 sum."""
    text = output_of("tshark", "-r", "-", "-o", "frame.generate_md5_hash:TRUE", "-T", "fields",
                     "-e", "frame.time_epoch", "-e", "frame.len", "-e", "frame.md5_hash", data=data)
    return text.decode().splitlines()


class Cutting(FolderTest):
    def cut(self, data, *options, status=0):
        path = self.folder / "cut.pcapng"
        self.assertEqual(self.ibwire("decode", "-", "--write", path, "--force", *options, data=data,
                                     status=status), "")
        return path.read_bytes()

    def test_a_reply_brings_its_request_and_every_segment_in_their_order(self):
        whole = identities(CAPTURE)
        for options, frames in [(["--where", "lid=4 or lid=5"], [3, 5, 6, 7, 8]),
                                (["--errors"], [10, 11]),
                                (["--unanswered"], [12, 13, 14]), (["--frame", "99"], [])]:
            with self.subTest(options):
                self.assertEqual(identities(self.cut(CAPTURE, "--show-keys", *options)),
                                 [whole[frame - 1] for frame in frames])

    def test_roce_stays_roce(self):
        frames = [c.roce(request_to((10, 0, 0, 2), 80)),
                  c.roce(c.cm(0x13, 5, 82), "10.0.0.2", "10.0.0.1"),
                  c.roce(c.cm(0x14, 82, 5)), c.roce(c.cm(0x15, 82, 5))]
        data = c.pcap(c.ETHERNET, frames)
        self.assertEqual(identities(self.cut(data, "--attr", "RTU")), identities(data)[1:3])
        listing = output_of("tcpdump", "-nr", "-", data=self.cut(data, "--attr", "REP")).decode()
        self.assertEqual(listing.count(".4791: UDP"), 2)

    def test_keys_are_zeroed_even_across_segments(self):
        ports = [struct.pack(">I", lid << 16) + port_info(lid, 4, int.from_bytes(KEY_BYTES, "big"))
                 + bytes(4)
                 for lid in range(1, 27)]  # The twelfth key lies in two segments.
        data = c.fabric_capture([*MESSAGES,
                                 *((segment, 1, 2) for segment in c.table(0x12, 77, ports))])
        cut = self.cut(data)
        for half in (KEY_BYTES[:4], KEY_BYTES[4:]):
            self.assertNotIn(half, cut)
        self.assertEqual(self.decode(cut), self.decode(data))
        self.assertEqual(self.decode(self.cut(data, "--show-keys"), "--show-keys"),
                         self.decode(data, "--show-keys"))

    def test_a_checksum_over_a_key_is_zeroed_too(self):
        frame = c.infiniband(MESSAGES[2][0])[:-6] + b"ICRCvc"
        self.assertNotIn(b"ICRC", self.cut(c.pcap(c.ERF, [c.erf(frame)])))

    def test_damage_stays_damage(self):
        segments = list(c.table(0x11, 1, NODES * 3))
        abort = c.sa(c.GET_TABLE, 0x11, 1, rmpp=struct.pack(">4B8x", 1, 4, 1, 126))
        gap = [(segment, 1, 2) for segment in segments[:1] + segments[2:]]
        for data in (c.fabric_capture(gap), c.fabric_capture([*gap, (abort, 2, 1)]),
                     c.pcap(c.ETHERNET, [c.roce(request_to((10, 0, 0, 2), 80))], snap=150)):
            original = self.decode(data, status=1)
            self.assertIn("error", original[0])
            self.assertEqual(self.decode(self.cut(data, "--errors", status=1), status=1), original)

    def test_pasted_hex_gets_frames(self):
        paste = self.file("paste", "\n\n".join(MESSAGES[n][0].hex() for n in (2, 7)))
        roce = self.file("roce", c.pcap(c.ETHERNET, [c.roce(c.cm(0x15, 1, 2))]))
        self.ibwire("decode", roce, paste, "--where", "lid=5 or class=CM", "-w",
                    self.folder / "out")
        cut = (self.folder / "out").read_bytes()
        self.assertEqual(tshark_fields(cut, "infiniband.mad.method"),
                         [["0x03"], ["0x01"], ["0x81"]])
        self.assertNotIn(KEY_BYTES, cut)

    def test_a_damaged_paste_is_not_made_sound(self):
        first = next(c.table(0x11, 1, NODES))
        self.assertEqual(identities(self.cut(c.roce(first).hex().encode(), status=1)), [])
        self.assertIn("it is not saved", self.complaint)

    def test_a_cut_of_a_trace_replays(self):
        trace, cut = self.folder / "trace", self.folder / "cut"
        query = "sa", "node", "--json"
        nodes = self.ibwire(*query, "--fake", EXAMPLES / "cluster.topo",
                            "--record", trace)
        self.ibwire("decode", trace, "--where", "node_description=node1", "--write", cut)
        self.assertEqual(self.ibwire(*query, "--replay", cut), nodes)
        self.assertEqual(renumbered(self.decode(cut.read_bytes())),
                         renumbered(self.decode(trace.read_bytes())))

    def test_a_trace_does_not_go_to_standard_output(self):
        fake = "--fake", EXAMPLES / "cluster.topo"
        self.ibwire("sa", "node", *fake, "--record", "-", status=2)
        self.assertIn("--record takes a file", self.complaint)

    def test_a_cut_tells_which_requests_had_a_key(self):
        # The SA answers the same request in two ways, with the key and then without.
        live = "mcast", "list", "--fake", EXAMPLES / "cluster.topo"
        for name, options in {"marked": [], "keyed": ["--show-keys"]}.items():
            with self.subTest(name):
                trace, cut = self.folder / name, self.folder / f"{name}.cut"
                self.ibwire(*live, "--sm-key", "1", "--record", trace, *options)
                self.ibwire("decode", trace, "--write", cut)
                self.assertEqual(self.ibwire(*live[:2], "--replay", cut), self.ibwire(*live))
                self.assertEqual(tshark_fields(cut.read_bytes(), "frame.comment")[0],
                                 ["ibwire: key hidden"])

    def test_a_wrong_base_version_shows_no_key(self):
        data = c.fabric_capture([(b"\x02" + MESSAGES[1][0][1:],)])
        self.assertNotIn(KEY_BYTES, self.cut(data, status=1))
        [shown] = self.decode(data, "-x", status=1)
        self.assertRegex(shown["bytes"], "^0281")
        self.assertNotIn(KEY_BYTES.hex(), shown["bytes"])

    def test_no_file_is_replaced_unasked(self):
        old, source = self.file("old", b"precious"), self.file("in.pcap", CAPTURE)
        self.assertIn("--force replaces it", self.refusal("--write", old))
        self.refusal("--write", old, "--force", "--where", "lid=")
        self.ibwire("decode", self.folder / "absent", "--write", old, "--force", status=2)
        self.assertEqual(old.read_bytes(), b"precious")
        (self.folder / "link").symlink_to(source)
        self.ibwire("decode", source, "--write", self.folder / "link", "--force", status=2)
        self.assertEqual(source.read_bytes(), CAPTURE)
        self.ibwire("decode", source, "--write", old, "--force")
        self.assertEqual(old.stat().st_mode & 0o777, 0o600)
        self.ibwire("decode", source, "--write", "/dev/full", status=1)
        self.assertIn("No space left", self.complaint)


unittest.main()
