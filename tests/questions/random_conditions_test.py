"""Seeded random conditions, against `tshark -Y` and against a plain evaluation of our JSON.

They run on a sweep of a real OpenSM, on the samples if their folder is given, and on every record.
IBWIRE_ROUNDS multiplies their number.
"""

import operator
import os
import random
import re
import unittest
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import plain
from inputs import EXAMPLES, FolderTest, every_record, samples
from lab.fat_tree import fat_tree
from lab.sweep import recorder, sweep
from support.commands import IBWIRE, output_of

ROUNDS = int(os.environ.get("IBWIRE_ROUNDS", "1"))
ORDERS = ["=", "!=", "<", "<=", ">", ">="]

# Our names, and tshark's. Each is one number, whose code is its meaning.
HEADER = {
    "frame": "frame.number", "header.tid": "infiniband.mad.transactionid",
    "header.attribute_id": "infiniband.mad.attributeid", "class": "infiniband.mad.mgmtclass",
    "header.attribute_modifier": "infiniband.mad.attributemodifier",
    "method": "infiniband.mad.method",
    "hop_count": "infiniband.smpdirected.hopcount", "source.lid": "infiniband.lrh.slid",
    "destination.lid": "infiniband.lrh.dlid", "component_mask": "infiniband.sa.componentmask",
    "destination.qp": "infiniband.bth.destqp",
}
RECORDS = {ours: "infiniband." + theirs for ours, theirs in {
    "port_state": "portinfo.portstate", "port_physical_state": "portinfo.portphysicalstate",
    "master_sm_lid": "portinfo.mastersmlid", "node_type": "nodeinfo.nodetype",
    "num_ports": "nodeinfo.numports", "node_guid": "nodeinfo.nodeguid",
    "linear_fdb_top": "switchinfo.linearfdbtop", "port_state_change": "switchinfo.portstatechange",
    "PathRecord.dlid": "pathrecord.dlid", "mlid": "mcmemberrecord.mlid",
    "PortCounters.port_xmit_data": "portcounters.portxmitdata", "REQ.local_qpn": "cm.req.localqpn",
    "REQ.starting_psn": "cm.req.startpsn", "REP.remote_comm_id": "cm.rep.remotecommid",
    "destination_port": "cm.req.serviceid.dport",
}.items()}
THEIRS = HEADER | RECORDS

# tshark reads records in segments, in SMP Gets, in errors and outside a mask, where we see none.
SINGLE = "!(infiniband.rmpp.rmppflags & 1) && !(infiniband.mad.method == 0x92)"


