"""Programs that we did not write, under `ibwire run --fake`."""

import subprocess
import unittest

from lab.fabric import Fabric
from run.harness import BUILD, IBWIRE, TREE, RunCase, without_dates

QUERIES = [["NR"], ["LR"], ["PR"], ["MCMR"], ["--smkey", "1", "MCMR"], ["-g"], ["NR", "5"],
           ["--src-to-dst", "5:22"]]
JOIN = [IBWIRE, "mcast", "join", "ff12:1234::1:2"]


class FakeTest(RunCase):
    def test_saquery_and_ibnetdiscover_print_what_they_do_under_opensm(self):
        commands = [["saquery", *query] for query in QUERIES] + [["ibnetdiscover"]]
        with Fabric(TREE, sm_node="node0") as fabric:
            fabric.run(*JOIN, node="node0")
            real = [fabric.run(*command, node="node0").stdout for command in commands]
        (self.folder / "tree").write_text(real[-1])

        for command, expected in zip(commands, real):
            with self.subTest(command):
                ours = self.faked("sh", "-ec", f'{" ".join(JOIN)} >&2; exec "$@"', "sh", *command)
                self.assertGreater(len(expected.splitlines()), 4)
                self.assertEqual(without_dates(ours.stdout), without_dates(expected))

    def test_ibstat_shows_the_chosen_node_as_ibsim_does(self):
        def port_lines(text):
            return text[text.index("Node GUID"):text.index("Link layer")]

        with Fabric(TREE, sm_node="node0") as fabric:
            (self.folder / "tree").write_text(fabric.run("ibnetdiscover", node="node0").stdout)
            real = fabric.run("ibstat", node="node7").stdout
        ours = self.ibwire("run", "--fake", "tree", "--node", "node7", "--", "ibstat").stdout
        self.assertEqual(port_lines(ours), port_lines(real))

    def test_osmtest_passes_as_it_does_under_opensm(self):
        with Fabric(TREE, sm_node="node0") as fabric:
            for flow in ("c", "m"):
                with self.subTest(flow):
                    command = ["osmtest", "-f", flow, "-l", self.folder / "log"]
                    self.assertRegex(fabric.run(*command, node="node0").stdout, "TEST .* PASS")
                    ours = self.ibwire("run", "--fake", "tree", "--node", "node0", "--", *command)
                    self.assertRegex(ours.stdout, "TEST .* PASS")

    def test_osmtest_also_passes_its_validation_and_service_flows(self):
        self.faked("osmtest", "-f", "c", "-l", "c")
        # Both mostly wait, for timeouts and for leases to end.
        runs = [self.start("run", "--fake", "tree", "--", "osmtest", "-f", flow, "-l", flow)
                for flow in ("v", "s")]
        for output in [run.communicate()[0] for run in runs]:
            self.assertRegex(output, "TEST .* PASS")

    def test_a_join_lasts_for_the_run_and_no_longer(self):
        self.assertIn(JOIN[-1], self.faked("sh", "-c", " ".join(JOIN) + " >&2; saquery -g").stdout)
        self.assertNotIn(JOIN[-1], self.faked("saquery", "-g").stdout)

    def test_the_stand_in_behaves_as_the_kernel_does(self):
        self.ibwire("run", "--fake", "tree", "--node", "node3", "--", BUILD / "tests/run/probe")

    def test_device_files_are_kept_shut(self):
        done = self.faked("cat", "/dev/infiniband/none-such", status=1)
        self.assertIn("Permission denied", done.stderr)

    def test_no_other_name_of_a_device_opens_it(self):
        # Plain files stand for the devices, in a /dev of the test's own.
        script = """
            touch null && mount --bind /dev/null null && mount -t tmpfs none /dev
            mkdir /dev/infiniband /dev/char
            touch /dev/null && mount --bind null /dev/null
            echo reached | tee /dev/infiniband/uverbs0 /dev/hfi1_0 >/dev/null
            echo harmless >/dev/other
            ln -s ../infiniband/uverbs0 /dev/char/231:192
            ln -s ../hfi1_0 /dev/char/245:0
            ln -s ../other /dev/char/1:1
            exec "$@" /dev/char/* /dev/hfi1_0"""

        def read(*command):
            return subprocess.run(["unshare", "-rm", "sh", "-ec", script, "sh", *command],
                                  cwd=self.folder, text=True, capture_output=True).stdout.split()

        run = [IBWIRE, "run", "--fake", "tree"]
        self.assertEqual(read("cat"), ["harmless"] + ["reached"] * 3)
        self.assertEqual(read(*run, "--preload-only", "--", "cat"), ["harmless"])
        self.assertEqual(read(*run, "--", "env", "-i", "cat"), ["harmless"])


if __name__ == "__main__":
    unittest.main()
