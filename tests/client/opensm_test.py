"""The client and its commands on a real OpenSM, against infiniband-diags and tshark."""

import json
import os
import subprocess
import unittest
from pathlib import Path

from client import diags
from lab.fabric import Fabric
from lab.fat_tree import fat_tree

IBWIRE = os.environ["IBWIRE"]
BUILD = Path(os.environ["IBWIRE_BUILD"])
SUITE = BUILD / "tests/client/client_suite"
PATIENT = ("--timeout", "60000")  # The machine may be busy.


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


class OnOpenSM(unittest.TestCase):
    shape = (2, 2, 2)

    @classmethod
    def setUpClass(cls):
        # With -d0 OpenSM leaves alone a program that poses as an SM in order to get Reports.
        cls.fabric = cls.enterClassContext(Fabric(fat_tree(*cls.shape), sm_options=["-d0"]))

    def ibwire(self, *arguments, node="node1", **options):
        return self.fabric.run(IBWIRE, *arguments, *PATIENT, node=node, **options)

    def records(self, *arguments, **options):
        return json_lines(self.ibwire(*arguments, "--json", **options).stdout)

    def saquery(self, *arguments):
        return self.fabric.run("saquery", "--smkey", "1", *PATIENT, *arguments, node="node1").stdout


class Tables(OnOpenSM):
    narrowed = {}

    def test_every_record_type_equals_saquery(self):
        self.fabric.run(SUITE, "--test-case=what is registered stays", node="node1",
                        env={"IBWIRE_SUITE": "ibsim"})
        for node in ("node0", "node2", f"node{self.shape[0] * self.shape[2] - 1}"):
            self.ibwire("mcast", "join", "ff12::7", node=node)
        # OpenSM programs the switches after it has answered a join.
        self.assertTrue(any(len(self.records("sa", "mft")) >= 3 for _ in range(500)))

        for name, (theirs, values, cells) in diags.SAQUERY.items():
            with self.subTest(name):
                fields, options = self.narrowed.get(name, ([], []))

                def ask():
                    return diags.saquery_records(self.saquery(theirs, *options), cells)

                expected = ask()
                ours = [list(diags.flat(values(record)))
                        for record in self.records("sa", name, *fields, "--sm-key", "1")]
                self.assertGreater(len(expected), 2 if name == "mcmember" else 0)
                self.assertEqual(len(ours), len(expected))
                if name == "sm":  # Its activity count rises with every MAD.
                    self.assertTrue(expected[0][3] <= ours[0][3] <= ask()[0][3])
                    ours[0][3] = expected[0][3]
                for our_record, their_record in zip(ours, expected):
                    self.assertEqual(our_record, their_record)


class TablesOf2000Nodes(Tables):
    shape = (100, 1, 20)
    narrowed = {"path": (["slid=2"], ["--slid", "2"])}  # All pairs would be four million.


