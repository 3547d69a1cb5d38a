"""What `decode` prints of Omni-Path's SMPs against Wireshark: of random ones, and of opa-fm's."""

import collections
import functools
import ipaddress
import random
import re
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from catalogue.layouts import all_layouts, pairs, squeezed
from catalogue.wireshark_test import NAMES
from lab.fat_tree import fat_tree
from lab.opa_fm import OpaFabric
from sma import smps as s
from support import captures as c
from support.commands import IBWIRE, CommandTest, output_of

OWN_NAMES = NAMES | pairs("""
    dr.slid=dr_slid dr.dlid=dr_dlid aggregate.attrid=part_attribute_id aggregate.error=part_failed
    aggregate.requestlength=part_words mad.attributemodifier=part_modifier trap.gid=gid_addr
    cableinfo.data=cable_bytes portgroupforwardingtable.port=port_group_block
    txsharedlimit=tx_dedicated_limit txdedicatedlimit=tx_shared_limit
""")  # Wireshark swaps the last two.

# Where Wireshark cuts an entry in two: our field, and the shift and width of the piece.
PIECES = {"highbits": ("map", 5, 3), "lowbits": ("map", 0, 5),
          "membershiptype": ("pkeyblock", 15, 1), "p_keybase": ("pkeyblock", 0, 15)}
EXCUSED = {
    r"reserved\d*$|downdefaultstate$|portunsleepstates$": "reserved in libopamgt",
    r"datastream$|datadetails$": "the whole of something whose parts are compared",
    r"trap\.\w+change$|portinfo\.vl[12]$": "a part of one of our fields",
    r"notice\.(deviceid|vendorid)$": "other names for trap_number and producer_type",
    r"servicetypecnentry$": "Wireshark masks it with 0x0e: we follow libopamgt and Linux",
    r"qp(number)?cnentry$": "Wireshark reads it big-endian: we follow opasmaquery and Linux",
    r"thresholdcongestioneventmap$": "Wireshark gives this name to each event's SL as well",
}
# Wireshark's letters for the parts of a modifier.
MODIFIER = pairs("""n=count p=port e=port i=input_port b=block b3=block b4=block b5=block s=block
    a5=address l=length""")
OTHER_P = pairs("""MulticastForwardingTable=position PortGroupTable=position
    HFICongestionControlTable=block""")
ATTRIBUTES = [each for each in all_layouts()
              if each.get("class") == "Subn" and each["name"].startswith("opa::")]
TRAPS = (64, 67, 128, 129, 131, 144, 145, 256, 257, 258, 259, 2048)


@functools.cache
def codes_named(name):
    """The codes of the enumerations that fields of this name have on Omni-Path."""
    return {word: code for each in all_layouts() if each["name"].startswith("opa::")
            for field in each["fields"] if field["name"] == name
            for word, code in field.get("values", {}).items()}


def number(name, value):
    """A value in our JSON, as the number that its bits are."""
    if not isinstance(value, str):
        return int(value)
    if name == "node_string":
        return int.from_bytes(value.encode().ljust(64, b"\0"), "big")
    if value in codes_named(name):
        return codes_named(name)[value]
    return int(ipaddress.ip_address(value)) if re.search("[.:]", value) else int(value, 16)


def flatten(value, found, name=""):
    """Adds each value in our JSON to the list of its own name."""
    if isinstance(value, dict):
        for key, each in value.items():
            flatten(each, found, key)
    elif isinstance(value, list):
        for each in value:
            flatten(each, found, name)
    else:
        # Wireshark gives both ends of a bad packet the same names.
        found[squeezed(re.sub(r"^(lid_addr|gid_addr|qp)[12]$", r"\1", name))].append(
            number(name, value))
    return found


def shown(nodes, found):
    """Adds each of Wireshark's values to the list of its name, less the flags inside a mask."""
    for node in nodes:
        if not node.get("show") or not node.get("name"):
            shown(node, found)
        elif node.get("name").endswith("returnpath"):
            found[node.get("name")] += bytes.fromhex(node.get("value"))
        elif node.get("name").startswith("opa.") and node.get("value"):
            plain = int(node.get("size")) <= 8 and re.fullmatch(r"\d+|0x\w+", node.get("show"))
            found[node.get("name")].append(
                int(node.get("show"), 0) if plain else int(node.get("value"), 16))
    return found


def counterpart(ours, name):
    for ending, (field, shift, width) in PIECES.items():
        if name.endswith(ending):
            return [value >> shift & (1 << width) - 1 for value in ours[field]]
    parts = name.split(".")
    endings = [".".join(parts[first:]) for first in range(1, len(parts))]
    guesses = [each for ending in endings for each in OWN_NAMES.get(ending, "").split(",")]
    return next((ours[key] for guess in guesses + endings
                 if (key := squeezed(guess.replace(".", ""))) in ours), None)


def dissect(data):
    return ElementTree.fromstring(output_of("tshark", "-r", "-", "-T", "pdml", data=data))


