"""`ibwire run` keeps its programs from the devices of a real kernel. All tests share one boot."""

import shlex
import unittest
from pathlib import Path

from lab.kernel import run_in_kernel
from run.harness import BUILD, IBWIRE

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
EXTRAS = {"/tree": EXAMPLES / "cluster.topo", "/trace": EXAMPLES / "failed-join.pcapng",
          "/programs/run/fabric.so": BUILD / "tools/run/fabric.so",
          "/programs/run/recorder.so": BUILD / "tools/run/recorder.so"}

# Each prints "opened" or "shut". busybox is static.
DEVICE = "/dev/infiniband/umad0"
ESCAPES = f"""
    busybox env -i /programs/dash -c 'exec 3<>{DEVICE}' 2>&- && echo opened || echo shut
    /programs/opens {DEVICE}
    busybox sh -c 'exec 3<>{DEVICE}' 2>&- && echo opened || echo shut
    busybox env -i /programs/ibv_devinfo -d lab0 >/dev/null 2>&1 && echo opened || echo shut
"""
ALL_OPENED, ALL_SHUT = ["opened"] * 4, ["shut"] * 4
IDENTITY = "id -u; id -g; grep CapEff /proc/self/status"
RUN = "/programs/ibwire run"


def under(options, script):
    return f"{RUN} {options} -- /programs/dash -c {shlex.quote(script)}"


def as_user(command):
    return f"su user -c {shlex.quote(command)}"


def for_both(name, command):
    return {f"{name} root": command, f"{name} user": as_user(command)}


COMMANDS = {
    # With shared mounts, as systemd has them, a careless mount would show on the host.
    "setup": "chmod 666 /dev/infiniband/* && chmod 755 / && chmod 1777 /tmp"
             " && mount --make-rshared /",
    **for_both("plain", ESCAPES),
    **for_both("fake", under("--fake /tree", ESCAPES)),
    **for_both("replay", under("--replay /trace", ESCAPES)),
    **for_both("nested", under("--fake /tree", under("--fake /tree", ESCAPES))),
    **for_both("identity", IDENTITY),
    **for_both("identity inside", under("--fake /tree", IDENTITY)),
    **for_both("answers", f"{RUN} --fake /tree --record /tmp/$(id -u) --"
                          " /programs/ibwire sa path slid=2 dlid=5"
                          " && /programs/ibwire decode /tmp/$(id -u) | cat"),
    "from inside": f"cd /dev/infiniband && {RUN} --fake /tree -- /programs/opens umad0",
    "record": under("--record /tmp/real", ESCAPES),
    "mounts": "cat /proc/1/mountinfo",
    "mounts meanwhile": under("--fake /tree", "cat /proc/1/mountinfo"),
    "forbid": "echo 0 > /proc/sys/user/max_user_namespaces",
    "refused": as_user(under("--fake /tree --record /tmp/refused", "echo started")),
    "no trace": "test ! -e /tmp/refused",
    "accepted": as_user(under("--fake /tree --preload-only", ESCAPES)),
    "root needs none": under("--fake /tree", ESCAPES),
    "no devices": "rmmod ib_umad && rdma link delete lab0 && rdma link delete lab1"
                  " && rm -rf /dev/infiniband && " + as_user(under("--fake /tree", "echo started")),
}


class KernelTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        programs = [IBWIRE, BUILD / "tests/run/opens", "dash", "ibv_devinfo"]
        cls.done = dict(zip(COMMANDS, run_in_kernel(COMMANDS.values(), programs, EXTRAS)))

    def output(self, name, status=0):
        self.assertEqual(self.done[name].returncode, status, self.done[name].stdout)
        return self.done[name].stdout

    def test_every_way_round_the_preload_finds_no_device(self):
        self.output("setup")
        for who in ("root", "user"):
            self.assertEqual(self.output(f"plain {who}").split(), ALL_OPENED)
            for how in ("fake", "replay", "nested"):
                self.assertEqual(self.output(f"{how} {who}").split(), ALL_SHUT, (how, who))
        self.assertEqual(self.output("from inside"), "shut\n")

    def test_the_fake_answers_and_is_recorded(self):
        for who in ("root", "user"):
            self.assertRegex(self.output(f"answers {who}"), r"(?s)fe80::10:3.*Resp PathRecord")

    def test_the_program_has_its_own_ids_and_no_new_capability(self):
        self.assertRegex(self.output("identity user"), r"^1000\n1000\nCapEff:\s0+\n")
        for who in ("root", "user"):
            self.assertEqual(self.output(f"identity inside {who}"), self.output(f"identity {who}"))

    def test_the_mounts_of_the_host_do_not_change(self):
        self.assertRegex(self.output("mounts"), r"/dev .*shared")
        self.assertNotIn("infiniband", self.output("mounts"))
        self.assertEqual(self.output("mounts meanwhile"), self.output("mounts"))

    def test_recording_alone_leaves_the_devices(self):
        self.assertEqual(self.output("record").split(), ALL_OPENED)

    def test_where_they_cannot_be_hidden_it_starts_only_if_told_to(self):
        self.output("forbid")
        self.assertRegex(self.output("refused", status=2),
                         r"^ibwire: cannot hide .*max_user_namespaces.*--preload-only.*\n\Z")
        self.output("no trace")
        self.assertEqual(self.output("accepted").split(), ALL_OPENED)
        self.assertEqual(self.output("root needs none").split(), ALL_SHUT)
        self.assertEqual(self.output("no devices"), "started\n")


if __name__ == "__main__":
    unittest.main()
