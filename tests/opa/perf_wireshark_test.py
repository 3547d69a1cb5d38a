"""The PMA's and the PA's replies of random bytes, as `ibwire decode` and Wireshark read them."""

import collections
import json
import os
import random
import re
import struct
import subprocess
import unittest
from xml.etree import ElementTree

from catalogue.layouts import all_layouts, pairs

# Wireshark's names, where they are not ours without the underscores.
NAMES = pairs("""
    portrecvfecn=portrcvfecn portrecvbecn=portrcvbecn linkdowned=linkdownedcounter
    excessivebufferoverruns=excessivebufferoverrunerrors nodelid=lid nodedesc=nodedescription
    linkerrorrecovery=linkerrorrecoverycounter counterselectmask=counterselect flags=counterflags
    integrityerrors=integrity congestionerrors=congestion smacongestionerrors=smacongestion
    bubbleerrors=bubble securityerrors=security routingerrors=routing state=smstate
    pmafailedports=pmanorespports topofailedports=topologyincompleteports value=focusvalue
    numfailednodes=numnorespnodes numfailedports=numnorespports localflags=localstatus
    neighborflags=neighborstatus neighborvalue=neighborfocusvalue neighborguid=neighbornodeguid
    neighbornodedesc=neighbornodedescription vlswcongestion=vlcongestion
    portvlxmitdiscards=vlxmitdiscards pmconfig.linkqualityindicator=poorlinkquality
    getvfportcounters.swportcongestion=swportvfcongestion

    portrcverrorinfo=rcverrorinfo excessivebufferoverrunerrorinfo=bufferoverruninfo
    portxmitconstrainterrorinfo=xmitconstraintinfo portrcvconstrainterrorinfo=rcvconstraintinfo
    portrcvswitchrelayerrorinfo=relayerrorinfo uncorrectableerrorinfo=uncorrectableinfo
    fmconfigerrorinfo=fmconfiginfo status=recorded packetflit1=flit1 packetflit2=flit2
    packetbytes=flit1 portrcverrorinfo.errorcode=rcverror distance=errordetail
    portrcvswitchrelayerrorinfo.errorcode=relayerror fmconfigerrorinfo.errorcode=fmconfigerror
    uncorrectableerrorinfo.errorcode=uncorrectableerror badflitbits=errordetail
    fmconfigerrorinfo.vl=errordetail fmconfigerrorinfo.sc=errordetail
""")
EXCUSED = {
    r"\.clear\w+\.(?!node|portnumber|vfname|portselect|counterselect)|errorinfoselectmask\.":
        "a flag in a mask: it is compared with libopamgt or opapmaquery",
    r"relayerrorinfo\.(dlid|egressportnum|scorsl)$|flit\d?bits$": "Wireshark cuts these otherwise",
    r"\.bwbuckets$": "Wireshark gives this name to the buckets of the categories too",
    r"sweepstart$": "Wireshark shows a date",
    r"sminfo\.lid$|getvfconfig\.port\.nodelid$": "Wireshark reads 16 bits of 32",
    r"getgroupinfo\.max\w+nalmbps$": "Wireshark reads 8 bits of 32",
    r"sminfo\.(priority|state)$": "Wireshark reads the whole byte for each",
    r"getvffocusports": "Wireshark forgets the image's id",
    r"getvfportcounters\.portvfxmitdiscards$": "Wireshark reads 64 bits where the manager sends 16",
}
UNKNOWN = {"PaGroupList2", "PaVFList2", "PaGroupNodeInfo", "PaGroupLinkInfo", "PaMultiFocusPorts"}
ROUNDS = 12


def payload(record, generator):
    """Two ports, with three VLs each, where there are masks. Text is of letters."""
    data = bytearray(generator.randbytes(record["size"] if record["class"] == "0x32" else 1000))
    for field in record["fields"]:
        at = field["offset"] // 8
        if field["type"] == "text":
            data[at:at + 64] = bytes(generator.choices(b"abcdefgh", k=63)) + b"\0"
        elif field["name"] == "port_select_mask":
            data[at:at + 32] = (0b1001 << generator.randrange(60)).to_bytes(32, "big")
        elif field["name"] == "vl_select_mask":
            data[at:at + 4] = bytes.fromhex("00008005")
    return bytes(data)


