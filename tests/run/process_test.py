"""How `ibwire run` starts a program, or refuses to, and how it ends."""

import errno
import json
import shutil
import signal
import subprocess
import sys
import unittest
from pathlib import Path

from run.harness import BUILD, IBWIRE, RunCase

STATIC_PROGRAM = "/sbin/ldconfig"

# Its child outlives the run, and prints what each `umad_recv` of the next 0.3 s returns.
LEFT_BEHIND = """
import ctypes, os, time
umad = ctypes.CDLL(None)
port = umad.umad_open_port(None, 0)
def receive(timeout_ms):
    room, length = ctypes.create_string_buffer(512), ctypes.c_int(256)
    return umad.umad_recv(port, room, ctypes.byref(length), timeout_ms)
if os.fork() == 0:
    results, start = [receive(-1)], time.monotonic()
    while len(results) < 2 or time.monotonic() < start + 0.3:
        results.append(receive(100))
    print(*results, flush=True)
os._exit(0)
"""


class ProcessTest(RunCase):
    def script(self, name, text, mode=0o755):
        (self.folder / name).write_text(text)
        (self.folder / name).chmod(mode)
        return f"./{name}"

    def test_arguments_pass_unchanged(self):
        arguments = ["[a,b]", "", "--", "--force", "-h", "decode", "++", "two words"]
        printed = self.faked("printf", r"%s\n", *arguments).stdout
        self.assertEqual(printed.splitlines(), arguments)

    def test_the_exit_status_or_the_fatal_signal_passes(self):
        self.faked("sh", "-c", "exit 42", status=42)
        self.faked("sh", "-c", "kill -USR1 $$", status=-signal.SIGUSR1)
        self.faked("sh", "-c", "exit 3", status=3,
                   preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))

    def test_a_signal_reaches_the_program(self):
        waits = "trap 'exit 7' TERM; echo ready; while :; do sleep 0.01; done"
        for sent, status in ((signal.SIGTERM, 7), (signal.SIGKILL, -signal.SIGKILL)):
            with self.start("run", "--fake", "tree", "--", "sh", "-c", waits) as run:
                run.stdout.readline()
                run.send_signal(sent)
                run.communicate(timeout=30)  # The pipes close only once the program is gone.
            self.assertEqual(run.returncode, status)

    def test_a_program_that_ignores_preloads_is_not_started(self):
        shutil.copy(shutil.which("echo"), self.folder / "setuid")
        (self.folder / "setuid").chmod(0o4755)
        for program, cause in ((STATIC_PROGRAM, "statically linked"), ("./setuid", "setuid"),
                               (self.script("via", f"#! {STATIC_PROGRAM} -V\n"), "statically")):
            done = self.faked(program, "--version", status=2)
            self.assertEqual(done.stdout, "")
            self.assertRegex(done.stderr, f"{cause}.*so it would reach the real fabric")

        recorded = self.ibwire("run", "--record", "t", "--", STATIC_PROGRAM, "--version")
        self.assertIn("ldconfig", recorded.stdout)
        self.assertIn("not recorded", recorded.stderr)

    def test_scripts_run(self):
        for text in ("#!/bin/sh\nibstat -l\n", "ibstat -l\n"):
            self.assertEqual(self.faked(self.script("script", text)).stdout, "ibwire0\n")

    def test_an_installed_tree_finds_its_library_or_refuses(self):
        plan = json.loads((BUILD / "meson-info/intro-installed.json").read_text())
        ibwire, library = (self.folder / "root" / plan[str(built)].lstrip("/")
                           for built in (Path(IBWIRE), BUILD / "tools/run/fabric.so"))
        for place in (ibwire, library):
            place.parent.mkdir(parents=True)
        shutil.copy(IBWIRE, ibwire)
        for content in (None, b"damaged"):
            if content:
                library.write_bytes(content)
            done = self.faked("echo", "started", ibwire=ibwire, status=2)
            self.assertEqual(done.stdout, "")
            self.assertIn(f"cannot preload {library}", done.stderr)

        shutil.copy(BUILD / "tools/run/fabric.so", library)
        self.assertEqual(self.faked("ibstat", "-l", ibwire=ibwire).stdout, "ibwire0\n")

    def test_a_program_that_is_left_behind_fails_without_spinning(self):
        results = self.faked(sys.executable, "-c", LEFT_BEHIND).stdout.split()
        self.assertEqual(set(results), {str(-errno.EIO)})
        self.assertLess(len(results), 6)

    def test_wrong_usage_starts_nothing(self):
        for arguments, cause in ((["--", "echo"], "give --fake"),
                                 (["--fake", "tree"], "PROGRAM"),
                                 (["--record", "t", "--preload-only", "--", "echo"], "needs"),
                                 (["--record", "t", "--fkae=tree", "--", "echo"], "--fkae"),
                                 (["--fake", "absent", "--", "echo"], "absent"),
                                 (["--fake", "tree", "--node", "node99", "--", "echo"], "node99"),
                                 (["--replay", "tree", "--", "echo"], "not a pcap"),
                                 (["--fake", "tree", "--", "absent"], "not on the PATH")):
            done = self.ibwire("run", *arguments, status=2, stdin=subprocess.DEVNULL)
            self.assertEqual(done.stdout, "")
            self.assertIn(cause, done.stderr)


if __name__ == "__main__":
    unittest.main()
