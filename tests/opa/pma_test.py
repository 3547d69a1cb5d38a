"""The fake's Omni-Path performance agents, read by `ibwire` and by Debian's opapmaquery."""

import csv
import json
import os
import re
import unittest

from catalogue.layouts import pairs
from lab.opa_fm import OpaFabric
from lab.fat_tree import fat_tree

IBWIRE = os.environ["IBWIRE"]

# Our names, with opapmaquery's labels for them.
PORT_COUNTERS = pairs("""
    port_xmit_data=XmitData port_rcv_data=RcvData port_xmit_pkts=XmitPkts port_rcv_pkts=RcvPkts
    port_multicast_xmit_pkts=MCXmtPkts,MCXmitPkts port_multicast_rcv_pkts=MCRcvPkts
    port_xmit_wait=XmitWait sw_port_congestion=CongestionDiscards port_rcv_fecn=RcvFECN
    port_rcv_becn=RcvBECN port_xmit_time_cong=XmitTimeCongestion,XmitTimeCong
    port_xmit_wasted_bw=XmitWastedBW port_xmit_wait_data=XmitWaitData port_rcv_bubble=RcvBubble
    port_mark_fecn=MarkFECN port_rcv_constraint_errors=RcvConstraint,RcvConstraintErrors
    port_rcv_switch_relay_errors=RcvSwRelayErr,RcvSwitchRelay port_xmit_discards=XmitDiscards
    port_xmit_constraint_errors=XmitConstraint,XmitConstraintErrors
    port_rcv_remote_physical_errors=RcvRmtPhysErr,RcvRmtPhysErrors
    local_link_integrity_errors=LocalLinkIntegErr,LocalLinkIntegrity port_rcv_errors=RcvErrors
    excessive_buffer_overrun_errors=ExcBufferOverrun fm_config_errors=FMConfigErrors
    link_error_recovery_counter=LinkErrorRecovery link_downed_counter=LinkDowned
    uncorrectable_errors=UncorrectableErrors""")
VL_COUNTERS = """vl_xmit_data vl_rcv_data vl_xmit_pkts vl_rcv_pkts vl_xmit_wait vl_congestion
    vl_rcv_fecn vl_rcv_becn vl_xmit_time_cong vl_xmit_wasted_bw vl_xmit_wait_data vl_rcv_bubble
    vl_mark_fecn vl_xmit_discards""".split()
NAMES = {label: name for name, labels in PORT_COUNTERS.items() for label in labels.split(",")} | {
    "PortNumber": "port_number", "ErrorCounterSummary": "port_error_counter_summary"}
VLS = [*range(8), 15]
QUALITY = {"Link down": 0, "Poor": 2, "Excellent": 5}


def counts(port):
    """Distinct, and as wide as each counter is. The last of the three narrow ones has 8 bits."""
    wide = {name: (place + 1 << 33) + port for place, name in enumerate(PORT_COUNTERS)}
    return wide | {"link_error_recovery_counter": (1 << 30) + port,
                   "link_downed_counter": (1 << 31) + port, "uncorrectable_errors": 200 + port}


def vl_counts(port, vl):
    return {name: (place + 1 << 40) + 100 * vl + port for place, name in enumerate(VL_COUNTERS)}


def printed(text):
    """The ports that opapmaquery prints, in the shape of our JSON."""
    ports, record = [], {}
    for label, number, rest in re.findall(r"^ *([A-Za-z][A-Za-z. ]*?) +(\d+)\b(.*)", text, re.M):
        label = re.sub("[ .]", "", label)
        flits = re.search(r"\((\d+) Flits", rest)
        if label == "PortNumber":
            ports.append(record := {})
        if label == "VLNumber":
            ports[-1].setdefault("vls", []).append(record := {})
        elif label == "LinkQualIndicator":
            record["link_quality_indicator"] = int(number)
        elif ports:
            name = NAMES[label]
            if record is not ports[-1]:
                name = "vl_" + name.split("port_")[1]
            record[name] = int(flits[1] if flits else number)
    return ports


