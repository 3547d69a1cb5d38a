"""`ibwire run --record` and `--replay`."""

import collections
import resource
import shlex
import signal
import subprocess
import unittest

from lab.fabric import Fabric
from lab.sweep import recorder, sweep
from run.harness import BUILD, IBWIRE, TREE, RunCase, without_dates

PROGRAMS = [["saquery", "NR"], ["saquery", "-C", "ibsim0", "-P", "1", "--src-to-dst", "5:22"],
            ["smpquery", "portinfo", "5"], ["smpquery", "--Direct", "nodeinfo", "0,1,5"],
            ["perfquery", "3", "1"], ["ibnetdiscover"]]


class TraceTest(RunCase):
    def record(self, fabric, trace, *command, **options):
        return fabric.run(IBWIRE, "run", "--record", self.folder / trace, "--", *command,
                          node="node3", **options)

    def replay(self, trace, *command, **options):
        return self.ibwire("run", "--replay", trace, "--", *command, **options)

    def test_programs_replay_with_the_same_output_and_no_ibsim(self):
        script = ["sh", "-ec", ";".join(map(shlex.join, PROGRAMS))]
        commands = {f"{index}.pcapng": each for index, each in enumerate([*PROGRAMS, script])}
        with Fabric(TREE) as fabric:
            recorded = {trace: self.record(fabric, trace, *command).stdout
                        for trace, command in commands.items()}
            self.assertEqual(recorded["0.pcapng"], fabric.run(*PROGRAMS[0], node="node3").stdout)
            ibstat = fabric.run("ibstat", node="node3").stdout

        for trace, command in commands.items():
            with self.subTest(command):
                self.assertGreater(len(recorded[trace].splitlines()), 4)
                self.assertEqual(without_dates(self.replay(trace, *command).stdout),
                                 without_dates(recorded[trace]))
        replayed = self.replay("0.pcapng", "ibstat").stdout.splitlines()
        for fact in ("Node GUID", "State", "Base lid", "SM lid", "Port GUID"):
            self.assertIn(next(line for line in ibstat.splitlines() if fact in line), replayed)

    def test_a_timeout_is_replayed_and_a_missing_request_is_explained(self):
        with Fabric(TREE) as fabric:
            real = self.record(fabric, "t", "smpquery", "nodeinfo", "999", check=False)
        self.assertNotEqual(real.returncode, 0)
        again = self.replay("t", "smpquery", "nodeinfo", "999", status=real.returncode)
        self.assertEqual(again.stdout, real.stdout)
        self.assertNotIn("ibwire:", again.stderr)

        other = self.replay("t", "smpquery", "nodeinfo", "5", status=real.returncode)
        self.assertEqual(other.stderr.count("the trace has no Subn Get NodeInfo to LID 5"), 1)

    def test_a_sweep_of_opensm_holds_what_ibsim_carried(self):
        carried = sweep(TREE, recorder(IBWIRE, self.folder / "t"), counted=True)
        fields = subprocess.run(["tshark", "-r", self.folder / "t", "-T", "fields",
                                 "-e", "infiniband.mad.mgmtclass", "-e", "infiniband.mad.method"],
                                capture_output=True, text=True, check=True).stdout
        frames = collections.Counter(tuple(line.split()) for line in fields.splitlines())
        self.assertGreater(carried.replies, 300)
        self.assertEqual(frames["0x81", "0x01"] + frames["0x81", "0x02"], carried.replies)
        self.assertEqual(frames["0x81", "0x81"], carried.replies)

        asked = set()
        for message in self.decoded("t"):
            if message["method"] == "GetResp":
                self.assertIn(message["header"]["tid"], asked)
            asked.add(message["header"]["tid"])

    def test_programs_that_run_at_once_share_a_trace(self):
        script = "for lid in 1 2 3 4 5 6 7 8; do smpquery nodedesc $lid & done; wait"
        self.ibwire("run", "--fake", "tree", "--record", "t", "--", "sh", "-c", script)
        replies = [each for each in self.decoded("t")
                   if (each["method"], each["attribute"]) == ("GetResp", "NodeDescription")]
        self.assertEqual(len({str(each["records"]) for each in replies}), 8)

    def test_what_passes_between_two_programs_is_there_once(self):
        ping = ["ibping", "-f", "-c", "3", "1"]
        self.ibwire("run", "--fake", "tree", "--record", "t", "--", "sh", "-ec", """
            mkfifo said
            "$0" run --record server -- stdbuf -oL ibping -S -d >said 2>/dev/null &
            trap "kill $!; wait" EXIT
            exec <said
            sed '/starting to serve/q'
            IBWIRE_NODE=node3 "$@"
            """, IBWIRE, *ping)
        for trace in "t", "server":
            self.assertEqual([each["method"] for each in self.decoded(trace)],
                             ["Get", "GetResp"] * 3)
        self.assertIn(" 3 received", self.ibwire("run", "--replay", "t", "--", *ping).stdout)

    def test_a_run_inside_another_writes_to_both_traces_unless_it_has_its_own_fabric(self):
        self.ibwire("run", "--fake", "tree", "--record", "outer", "--", "sh", "-ec", """
            smpquery portinfo 1
            "$0" run --record inner -- saquery -c
            "$0" run --fake tree -- "$0" run --record apart -- smpquery nodeinfo 1
            """, IBWIRE)
        for trace, asked in {"outer": ["PortInfo", "ClassPortInfo"],
                             "inner": ["ClassPortInfo"], "apart": ["NodeInfo"]}.items():
            self.assertEqual([each["attribute"] for each in self.decoded(trace)],
                             [name for name in asked for _ in ("request", "reply")])

    def test_a_run_inside_another_does_not_show_it_its_keys(self):
        self.ibwire("run", "--fake", "tree", "--record", "outer", "--",
                    IBWIRE, "run", "--record", "inner", "--show-keys", "--",
                    "smpquery", "--m_key", "0x1122334455667788", "nodeinfo", "1")
        key = bytes.fromhex("1122334455667788")
        self.assertIn(key, (self.folder / "inner").read_bytes())
        self.assertNotIn(key, (self.folder / "outer").read_bytes())
        self.assertEqual(len(self.decoded("outer")), 2)

    def test_a_burst_outlives_the_program_that_is_killed_after_it(self):
        self.ibwire("run", "--fake", "tree", "--node", "node3", "--record", "t", "--",
                    BUILD / "tests/run/probe", "--no-skip", "--test-case=a burst and then kill -9",
                    status=-signal.SIGKILL)
        tids = [int(each["header"]["tid"][-8:], 16) for each in self.decoded("t")]
        self.assertEqual(tids, list(range(1, 2001)))

    def test_the_segments_that_a_program_handles_itself_are_one_table(self):
        self.ibwire("run", "--fake", "tree", "--node", "node3", "--record", "t", "--",
                    BUILD / "tests/run/probe", "--test-case=*gets what its ACKs ask for")
        tables = [each["records"] for each in self.decoded("t") if each["method"] == "GetTableResp"]
        self.assertEqual([len(table) for table in tables], [22] * 4)

    def test_keys_are_kept_only_on_request(self):
        for options, key in (([], 0), (["--show-keys"], 1)):
            self.ibwire("run", "--fake", "tree", "--record", "t", "--force", *options, "--",
                        "saquery", "--smkey", "1", "MCMR")
            listing = self.ibwire("decode", "--json", "--show-keys", "t").stdout
            self.assertEqual(listing.count('"sm_key":"0x0000000000000001"'), key)
            self.assertEqual((self.folder / "t").stat().st_mode & 0o777, 0o600)

    def test_a_program_goes_on_when_the_trace_is_full_and_the_user_is_told(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        whole = self.faked("saquery", "NR").stdout
        for trace, limit, cause in (("/dev/full", None, "No space"), ("t", limit_files, "large")):
            done = self.ibwire("run", "--fake", "tree", "--record", trace, "--force", "--",
                               "sh", "-c", "saquery NR 2>/dev/null", preexec_fn=limit)
            self.assertEqual(done.stdout, whole)
            self.assertRegex(done.stderr, f"saquery goes on, but not all .* recorded.*{cause}")

    def test_a_trace_of_nothing_is_a_capture_and_is_not_replaced_unasked(self):
        self.ibwire("run", "--record", "t", "--", "true")
        self.assertEqual(self.decoded("t"), [])
        self.assertIn("--force", self.ibwire("run", "--record", "t", "--", "true", status=2).stderr)
        self.ibwire("run", "--fake", "tree", "--record", "tree", "--force", "--", "true", status=2)
        self.assertEqual((self.folder / "tree").read_text(), TREE)


if __name__ == "__main__":
    unittest.main()
