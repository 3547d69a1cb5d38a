"""Real captures decode as tshark decodes them, however they are repacked."""

import gzip
import ipaddress
import os
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from support.commands import CommandTest, epoch_ns, output_of, time_ns, tshark_fields
from tshark_names import CODES, HEADER, IGNORED, METHODS, RENAMED

FOLDER = Path(os.environ["IBWIRE_SAMPLES"], "captures")
SAMPLES = sorted(path for path in FOLDER.iterdir() if not path.name.startswith("opa-"))
DATA, ACK = "0x01", "0x02"


def leaves(value, path=""):
    """(key, value) for each plain value. A key has no underscores, and its CM path in front."""
    if isinstance(value, dict):
        for key, inner in value.items():
            side = path if path in ("primary", "alternate") else ""
            yield from leaves(inner, side + key.replace("_", ""))
    elif isinstance(value, list):
        for entry in value:
            yield from leaves(entry, path)
    else:
        yield path, value


def same(ours, key, field):
    """Whether our JSON value is what a field of tshark's PDML holds."""
    if not isinstance(ours, str):
        return ours == int(field.get("value"), 16)
    if key in CODES and not ours.startswith("0x"):
        return CODES[key][ours] == int(field.get("value"), 16)
    if key == "pkeyblock":
        return int(ours, 16) == int(field.get("unmaskedvalue"), 16)
    if ours.startswith("0x"):
        return int(ours, 16) == int(field.get("value"), 16)
    if ours == field.get("show") or ours == field.get("value"):
        return True
    if ":" not in ours:
        return False
    return ipaddress.IPv6Address(ours).packed.hex().endswith(field.get("value"))


def tshark_mads(path):
    """For each frame, the named fields of its MAD."""
    frames = {}
    for packet in ElementTree.fromstring(output_of("tshark", "-r", path, "-Y", "infiniband.mad",
                                                   "-T", "pdml")):
        number = int(packet.find(".//field[@name='frame.number']").get("show"))
        frames[number] = [(f.get("name").removeprefix("infiniband."), f)
                          for f in packet.iter("field") if f.get("name").startswith("infiniband.")]
    return frames


class Samples(CommandTest):
    def compare(self, message, fields):
        """Returns how many values were compared. Each of tshark's has to be, or be excused."""
        ours = {}
        for key, value in leaves(message["records"][:1]):
            ours.setdefault(key, []).append(value)
        header = dict(leaves(message["header"]))
        selective = message["class"] == "SubnAdm" and not message["method"].endswith("Resp")
        compared = 0
        for name, field in fields:
            if name == "mad.method":
                self.assertEqual(message["method"], METHODS[int(field.get("value"), 16)])
            elif name == "mad.status":
                self.assertEqual(header["status"], int(field.get("value"), 16) & 0x7FFF)
            elif name in HEADER:
                self.assertTrue(same(header[HEADER[name]], name, field), name)
            elif message["records"] and not IGNORED.fullmatch(name):
                keys = RENAMED.get(name, name.rsplit(".", 1)[-1].replace("_", "")).split()
                key = next((key for key in keys if ours.get(key)), None)
                if key is None:
                    self.assertTrue(selective, f"{name} of frame {message['frame']} is missing")
                    continue
                value = ours[key].pop(0)
                self.assertTrue(same(value, key, field),
                                f"frame {message['frame']}: {name} {field.get('show')} {value}")
                compared += 1
        return compared

    def check(self, path):
        messages = self.decode(path.read_bytes(), "--show-keys")
        theirs = tshark_mads(path)
        # An ACK is no message; a transfer is one, at its last segment and with its first's fields.
        expected, opened = {}, {}
        for number, fields in theirs.items():
            shown = {name: field.get("show") for name, field in fields}
            flags = int(shown.get("rmpp.rmppflags", "0"), 0)
            if not flags & 1:
                expected[number] = fields
            elif shown["rmpp.rmpptype"] == DATA:
                if flags & 2:
                    opened[shown["mad.transactionid"]] = fields
                if flags & 4:
                    expected[number] = opened.pop(shown["mad.transactionid"])
            else:
                self.assertEqual(shown["rmpp.rmpptype"], ACK)
        self.assertEqual([m["frame"] for m in messages], list(expected))

        times = {int(n): epoch_ns(t) for n, t in tshark_fields(
            path.read_bytes(), "frame.number", "frame.time_epoch")}
        for message in messages:
            self.assertEqual(time_ns(message), times[message["frame"]])
            if "request_frame" in message:
                self.assertEqual(message["latency_ns"],
                                 times[message["frame"]] - times[message["request_frame"]])
        return sum(self.compare(m, expected[m["frame"]]) for m in messages)

    def test_each_sample_against_tshark(self):
        compared = 0
        for path in SAMPLES:
            with self.subTest(path.name):
                compared += self.check(path)
        self.assertGreater(compared, 15_000)

    def test_repacked_samples(self):
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, "copy")
            for path in SAMPLES:
                expected = self.decode(path.read_bytes())
                output_of("editcap", "-F", "pcapng", path, copy)
                self.assertEqual(self.decode(copy.read_bytes()), expected)
                self.assertEqual(self.decode(gzip.compress(path.read_bytes())), expected)
            for options in ([], ["-a"]):
                output_of("mergecap", *options, "-w", copy, *SAMPLES)
                self.assertGreater(self.check(copy), 15_000)

    def test_real_connections(self):
        for name, protocol in [("wiki_infiniband.pcap", "IPoIB"),
                               ("mag_nvme_discover.pcap", "NVMe-oF")]:
            found = self.stats((FOLDER / name).read_bytes())
            self.assertEqual({(each["protocol"], each["failed"]) for each in found["connections"]},
                             {(protocol, False)})
            self.assertEqual(found["findings"], [])
        ipoib = self.decode((FOLDER / "wiki_infiniband.pcap").read_bytes(), "--attr", "REQ,REP")
        # Linux's MTU in connected mode is 65,520, and IPoIB's header has four bytes.
        self.assertEqual({m["consumer"]["receive_mtu"] for m in ipoib}, {65524})

    def test_the_kernels_tables(self):
        capture = (FOLDER / "kernel-rmpp.pcap").read_bytes()
        tables = [m["records"] for m in self.decode(capture, "--method", "GetTableResp")]
        self.assertEqual([len(table) for table in tables], [50, 0, 1, 2, 25, 3000])
        self.assertEqual([(r["lid"], r["node_description"]) for r in tables[-1]],
                         [(n + 1, f"node{n} HCA-1") for n in range(3000)])
        found = self.stats(capture)
        self.assertEqual([found[key] for key in ("requests", "answered", "unanswered", "retries")],
                         [7, 6, 1, 1])
        latencies = sorted(m["latency_ns"] for m in self.decode(capture) if "latency_ns" in m)
        latency = found["attributes"][0]["latency"]
        self.assertEqual((latency["median_ns"], latency["max_ns"]), (latencies[2], latencies[5]))


unittest.main()
