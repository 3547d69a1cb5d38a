"""`ibwire decode` beside tshark, on what opa-fm sends and receives while it brings up a tree."""

import os
from pathlib import Path

import inputs
from lab.fat_tree import fat_tree
from lab.opa_fm import OpaFabric
from report import row, seconds

IBWIRE = os.environ["IBWIRE"]

# Ours, tshark's, one in how many frames it reads, and four fifths of the target on InfiniBand.
WORKS = [("decode", "", 1, 40), ("decode -v", "-V", 100, 64), ("decode --json", "-T ek", 400, 320)]


def record(path: Path) -> None:
    with OpaFabric(fat_tree(12, 6, 18), sm_node="node0", record=path):
        pass


sweeps = inputs.a_million_of("opa-sweeps.pcapng", inputs.made("one-opa-sweep.pcapng", record))
start = seconds(["tshark", "-r", inputs.tiny()], runs=3)
for ours, theirs, one_in, target in WORKS:
    part = sweeps if one_in == 1 else inputs.sample(sweeps, one_in)
    reading = seconds(["tshark", "-r", part, *theirs.split()], runs=1) - start
    row(f"`{ours}`, opa-fm sweeps", "s", seconds([IBWIRE, *ours.split(), sweeps]),
        f"`{f'tshark {theirs}'.strip()}`",
        start + reading * inputs.frames_in(sweeps) / inputs.frames_in(part), target)