class Agents(unittest.TestCase):
    def setUp(self):
        self.fabric = self.enterContext(OpaFabric(fat_tree(2, 1, 3), built_in_sm=True))
        nodes = self.ibwire("sa", "node", "--json")
        self.lids = {node["node_description"]: node["lid"] for node in nodes}

    def ibwire(self, *arguments):
        done = self.fabric.run(IBWIRE, *arguments)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def get(self, attribute, node, *options):
        """Each port's own fields."""
        found = self.ibwire("get", attribute, "--name", node, "--json", *options)
        return [entry for each in found for entry in each.get("port_entries", [each])]

    def query(self, kind, node, *options):
        return self.fabric.run("opapmaquery", "-o", kind, "-l", str(self.lids[node]), *options,
                               node="node0")

    def stock(self, node, port, vls=()):
        place = ["counters", node, "--port", str(port)]
        self.fabric.sim(*place, *(f"{name}={count}" for name, count in counts(port).items()))
        for vl in vls:
            self.fabric.sim(*place, *(f"{name}[{vl}]={count}"
                                      for name, count in vl_counts(port, vl).items()))

    def assert_same(self, ours, theirs, fields):
        self.assertEqual([len(port) for port in theirs], [fields] * len(ours))
        for own, other in zip(ours, theirs, strict=True):
            if "link_quality_indicator" in own:
                own = own | {"link_quality_indicator": QUALITY[own["link_quality_indicator"]]}
            self.assertEqual({name: own[name] for name in other}, other)

    def test_port_status(self):
        for node, port in (("node4", 1), ("leaf1", 2)):
            self.stock(node, port, VLS)
            self.fabric.sim("counters", node, "--port", str(port), "link_quality_indicator=2")
            ours = self.get("counters", node, "--port", str(port), "--vl", "0-7,15")
            theirs = self.query("getportstatus", node, "-m", str(port), "-w", "0x80ff")
            self.assert_same(ours, printed(theirs.stdout), 27 + 3)
            self.assertEqual({name: ours[0][name] for name in PORT_COUNTERS}, counts(port))
            self.assertEqual(ours[0]["vls"], [vl_counts(port, vl) for vl in VLS])
            self.assertEqual(ours[0]["port_rcv_data_bytes"], 8 * counts(port)["port_rcv_data"])

    def test_several_ports_in_one_reply(self):
        for port in (1, 3):
            self.stock("leaf0", port, [2, 15])
        options = "--port", "1,3", "--vl", "2,15"
        for kind, attribute, fields in (("getdatacounters", "DataPortCounters", 15 + 4),
                                        ("geterrorcounters", "ErrorPortCounters", 12 + 2)):
            theirs = self.query(kind, "leaf0", "-n", "0xa", "-w", "0x8004")
            self.assert_same(self.get(attribute, "leaf0", *options), printed(theirs.stdout), fields)
        text = self.fabric.run(IBWIRE, "get", "ErrorPortCounters", "--name", "leaf0", *options)
        self.assertIn(f"vl_xmit_discards={vl_counts(3, 15)['vl_xmit_discards']}", text.stdout)
        summary = self.get("DataPortCounters", "leaf0", "--port", "3")[0]
        self.assertEqual(summary["port_error_counter_summary"], sum([*counts(3).values()][15:]))

    def test_error_info_has_nothing_recorded(self):
        theirs = self.query("geterrorinfo", "leaf0", "-n", "0x6").stdout
        self.assertEqual(re.findall(r"Port Number +(\d+)", theirs), ["1", "2"])
        self.assertEqual(len(re.findall(r"Info +N/A", theirs)), 2 * 7)
        self.query("clearerrorinfo", "leaf0", "-n", "0x6")
        ours = self.get("ErrorInfo", "leaf0", "--port", "2")[0]
        self.assertEqual((ours["port_number"], ours["rcv_error_info"]["recorded"]), (2, False))

    def test_each_bit_of_a_clear(self):
        self.stock("node1", 1, [15])
        left = counts(1) | vl_counts(1, 15)
        for place, name in enumerate(PORT_COUNTERS):
            self.query("clearportstatus", "node1", "-n", "0x2", "-e", hex(1 << 31 - place))
            of_vl = "vl_" + name.split("port_")[-1]
            left |= {name: 0} | ({of_vl: 0} if of_vl in left else {})
            ours = self.get("counters", "node1", "--vl", "15")[0]
            self.assertEqual({each: (ours | ours["vls"][0])[each] for each in left}, left)
        self.assertEqual(set(left.values()), {0})

    def test_a_flap_counts_at_both_ends(self):
        self.fabric.sim("down", "leaf1", "--port", "1")
        self.assertEqual(self.get("counters", "leaf1", "--port", "1")[0]["link_quality_indicator"],
                         "Link down")
        self.fabric.sim("up", "leaf1", "--port", "1")
        rows = self.ibwire("counters", "--errors", "--json")
        self.assertEqual({(row["node"], row["link_downed_counter"]) for row in rows},
                         {("leaf1", 1), ("node3", 1)})

    def test_counters_in_every_format(self):
        self.stock("node4", 1)
        self.fabric.sim("counters", "node4", "uncorrectable_errors=300")
        expected = counts(1) | {"uncorrectable_errors": 255}
        sent = 8 * expected["port_xmit_data"]
        self.assertEqual(len(self.ibwire("counters", "--json")), 2 * (6 + 2))
        [row] = self.ibwire("counters", "--errors", "--json")
        self.assertEqual({name: row[name] for name in expected}, expected)
        self.assertEqual((row["port_xmit_data_bytes"], row["saturated"], row["lid"]),
                         (sent, ["uncorrectable_errors"], self.lids["node4"]))
        self.assertNotIn("symbol_error_counter", row)

        def text(*options):
            return self.fabric.run(IBWIRE, "counters", "--errors", *options).stdout
        self.assertEqual(list(csv.DictReader(text("--csv").splitlines())),
                         [{name: str(value) for name, value in row.items()}
                          | {"saturated": "uncorrectable_errors"}])
        self.assertRegex(text(), rf"\nnode4 +1 +leaf1 +2 +{sent} .*fm_config_errors=\d")
        metrics = dict(re.findall(r"^(ibwire_\w+)_total\{.*\} (\d+)$", text("--prometheus"), re.M))
        self.assertEqual((len(metrics), metrics["ibwire_port_xmit_data_bytes"]), (27, str(sent)))

        text("--clear")
        self.assertEqual(self.ibwire("counters", "--errors", "--json"), [])
        [theirs] = printed(self.query("getportstatus", "node4", "-m", "1").stdout)
        self.assertEqual(theirs["port_rcv_data"], 0)

    def test_rates_are_in_bytes(self):
        self.fabric.sim("counters", "node2", "port_rcv_data=1e6/s", "fm_config_errors=1e3/s")
        [row] = self.ibwire("counters", "--errors", "--json", "--every", "200ms", "--count", "1")
        self.assertAlmostEqual(row["port_rcv_data_bytes_increase"]
                               / row["fm_config_errors_increase"], 8000, delta=100)
        self.assertAlmostEqual(row["port_rcv_data_bytes_per_second"] * row["seconds"]
                               / row["port_rcv_data_bytes_increase"], 1, places=3)

    def test_a_counter_of_the_other_dialect_is_refused(self):
        done = self.fabric.run(IBWIRE, "sim", "counters", "node1", "symbol_error_counter=1",
                               check=False)
        self.assertIn("`ibwire layout PortStatus` names most", done.stderr)


if __name__ == "__main__":
    unittest.main()
