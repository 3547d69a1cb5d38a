"""--names and --node, on the fabric of examples/cluster.topo."""

import json
import struct
import unittest

from inputs import EXAMPLES, FolderTest
from support import captures as c

# node0 (LID 2) and node1 (5) are on leaf0 (1); node2 (6) and node3 (7) on leaf1 (3). Port 3 of each
# leaf goes to spine0 (4).
TOPOLOGY = EXAMPLES / "cluster.topo"
LEAF1, NODE2_PORT = 0x200001, 0x100005


def node_info(route, node_guid, port_guid):
    record = struct.pack(">4B3Q", 1, 1, 1, 1, 0, node_guid, port_guid)
    return (c.directed(c.GET_RESP, 0x11, 9, route, record),)


MESSAGES = [
    (c.directed(c.GET, 0x11, 1, [0, 1, 3, 2]),),
    node_info([0, 1, 3, 2], LEAF1, LEAF1),
    (c.smp(c.GET, 0x15, 2), 2, 3),
    (c.sa(c.GET_RESP, 0x35, 3, bytes(8) + struct.pack(">2Q16x2H", 0xFE80 << 48, NODE2_PORT, 6, 99)),
     1, 2),
    (c.directed(c.GET, 0x11, 4, [0, 1, 2, 1]),),  # On through a host, which forwards nothing.
]
CAPTURE = c.fabric_capture(MESSAGES)