class RandomConditions(FolderTest):
    @classmethod
    def setUpClass(cls):
        folder = FolderTest()
        folder.setUp()
        cls.addClassCleanup(folder.doCleanups)
        trace = folder.folder / "sweep.pcapng"
        sweep(fat_tree(2, 2, 2), recorder(IBWIRE, trace))
        files = [trace, EXAMPLES / "failed-join.pcapng", *samples()]
        cls.real = output_of("mergecap", "-a", "-w", "-", *files)

    def test_against_tshark(self):
        path = self.file("real.pcapng", self.real)
        options = [word for name in THEIRS.values() for word in ("-e", name)]
        table = output_of("tshark", "-r", path, "-Y",
                          f"infiniband.mad.baseversion == 1 && {SINGLE}",
                          "-T", "fields", *options).decode()
        rows = {int(line.split("\t")[0]): dict(zip(THEIRS, line.split("\t")))
                for line in table.splitlines()}
        messages = {m["frame"]: m for m in self.decode(self.real) if m["frame"] in rows}
        whole = {frame for frame, m in messages.items()
                 if m["records"] and (m["class"] != "SubnAdm" or m["method"].endswith("Resp"))}
        seen = {name: sorted({int(row[name], 0) for row in rows.values() if row[name]})
                for name in THEIRS}
        chance = random.Random(17)

        def make_term():
            name = chance.choice([name for name in THEIRS if seen[name]])
            return plain.Term(name, chance.choice(ORDERS), hex(chance.choice(seen[name])))

        def their_term(term):
            field = THEIRS[term.name]
            text = f"{field} {'==' if term.sign == '=' else term.sign} {term.value}"
            # For a service that is not RDMA CM's, tshark has no port and ours is zero.
            holds_for_zero = (plain.ORDERS | {"!=": operator.ne})[term.sign](0, int(term.value, 0))
            if term.name == "destination_port" and holds_for_zero:
                return f"({text} || (infiniband.cm.req.localqpn && !{field}))"
            return text

        def their_frames(tree):
            text = output_of("tshark", "-r", path, "-T", "fields", "-e", "frame.number", "-Y",
                             plain.spelt(tree, their_term, plain.SIGNS))
            return set(map(int, text.split()))

        trees = [plain.random_tree(chance, make_term) for _ in range(24 * ROUNDS)]
        telling = 0
        with ThreadPoolExecutor(2) as pool:
            for tree, theirs in zip(trees, pool.map(their_frames, trees)):
                text = plain.spelt(tree, plain.our_term, chance.choice([plain.WORDS, plain.SIGNS]))
                both_see = whole if any(name in text for name in RECORDS) else messages.keys()
                ours = self.ibwire("decode", path, "--where", text, "-f", "frame",
                                   "--csv").split()[1:]
                ours = set(map(int, ours)) & both_see
                self.assertEqual(ours, theirs & both_see, text)
                telling += 0 < len(ours) < len(both_see)
        self.assertGreater(telling, len(trees) // 4)

    def check_plainly(self, data, count):
        messages = self.decode(data, "--show-keys")
        tables = [plain.rows_of(message) for message in messages]
        values = defaultdict(list)
        for row in (row for rows in tables for row in rows[:20]):
            for name, value in row.names():
                values[name].append(value)
        del values["time"]
        chance = random.Random(len(messages))
        names = sorted(values)

        def make_term():
            name = chance.choice(names)
            value = chance.choice(values[name])
            kinds = {plain.meaning(each)[0] for each in set(values[name])}
            if isinstance(value, str) and re.search(r"[^ -~]|^$", value):
                return make_term()
            if name.endswith("description") and kinds == {"text"} and chance.random() < 0.5:
                return plain.Term(name, "~", value[1:5].upper())
            # The JSON does not tell the codes behind names, nor a quantity that has no name.
            is_code = isinstance(value, str) and value.startswith("0x") and len(value) <= 6
            sorts = "text" not in kinds and not is_code and len(kinds - {"number"}) <= 1
            is_number = kinds == {"number"} and not is_code
            return plain.Term(name, chance.choice((ORDERS if sorts else ORDERS[:2])
                                                  + ["&"] * is_number), value)

        telling = 0
        for _ in range(count):
            tree = plain.random_tree(chance, make_term)
            text = plain.spelt(tree, plain.our_term, plain.WORDS)
            matches = ((message, [row.record for row in rows if plain.holds(tree, row)])
                       for message, rows in zip(messages, tables))
            expected = [message | {"records": [record for record in records if record is not None]}
                        for message, records in matches if records]
            found = self.decode(data, "--show-keys", "--where", text)
            self.assertEqual([m["frame"] for m in found], [m["frame"] for m in expected], text)
            self.assertTrue(found == expected, text)
            telling += 0 < len(expected) < len(messages)
        self.assertGreater(telling, count // 4)
        return values

    def test_real_traffic_against_its_json(self):
        self.check_plainly(self.real, 20 * ROUNDS)

    def test_every_record_against_its_json(self):
        self.check_plainly(every_record(2), 40 * ROUNDS)

    def test_a_condition_reaches_every_layout_those_of_requests_too(self):
        data = every_record(2)
        wanted = defaultdict(set)
        for message in self.decode(data):
            leaves = plain.leaves({"records": message["records"]})
            if path := next((path for path, value in leaves if type(value) is int), None):
                wanted[".".join(path)].add(message["frame"])
        for name, frames in wanted.items():
            found = self.decode(data, "--where", f"{name}=0 or {name}!=0", "-f", "frame")
            self.assertLessEqual(frames, {row["frame"] for row in found}, name)

    def test_every_key_of_the_json_can_be_named(self):
        data = every_record(6)
        wanted = defaultdict(set)
        for message in self.decode(data, "--show-keys"):
            for path, _ in plain.leaves(message):
                wanted[".".join(path)].add(message["frame"])
        names = sorted(wanted)
        for start in range(0, len(names), 250):
            some = names[start:start + 250]
            found = defaultdict(set)
            for row in self.decode(data, "--show-keys", "-f",
                                   ",".join(dict.fromkeys(["frame", *some]))):
                for name in row:
                    found[name].add(row["frame"])
            for name in (name for name in some if name.startswith(("records", "consumer"))):
                self.assertLessEqual(wanted[name], found[name], name)


unittest.main()
