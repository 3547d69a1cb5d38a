"""`get` and `discover` on a fabric that the real opa-fm has configured, beside opasmaquery."""

import json
import re
import tempfile
import unittest
from pathlib import Path

from lab.opa_fm import OpaFabric
from support.commands import IBWIRE, output_of, tshark_fields

# Parallel cables, idle ports, and narrow links.
TOPOLOGY = """
Hca 1 "node0"
[1] "leaf0"[1] # 4x25Gb
Hca 1 "node1"
[1] "leaf0"[2] # 2x25Gb
Hca 1 "node2"
[1] "leaf1"[1] # 4x25Gb
Switch 6 "leaf0"
[3] "spine0"[1] # 4x25Gb
[4] "spine1"[1] # 4x25Gb
[5] "spine1"[3] # 4x25Gb
Switch 4 "leaf1"
[3] "spine0"[2] # 4x25Gb
[4] "spine1"[2] # 4x25Gb
Switch 3 "spine0"
Switch 48 "spine1"
[48] "spine0"[3] # 1x25Gb
"""
SETTINGS = {"Sm/Lmc": 1, "Sm/CongestionControl/Enable": 1, "Sm/AdaptiveRouting/Enable": 1}

# opasmaquery's type, the node, its options, and for each attribute that it prints, `get`'s options.
QUERIES = [
    ("bfrctrl", "leaf0", "-m 1", "bfrctrl --port 1"),
    ("conginfo", "node2", "", "conginfo"),
    ("desc", "node2", "", "desc"),
    ("nodedesc", "leaf1", "", "nodedesc"),
    ("hficongcon", "node2", "-b 1,1", "hficongcon --block 1"),
    ("hficonglog", "node2", "", "hficonglog"),
    ("hficongset", "node2", "", "hficongset"),
    ("linfdb", "leaf0", "", "linfdb"),
    ("mcfdb", "leaf0", "", "mcfdb"),
    ("portgroup", "leaf0", "", "portgroup"),
    ("portgroupfdb", "leaf0", "", "portgroupfdb"),
    ("nodeaggr", "leaf1", "", "nodeinfo", "nodedesc"),
    ("nodeinfo", "node2", "", "nodeinfo"),
    ("node", "spine1", "", "nodeinfo"),
    ("portinfo", "node2", "", "portinfo"),
    ("portinfo", "leaf0", "-m 0", "portinfo --port 0"),
    ("portinfo", "leaf0", "-m 2", "portinfo --port 2"),
    ("portinfo", "leaf0", "-m 6", "portinfo --port 6"),
    ("pstateinfo", "spine1", "-m 48", "pstateinfo --port 48"),
    ("pkey", "node2", "", "pkeys"),
    ("pkey", "leaf0", "-m 2", "pkeys --port 2"),
    ("slsc", "node2", "", "slsc"),
    ("scsl", "node2", "", "scsl"),
    ("scsc", "leaf0", "-m 1,3", "scsc --input-port 1 --port 3"),
    ("scvlt", "leaf0", "-m 3", "scvlt --port 3"),
    ("scvlnt", "leaf0", "-m 3", "scvlnt --port 3"),
    ("scvlr", "node2", "", "scvlr"),
    ("sminfo", "node0", "", "sminfo"),
    ("swaggr", "leaf1", "", "nodeinfo", "swinfo"),
    ("swconglog", "leaf0", "", "swconglog"),
    ("swcongset", "leaf0", "", "swcongset"),
    ("swinfo", "leaf0", "", "swinfo"),
    ("swportcong", "leaf0", "", "swportcong"),
    ("vlarb", "leaf0", "-m 3", "vlarb --port 3 --block 0-3"),
    ("ledinfo", "leaf0", "-m 1", "ledinfo --port 1"),
]
OTHER_TYPES = {"cableinfo", "ibnodeinfo"}  # They print no fields, and have tests of their own.

