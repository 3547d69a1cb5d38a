"""The starting inputs of the targets that read files. The kit makes those of the others."""

import struct
from collections.abc import Iterator

from lab.fat_tree import fat_tree
from sma import smps
from support import captures as c
from support.packets_16b import GLOBAL, LOCAL, MANAGEMENT, capture, packet_16b

SEGMENTS = list(c.table(0x11, 1, [c.node_record(1), c.node_record(2)]))
TABLE = SEGMENTS[0] + SEGMENTS[1][56:80]
PORT = c.directed(c.GET_RESP, 0x15, 1, [0, 1], bytes(range(64)))
PATH = c.sa(c.GET_RESP, 0x35, 1, bytes(range(64)))[:120]
OMNI_PATH = b"\x80\x03\x80" + c.sa(c.GET_RESP, 0x11, 1, bytes(range(116)))[3:176]
PARTS = (smps.part(smps.PORT_INFO, smps.port_info(7, m_key=1), smps.COUNT),
         smps.part(smps.CABLE_INFO, b"abc", 2 << 13))
AGGREGATE = smps.aggregate(c.GET_RESP, *PARTS, route=[0, 1])


def captures() -> Iterator[bytes]:
    ud = c.datagram(c.cm(0x10, 1))
    ipv4, ipv6 = c.ipv4(c.udp(ud)), c.ipv6(bytes([17]) + bytes(7) + c.udp(ud), "::1", "::2", 0)
    for link, frame in [
        (c.ETHERNET, c.ethernet(ipv4, 0x0800, [0x8100])), (c.ETHERNET, c.ethernet(ipv6, 0x86DD)),
        (c.ETHERNET, c.ethernet(c.grh(ud), 0x8915)), (c.RAW_IP, ipv4),
        (c.COOKED, bytes(14) + b"\x08\0" + ipv4), (c.COOKED_2, b"\x08\0" + bytes(18) + ipv4),
        (c.INFINIBAND, c.lrh(c.grh(ud), global_route=True)),
        (c.ERF, c.erf(c.infiniband(PORT), extensions=2)), (c.ERF, c.erf(c.roce(PORT), 2)),
        (c.ERF, c.erf(bytes(16) + c.infiniband(OMNI_PATH), 28)),
    ]:
        yield c.pcap(link, [frame], ">", nanoseconds=False)
        yield c.section() + c.interface(link, resolution=9, offset=1) + c.packet(frame, 5)
    yield c.section() + c.interface(c.RAW_IP) + c.block(3, struct.pack("<I", len(ipv4)) + ipv4)
    yield (c.section(">") + c.interface(c.RAW_IP, ">", description=b"a port")
           + c.packet(ipv4, 5, order=">"))
    yield c.fabric_capture([(c.sa(c.GET_TABLE, 0x11, 1), 2, 1), *((s, 1, 2) for s in SEGMENTS)])
    yield c.fabric_capture([(c.cm(0x10, 1), 1, 2), (c.cm(0x11, 2, 1), 2, 1),
                            (c.cm(0x13, 2, 1), 2, 1), (c.cm(0x12, 1, 2), 1, 2)])
    yield c.fabric_capture([(c.directed(c.GET, 0x15, 1, [0] + [1] * 20),), (PORT,)])
    yield from wrapped(c.roce(c.cm(0x10, 1), psn=1))
    yield from stories()
    yield smps.capture(smps.aggregate(c.GET, *PARTS, route=[0, 1]), AGGREGATE,
                       smps.smp(c.TRAP, smps.NOTICE, smps.notice(256, 7, smps.bad_m_key(9, 1))))
    for l4 in (MANAGEMENT, LOCAL, GLOBAL):
        yield capture(packet_16b(OMNI_PATH, 0xABCDEF, 0x12345, l4))


def wrapped(frame: bytes) -> Iterator[bytes]:
    for tunnel in c.TUNNELS:
        yield c.pcap(c.ETHERNET, [frame, c.tunnelled(c.tunnelled(frame, tunnel), tunnel, 6)])
    mirror = struct.pack(">2B3H2HI", 0, 0, 9, 76, 1, 0, 0x1123, 0)
    yield c.erf(mirror + c.infiniband(PORT)) + c.erf(bytes(8), 48) + c.erf(frame, 2)


