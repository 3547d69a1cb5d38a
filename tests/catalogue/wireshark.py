"""Compares a layout with what Wireshark dissects from the same bytes."""

import collections
import re
import struct
import subprocess
from xml.etree import ElementTree

from catalogue.layouts import all_layouts, bits, find_field

# The management class, its version, and where its attribute starts.
CLASSES = {"Subn": (1, 1, 64), "SubnAdm": (3, 2, 56), "any": (3, 2, 56), "PerfMgt": (4, 1, 64),
           "CM": (7, 2, 24)}


# What it takes for one port or block, or all 64 bytes of a cable. Other attributes ignore it.
ONE = 0x0100_0000
MODIFIERS = {"opa::CableInfo": 63 << 13}


def start_of(record):
    """Where the attribute starts in its MAD."""
    is_opa_smp = record["class"] == "Subn" and record["name"].startswith("opa::")
    return 32 if is_opa_smp else CLASSES[record["class"]][2]


def frame(record, payload):
    """A pcap record: a reply that carries `payload`, in a UD packet, in ERF."""
    mgmt_class, version, _ = CLASSES[record["class"]]
    start = start_of(record)
    modifier = record.get("modifier", MODIFIERS.get(record["name"], ONE) if start == 32 else 0)
    opa = record["name"].startswith("opa::")
    mad = bytearray(struct.pack(">BBBB4xQH2xI", 0x80 if opa else 1, mgmt_class,
                                0x80 if opa else version, 3 if record["class"] == "CM" else 0x81, 1,
                                int(record["attribute_id"], 0), modifier).ljust(start, b"\0")
                    + payload)
    words = (len(payload) + 7) // 8
    if start == 56:
        mad[44:46] = words.to_bytes(2, "big")
    mad = mad.ljust(start + 8 * words if opa else 256, b"\0")
    qp, vl = (0, 15) if record["class"] == "Subn" else (1, 0)
    packet = (struct.pack(">BBHHH", vl << 4, 2, 1, (32 + len(mad)) // 4, 2)
              + struct.pack(">BBHIIII", 0x64, 0, 0xFFFF, qp, 0, 0x80010000, qp)
              + mad + bytes(4 if opa else 6))
    erf = struct.pack(">QBBHHH", 0, 29 if opa else 21, 4, 16 + len(packet), 0, len(packet)) + packet
    return struct.pack("<4I", 0, 0, len(erf), len(erf)) + erf


def dissect(replies):
    """Wireshark's tree for each pair of a layout and its bytes."""
    capture = struct.pack("<IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 197)
    capture += b"".join(frame(record, payload) for record, payload in replies)
    done = subprocess.run(["tshark", "-r", "-", "-T", "pdml"], input=capture, capture_output=True,
                          check=True)
    return ElementTree.fromstring(done.stdout).findall("packet")


def shown(packet, record, skip=0):
    """The values in the attribute from byte `skip` on, by name, less the flags inside a mask."""
    header = next(node for node in packet.iter("field") if node.get("name").endswith("baseversion"))
    start = int(header.get("pos")) + start_of(record) + skip
    found = collections.defaultdict(list)
    for node in packet.iter("field"):
        name = node.get("name")
        if (not re.match(r"(infiniband|opa)\.", name) or not node.get("show")
                or not start <= int(node.get("pos")) < start - skip + max(record["size"], 40)
                or re.search(r"reserved\d*$|crc$|drdlid$|(mad\.|subnetadmin|smp)data$", name)
                or any(name.startswith(outer + ".") and found[outer] for outer in list(found)
                       if outer.count(".") > 1 and "cm." not in outer)):
            continue
        number = re.fullmatch(r"\d+|0x[0-9a-f]+", node.get("show")) and int(node.get("size")) <= 8
        found[name].append(int(node.get("show"), 0) if number else int(node.get("value"), 16))
    return found


def field_values(record, name, payload):
    """The value of a field, or those of an array's entries."""
    field = find_field(record, name)
    if not field:
        return None
    step = field.get("entry_width", field["width"])
    return [bits(payload, field["offset"] + at, step)
            for at in range(0, field["width"] or step, step)]


def entry_values(record, name, payload):
    """The values of one field in each entry of an array of records."""
    dialect = "opa::" if record["name"].startswith("opa::") else ""
    layouts = {each["name"]: each for each in all_layouts()}
    for array in record["fields"]:
        entry = layouts.get(dialect + array["type"]) or layouts.get(array["type"])
        if entry and (field := find_field(entry, name)):
            return [bits(payload, array["offset"] + at + field["offset"], field["width"])
                    for at in range(0, array["width"], array["entry_width"])]
    return None