class Names(FolderTest):
    def ends(self, *options, data=CAPTURE):
        text = self.ibwire("decode", self.file("in.pcap", data), "--json", *options)
        return [(m["source"].get("name"), m["destination"].get("name"))
                for m in map(json.loads, text.splitlines())]

    def test_a_shortened_smp_has_a_name_only_if_its_hops_are_there(self):
        frames = [c.erf(c.infiniband(*MESSAGES[0]))]
        for size, shown in (132, '0,1,3,2 ("leaf1") '), (131, "0,1,3,? SubnDR"), (64, "0,? SubnDR"):
            data = c.pcap(c.ERF, frames, snap=44 + size)
            self.assertIn("DR > " + shown,
                          self.ibwire("decode", "-", "--names", TOPOLOGY, data=data, status=1))
            chosen = self.frames("--names", TOPOLOGY, "--node", "leaf1", data=data, status=1)
            self.assertEqual(chosen, [1] * (size == 132))

    def test_an_smp_cut_in_its_headers_is_not_named_by_a_switch_on_its_way(self):
        for version, size in (b"\x01", 63), (b"\x80", 175):
            frame = c.erf(c.lrh(c.datagram(version + MESSAGES[0][0][1:]), 2, 3))
            [message] = self.decode(c.pcap(c.ERF, [frame], snap=44 + size), "--names", TOPOLOGY,
                                    status=1)
            self.assertEqual(message["destination"]["lid"], 3)
            self.assertNotIn("name", message["destination"])

    def test_a_shortened_smp_says_where_routes_start(self):
        frames = [c.erf(c.infiniband(*node_info([0], LEAF1, LEAF1)))]
        text = self.ibwire("decode", self.file("in.pcap", c.pcap(c.ERF, frames, snap=160)),
                           "--names", TOPOLOGY, status=1)
        self.assertIn('DR < 0 ("leaf1")', text)

    def test_lids_guids_and_routes(self):
        self.assertEqual(self.ends("--names", TOPOLOGY), [
            ("node0", "leaf1"), ("leaf1", "node0"), ("node0", "leaf1"), ("leaf0", "node0"),
            ("node0", None)])
        lines = self.ibwire("decode", "-", "--names", TOPOLOGY, data=CAPTURE).splitlines()
        self.assertIn('DR > 0,1,3,2 ("leaf1") ', lines[0])
        self.assertIn(' node_guid=0x0000000000200001 ("leaf1")', lines[1])
        self.assertIn(' 2 ("node0") > 3 ("leaf1") ', lines[2])
        path = self.decode(CAPTURE, "--names", TOPOLOGY)[3]["records"][0]
        self.assertEqual({key: value for key, value in path.items() if key.endswith("_name")},
                         {"dgid_name": "node2", "dlid_name": "node2"})

    def test_columns_and_conditions(self):
        options = "decode", "-", "--names", TOPOLOGY, "-f", "source.name,dlid"
        self.assertEqual(self.ibwire(*options, "--csv", data=CAPTURE),
                         "source.name,dlid,dlid_name\nleaf0,6,node2\n")
        self.assertEqual(self.ibwire(*options, data=CAPTURE),
                         'source.name  dlid\nleaf0        6 ("node2")\n')
        self.assertEqual(self.frames("--names", TOPOLOGY, "--where", "source.name~leaf",
                                     data=CAPTURE), [2, 4])

    def test_a_node_has_its_directed_routes(self):
        for name in ("leaf1", "LEAF1", hex(LEAF1)):
            self.assertEqual(self.frames("--names", TOPOLOGY, "--node", name, data=CAPTURE),
                             [1, 2, 3])
        self.assertEqual(self.stats(CAPTURE, "--names", TOPOLOGY, "--node", "leaf1")["requests"], 2)
        self.assertIn('did you mean "spine0"?',
                      self.refusal("--names", TOPOLOGY, "--node", "spin0"))
        self.assertIn("--names", self.refusal("--node", "leaf1"))
        self.assertIn("a pipe cannot be read ahead", self.complaint)
        self.assertIn("--where 'source.gid=10.0.0.7 or destination.gid=10.0.0.7'",
                      self.refusal("--node", "10.0.0.7"))

    def test_routes_start_where_the_capture_was_made(self):
        at_node2 = [(c.directed(c.GET, 0x11, 1, [0, 1]),),
                    node_info([0], NODE2_PORT - 1, NODE2_PORT)]
        self.assertEqual(self.ends("--names", TOPOLOGY, data=c.fabric_capture(at_node2))[0],
                         ("node2", "leaf1"))
        elsewhere = c.fabric_capture([node_info([0, 1], LEAF1, LEAF1)])
        self.assertEqual(self.ends("--names", TOPOLOGY, data=elsewhere), [(None, None)])
        self.assertIn("routes have no names", self.complaint)

    def test_a_capture_names_itself_and_a_map_renames(self):
        sweep = self.folder / "sweep.pcapng"
        self.ibwire("discover", "--by", "route", "--fake", TOPOLOGY, "--record", sweep)
        by_topology = self.ibwire("decode", sweep, "--names", TOPOLOGY)
        self.assertIn('DR < 0,1,3,2,2 ("node3")', by_topology)
        self.assertEqual(self.ibwire("decode", sweep, "--names", sweep), by_topology)
        self.assertEqual(self.ends("--names", sweep), self.ends("--names", TOPOLOGY))
        selected = self.ibwire("decode", sweep, "--node", "node3").splitlines()
        self.assertEqual(len(selected), by_topology.count('2,2 ("node3")'))

        names = self.file("map", f'# racks\r\n{LEAF1:#018x} "rack 2\x1b[2J"\r\n')
        renamed = by_topology.replace('("leaf1")', '("rack 2\\x1b[2J")')
        self.assertEqual(self.ibwire("decode", sweep, "--names", names), renamed)
        self.assertEqual(self.ibwire("decode", sweep, "--names", names, "--names", TOPOLOGY),
                         renamed)

    def test_a_map_alone_names_guids_and_says_so(self):
        names = self.file("map", f'{LEAF1:#x} "rack 2"\n')
        record = self.decode(CAPTURE, "--names", names)[1]["records"][0]
        self.assertEqual(record["node_guid_name"], "rack 2")
        self.assertIn("only GUIDs have names", self.complaint)

    def test_files_without_names(self):
        for content, words in [("", "names no node"),
                               ('0x12 "open\n', "line 1: the name has no closing quote"),
                               (c.fabric_capture(MESSAGES[2:3]), "holds no sweep")]:
            self.assertIn(words, self.refusal("--names", self.file("names", content)))
        self.assertIn("second topology", self.refusal("--names", TOPOLOGY, "--names", TOPOLOGY))


unittest.main()
