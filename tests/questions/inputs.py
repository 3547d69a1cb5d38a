"""The captures that these tests ask about."""

import os
import struct
import tempfile
from pathlib import Path

from support import captures as c
from support.commands import CommandTest, output_of

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
KEY = 0x5EC2E7C0FFEE1234
KEY_BYTES = struct.pack(">Q", KEY)
NODE_RECORD, PORT_INFO, PORT_INFO_RECORD, PORT_COUNTERS, PATH_RECORD = 0x11, 0x15, 0x12, 0x12, 0x35


def every_record(count):
    return output_of(os.environ["IBWIRE_EVERY_RECORD"], str(count))


def samples():
    folder = os.environ["IBWIRE_SAMPLES"]
    return sorted(Path(folder, "captures").iterdir()) if folder else []


def port_info(lid, state, m_key=0, capabilities=0):
    return struct.pack(">Q8xH2xI8xB31x", m_key, lid, capabilities, state)


def counters(symbol_errors):
    return bytes(40) + struct.pack(">xB2xH", 1, symbol_errors)


def request_to(ip, port):
    rest = struct.pack(">Q124x2BH12xI12x4B", 0x0106_0000 + port, 0, 0x40, 999, 0x0A000001, *ip)
    return c.cm(0x10, port + ip[3], 0, rest)


NODES = [c.node_record(2, b"gpu07 HCA-1"), c.node_record(3, b"=cmd|' /C calc'!A0"),
         c.node_record(4, b"GPU07 HCA-2")]

# Each frame is a millisecond after the one before it.
MESSAGES = [
    (c.directed(c.GET, PORT_INFO, 1, [0, 1, 3], modifier=3),),                                # 1
    (c.directed(c.GET_RESP, PORT_INFO, 1, [0, 1, 3], port_info(9, 1, KEY, 0x2), modifier=3),),
    (c.smp(c.GET, PORT_INFO, 2, m_key=KEY), 1, 5),
    (c.mad(c.PERF, c.GET, PORT_COUNTERS, 3, counters(0)), 1, 6),
    (c.sa(c.GET_TABLE, NODE_RECORD, 4), 2, 1),                                                # 5
    *((segment, 1, 2) for segment in c.table(NODE_RECORD, 4, NODES)),
    (c.smp(c.GET_RESP, PORT_INFO, 2, port_info(5, 4, capabilities=0x4A), m_key=KEY), 5, 1),
    (c.mad(c.PERF, c.GET_RESP, PORT_COUNTERS, 3, counters(123)), 6, 1),
    (c.sa(c.GET, PATH_RECORD, 5, bytes(40) + struct.pack(">2H", 7, 2), mask=0x10), 2, 1),     # 10
    (c.sa(c.GET_RESP, PATH_RECORD, 5, status=0x300), 1, 2),
    (request_to((10, 0, 0, 7), 4420), 2, 7),
    (request_to((10, 0, 0, 8), 4420), 2, 8),
    (c.mad(0x0A, c.SET, 0x7777, 6, KEY_BYTES + b"\xab\xcd"), 2, 8),
]
CAPTURE = c.fabric_capture(MESSAGES)


class FolderTest(CommandTest):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def file(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def frames(self, *options, data=CAPTURE, status=0):
        return [message["frame"] for message in self.decode(data, *options, status=status)]

    def refusal(self, *options, data=CAPTURE):
        self.assertEqual(self.ibwire("decode", "-", *options, data=data, status=2), "")
        return self.complaint


def renumbered(messages):
    """With each frame's number replaced by its message's place, since ACKs and data are gone."""
    places = {message["frame"]: place for place, message in enumerate(messages)}
    numbers = ("frame", "request_frame", "retry_of")
    return [{key: places[value] if key in numbers else value for key, value in message.items()}
            for message in messages]
