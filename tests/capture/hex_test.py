"""Pasted hex decodes as its bytes do, or is refused with the line."""

import pprint
import random
import re
import textwrap
import unittest

from support import captures as c
from support.commands import CommandTest, output_of
from wrappings import go_string

NOISE = random.Random(1).randbytes(64)
PORT = c.smp(c.GET_RESP, 0x15, 0x1122, NOISE)
# Its text column reads as hex, and its zeros become a `*`.
NODE = c.smp(c.GET_RESP, 0x10, 5, b"ab cd ef 01 23 45 67 89 ab cd ef|<>")
SEGMENTS = list(c.table(0x11, 1, [c.node_record(lid, NOISE.hex().encode()) for lid in (1, 2, 3)]))
TABLE = SEGMENTS[0] + SEGMENTS[1][56:56 + 136]
FIELDS = ("class", "method", "attribute", "header", "records")


def tool(*command):
    return lambda data: output_of(*command, data=data).decode()


def words(data):
    return "".join(data[at:at + 16].hex(" ", -2) + "\n" for at in range(0, len(data), 16))


def wireshark(data):
    def row(at):
        part = data[at:at + 16]
        text = "".join(chr(b) if 32 <= b < 127 else "·" for b in part)
        return f"{at:04x}   {part.hex(' '):47}   {text}\n"
    return "".join(map(row, range(0, len(data), 16)))


FORMS = {
    "xxd": tool("xxd"), "xxd -g1": tool("xxd", "-g1"), "xxd -a": tool("xxd", "-a"),
    "xxd -c32 -g4": tool("xxd", "-c32", "-g4"), "xxd -p": tool("xxd", "-p"),
    "hexdump -C": tool("hexdump", "-C"), "od": tool("od", "-Ax", "-tx1z"),
    "C array": lambda data: "unsigned char mad[] = {\n" + tool("xxd", "-i")(data) + "};\n",
    "C on one line": lambda data: "char m[256] = {" + ", ".join(map(hex, data)) + "}; // mad\n",
    "C string": lambda data: '"' + "".join(f"\\x{b:02x}" for b in data) + '"\n',
    "libibmad": words, "Wireshark": wireshark, "stream": lambda data: data.hex() + "\n",
    "colons": lambda data: data.hex(":") + "\n",
    "quoted": lambda data: f'mad = "{data.hex()}"\n',
    "labelled": lambda data: f"mad: {data.hex()}\n", "Go": go_string,
    "wrapped": lambda data: textwrap.fill(data.hex(), 75) + "\n",
}
LOG = "Jan 02 12:00:01 host opensm[812]: 0x01 -> umad_receiver: ERR 5409\n"
CHANGES = {
    "as it is": str,
    "CRLF and a byte-order mark": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "upper case": str.upper,
    "quoted mail": lambda text: "On Monday you wrote:\n" + textwrap.indent(text, "> > ") + "Bye",
    "spaces collapsed": lambda text: re.sub(" +", " ", text),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "a log line after each": lambda text: text.replace("\n", "\n" + LOG),
    "double spacing": lambda text: text.replace("\n", "\n\n"),
}


