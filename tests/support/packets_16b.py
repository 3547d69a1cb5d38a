"""Omni-Path's 16B packets, built as Linux's hfi1 driver builds them, and captures of them."""

import struct

from support import captures as c

MANAGEMENT, LOCAL, GLOBAL, ETHERNET = 0x08, 0x09, 0x0A, 0x78
SENT, RECEIVED = struct.pack("<2B6xQ", 1, 0, 1 << 28), struct.pack("<2B6xQ", 1, 1, 4 << 12)


def packet_16b(mad, slid, dlid, l4=MANAGEMENT, sc=0, p_key=0x7FFF, mark=SENT, psn=0):
    qp = 0 if mad[1] in (c.SUBN, c.DIRECTED) else 1
    pad = -(len(mad) + 5) % 8 if l4 == MANAGEMENT else -(len(mad) + 1) % 8
    headers = struct.pack(">2I", qp, qp) if l4 == MANAGEMENT else struct.pack(
        ">2BH4I", 0x64, pad << 4, 0, qp, psn, 0x80010000, qp)
    body = headers + mad + bytes(pad + 5)
    if l4 == GLOBAL:
        body = c.grh(body)
    flits = (16 + len(body)) // 8
    return mark + struct.pack(
        "<4I", flits << 20 | slid & 0xFFFFF, 0x40000000 | sc << 20 | dlid & 0xFFFFF,
        p_key << 16 | dlid >> 20 << 12 | slid >> 20 << 8 | l4, 0) + body


def capture(*packets):
    return c.pcap(c.ERF, [c.erf(packet, kind=28, time_ns=c.START_NS + index * 10**8)
                          for index, packet in enumerate(packets)])