# Our name for the end of theirs, where the two differ by more than case and punctuation.
RENAMED = {
    "VL.s2.Cap": "vl_cap_count", "Violations.M_Key": "m_key_violations",
    "Violations.P_Key": "p_key_violations", "Violations.Q_Key": "q_key_violations",
    "SM_TrapQP.QueuePair": "sm_trap_qp", "SA_QP.QueuePair": "sa_qp",
    "PassThroughControl.EgressPort": "pass_through_egress_port",
    "DRControl": "pass_through_dr_control", "IPAddrIPV6.addr": "ip_addr_ipv6",
    "IPAddrIPV4.addr": "ip_addr_ipv4", "SMStateCurrent": "sm_state", "LedInfo": "led_mask",
    "LftBlock.Port": "port_block", "MftBlock.PortMask": "port_mask_block",
    "PartitionTableBlock.AsReg16": "p_key_block", "SLSCMap.SC": "map", "SCSLMap.SL": "map",
    "SCSCMap.SC": "map", "SCVLMap.VL": "map", "PgftBlock.Port": "port_group_block",
    "PortMask": "group_block",
}
# Headings; the bits of a mask that is compared whole; and what runs on between two queries.
NOT_COMPARED = re.compile(
    r"(Port|OutputPort|PortGroup|Type|Table Type|pos|[bB]lockNum|Ingress Port|Egress Port)$"
    r"|(PortMode|PortErrorAction|CapabilityMask3?|DiagCode|PartitionTableBlock)\.s\."
    r"|ActCount|ElapsedTime")


def folded(name):
    return re.sub(r"[^a-z0-9]", "", name.lower())


def plain(value):
    """A number, from any of the ways in which either program writes one."""
    if isinstance(value, int):
        return int(value)
    text = value.replace(" ", "")
    if re.fullmatch(r"0x[0-9a-f]+|[0-9a-f]{64}", text):
        return int(text, 16)
    return int(text) if text.isdigit() else value


def leaves(name, value):
    if isinstance(value, dict):
        for inner, each in value.items():
            yield from leaves(inner, each)
    elif isinstance(value, list):
        for each in value:
            yield from leaves(name, each)
    else:
        yield name, value


