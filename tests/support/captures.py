"""MADs, frames and capture files, built from the formats' own descriptions and not by ibwire."""

import ipaddress
import struct

ETHERNET, RAW_IP, COOKED, ERF, INFINIBAND, COOKED_2 = 1, 101, 113, 197, 247, 276
SUBN, SA, PERF, CM, DIRECTED = 0x01, 0x03, 0x04, 0x07, 0x81
GET, SET, SEND, TRAP, REPORT, TRAP_REPRESS, GET_TABLE = 1, 2, 3, 5, 6, 7, 0x12
GET_RESP, REPORT_RESP, GET_TABLE_RESP = 0x81, 0x86, 0x92
START_NS = 1_700_000_000 * 10**9


def mad(mgmt_class, method, attribute, tid, rest=b"", status=0, modifier=0, specific=0):
    version = 2 if mgmt_class in (SA, CM) else 1
    header = struct.pack(">4B2HQ2HI", 1, mgmt_class, version, method, status, specific, tid,
                         attribute, 0, modifier)
    return (header + rest).ljust(256, b"\0")


def smp(method, attribute, tid, data=b"", m_key=0, **header):
    return mad(SUBN, method, attribute, tid, struct.pack(">Q32x", m_key) + data, **header)


def directed(method, attribute, tid, route, data=b"", status=0, modifier=0):
    rest = struct.pack(">Q2H28x", 0, 0xFFFF, 0xFFFF) + data.ljust(64, b"\0") + bytes(route)
    return mad(DIRECTED, method, attribute, tid, rest, status | (method & 0x80) << 8, modifier,
               len(route) - 1)