class Commands(OnOpenSM):
    def test_a_join_shows_its_port_and_a_leave_removes_it(self):
        def members():
            dumps = diags.saquery_records(self.saquery("MCMR", "--mgid", "ff12::8"), diags.no_cells)
            return {dump[1] for dump in dumps}

        first, = self.records("mcast", "join", "ff12::8", "q_key=5", node="node0")
        second, = self.records("mcast", "join", "ff12::8", node="node3")
        self.assertEqual((second["mlid"], second["q_key"]), (first["mlid"], "0x00000005"))
        self.assertEqual(members(), {"fe80::10:1", "fe80::10:7"})
        group, = self.records("mcast", "list", "mgid=ff12::8", "--sm-key", "1")
        self.assertEqual({member["port_gid"] for member in group["members"]}, members())
        self.ibwire("mcast", "leave", "ff12::8", node="node0")
        self.assertEqual(members(), {"fe80::10:7"})
        self.ibwire("mcast", "leave", "ff12::8", node="node3")
        self.assertEqual(members(), set())

    def test_get_equals_smpquery_and_perfquery(self):
        self.fabric.console('PerformanceSet "leaf1"[2] PortCounters.SymbolErrorCounter=513')
        leaf, = self.records("sa", "node", "node_description=leaf1")
        lid = str(leaf["lid"])
        for name, (tool, values) in diags.NODE_QUERIES.items():
            # Port 2 leads to a host, so these queries do not change its counters.
            port = ["2"] if name.startswith("Port") else []
            targets = [(["--lid", lid], [lid])]
            if tool[0] == "smpquery":
                targets.append((["--route", "0,1,3,2"], ["-D", "0,1,3,2"]))
            for ours, theirs in targets:
                with self.subTest(name, target=ours):
                    record, = self.records("get", name, *ours, *(["--port", *port] if port else []))
                    del record["target"]
                    printed = self.fabric.run(*tool, *theirs, *port, node="node1").stdout
                    self.assertEqual(list(diags.flat(values(record))),
                                     diags.labelled_values(printed))
                    if name == "PortCounters":
                        self.assertEqual(record["symbol_error_counter"], 513)

    def test_a_recorded_run_replays_without_opensm_and_tshark_dissects_it(self):
        runs = [
            (["sa", "node"], {(0x12, 0x11), (0x92, 0x11)}),
            (["sa", "port", "-v", "--sm-key", "1"], {(0x12, 0x12), (0x92, 0x12)}),
            (["sa", "path", "slid=1", "dlid=999"], {(0x12, 0x35), (0x92, 0x35)}),
            (["mcast", "join", "new"], {(0x02, 0x38), (0x81, 0x38)}),
            (["mcast", "leave", "ff12::dead"], {(0x15, 0x38), (0x95, 0x38)}),
            (["get", "NodeInfo", "--route", "0", "0,1,3", "--lid", "1"],
             {(0x01, 0x11), (0x81, 0x11)}),
            (["get", "PortCounters", "--lid", "1-8", "999", "--port", "1"],
             {(0x01, 0x01), (0x81, 0x01), (0x01, 0x12), (0x81, 0x12)}),
        ]
        trace = self.fabric.folder / "run.pcapng"
        for arguments, expected in runs:
            with self.subTest(arguments):
                live = self.ibwire(*arguments, "--record", trace, "--force", check=False)
                again = subprocess.run([IBWIRE, *arguments, *PATIENT, "--replay", trace],
                                       capture_output=True, text=True, check=False)
                complaints = [line for line in live.stderr.splitlines()
                              if line.startswith("ibwire:")]
                self.assertTrue(live.stdout or complaints)
                self.assertEqual((again.returncode, again.stdout, again.stderr.splitlines()),
                                 (live.returncode, live.stdout, complaints))

                frames = subprocess.run(
                    ["tshark", "-r", trace, "-T", "fields", "-e", "infiniband.mad.method",
                     "-e", "infiniband.mad.attributeid", "-e", "_ws.malformed"],
                    capture_output=True, text=True, check=True).stdout.splitlines()
                self.assertEqual({tuple(map(diags.plain, frame.split())) for frame in frames},
                                 expected)

    def test_the_traces_of_libibmad_requests_replay(self):
        """A capture that another program made answers our own requests."""
        trace = self.fabric.folder / "diags.pcapng"
        script = "saquery NR; smpquery portinfo 1 2; smpquery -D nodeinfo 0,1; perfquery 3 2"
        self.fabric.run(IBWIRE, "run", "--record", trace, "--", "sh", "-c", script, node="node1")
        for arguments in (["sa", "node"], ["get", "portinfo", "--lid", "1", "--port", "2"],
                          ["get", "nodeinfo", "--route", "0,1"],
                          ["get", "counters", "--lid", "3", "--port", "2", "-f", "port_select"]):
            with self.subTest(arguments):
                again = subprocess.run([IBWIRE, *arguments, "--replay", trace], check=True,
                                       capture_output=True, text=True)
                self.assertEqual(again.stdout, self.ibwire(*arguments).stdout)


class Suite(OnOpenSM):
    def test_the_client_suite_passes_on_opensm_and_on_its_trace(self):
        trace = self.fabric.folder / "suite.pcapng"
        # ibsim delivers Reports only to a program that says it is an SM.
        live = self.fabric.run(SUITE, node="node1", check=False, env={
            "IBWIRE_SUITE": "ibsim", "IBWIRE_SUITE_RECORD": trace, "SIM_SET_ISSM": "1"})
        self.assertEqual(live.returncode, 0, live.stdout)
        subprocess.run([SUITE], env=os.environ | {"IBWIRE_SUITE": f"replay:{trace}"}, check=True)


class Examples(OnOpenSM):
    def test_multicast(self):
        lines = self.fabric.run(BUILD / "examples/client/multicast", "ff12::9", "1",
                                node="node1").stdout.splitlines()
        self.assertEqual(lines[:3], ["joined ff12::9 with MLID 49153", "ff12::9", "  fe80::10:3"])
        self.assertNotIn("ff12::9", self.saquery("MCMR"))

    def test_counters(self):
        self.fabric.console('PerformanceSet "leaf0"[2] PortCounters.SymbolErrorCounter=7')
        lines = self.fabric.run(BUILD / "examples/client/counters",
                                node="node1").stdout.splitlines()
        self.assertEqual(len(lines), 16)
        self.assertIn("LID 1 port 2: 7 symbol errors", lines)


if __name__ == "__main__":
    unittest.main()
