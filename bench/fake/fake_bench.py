"""The fake SA beside OpenSM on ibsim, and on a fabric that uses nearly every LID."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lab.fabric import Fabric
from lab.fat_tree import fat_tree, three_levels
from report import peak_memory, row, seconds

IBWIRE = os.environ["IBWIRE"]
QUERIES = Path(sys.argv[1]).resolve()
# The work is the same; the rest is that 100 times the nodes no longer fit in the cache.
ABOUT_THE_SAME = 1 / 1.5


def torus(side: int) -> str:
    """`side` cubed switches, each with one host."""
    lines = []
    for at in range(side**3):
        lines.append(f'Switch 7 "switch{at}"')
        for axis, step in enumerate((1, side, side * side)):
            wraps = at // step % side == side - 1
            peer = at - step * (side - 1) if wraps else at + step
            lines.append(f'[{axis + 1}] "switch{peer}"[{axis + 4}]')
        lines += [f'Hca 1 "node{at}"', f'[1] "switch{at}"[7]']
    return "\n".join(lines)


def measured(what: str, topology: Path) -> float:
    return float(subprocess.check_output([QUERIES, what, topology]))


def beside_opensm(name: str, topology: Path) -> None:
    first = seconds([QUERIES, "first", topology])
    paths = measured("paths", topology)
    text = topology.read_text()
    start = time.perf_counter()
    with Fabric(text) as fabric:
        fabric.run(QUERIES, "first", "ibsim0")
        waited = time.perf_counter() - start
        row(f"fake SA: first answer, {name}", "s", first, "OpenSM on ibsim", waited, 50)
        real = float(fabric.run(QUERIES, "paths", "ibsim0").stdout)
        row(f"fake SA: one path query, {name}", "s", paths, "OpenSM on ibsim", real, 100)


def at_scale(large: Path, small: Path) -> None:
    memory = peak_memory([QUERIES, "tables", large])
    row("fake SA: memory, 48,896 LIDs", "bytes", memory, "limit", 256e6, 1)
    for what, key in (("lids", "LID"), ("guids", "GUID")):
        row(f"fake SA: node by {key}, 48,896 LIDs", "s", measured(what, large),
            "the same at 500", measured(what, small), ABOUT_THE_SAME)
    row("fake SA: all forwarding tables, 48,896 LIDs", "s", measured("forwarding", large), "", 0, 0)
    refusal = measured("all-paths", large)
    row("fake SA: refusing all paths, 48,896 LIDs", "s", refusal, "limit", 0.001, 1)


def all_paths_of_a_port(large: Path, small: Path) -> None:
    def each(topology: Path, switches: int) -> float:
        return seconds([IBWIRE, "sa", "path", "slid=1", "--fake", topology]) / switches

    row("fake SA: a port's paths on a torus, each of 21,952 switches", "s", each(large, 28**3),
        "each of 2,197", each(small, 13**3), ABOUT_THE_SAME)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        def saved(name: str, text: str) -> Path:
            Path(folder, name).write_text(text)
            return Path(folder, name)

        if samples := os.environ.get("IBWIRE_SAMPLES"):
            selene = Path(samples, "topologies/selene_compute_2021.txt").resolve()
            beside_opensm("Selene's 5,007 nodes", selene)
        else:
            beside_opensm("fat tree of 5,007 nodes", saved("tree", fat_tree(151, 24, 32)))
        at_scale(saved("large", three_levels(44)), saved("small", fat_tree(15, 5, 32)))
        all_paths_of_a_port(saved("torus", torus(28)), saved("small torus", torus(13)))


if __name__ == "__main__":
    main()