def sa(method, attribute, tid, data=b"", mask=0, sm_key=0, stride=0, rmpp=bytes(12), **header):
    rest = rmpp + struct.pack(">QH2xQ", sm_key, stride // 8, mask) + data
    return mad(SA, method, attribute, tid, rest, **header)


def cm(attribute, local_id, remote_id=0, rest=b"", tid=7):
    return mad(CM, SEND, attribute, tid, struct.pack(">2I", local_id, remote_id) + rest)


def node_record(lid, description=b"node"):
    return struct.pack(">H2x4B36x64s4x", lid, 1, 1, 1, 1, description)


def table(attribute, tid, records):
    """The RMPP segments of a GetTableResp."""
    data = b"".join(records)
    count = max(1, -(-len(data) // 200))
    for index in range(count):
        part = data[200 * index:200 * index + 200]
        first, last = index == 0, index == count - 1
        length = len(data) + 20 * count if first else len(part) + 20 if last else 0
        rmpp = struct.pack(">4B2I", 1, 1, 1 | first << 1 | last << 2, 0, index + 1, length)
        yield sa(GET_TABLE_RESP, attribute, tid, part, stride=len(records[0]) if records else 0,
                 rmpp=rmpp)


def datagram(payload, opcode=0x64, qp=None, psn=0):
    """From the BTH to the ICRC."""
    if qp is None:
        qp = 0 if payload[1] in (SUBN, DIRECTED) else 1
    return struct.pack(">2BH4I", opcode, 0, 0xFFFF, qp, psn, 0x80010000, qp) + payload + bytes(4)


def ipv6(body, source, destination, next_header):
    ends = ipaddress.IPv6Address(source).packed + ipaddress.IPv6Address(destination).packed
    return struct.pack(">IH2B", 6 << 28, len(body), next_header, 64) + ends + body


def grh(body, source="fe80::1", destination="fe80::2"):
    return ipv6(body, source, destination, 0x1B)


def lrh(body, slid=1, dlid=2, global_route=False):
    words = (8 + len(body)) // 4
    return struct.pack(">2B3H", 0, 2 + global_route, dlid, words, slid) + body + bytes(2)


def infiniband(payload, slid=1, dlid=2):
    if payload[1] == DIRECTED:
        slid = dlid = 0xFFFF
    return lrh(datagram(payload), slid, dlid)


def udp(body, port=4791):
    return struct.pack(">4H", 50000, port, 8 + len(body), 0) + body


def ipv4(body, source="10.0.0.1", destination="10.0.0.2", options=b"", protocol=17):
    ends = ipaddress.IPv4Address(source).packed + ipaddress.IPv4Address(destination).packed
    size = 20 + len(options)
    return struct.pack(">2B3H2BH", 0x40 | size // 4, 0, size + len(body), 0, 0x4000, 64, protocol,
                       0) + ends + options + body


def ethernet(body, ether_type, tags=()):
    vlans = b"".join(struct.pack(">2H", tag, 5) for tag in tags)
    return bytes(range(2, 14)) + vlans + struct.pack(">H", ether_type) + body


def roce(payload, source="10.0.0.1", destination="10.0.0.2", **transport):
    return ethernet(ipv4(udp(datagram(payload, **transport)), source, destination), 0x0800)


def gre(body, protocol, checksum=False, key=False, sequence=False):
    flags = checksum << 15 | key << 13 | sequence << 12
    return struct.pack(">2H", flags, protocol) + bytes(4 * (checksum + key + sequence)) + body


# For each, the IP protocol, and what makes its payload from an Ethernet frame.
TUNNELS = {
    "ERSPAN I": (47, lambda frame: gre(frame, 0x88BE)),
    "ERSPAN II": (47, lambda frame: gre(b"\x10" + bytes(7) + frame, 0x88BE, sequence=True)),
    "ERSPAN III": (47, lambda frame: gre(b"\x20" + bytes(11) + frame, 0x22EB, sequence=True)),
    "ERSPAN III, subheader": (47, lambda frame: gre(
        b"\x20" + bytes(10) + b"\1\x0c" + bytes(7) + frame, 0x22EB)),
    "GRE": (47, lambda frame: gre(frame, 0x6558, checksum=True, key=True, sequence=True)),
    "NVIDIA": (47, lambda frame: gre(bytes(22) + frame, 0x8949)),
    "VXLAN": (17, lambda frame: udp(b"\x08" + bytes(7) + frame, 4789)),
}


def tunnelled(frame, tunnel, version=4):
    protocol, wrap = TUNNELS[tunnel]
    if version == 6:
        return ethernet(ipv6(wrap(frame), "2001:db8::1", "2001:db8::2", protocol), 0x86DD)
    return ethernet(ipv4(wrap(frame), "192.0.2.1", "192.0.2.2", protocol=protocol), 0x0800)


def erf(body, kind=21, time_ns=START_NS, extensions=0, overstate=0):
    stamp = (time_ns << 32) // 10**9 + 1
    more = b"".join(bytes([(n > 1) << 7 | 3]) + bytes(7) for n in range(extensions, 0, -1))
    padding = bytes(2) if kind == 2 else b""
    rest = more + padding + body
    return struct.pack("<Q", stamp) + struct.pack(
        ">2B3H", kind | (extensions > 0) << 7, 4, 16 + len(rest) + overstate, 0, len(body)) + rest


def pcap_header(link, order="<", nanoseconds=True):
    return struct.pack(order + "I2H4I", 0xA1B23C4D if nanoseconds else 0xA1B2C3D4, 2, 4, 0, 0,
                       65535, link)


def pcap_record(frame, time_ns=START_NS, order="<", nanoseconds=True, snap=None):
    seconds, fraction = divmod(time_ns, 10**9)
    kept = frame[:snap]
    return struct.pack(order + "4I", seconds, fraction // (1 if nanoseconds else 1000), len(kept),
                       len(frame)) + kept


def pcap(link, frames, order="<", nanoseconds=True, snap=None):
    """Frames are a millisecond apart."""
    return pcap_header(link, order, nanoseconds) + b"".join(
        pcap_record(frame, START_NS + index * 10**6, order, nanoseconds, snap)
        for index, frame in enumerate(frames))


def timed(link, frames):
    """A capture of (seconds since its start, frame)."""
    return pcap_header(link) + b"".join(
        pcap_record(frame, START_NS + round(seconds * 10**9)) for seconds, frame in frames)


def fabric_capture(messages):
    """An ibdump capture of (MAD, SLID, DLID), a millisecond apart."""
    return pcap(ERF, [erf(infiniband(*message), time_ns=START_NS + index * 10**6)
                      for index, message in enumerate(messages)])


def block(kind, body, order="<"):
    body += bytes(-len(body) % 4)
    size = struct.pack(order + "I", len(body) + 12)
    return struct.pack(order + "I", kind) + size + body + size


def section(order="<"):
    return block(0x0A0D0D0A, struct.pack(order + "I2Hq", 0x1A2B3C4D, 1, 0, -1), order)


def interface(link, order="<", snap=0, resolution=None, offset=None, description=None):
    options = b""
    if description is not None:
        options += struct.pack(order + "2H", 3, len(description)) + description
        options += bytes(-len(options) % 4)
    if resolution is not None:
        options += struct.pack(order + "2HB3x", 9, 1, resolution)
    if offset is not None:
        options += struct.pack(order + "2Hq", 14, 8, offset)
    return block(1, struct.pack(order + "H2xI", link, snap) + options + bytes(4), order)


def packet(frame, ticks, number=0, order="<"):
    header = struct.pack(order + "5I", number, ticks >> 32, ticks & 0xFFFFFFFF, len(frame),
                         len(frame))
    return block(6, header + frame, order)