class Hex(CommandTest):
    def fields(self, data, *options):
        data = data.encode() if isinstance(data, str) else data
        return [[m.get(key) for key in FIELDS] for m in self.decode(data, "--show-keys", *options)]

    def expected(self, *mads):
        return self.fields(c.fabric_capture((mad,) for mad in mads))

    def test_each_form_as_people_paste_it(self):
        expected = self.expected(PORT, *SEGMENTS, NODE)
        self.assertEqual(len(expected), 3)
        for form, write in FORMS.items():
            text = LOG.join(map(write, (PORT, TABLE, NODE)))
            for change, alter in CHANGES.items():
                with self.subTest(form=form, change=change):
                    self.assertEqual(self.fields(alter(text)), expected)

    def test_raw_bytes_a_umad_header_and_mads_end_to_end(self):
        self.assertEqual(self.fields(PORT), self.expected(PORT))
        self.assertEqual(self.fields(TABLE), self.expected(*SEGMENTS))
        self.assertEqual(self.fields(words(b"\1" + bytes(63) + PORT)), self.expected(PORT))
        self.assertEqual(self.fields(words(b"".join(SEGMENTS) + NODE)),
                         self.expected(*SEGMENTS, NODE))

    def test_a_whole_frame(self):
        for frame in (c.infiniband(PORT), c.roce(PORT)):
            self.assertEqual(self.fields(wireshark(frame)), self.expected(PORT))
            self.assertEqual(self.fields(frame.hex()), self.expected(PORT))

    def test_a_lost_or_doubled_line_is_refused(self):
        for form in ("libibmad", "Wireshark", "xxd", "xxd -p", "C array", "wrapped"):
            for data in (PORT, TABLE, c.roce(PORT)):
                lines = FORMS[form](data).splitlines(keepends=True)
                for at in (1, 2, len(lines) - 3):
                    for changed in (lines[:at] + lines[at + 1:], lines[:at + 1] + lines[at:]):
                        with self.subTest(form=form, size=len(data), at=at, lines=len(changed)):
                            self.assertEqual(self.decode("".join(changed).encode(), status=1), [])
                            self.assertRegex(self.complaint, r"lines? \d+")

    def test_what_is_ambiguous_is_refused_with_its_line(self):
        for text, complaint in [
            (LOG + tool("hexdump")(PORT), "line 2: hexdump and od swap"),
            (tool("xxd", "-e")(NODE), r"line \d+: the text beside"),
            (words(PORT).replace("1122", "112"), "line 1: a group has an odd"),
            (PORT.hex()[:-1], "line 1: the hex ends in the middle"),
            ("0x01010181 0x00000000\n", "line 1: .*byte order"),
            (tool("xxd")(PORT).split("\n", 1)[1], "line 1: the offset is 0x10"),
            ("00000000  01 01\n*\nfffffff0\n", "line 3: .*limit"),
            (words(NOISE), "lines 1 to 4: .*--as"),
            ("ibwarn: mad_rpc: data offs 64 sz 64\nmad data\n" + words(NOISE), "3 to 6: .*--as"),
            (repr(PORT).replace("\\x00", "\\q", 1), "line 1: .*unknown escape"),
            (textwrap.indent(words(PORT), "[ 12.5] mlx5: "), "line 1: .*other text"),
        ]:
            self.assertEqual(self.decode(text.encode(), status=1), [])
            self.assertRegex(self.complaint, complaint)

    def test_a_bad_block_does_not_hide_the_next(self):
        text = "send buf\n" + words(PORT[:128]) + "rcv buf\n" + words(NODE)
        self.assertEqual([m["attribute"] for m in self.decode(text.encode(), status=1)],
                         ["NodeDescription"])

    def test_a_python_literal_keeps_its_case_and_blanks(self):
        for text in (repr(NODE), f"mad = {NODE!r}  # reply", pprint.pformat(NODE, width=40)):
            self.assertEqual(self.fields(text), self.expected(NODE))

    def test_quotes_in_a_log_are_no_literal(self):
        log = 'port guid="0002c90300001234"\nnode "cafe" isn\'t there\n'
        self.assertEqual(self.fields(words(PORT).replace("\n", "\n" + log)), self.expected(PORT))

    def test_frames_without_a_mad_are_counted(self):
        data = c.roce(bytes(900), opcode=4, qp=9)
        text = wireshark(data[:96]) + wireshark(c.lrh(c.datagram(bytes(8), opcode=4, qp=9)))
        self.assertEqual(self.fields(text), [])
        self.assertIn("no MADs in 2 frames: 2 other InfiniBand", self.complaint)
        parts = f"Frame (958 bytes):\n{wireshark(data)}Reassembled (64 bytes):\n{wireshark(NOISE)}"
        self.assertEqual([m["frame"] for m in self.decode((parts + wireshark(PORT)).encode())], [2])
        self.assertEqual(self.decode(wireshark(c.roce(PORT)[:128]).encode(), status=1), [])

    def test_bare_records(self):
        [[*_, port]] = self.expected(PORT)
        [[*_, nodes]] = self.expected(*SEGMENTS)
        self.assertEqual([f[-1] for f in self.fields(words(NOISE), "--as", "port_info")], [port])
        self.assertEqual([f[-1] for f in self.fields(TABLE[56:], "--as", "node")], [nodes])
        self.assertEqual(self.decode(words(NOISE[16:]).encode(), "--as", "NodeInfo", status=1), [])


unittest.main()
