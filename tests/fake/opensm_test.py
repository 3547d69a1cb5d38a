"""The fake SA against OpenSM, on what ibnetdiscover says of the same simulation."""

import json
import os
import subprocess
import time
import unittest
from pathlib import Path

from lab.fabric import Fabric
from lab.fat_tree import fat_tree

DIFFERENTIAL = Path(os.environ["IBWIRE_BUILD"], "tests/fake/differential").resolve()
SEED = int(os.environ.get("IBWIRE_SEED", "1"))

# One route between any two ports, and rates whose order is not that of their Gb/s.
TREE = [
    ("root", 1, "left", 1, "4xEDR"), ("root", 2, "right", 1, "12xQDR"),
    ("root", 3, "a", 1, "4xHDR"), ("left", 2, "twig", 1, "12xSDR"),
    ("left", 3, "b", 1, "1xEDR"), ("left", 4, "c", 1, "4xFDR"), ("right", 2, "c", 2, "4xQDR"),
    ("right", 3, "d", 1, "12xFDR"), ("right", 5, "e", 1, "1xSDR"), ("twig", 2, "f", 1, "4xDDR"),
    ("twig", 3, "g", 1, "2xEDR"), ("root", 4, "h", 2, "12xDDR"),
]


def topology(links):
    peers = {}
    for near, port, far, far_port, rating in links:
        peers.setdefault(near, []).append((port, far, far_port, rating))
        peers.setdefault(far, []).append((far_port, near, port, rating))
    text = ""
    for name, ports in peers.items():
        is_host = len(name) == 1
        text += f'Hca 2 "{name}"\n' if is_host else f'Switch 6 "{name}"\n'
        own = "lid 0 lmc 0 " if is_host else ""
        text += "".join(f'[{port}] "{far}"[{far_port}] # {own}"{far}" lid 0 {rating}\n'
                        for port, far, far_port, rating in ports) + "\n"
    return text


class Differential(unittest.TestCase):
    def compare(self, fabric, nodes, count, routes, *, setup=(), meanwhile=lambda: None):
        found = fabric.folder / "found"
        found.write_text(fabric.run("ibnetdiscover", node=nodes[0]).stdout)
        meanwhile()
        lines, descriptors = [f"topology {found}", *setup], []
        for node in nodes:
            relay = fabric.start(DIFFERENTIAL, "relay", node=node, stdin=subprocess.PIPE,
                                 stdout=subprocess.PIPE)
            descriptors += [relay.stdout.fileno(), relay.stdin.fileno()]
            lines.append(f"node {node} {descriptors[-2]} {descriptors[-1]}")
        lines.append(f"run {SEED} {count} {routes}\n")
        done = subprocess.run([DIFFERENTIAL], input="\n".join(lines), text=True, check=False,
                              capture_output=True, pass_fds=descriptors, timeout=280)
        self.assertEqual(done.returncode, 0, "\n" + done.stderr)
        counts = json.loads(done.stdout)
        print(self.id(), counts)
        self.assertEqual(counts["requests"], count)
        self.assertGreater(counts["refused"], 0)
        self.assertGreater(counts["unanswered"], 0)
        return counts["with_records"] / count

    def test_tree_with_mixed_rates(self):
        with Fabric(topology(TREE)) as fabric:
            share = self.compare(fabric, ["root", "a", "b", "e"], 7000, "unique")
        self.assertGreaterEqual(share, 0.5)

    def test_fat_tree_with_lmc_and_a_prefix(self):
        prefix = "0xfec0000000000007"
        options = ["--lmc", "2", "--subnet_prefix", prefix]
        with Fabric(fat_tree(3, 2, 2), sm_node="node0", sm_options=options) as fabric:
            share = self.compare(fabric, ["node0", "node3", "spine1"], 4000, "several",
                                 setup=[f"prefix {prefix}"])
        self.assertGreaterEqual(share, 0.5)

    def test_partitions(self):
        tables = {"a": ["0xffff", "0x8010"], "b": ["0x7fff", "0x0010"],
                  "d": ["0x7fff", "0x8010", "0x8020"], "e": ["0x7fff"], "f": ["0x7fff", "0x0020"]}
        with Fabric(topology(TREE), managed=False) as fabric:
            members = {0x7fff: ["ALL=full"], 0x10: [], 0x20: []}
            for node, keys in tables.items():
                guid = fabric.run("ibstat", "--port_list", node=node).stdout.split()[0]
                for key in (int(key, 16) for key in keys):
                    members[key & 0x7fff].append(f"{guid}={'full' if key >> 15 else 'limited'}")
            partitions = fabric.folder / "partitions"
            partitions.write_text("".join(
                f"p{key}={key:#x}{', ipoib' if key == 0x7fff else ''}: {', '.join(ports)};\n"
                for key, ports in members.items()))
            fabric.start_sm(options=["--Pconfig", partitions])
            self.compare(fabric, ["root", "a", "b", "d", "e"], 3000, "unique",
                         setup=[f"p_keys {node} {' '.join(keys)}" for node, keys in tables.items()])

    def test_links_that_went_down(self):
        with Fabric(topology(TREE)) as fabric:
            def unlink():
                fabric.console('Unlink "left"[2]')
                fabric.console('Unlink "d"[1]')
                deadline = time.monotonic() + 60
                while fabric.run("saquery", "NR").stdout.count("NodeRecord dump") != 9:
                    self.assertLess(time.monotonic(), deadline, "OpenSM did not notice")
                    time.sleep(0.05)

            self.compare(fabric, ["root", "b"], 1000, "unique", meanwhile=unlink,
                         setup=["down left 2", "down d 1"])


class Forms(unittest.TestCase):
    def test_every_form_of_one_fabric_gives_the_records_of_opensm(self):
        def lines(command, *options):
            done = fabric.run(os.environ["IBWIRE"], "sa", command, "--json", *options)
            return sorted(done.stdout.splitlines())

        with Fabric(topology(TREE)) as fabric:
            forms = {flag: fabric.run("ibnetdiscover", flag).stdout for flag in ("-g", "-f", "-p")}
            forms["short"] = topology(TREE)
            real = {record: lines(record, "-C", "ibsim0") for record in ("link", "path")}
            self.assertEqual(len(real["link"]), 2 * len(TREE))
            for form, text in forms.items():
                (fabric.folder / "form").write_text(text)
                for record, expected in real.items():
                    with self.subTest(form=form, record=record):
                        self.assertEqual(lines(record, "--fake", "form"), expected)


if __name__ == "__main__":
    unittest.main()