class Nodes(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.fabric = cls.enterClassContext(OpaFabric(TOPOLOGY, sm_node="node0", settings=SETTINGS))
        nodes = map(json.loads, cls.ask(IBWIRE, "sa", "node", "--json").splitlines())
        cls.lids = {node["node_description"]: node["lid"] for node in nodes}
        layouts = map(json.loads, output_of(IBWIRE, "layout", "--opa", "--json").splitlines())
        cls.codes = {field["name"]: field["values"] for layout in layouts
                     for field in layout["fields"] if field["type"] == "enum"}

    @classmethod
    def ask(cls, *command):
        return cls.fabric.run(*map(str, command), node="node1").stdout

    def get(self, node, *requests):
        """Each field's values, in order, with a number for each name of a code."""
        fields = {}
        for request in requests:
            for line in self.ask(IBWIRE, "get", *request.split(), "--name", node, "--json",
                                 "--show-keys").splitlines():
                record = json.loads(line)
                del record["target"]
                for name, value in leaves("", record):
                    value = self.codes.get(name, {}).get(value, value)
                    fields.setdefault(folded(name), []).append(plain(value))
        return fields

    def theirs(self, text, ours):
        """(our name, index, value) for each line that `opasmaquery -g` prints."""
        first = 0  # The index that a heading has given.
        for label, value in re.findall(r"^ *(.+?)\.* ?: *(.*?) *$", text, re.M):
            indices = [int(each) for each in re.findall(r"\[(\d+)\]", label)]
            path = re.sub(r"\[\d+\]| \(.*", "", label)
            index = indices[-1] if indices and not path.startswith("Port.") else 0
            if path == "Table Type":
                first = {"Low": 0, "High": 128}.get(value.split()[0], 256)
            if path == "PortGroup":
                first = plain(value)
            if path == "NodeType":
                value = {"FI": 1, "SW": 2}[value]
            if NOT_COMPARED.match(path) or (path == "LID" and "lid" not in ours):
                continue
            if half := re.search(r"VL([01])_to_MTU", path):
                yield "neighbormtus", 2 * index + int(half[1]), plain(value)
                continue
            words = [word for word in path.split(".") if not re.fullmatch(r"[su]\d?", word)]
            whole = words[-1].startswith("AsReg")
            names = [name for end, name in RENAMED.items() if path.endswith(end)]
            names += ["".join(words[start:-1] if whole else words[start:])
                      for start in range(len(words))]
            name = next((name for name in map(folded, names) if name in ours), None)
            if name or not whole:  # A word of several fields, each of which follows.
                yield name or label, index + first * (name != "matrix"), plain(value)

    def test_each_type_of_opasmaquery(self):
        usage = self.fabric.run("opasmaquery", "--help", check=False)
        listed = re.findall(r"^ {9}(\w+) *: ", usage.stdout + usage.stderr, re.M)
        self.assertEqual(set(listed), {query[0] for query in QUERIES} | OTHER_TYPES)

    def test_get_prints_what_opasmaquery_prints(self):
        for kind, node, options, *requests in QUERIES:
            with self.subTest(kind, node=node, options=options):
                ours = self.get(node, *requests)
                text = self.ask("opasmaquery", "-o", kind, "-l", self.lids[node], "-g",
                                *options.split())
                theirs = list(self.theirs(text, ours))
                self.assertTrue(theirs)
                self.assertEqual([(name, index, value, ours.get(name, [])[index:index + 1])
                                  for name, index, value in theirs
                                  if ours.get(name, [])[index:index + 1] != [value]][:12], [])

    def test_a_cable(self):
        memory = bytes(self.get("leaf0", "cableinfo --port 3 --address 128,192")["cablebytes"])
        text = self.ask("opasmaquery", "-o", "cableinfo", "-l", self.lids["leaf0"], "-m", 3, "-g")
        # Where SFF-8636 has them, from byte 128.
        for label, start, end in ("Name", 20, 36), ("PN", 40, 56), ("Rev", 56, 58), ("SN", 68, 84):
            value = memory[start:end].decode().strip()
            self.assertTrue(value)
            self.assertRegex(text, rf"(?m)^Cable\w*{label}\.* : {value} *$")

    def test_infinibands_node_info_says_the_same(self):
        ours = self.get("node2", "nodeinfo")
        text = self.ask("opasmaquery", "-o", "ibnodeinfo", "-l", self.lids["node2"])
        theirs = {folded(name): [plain(value)] for name, value in re.findall(r"(\w+): (\w+)", text)}
        theirs["nodetype"] = [{"FI": 1, "SW": 2}[theirs.pop("type")[0]]]
        renamed = {"ports": "numports", "portnum": "localportnum", "smaversion": "classversion"}
        self.assertEqual({renamed.get(name, name): each for name, each in theirs.items()}, ours)

    def test_opaportinfo(self):
        for node, port in ("node1", 1), ("node2", 1), ("leaf0", 2):
            ours = self.get(node, f"portinfo --port {port}")
            where = [] if node == "node1" else ["-l", self.lids[node], "-m", port]
            text = self.ask("opaportinfo", *where)
            # It has no -g, but is otherwise the text whose fields are compared above.
            same = self.ask("opasmaquery", "-o", "portinfo", *where)
            self.assertEqual(text.splitlines()[3:], same.splitlines()[2:])
            for label, name in [("BaseLID", "lid"), ("SMLID", "mastersmlid"), ("LMC", "lmc"),
                                ("NeighborNodeGuid", "neighbornodeguid"),
                                ("NeighborPortNum", "neighborportnum"),
                                ("Capability", "capabilitymask"),
                                ("PortErrorActions", "porterroraction"),
                                ("OverallBufferSpace", "overallbufferspace")]:
                self.assertEqual([plain(re.search(rf"\b{label}: +(\w+)", text)[1])], ours[name])
            self.assertRegex(text, rf"LinkWidth +Act: {ours['linkwidthactive'][0].bit_length()} ")

    def test_a_query_by_what_opa_fm_compares_wrongly_finds_what_the_table_has(self):
        for record, field in [("node", "local_port_num"), ("dtree", "node_description"),
                              ("dtree", "guid"), ("scsc", "output_port"), ("sminfo", "priority"),
                              ("swinfo", "port_group_top"), ("portgroupfdb", "block_num"),
                              ("portinfo", "capability_mask")]:
            def rows(*query):
                lines = self.ask(IBWIRE, "sa", record, *query, "-f", f"lid,{field}", "--json")
                return [json.loads(line) for line in lines.splitlines()]
            with self.subTest(record, field=field):
                table = rows()
                value = max(row[field] for row in table)
                self.assertEqual(rows(f"{field}={value}"),
                                 [row for row in table if row[field] == value])

    def test_a_route_and_a_guid_reach_the_same_node(self):
        by_name = self.get("node2", "nodeinfo")
        for way in ["--route", "0,1,3,2,1"], ["--guid", hex(by_name["portguid"][0])]:
            record = json.loads(self.ask(IBWIRE, "get", "nodeinfo", *way, "--json"))
            self.assertEqual([plain(record["node_guid"])], by_name["nodeguid"])

    def test_discover_finds_what_was_loaded(self):
        for options in "", "--by sa", "--by route", f"--by route --lid {self.lids['spine1']}":
            found = json.loads(self.ask(IBWIRE, "discover", "--json", *options.split()))
            self.assertEqual(cables_in(found), loaded_cables())
            self.assertEqual(lids_in(found), self.lids)

    def test_its_output_loads_again(self):
        text = self.ask(IBWIRE, "discover")
        again = output_of(IBWIRE, "discover", "--opa", "--fake", "-", data=text.encode())
        self.assertEqual(again.decode(), text)


def cables_in(found):
    return {(frozenset((end["node_description"], end["port_num"])
                       for end in (cable["from"], cable["to"])),
             cable["link"]["link_width_active"] + cable["link"]["link_speed"])
            for cable in found["cables"]}


def lids_in(found):
    return {node["node_description"]: node["end_ports"][0]["lid"] for node in found["nodes"]}


def loaded_cables(without=None):
    cables = set()
    for node, lines in re.findall(r'^\w+ \d+ "(\w+)"\n((?:\[.*\n)*)', TOPOLOGY, re.M):
        for port, peer, far, link in re.findall(r'\[(\d+)\] "(\w+)"\[(\d+)\] # (.*)', lines):
            if without not in (node, peer):
                cables.add((frozenset([(node, int(port)), (peer, int(far))]), link))
    return cables


class Groups(unittest.TestCase):
    def test_new_groups_have_their_own_mgids_and_outlast_a_sweep(self):
        with OpaFabric(TOPOLOGY, sm_node="node0") as fabric:
            made = {json.loads(fabric.run(IBWIRE, "mcast", "join", "new", "--json",
                                          node="node1").stdout)["mgid"] for _ in range(2)}
            self.assertEqual([mgid[:11] for mgid in made], ["ff12:0:8001"] * 2)
            fabric.change("down", "node1")
            fabric.run(IBWIRE, "sa", "sminfo", node="node2")

    def test_members_that_an_sm_key_hides_are_not_shown_as_none(self):
        with OpaFabric(TOPOLOGY, sm_node="node0", settings={"Sm/SmKey": "0x1234"}) as fabric:
            fabric.run(IBWIRE, "mcast", "join", "ff12::7", node="node1")
            listed = fabric.run(IBWIRE, "mcast", "list", "mgid=ff12::7", "--json", node="node1")
        self.assertNotIn("members", json.loads(listed.stdout))


class Sweeps(unittest.TestCase):
    def test_a_capture_of_opa_fm_shows_the_fabric_as_it_last_was(self):
        with tempfile.TemporaryDirectory() as folder:
            capture, first = Path(folder) / "sweeps.pcapng", Path(folder) / "first.pcapng"
            with OpaFabric(TOPOLOGY, sm_node="node0", record=capture) as fabric:
                fabric.change("down", "spine0")
                listed = fabric.run("opasaquery", "-o", "node", node="node2").stdout
            lids = {name: int(lid, 16)
                    for lid, name in re.findall(r"LID: (\w+) .* (\w+)$", listed, re.M)}
            found = json.loads(output_of(IBWIRE, "discover", "--from", capture, "--json"))
            self.assertEqual(cables_in(found), loaded_cables(without="spine0"))
            self.assertEqual(lids_in(found), lids)

            [end], *_ = tshark_fields(capture.read_bytes(), "frame.number",
                                      where="opa.notice.trapnumber == 128")
            output_of("editcap", "-r", capture, first, f"1-{end}")
            found = json.loads(output_of(IBWIRE, "discover", "--from", first, "--json"))
            self.assertEqual(cables_in(found), loaded_cables())


if __name__ == "__main__":
    unittest.main()
