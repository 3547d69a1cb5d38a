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

QUERIES = Path(sys.argv[1]).resolve()
# The work is the same; the rest is that 100 times the nodes no longer fit in the cache.
ABOUT_THE_SAME = 1 / 1.5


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
    refusal = measured("all-paths", large)
    row("fake SA: refusing all paths, 48,896 LIDs", "s", refusal, "limit", 0.001, 1)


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


if __name__ == "__main__":
    main()
