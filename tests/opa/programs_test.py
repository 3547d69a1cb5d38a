"""Omni-Path through whole programs: `ibwire`, opasaquery and tshark."""

import ipaddress
import json
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from catalogue.layouts import ibwire, pairs
from lab.fat_tree import fat_tree
from lab.unpacked import unpacked

# opasaquery's name for each of the 42 queries, and the record that answers it.
QUERIES = pairs("""
    classportinfo=ClassPortInfo systemguid=Node nodeguid=Node portguid=Node lid=Node desc=Node
    path=Path node=Node portinfo=PortInfo sminfo=SMInfo swinfo=SwitchInfo link=Link
    scsc=SCtoSCMappingTable slsc=SLtoSCMappingTable scsl=SCtoSLMappingTable
    scvlt=SCtoVLtMappingTable scvlr=SCtoVLrMappingTable scvlnt=SCtoVLntMappingTable
    vlarb=VLArbitrationTable pkey=PKeyTable service=Service mcmember=MCMember inform=InformInfo
    linfdb=LinearForwardingTable mcfdb=MulticastForwardingTable trace=Trace vfinfo=VFInfo
    fabricinfo=FabricInfo quarantine=QuarantinedNode conginfo=CongestionInfo
    swcongset=SwitchCongestionSetting swportcong=SwitchPortCongestionSetting
    hficongset=HFICongestionSetting hficongcon=HFICongestionControlTable
    bfrctrl=BufferControlTable cableinfo=CableInfo portgroup=PortGroupTable
    portgroupfdb=PortGroupForwardingTable dglist=DeviceGroupName dgmember=DeviceGroupMember
    dtree=DeviceTreeMember swcost=SwitchCost""")
LISTS = pairs("""systemguid=system_image_guid nodeguid=node_guid portguid=port_guid lid=lid
    desc=node_description""")
# A field that opasaquery prints, for the records that have no `lid`.
TELLTALES = pairs("""ClassPortInfo=capability_mask Path=dlid PortInfo=endport_lid Link=to_lid
    Service=service_id MCMember=q_key InformInfo=subscriber_lid Trace=node_id VFInfo=vf_index
    FabricInfo=num_hfis QuarantinedNode=trusted_node_guid DeviceGroupName=device_group_name
    SwitchCost=slid""")


