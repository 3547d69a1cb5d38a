"""`ibwire discover` beside ibnetdiscover, on ibsim with a real OpenSM. One simulation serves all
the comparisons of a topology."""

import os
import re
import subprocess
import time
import unittest
from pathlib import Path

from lab.fabric import Fabric
from lab.sweep import recorder

IBWIRE = os.environ["IBWIRE"]

# A ring with parallel cables and one that comes back, a host on two switches, a router, an enhanced
# port 0, a quote in a name, and every speed that ibsim has.
TANGLE = """
Hca 1 "home"
[1] "a"[1] w=2 s=4 e=4

Switch 12 "a"
[1] "home"[1] w=2 s=4 e=4
[2] "b"[1] w=2 s=4
[3] "b"[2] w=2 s=4 e=1
[4] "d"[1] w=1 s=2

Switch 8 "b" # "it's "b"" enhanced port 0 lid 0 lmc 0
[1] "a"[2] w=2 s=4
[2] "a"[3] w=2 s=4 e=1
[3] "c"[1] w=8 s=4 e=2
[4] "dual"[1]

Switch 8 "c"
[1] "b"[3] w=8 s=4 e=2
[2] "d"[2]
[3] "c"[4]
[4] "c"[3]
[5] "gateway"[1]

Switch 8 "d"
[1] "a"[4] w=1 s=2
[2] "c"[2]
[3] "dual"[3]

Hca 3 "dual"
[1] "b"[4]
[3] "d"[3]

rtguid=0x300000
Rt 1 "gateway"
[1] "c"[5]
"""


def blocks(text):
    """The text of each node, and the line that names the home. Only order and date are dropped."""
    head, *nodes = text.rstrip("\n").split("\n\n")
    return sorted(nodes) + re.findall(r"# Initiated from.*", head)


def cables(text):
    """Each end of each cable, by the GUIDs of both nodes and the numbers of both ports."""
    found = set()
    for line in text.splitlines():
        if header := re.match(r'(?:Switch|Ca|Rt)\s+\d+ "(.*?)"', line):
            node = header[1]
        elif port := re.match(r'\[(\d+)\].*?"(.*?)"\[(\d+)\]', line):
            found.add((node, *port.groups()))
    return found


class Comparison(unittest.TestCase):
    maxDiff = 2000

    def same(self, ours, theirs):
        ours, theirs = blocks(ours), blocks(theirs)
        self.assertGreater(len(theirs), 2)
        # Only the nodes that differ are shown, since there may be thousands.
        self.assertEqual(sorted(set(ours) - set(theirs))[:2], sorted(set(theirs) - set(ours))[:2])
        self.assertEqual(len(ours), len(theirs))

    def compare(self, fabric, sm_options=()):
        """Every method gives ibnetdiscover's text: first with no subnet manager, then with one."""
        def ours(*options):
            return fabric.run(IBWIRE, "discover", *options).stdout

        self.same(ours(), fabric.run("ibnetdiscover").stdout)

        fabric.start_sm(options=sm_options, under=recorder(IBWIRE, fabric.folder / "opensm"))
        theirs = fabric.run("ibnetdiscover").stdout
        for method in ("route", "sa"):
            with self.subTest(method):
                self.same(ours("--by", method, "--record", method), theirs)
                self.same(ours("--from", method), theirs)
        # OpenSM goes on running, and its trace lags a little behind it.
        for _ in range(100):
            swept = fabric.run(IBWIRE, "discover", "--from", "opensm", check=False)
            if swept.returncode == 0 and blocks(swept.stdout) == blocks(theirs):
                break
            time.sleep(0.05)
        self.same(swept.stdout, theirs)
        self.assertEqual(swept.returncode, 0, swept.stderr)
        return theirs


class Tangle(Comparison):
    def test_all_methods_and_a_change(self):
        with Fabric(TANGLE, managed=False) as fabric:
            theirs = self.compare(fabric, ["--lmc", "2"])
            self.assertIn(" lmc 2 ", theirs)

            fabric.run(*recorder(IBWIRE, fabric.folder / "theirs"), "ibnetdiscover")
            self.same(fabric.run(IBWIRE, "discover", "--from", "theirs").stdout, theirs)

            for pattern in (r'"c" base port 0 lid (\d+)', r'"gateway" lid (\d+)'):
                lid = re.search(pattern, theirs)[1]
                remote = fabric.run(IBWIRE, "discover", "--by", "route", "--lid", lid).stdout
                self.assertEqual(blocks(remote)[:-1], blocks(theirs)[:-1])

            (fabric.folder / "old").write_text(theirs)
            fabric.console('Unlink "c"[5]')
            changes = fabric.run(IBWIRE, "discover", "--by", "route", "--diff", "old").stdout
            self.assertRegex(changes, r'^node went: Router "gateway" 0x\w+\n'
                             r'cable went: port 1 of "gateway" - port 5 of "c", 4xSDR\n$')

            fabric.console('Error "d" 100')
            done = fabric.run(IBWIRE, "discover", "--by", "route", "-t", "50", check=False)
            self.assertEqual(done.returncode, 1)
            self.assertIn('beyond port 4 of "a": ', done.stderr)
            self.assertEqual(done.stdout.count("\nSwitch"), 3)


class Samples(Comparison):
    def test_every_topology(self):
        paths = sorted(Path(os.environ["IBWIRE_SAMPLES"], "topologies").iterdir())
        self.assertGreaterEqual(len(paths), 6)
        for path in paths:
            with self.subTest(path.name):
                # ibsim is given our own text, which shows that it loads.
                text = subprocess.run([IBWIRE, "discover", "--fake", path], capture_output=True,
                                      text=True, check=True).stdout
                with Fabric(text, managed=False) as fabric:
                    theirs = self.compare(fabric)
                self.assertLessEqual(cables(theirs), cables(text))
                # This one is an excerpt, whose two parts no cable joins.
                if path.name != "exporter_ports_test.txt":
                    self.assertEqual(cables(theirs), cables(path.read_text()))


if __name__ == "__main__":
    unittest.main()
