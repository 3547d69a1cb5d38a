"""Real clusters' topologies load with the nodes and links that a plain search of them finds."""

import json
import os
import re
import subprocess
import unittest
from pathlib import Path

SAMPLES = Path(os.environ["IBWIRE_SAMPLES"], "topologies")
END = r"(?:CA|SW) +(\d+) +(\d+) .*"


def listed(text):
    """The name of each LID, and each link as (LID, port, LID, port) from both of its ends."""
    names, links = {}, set()
    for line in text.splitlines():
        if found := re.match(rf"{END} - {END}\( '(.*)' - '(.*)' \)", line):
            near, port, far, far_port = map(int, found.groups()[:4])
            names |= {near: found[5], far: found[6]}
            links |= {(near, port, far, far_port), (far, far_port, near, port)}
        elif found := re.match(r"SW +(\d+) .*'(.*)'$", line):
            names[int(found[1])] = found[2]
        elif found := re.match(r'(?:Switch|Ca)\s.*?# "(.*)"(?:.* lid (\d+))?', line):
            name, switch_lid = found.groups()
        elif found := re.match(r'\[(\d+)\].*?"\[(\d+)\].*?# (?:lid (\d+))?.*" lid (\d+)', line):
            lid = int(switch_lid or found[3])
            names[lid] = name
            links.add((lid, int(found[1]), int(found[4]), int(found[2])))
    return names, links


def served(path, record, *fields):
    done = subprocess.run([os.environ["IBWIRE"], "sa", record, "--json", "--fake", path],
                          capture_output=True, text=True, check=True)
    rows = map(json.loads, done.stdout.splitlines())
    return sorted(tuple(row[field] for field in fields) for row in rows)


class Samples(unittest.TestCase):
    def test_every_topology_loads_whole(self):
        paths = sorted(SAMPLES.iterdir())
        self.assertGreaterEqual(len(paths), 6)
        for path in paths:
            with self.subTest(path.name):
                names, links = listed(path.read_text())
                self.assertTrue(links)
                self.assertEqual(served(path, "node", "lid", "node_description"),
                                 sorted(names.items()))
                self.assertEqual(served(path, "link", "from_lid", "from_port", "to_lid", "to_port"),
                                 sorted(links))


if __name__ == "__main__":
    unittest.main()
