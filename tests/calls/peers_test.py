"""Queries, counters and changes on a real OpenSM and ibsim, against infiniband-diags."""

import json
import os
import re
import subprocess
import unittest
from pathlib import Path

from client import diags
from lab.fabric import Fabric
from lab.fat_tree import fat_tree
from lab.unpacked import unpacked

IBWIRE = os.environ["IBWIRE"]
CALLS = Path(os.environ["IBWIRE_BUILD"], "tests/calls/calls_on_ibsim")
PATIENT = ("--timeout", "60000")  # The machine may be busy.


class OnIbsim(unittest.TestCase):
    options = {}

    @classmethod
    def setUpClass(cls):
        cls.fabric = cls.enterClassContext(Fabric(fat_tree(2, 2, 2), **cls.options))

    def output(self, *command, **options):
        return self.fabric.run(*command, node="node1", **options).stdout

    def ibwire(self, line, *more, **options):
        return self.output(IBWIRE, *line.split(), *more, *PATIENT, **options)

    def records(self, line, *more):
        return [json.loads(row) for row in self.ibwire(line, *more, "--json").splitlines()]

    def saquery(self, *arguments):
        return self.output("saquery", "--smkey", "1", *PATIENT, *arguments)

    def case(self, name):
        self.assertRegex(self.output(CALLS, f"--test-case={name}"), r"test cases: +1 \| +1 passed")


class Queries(OnIbsim):
    options = {"sm_options": ["--lmc", "2"]}

    def test_a_capability_finds_what_saquery_finds(self):
        theirs = re.findall(r"EndPortLid\.+(\d+)", self.saquery("-s"))
        self.assertEqual(len(theirs), 1)
        self.assertEqual(self.records("sa port capability_mask=IsSM -f endport_lid"),
                         [{"endport_lid": int(theirs[0])}])

    def test_a_field_that_opensm_ignores_still_selects(self):
        caps = [int(cap, 16) for cap in re.findall(r"LinearFDBCap\.+(\w+)", self.saquery("SWIR"))]
        self.assertEqual(len(caps), 4)
        trace = self.fabric.folder / "ignored.pcapng"
        self.assertEqual(self.records("sa switch linear_fdb_cap=1", "--record", trace), [])
        decoded = subprocess.run([IBWIRE, "decode", trace, "-v", "--method", "GetTableResp"],
                                 capture_output=True, text=True, check=True).stdout
        self.assertEqual(decoded.count("linear_fdb_cap"), 4)
        self.assertEqual(len(self.records(f"sa switch linear_fdb_cap={caps[0]}")), 4)

    def test_no_match_of_opensm_is_lost(self):
        host, = self.records("sa node node_description=node2")
        lid = host["lid"] + 3
        for ours, theirs in {
            f"node lid={lid}": f"NR {lid}", f"port endport_lid={lid}": f"PIR {lid}",
            f"link from_lid={lid}": f"LR {lid}", f"guid lid={lid} block_num=0": f"GIR {lid}/0",
            f"pkey lid={lid} block_num=1 port_num=1": f"PKTR {lid}/1/1",
            f"vlarb lid={lid}": f"VLAR {lid}",
            f"path slid=1 dlid={lid} p_key=0x7fff service_id=5 t_class=3 reversible=0":
                f"PR --slid 1 --dlid {lid} --pkey 0x7fff --service_id 5 --tclass 3",
            "mcmember p_key=0x7fff mtu=2048": "MCMR --pkey 0x7fff --mtu 0x84",
        }.items():
            with self.subTest(ours):
                expected = diags.saquery_records(self.saquery(*theirs.split()), diags.no_cells)
                self.assertGreater(len(expected), 0)
                self.assertEqual(len(self.records(f"sa {ours} --sm-key 1")), len(expected))

    def test_typed_calls_repair_block_numbers(self):
        self.case("P_Key blocks count up")

    def test_a_leave_is_whole_unless_it_names_a_state(self):
        def states():
            dumps = diags.saquery_records(self.saquery("MCMR", "--mgid", "ff12::8"), diags.no_cells)
            return {dump[1]: dump[-2] for dump in dumps}

        self.fabric.run(IBWIRE, "mcast", "join", "ff12::8", *PATIENT, node="node0")
        for joined in ("FullMember,NonMember,SendOnlyNonMember", "SendOnlyFullMember"):
            self.ibwire(f"mcast join ff12::8 join_state={joined}")
            if "," in joined:
                self.ibwire("mcast leave ff12::8 join_state=NonMember")
            self.assertEqual(states()["fe80::10:3"], 5 if "," in joined else 8)
            self.ibwire("mcast leave ff12::8")
            self.assertEqual(states(), {"fe80::10:1": 1})


class Changes(OnIbsim):
    def test_a_change_of_one_field_changes_no_other(self):
        def port(number):
            return set(self.output("smpquery", "-D", "portinfo", "0,1", number).splitlines())

        self.fabric.sm.kill()  # It would undo the changes.
        self.case("a PortInfo that is set as it was read is refused")
        before = port("3")
        self.case("one setting")
        self.assertEqual([re.sub(r"\.+", "", line) for line in port("3") - before], ["HoqLife:9"])
        self.case("disable")
        self.assertRegex("\n".join(port("4")), r"PhysLinkState:\.+Disabled")


class WithoutManager(OnIbsim):
    options = {"managed": False}

    def test_a_name_is_found_by_route(self):
        self.assertEqual(self.records("get nodedesc --name node3"), [
            {"target": {"route": "0,1,3,2,2", "name": "node3"}, "node_string": "node3"}])