def frame(record, data):
    """A pcap record: a reply that carries `data`, in a 9B packet, in ERF."""
    of_pa = record["class"] == "0x32"
    data += bytes(-len(data) % 8)
    method = 0x92 if record["name"].endswith("List") else 0x81
    mad = struct.pack(">BBBB4xQH2xI", 0x80, 0x32 if of_pa else 4, 0x80, method, 1,
                      int(record["attribute_id"], 0), 0 if of_pa else 2 << 24)
    if of_pa:
        rmpp = (1, 1, 7, 1, 20 + len(data)) if method == 0x92 else (0,) * 5
        mad += struct.pack(">BBBxIII4xH10x", *rmpp, 0x66A, len(data) // 8)
    mad += data
    packet = (struct.pack(">BBHHH", 0, 2, 1, (32 + len(mad)) // 4, 2)
              + struct.pack(">BBHIIII", 0x64, 0, 0xFFFF, 1, 0, 0x80010000, 1) + mad + bytes(4))
    erf = struct.pack(">QBBHHH", 0, 29, 4, 16 + len(packet), 0, len(packet)) + packet
    return struct.pack("<4I", 0, 0, len(erf), len(erf)) + erf


def leaves(value, name="", outer=""):
    """Each value twice: under its own name, and with that of its record before it."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from leaves(inner, key.replace("_", ""), name)
    elif isinstance(value, list):
        for inner in value:
            yield from leaves(inner, name, outer)
    else:
        yield from ((name, value), (f"{outer}.{name}", value))


def grouped(named_values):
    groups = collections.defaultdict(list)
    for name, value in named_values:
        groups[name].append(value)
    return groups


def shown(packet):
    for node in packet.iter("field"):
        name = node.get("name").lower()
        if re.match(r"opa\.p[am]\.\w+\.", name) and node.get("show") and "reserved" not in name:
            yield name, node.get("show")


def number(value):
    """Or the value itself, if that is text or the name of a code."""
    is_digits = isinstance(value, str) and re.fullmatch(r"\d+|0x[0-9a-f]+", value)
    return int(value, 0) if is_digits else value


def paired(ours, name, theirs):
    """Our values beside theirs. Wireshark shows some fields only for some codes."""
    outer, end = name.replace(".vl.", ".vl").split(".")[-2:]
    end = NAMES.get(f"{outer}.{end}", NAMES.get(end, end))
    own = [*map(number, ours.get(f"{NAMES.get(outer)}.{end}") or ours[end])]
    theirs = [*map(number, theirs)]
    if len(own) == len(theirs):
        return set(zip(own, theirs))
    return {(value if value in own else None, value) for value in theirs}


class Wireshark(unittest.TestCase):
    def test_every_field(self):
        records = [each for each in all_layouts() if each["name"].startswith("opa::")
                   and each.get("class") in ("PerfMgt", "0x32")
                   and each["name"][5:] not in UNKNOWN] * ROUNDS
        generator = random.Random(8)
        capture = struct.pack("<IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 197)
        capture += b"".join(frame(record, payload(record, generator)) for record in records)

        def run(*command):
            return subprocess.run(command, input=capture, capture_output=True, check=True).stdout
        packets = ElementTree.fromstring(run("tshark", "-r", "-", "-T", "pdml")).findall("packet")
        lines = run(os.environ["IBWIRE"], "decode", "--json", "-").splitlines()

        readings = collections.defaultdict(set)
        for record, packet, line in zip(records, packets, lines, strict=True):
            ours = grouped(leaves(json.loads(line)["records"]))
            for name, theirs in grouped(shown(packet)).items():
                readings[f"{record['name'][5:]} {name}"] |= paired(ours, name, theirs)

        def agree(both):
            """A code that we name must always come with the same number of theirs."""
            named = {(own, other) for own, other in both if own != other}
            return all(isinstance(own, str) for own, _ in named) and (
                len(named) == len(dict(named)) == len({other for _, other in named}))
        different = {name for name, both in readings.items() if not agree(both)}
        self.assertEqual({name for name in different
                          if not any(re.search(pattern, name) for pattern in EXCUSED)}, set())
        self.assertGreater(len(readings) - len(different), 300)
        self.assertEqual({name.split()[0] for name in readings},
                         {record["name"][5:] for record in records})


if __name__ == "__main__":
    unittest.main()
