"""ping_test.py SERVER: the real ibping asks the example, across a fake fabric."""

import os
import subprocess
import sys
import tempfile
import unittest

SERVER = sys.argv[1]
TOPOLOGY = os.path.join(os.path.dirname(__file__), "../../examples/cluster.topo")
SCRIPT = """
IBWIRE_NODE=$2 "$0" > "$1/said" &
until [ -s "$1/said" ]; do kill -0 $! || exit 1; sleep 0.05; done
ibping -f -c 5 "$3"
kill $!
"""


class Ping(unittest.TestCase):
    def test_ibping_is_answered(self):
        with tempfile.TemporaryDirectory() as folder:
            done = subprocess.run(
                [os.environ["IBWIRE"], "run", "--fake", TOPOLOGY, "--",
                 "sh", "-c", SCRIPT, SERVER, folder, "node3", "7"],
                env={**os.environ, "PATH": os.environ["PATH"] + ":/usr/sbin"},
                capture_output=True, text=True, timeout=60)
        self.assertIn(f"--- {os.uname().nodename} (Lid 7)", done.stdout, done.stderr)
        self.assertIn("5 packets transmitted, 5 received", done.stdout)


unittest.main(argv=sys.argv[:1])