def stories() -> Iterator[bytes]:
    """What connections and findings are made of."""
    srp_login = bytes(9) + b"\6" + bytes(4) + b"\1\4"
    for service, data in [(4420, b"\0\0\3\0"), (987, b"\x91\x1b\xe9\x0b"), (3260, b""),
                          (20049, b"\xf6\xab\x0e\x18"), (1, srp_login)]:
        request = struct.pack(">Q124x2B34x", 0x0106 << 16 | service, 0, 0x40) + data
        answers = [c.cm(0x13, 2, 1, bytes(28) + data)] * 2 + [
            c.cm(0x12, 2, 1, struct.pack(">2H72x", 0, 28) + data)]
        frames = [c.roce(c.cm(0x10, 1, 0, request)),
                  *(c.roce(answer, "10.0.0.2", "10.0.0.1") for answer in answers)]
        yield c.pcap(c.ETHERNET, frames)
    yield c.pcap(c.ETHERNET, [*frames[:2], c.roce(bytes(8), opcode=4, qp=0),
                              c.roce(c.cm(0x14, 1, 2)), c.roce(c.cm(0x15, 1, 2))])
    node = struct.pack(">4B3Q8xB", 1, 1, 2, 36, 1, 1, 1, 1)
    ports = (struct.pack(">16x2H9x4BBxB", 2, state, 3, 3, 1, 0x70 | state, 0x50, 0x47)
             for state in (4, 1, 4))
    yield c.fabric_capture([
        (c.directed(c.GET_RESP, 0x11, 1, [0, 1], node),),
        *((c.directed(c.GET_RESP, 0x15, 1, [0, 1], port, modifier=n),)
          for port in ports for n in (0, 1))])
    yield c.fabric_capture([
        *((c.mad(c.PERF, c.GET_RESP, 0x12, 1, bytes(41) + bytes([1, 0, 0, n])),) for n in (1, 2)),
        (c.smp(c.TRAP, 2, 1, struct.pack(">B3x2H", 0x81, 129, 3)),),
        (c.sa(c.SET, 0x38, 1, bytes(range(52)), mask=0xFFFF), 2, 1),
        (c.sa(c.GET_RESP, 0x38, 1, status=0x200), 1, 2),
        (c.sa(c.GET_RESP, 0x38, 2, bytes(range(16))), 1, 2)])


def hex() -> Iterator[bytes]:
    for data in (PORT, PATH, TABLE, OMNI_PATH, AGGREGATE, c.roce(PORT), bytes(64) + PORT):
        rows = [(at, data[at:at + 16]) for at in range(0, len(data), 16)]
        yield data
        yield data.hex().encode()
        yield ("rcv buf\r\n" + "".join(f"> {row.hex(' ', -2)}\r\n\r\n" for _, row in rows)).encode()
        yield "".join(f"{at:04x}  {row.hex(' ')}\n" for at, row in rows).encode()
        yield f"char mad[] = {{ {', '.join(map('{:#x}'.format, data))} }};".encode()
        yield repr(data).encode()
        yield "".join(f'"{row.hex()}" +\n' for _, row in rows).encode()
    frames = (c.roce(bytes(8), opcode=4, qp=9), c.ethernet(bytes(46), 0x0806), c.roce(PORT))
    yield "".join(frame.hex() + "\n" for frame in frames).encode()
    yield b"Frame (4 bytes):\n\t0x0000:  4520 4142  E.AB\nmad data\n0000 0001 0002\n"
    yield b"00000000  01 01 01 01 41 42  |....AB|\n*\n0000000c  00\n0000000d\n"


def topology() -> Iterator[bytes]:
    yield fat_tree(2, 1, 2).encode()
    yield b"""# Initiated from node 0000000000000010 port 0000000000000011
vendid=0x2c9
devid=0xd2f0
sysimgguid=0x20
switchguid=0x20(20)
Switch	8 "S-0000000000000020"		# "leaf" enhanced port 0 lid 2 lmc 0
[1]	"H-0000000000000010"[1](11) 		# "host HCA-1" lid 4 4xHDR
[2]	"R-0000000000000030"[2](31) 		# "router" lid 8 1xSDR

caguid=0x10
Ca	2 "H-0000000000000010"		# "host HCA-1"
[1](11) 	"S-0000000000000020"[1]		# lid 4 lmc 1 "leaf" lid 2 4xHDR

rtguid=0x30
Rt	2 "R-0000000000000030"		# "router"
[2](31) 	"S-0000000000000020"[2]		# lid 8 lmc 0 "leaf" lid 2 4xFDR10
"""
    yield b"""
CA     4  1 0x0000000000000011 4x EDR - SW     2  1 0x0000000000000020 ( 'host' - 'leaf' )
SW     2  1 0x0000000000000020 4x EDR - CA     4  1 0x0000000000000011 ( 'leaf' - 'host' )
SW     2  2 0x0000000000000020 4x ???                                    'leaf'
"""
    yield b"""width=3
speed=7
extspeed=1
hcaguids=0x100
Hca 2 "host"
[1] "leaf"[1] w=16 s=2 e=2
[2] "leaf"[2][ext 4]
Switch 4 "leaf"
"""
    yield ("\ufeff\x1b[1mSwitch\x1b[0m\u00a02 \u201cleaf\u201d\n[1] \u201chost\u201d[1]\n"
           "Ca 1 \u201chost\u201d\n").encode()


