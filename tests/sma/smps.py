"""Omni-Path SMPs and captures of them, built from libopamgt's headers and not by ibwire."""

import struct

from support import captures as c

NOTICE, NODE_DESCRIPTION, NODE_INFO, PORT_INFO, P_KEYS, VL_ARBITRATION = 2, 16, 17, 21, 22, 24
FORWARDING, SM_INFO, CABLE_INFO, AGGREGATE, PORT_STATE = 0x19, 0x20, 0x32, 0x80, 0x87
BUFFERS, PORT_CONGESTION, CONGESTION_LOG, CONGESTION_TABLE = 0x8A, 0x8E, 0x8F, 0x91
COUNT = 1 << 24


def padded(data):
    return data + bytes(-len(data) % 8)


def smp(method, attribute, data=b"", modifier=0, route=None, status=0, m_key=0, tid=1):
    """With a `route`, which starts with an unused 0, it is directed."""
    way = b""
    if route is not None:
        status |= (method & 0x80) << 8
        way = struct.pack(">2I64s64s8x", 0xFFFFFFFF, 0xFFFFFFFF, bytes(route), b"")
    return struct.pack(">4B2HQ2HIQ", 0x80, c.DIRECTED if way else c.SUBN, 0x80, method, status,
                       len(route) - 1 if way else 0, tid, attribute, 0, modifier,
                       m_key) + way + data


def part(attribute, data, modifier=0, failed=False):
    data = padded(data)
    return struct.pack(">2HI", attribute, failed << 15 | len(data) // 8, modifier) + data


def aggregate(method, *parts, **header):
    return smp(method, AGGREGATE, b"".join(parts), len(parts), **header)


def port_info(lid, state=4, m_key=0):
    return struct.pack(">I15xB92xQ128x", lid, state, m_key)


def sm_info(guid, sm_key):
    return struct.pack(">2Q10x", guid, sm_key)


def notice(trap, issuer, details):
    return struct.pack(">I2HI20x64s", 0x82 << 24 | 1, trap, 0, issuer, details)


def bad_m_key(lid, m_key):
    return struct.pack(">2I2BHIQ", lid, 0, c.SET, 0, PORT_INFO, COUNT, m_key)


def frame(mad, psn=0):
    body = c.datagram(mad + bytes(-len(mad) % 4), psn=psn)
    lid = 0xFFFF if mad[1] == c.DIRECTED else 2
    return c.erf(struct.pack(">2B3H", 0xF0, 2, lid, (8 + len(body)) // 4, lid) + body, kind=29)


def capture(*mads):
    return c.pcap(c.ERF, map(frame, mads))