class Comparison(CommandTest):
    def compare(self, data):
        """Returns how many values agreed, by attribute."""
        agreed, different = collections.Counter(), set()
        for message, packet in zip(self.decode(data, "--show-keys"), dissect(data), strict=True):
            self.assertEqual(packet.findall(".//*[@name='_ws.malformed']"), [], message)
            if message["header"]["base_version"] == 1:
                continue  # opa-fm's library first asks InfiniBand's NodeInfo of its own port.
            for attribute, records, nodes in self.pieces(message, packet):
                ours = flatten(records, collections.defaultdict(list))
                for name, theirs in shown(nodes, collections.defaultdict(list)).items():
                    if any(re.search(pattern, name) for pattern in EXCUSED):
                        continue
                    if counterpart(ours, name) == theirs:
                        agreed[attribute] += len(theirs)
                    else:
                        different.add((message["frame"], attribute, name))
        self.assertEqual(different, set())
        return agreed

    def pieces(self, message, packet):
        """The header, and the records or each part: a name, our JSON and Wireshark's nodes."""
        smp = next(node for node in packet.iter("field")
                   if node.get("name") in ("opa.sm.dr", "opa.sm.lid"))
        header = [node for node in smp if node.get("name").startswith("opa.sm.")]
        yield "header", {key: message["header"][key] for key in ("m_key", "dr_slid", "dr_dlid")
                         if key in message["header"]}, [
            node for node in header if not node.get("name").endswith("path")]
        rest = [node for node in smp if node not in header]
        if message["attribute"] != "Aggregate":
            yield message["attribute"], message["records"], rest
            return
        for part, node in zip(message["records"], rest, strict=True):
            yield part["part_attribute"], part, node


class Random(Comparison):
    def setUp(self):
        self.chance = random.Random(7)

    def payload(self, record):
        """A modifier that counts several ports or blocks if it can, and data that goes with it."""
        name = record["name"].removeprefix("opa::")
        if name == "CableInfo":
            return 63 << 13, self.chance.randbytes(64)
        if name == "NodeDescription":
            return 0, b"any name".ljust(64, b"\0")
        return 3 * s.COUNT, self.chance.randbytes(max(record["size"], 1000))

    def test_several_ports_or_blocks_alone_and_as_parts(self):
        mads = []
        for record in ATTRIBUTES:
            its_id, route = int(record["attribute_id"], 0), self.chance.choice([None, [0, 4]])
            if its_id == s.AGGREGATE:
                continue
            modifier, data = self.payload(record)
            mads.append(s.smp(c.GET_RESP, its_id, data, modifier, route, m_key=its_id))
            if len(data) <= 1000:
                mads.append(s.aggregate(c.GET_RESP, s.part(s.NODE_INFO, self.chance.randbytes(44)),
                                        s.part(its_id, data, modifier), route=route))
        agreed = self.compare(s.capture(*mads))
        # Each has more than the 4 values of its part's head. Wireshark does not know the MultiSet.
        self.assertEqual({each["name"] for each in ATTRIBUTES
                          if agreed[each["name"].removeprefix("opa::")] <= 4},
                         {"opa::Aggregate", "opa::SCtoSCMultiSet"})

    def test_traps(self):
        mads = [s.smp(c.TRAP, s.NOTICE, s.notice(trap, 0x12345, self.chance.randbytes(64)))
                for trap in TRAPS * 4]
        self.assertGreater(self.compare(s.capture(*mads))["Notice"], 12 * len(mads))

    def test_modifiers(self):
        data = s.capture(*(s.smp(c.GET, int(record["attribute_id"], 0),
                                 modifier=self.chance.getrandbits(32))
                           for record in ATTRIBUTES * 4 if record["name"] != "opa::Aggregate"))
        columns = ",".join(["attribute"] + [f"modifier.{name}" for name in set(MODIFIER.values())]
                           + ["modifier.position"])
        compared = 0
        for ours, packet in zip(self.decode(data, "-f", columns), dissect(data), strict=True):
            for node in packet.find(".//*[@name='opa.mad.attributemodifier']"):
                if name := MODIFIER.get(node.get("name").rpartition(".")[2]):
                    name = OTHER_P.get(ours["attribute"], name) if name == "port" else name
                    self.assertEqual(ours[f"modifier.{name}"] - (name == "length"),
                                     int(node.get("show"), 0), ours)
                    compared += 1
        self.assertGreater(compared, 140)


class Sweep(Comparison):
    def test_that_of_opa_fm(self):
        settings = {"Sm/CongestionControl/Enable": 1, "Sm/AdaptiveRouting/Enable": 1}
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "sweep.pcapng")
            with OpaFabric(fat_tree(2, 2, 2), sm_node="node0", settings=settings,
                           record=path) as fabric:
                fabric.change("down", "spine0")
            data = path.read_bytes()
        messages = self.decode(data)
        names = {each["attribute"] for each in messages} | {
            record["part_attribute"] for each in messages if each["attribute"] == "Aggregate"
            for record in each["records"]}
        self.assertEqual([name for name in names if name.startswith("0x")], [])
        self.assertEqual([each for each in messages if "error" in each or "data" in each], [])
        agreed = self.compare(data)
        # Wireshark skips a payload of only four bytes.
        self.assertEqual(names - set(agreed), {"Aggregate", "CongestionInfo"})
        self.assertGreater(len(agreed), 20)
        self.assertGreater(sum(agreed.values()), 50_000)
        lines = self.ibwire("decode", "-", "--json", data=data).encode()
        again = self.decode(output_of(IBWIRE, "encode", "--write", "-", data=lines))
        self.assertEqual([each["records"] for each in again],
                         [each["records"] for each in messages])


if __name__ == "__main__":
    unittest.main()