def typed() -> Iterator[bytes]:
    yield from b"""PathRecord dgid=fe80::2:c903:0:1
PathRecord sgid=::ffff:10.0.0.1
PathRecord mtu=2048
PathRecord rate=10
PathRecord reversible=yes
NodeRecord node_info.node_guid=0002:c903:0000:0001
NodeRecord node_description=host HCA-1
MCMemberRecord join_state=FullMember,0x4
PKeyTable p_key_block[3]=0x8001
PortStatus link_quality_indicator=Good
PaGroupInfo image_id.image_offset=0xffffffff
ServiceRecord service_data8=1,2,3
ServiceRecord service_key=000102030405060708090a0b0c0d0e0f
ibwire port: lid=2 lmc=1 number=1 guid=0x11 node_guid=0x10 prefix=0xfe80000000000000
ibwire port: base_version=0x80 sm_lid=1 sm_sl=0 sm_gid=fe80::1 p_key=0xffff p_key=0""".splitlines()


def conditions() -> Iterator[bytes]:
    yield from b"""port_state=Down
symbol_error_counter>0 or link_downed_counter>0
node_description~gpu07 and not node_type=Switch
destination_ip=10.0.0.7 && !(destination_port==4420 || protocol=NFS)
latency>1.5ms or time<=2027-01-02T07:01:57.4+01:00 or time>07:01
capability_mask has IsSM|IsTrapSupported and header.status & 0x700
rate>=25 and mtu!="2048 bytes" or link_width_active<4x
initial_path[1]=3 or entries[2].weight<9 or sdgid>fe80::1
data~00ff or private_data.data~5e or data_details.lid_addr or m_key=0
part_attribute=PortInfo and part_records[0].lid>0xffff or modifier.count>1
port_entries[1].vls[0].vl_xmit_data>0 or port_select_mask[3]&2
part_records,port_entries.vls,modifier.port
class=sa and attribute=path and PathRecord.slid and source.gid=::1
frame,time,lid,node_info,weight,private_data,m_key,data,bytes""".splitlines()


def encoder() -> Iterator[bytes]:
    yield from b"""{"attribute":"PathRecord","records":[{"slid":2,"dgid":"fe80::1","mtu":"2048"}]}
{"class":"SubnDR","method":"GetResp","attribute":"PortInfo","header":{"direction":true,\
"hop_count":1,"initial_path":[0,1],"m_key":"0x5"},"records":[{"lid":4,"link_speed":"Unknown"}]}
{"time":"2027-01-02T07:01:57.3Z","source":{"lid":1,"sl":2},"destination":{"gid":"::1","qp":1},\
"method":"GetTableResp","attribute":"NodeRecord","records":[{"node_info":{"num_ports":2}},\
{"node_description":"a\\u001b\\ufffd"}]}
{"attribute":"REQ","records":[{"service_id":"0x1061144","private_data":{"ip_version":4,\
"source_ip":"10.0.0.1","consumer_data":"00"}}],"consumer":{"protocol":"NVMe-oF","queue_id":0}}
{"class":"Subn","method":"Trap","attribute":"Notice","records":[{"is_generic":1,\
"trap_number":128,"data_details":{"lid_addr":3}}]}
{"method":"GetMulti","attribute":"MultiPathRecord","header":{"component_mask":"0x8"},\
"records":[{"sdgid":["::1","::2"]}]}
{"method":"GetResp","attribute":"opa::NodeRecord","header":{"base_version":128,"status":0}}
{"class":"Subn","method":"Set","attribute":"opa::Aggregate","source":{"lid":74565},\
"records":[{"part_attribute_id":"0x87","part_words":2,"part_modifier":"0x02000001",\
"part_records":[{"port_state":"Armed"},{"port_state":"Active"}]}]}
{"method":"GetResp","attribute":"opa::DataPortCounters","records":[{"vl_select_mask":"0x1",\
"port_select_mask":["0x0","0x0","0x0","0x2"],"port_entries":[{"vls":[{"vl_xmit_data":5}]}]}]}
{"method":"GetTableResp","attribute":"opa::PaGroupList","records":[{"group_name":"All"}]}
[{"class":"0x30","attribute":"0x99","header":{"oui":"0x2c9"},"data":"abcd"}]""".splitlines()