def json_lines(*arguments):
    done = ibwire(*map(str, arguments), "--json")
    if done.returncode != 0:
        raise AssertionError(f"ibwire {arguments}: {done.stderr}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def replies(capture):
    """The records of the first reply for each attribute."""
    found = {}
    for message in json_lines("decode", capture):
        if message["method"].endswith("Resp"):
            found.setdefault(message["attribute"].removesuffix("Record"), message["records"])
    return found


class Stocked(unittest.TestCase):
    """A fake SA with records of every type, and a trace of one query for each."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.trace = cls.folder / "all.pcapng"
        program = Path(os.environ["IBWIRE_BUILD"]) / "tests/opa/stocked_sa"
        sa = subprocess.Popen([program, cls.trace], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              text=True)
        cls.addClassCleanup(sa.communicate)
        cls.port, cls.source, cls.destination = sa.stdout.readline().split()
        cls.replies = replies(cls.trace)


class Command(Stocked):
    def test_reaches_all_42_queries_and_takes_the_dialect_from_the_port(self):
        self.assertEqual(len(QUERIES), 42)
        for word, record in QUERIES.items():
            with self.subTest(word):
                fields = [f"dgid={self.destination}"] if record in ("Path", "Trace") else []
                expected = self.replies[record]
                if name := LISTS.get(word):
                    expected = [{name: (node | node["node_info"])[name]} for node in expected]
                self.assertTrue(expected)
                self.assertEqual(json_lines("sa", word, *fields, "--replay", self.trace), expected)

    def test_inform_info_by_gid_is_the_infiniband_record(self):
        (record,) = json_lines("sa", "inform", f"subscriber_gid={self.destination}", "--opa",
                               "--replay", self.trace)
        self.assertEqual(record["subscriber_gid"], self.destination)

    def test_a_topology_file_is_an_omni_path_fabric(self):
        topology = self.folder / "tree.net"
        topology.write_text(fat_tree(2, 1, 2))
        ask = ("--opa", "--fake", topology)
        self.assertEqual(len(json_lines("sa", "node", "node_type=Switch", *ask)), 3)
        self.assertEqual(json_lines("sa", "node", "lid=0x10001", *ask), [])
        first, last = (json_lines("sa", "lid", f"node_description={name}", *ask)[0]["lid"]
                       for name in ("node0", "node3"))
        hops = json_lines("sa", "trace", f"slid={first}", f"dlid={last}", *ask)
        self.assertEqual([hop["node_type"] for hop in hops], ["CA", *["Switch"] * 3, "CA"])

    def test_a_wide_lid_is_refused_where_the_record_has_16_bits(self):
        done = ibwire("sa", "path", "dlid=0x12345", "--replay", str(self.trace))
        self.assertEqual(done.returncode, 2)
        self.assertIn("dlid", done.stderr)

    def test_a_16b_packet_is_counted_and_named(self):
        header = struct.pack("<IHHiIII", 0xA1B23C4D, 2, 4, 0, 0, 65535, 197)
        # Going out, with the bypass bit set in the hardware's status word.
        packet = struct.pack("<BB6xQ", 1, 0, 1 << 28) + bytes(64)
        erf = struct.pack(">QBBHHH", 0, 28, 4, 16 + len(packet), 0, len(packet)) + packet
        capture = self.folder / "16b.pcap"
        capture.write_bytes(header + 3 * (struct.pack("<4I", 0, 0, len(erf), len(erf)) + erf))
        self.assertRegex(ibwire("decode", str(capture)).stderr, r"\b3 .*16B")


class Peers(Stocked):
    def opasaquery(self, word):
        def gid(text):
            return "{:#018x}:{:#018x}".format(*divmod(int(ipaddress.IPv6Address(text)), 1 << 64))

        root = unpacked("opa-basic-tools", "test")
        ends = ["-x", gid(self.source), "-u", gid(self.destination)]
        return subprocess.run(
            [root / "usr/sbin/opasaquery", "-b", "127.0.0.1", "-p", self.port, "--timeout", "20000",
             "-T", root / "etc/opa/opamgt_tls.xml", "-o", word,
             *(ends if word in ("path", "trace") else [])],
            capture_output=True, text=True, errors="replace", check=True).stdout

    def test_opasaquery_prints_each_type(self):
        for word, record in (QUERIES | {"vfinfocsv": "VFInfo", "vfinfocsv2": "VFInfo"}).items():
            with self.subTest(word):
                last = self.replies[record][-1]
                name = LISTS.get(word) or TELLTALES.get(record, "lid")
                value = (last | last.get("node_info", {}))[name]
                if isinstance(value, int):
                    value = rf"\b({value}|0x0*{value:x})\b"
                self.assertRegex(self.opasaquery(word), value)

    def tshark(self, *fields, where):
        done = subprocess.run(["tshark", "-r", self.trace, "-Y", where, "-T", "fields",
                               *(word for field in fields for word in ("-e", field))],
                              capture_output=True, text=True, check=True)
        return [line.split("\t") for line in done.stdout.splitlines()]

    def test_tshark_reassembles_our_tables(self):
        for record, attribute, field, name in [
            ("Node", 0x11, "opa.sa.lid", "lid"),
            ("PortInfo", 0x12, "opa.sa.endportlid", "endport_lid"),
        ]:
            where = f"opa.mad.attributeid == {attribute} && opa.reassembled.length && {field}"
            ((values,),) = self.tshark(field, where=where)
            self.assertGreater(len(self.replies[record]), 2048 // 120)
            self.assertEqual([int(value, 0) for value in values.split(",")],
                             [each[name] for each in self.replies[record]])

    def test_tshark_finds_nothing_malformed(self):
        # Wireshark gives a field of the quarantined node's record the wrong length.
        self.assertEqual(self.tshark("opa.mad.attributeid", where="_ws.expert"), [["0x0090"]])


class Samples(unittest.TestCase):
    folder = Path(os.environ["IBWIRE_SAMPLES"]) / "captures"

    def test_all_records(self):
        found = replies(self.folder / "opa-all-records.pcap")
        self.assertEqual({name for name, records in found.items() if records},
                         set(QUERIES.values()))

    def test_a_table_in_two_segments(self):
        self.assertEqual(len(replies(self.folder / "opa-rmpp.pcap")["Node"]), 20)

    def test_the_snoop_header(self):
        request, reply = json_lines("decode", self.folder / "opa-snoop-header.pcap")
        self.assertEqual(request["time"], "1970-01-01T00:00:01.000000000Z")
        self.assertEqual((reply["attribute"], reply["method"]), ("NodeRecord", "GetTableResp"))
        self.assertTrue(reply["records"])


if __name__ == "__main__":
    unittest.main()