class Counters(OnIbsim):
    # Our name, perfquery's, and a value.
    SET = [("symbol_error_counter", "SymbolErrorCounter", 513),
           ("link_error_recovery_counter", "LinkErrorRecoveryCounter", 2),
           ("link_downed_counter", "LinkDownedCounter", 255),
           ("port_rcv_errors", "PortRcvErrors", 4),
           ("port_rcv_remote_physical_errors", "PortRcvRemotePhysicalErrors", 5),
           ("port_rcv_switch_relay_errors", "PortRcvSwitchRelayErrors", 6),
           ("port_xmit_discards", "PortXmitDiscards", 7),
           ("port_xmit_constraint_errors", "PortXmitConstraintErrors", 8),
           ("port_rcv_constraint_errors", "PortRcvConstraintErrors", 9),
           ("local_link_integrity_errors", "LocalLinkIntegrityErrors", 10),
           ("excessive_buffer_overrun_errors", "ExcessiveBufferOverrunErrors", 11),
           ("vl15_dropped", "VL15Dropped", 12), ("port_xmit_wait", "PortXmitWait", 13)]

    def set(self, counter, value):
        self.fabric.console(f'PerformanceSet "leaf1"[2] {counter}={value}')

    def setUp(self):
        for _, theirs, value in self.SET:
            self.set(f"PortCounters.{theirs}", value)
        self.set("PortCountersExtended.PortXmitData", 2**40)

    def perfquery(self, port):
        """PortCounters, overridden by PortCountersExtended, under names like ours."""
        text = "".join(self.output("perfquery", *extended, str(port["lid"]), str(port["port"]))
                       for extended in ([], ["-x"]))
        return {name.lower(): int(value) for name, value in re.findall(r"(\w+):\.+(\d+)\n", text)}

    def test_counters_equal_perfquery(self):
        ports = self.records("counters")
        self.assertEqual(len(ports), 16)
        for port in ports:
            theirs = self.perfquery(port)
            compared = [name for name in port if name.replace("_", "") in theirs]
            self.assertEqual(len(compared), 22)
            self.assertIsNone(port["qp1_dropped"])  # ibsim's ClassPortInfo says so.
            for name in set(compared) - {"qp1_dropped"}:
                # ibsim counts the queries themselves as traffic.
                grown = theirs[name.replace("_", "")] - port[name]
                self.assertTrue(0 <= grown <= (10**5 if re.search("data|pkts", name) else 0), name)

        bad, = self.records("counters --errors")
        self.assertEqual((bad["node"], bad["port"], bad["peer"]), ("leaf1", 2, "node3"))
        self.assertEqual([bad[ours] for ours, _, _ in self.SET], [each[2] for each in self.SET])
        self.assertEqual(bad["saturated"], ["link_downed_counter"])
        self.assertEqual(bad["port_xmit_data_bytes"], 4 * bad["port_xmit_data"])
        self.assertGreaterEqual(bad["port_xmit_data"], 2**40)

    def test_clear(self):
        bad, = self.records("counters --errors --clear")
        left = {name for name, value in self.perfquery(bad).items() if value != 0}
        # ibsim never clears the wide PortRcvPkts, for `perfquery -x -R` either.
        self.assertEqual(left - {"portrcvpkts"}, {"portselect"})

    def test_every_prints_the_increase(self):
        command = [IBWIRE, "counters", "--every", "300ms", "--errors", "--json", *PATIENT]
        watch = self.fabric.start(*command, node="node1", stdout=subprocess.PIPE, text=True)

        def until_changed():
            for _ in range(100):
                report = json.loads(watch.stdout.readline())
                if report["symbol_error_counter_increase"] != 0:
                    return report
            self.fail("no increase")

        first = json.loads(watch.stdout.readline())
        self.assertEqual((first["symbol_error_counter_increase"], first["saturated"]),
                         (0, ["link_downed_counter"]))
        self.assertIsNone(first["link_downed_counter_per_second"])
        self.set("PortCounters.SymbolErrorCounter", 613)
        grown = until_changed()
        self.assertEqual((grown["symbol_error_counter_increase"], grown["cleared"]), (100, []))
        self.assertAlmostEqual(grown["symbol_error_counter_per_second"], 100 / grown["seconds"], 1)
        self.set("PortCounters.SymbolErrorCounter", 3)
        reset = until_changed()
        self.assertEqual((reset["symbol_error_counter_increase"], reset["cleared"]),
                         (3, ["symbol_error_counter"]))
        watch.stdout.close()  # A reader that leaves ends it.
        self.assertEqual(watch.wait(60), 0)

    def test_promtool_accepts_the_metrics(self):
        names = self.fabric.folder / "names"
        names.write_bytes(b'0x200001 a"b\\c\xff{}\n')
        metrics = self.ibwire("counters --prometheus --node-name-map", names)
        self.assertRegex(metrics, r'(?m)^ibwire_symbol_error_total\{node="a.*port="2".*\} 513$')
        self.assertRegex(metrics, r'(?m)^ibwire_saturated\{.*"ibwire_link_downed_total"\} 1$')
        self.assertNotIn("ibwire_qp1_dropped_total{", metrics)
        promtool = unpacked("prometheus", "test") / "usr/bin/promtool"
        done = subprocess.run([promtool, "check", "metrics"],
                              input=metrics, capture_output=True, text=True, check=False)
        self.assertEqual((done.returncode, done.stdout + done.stderr), (0, ""))


if __name__ == "__main__":
    unittest.main()
