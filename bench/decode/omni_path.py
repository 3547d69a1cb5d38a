"""`ibwire decode` beside tshark, on what opa-fm sends and receives while it brings up a tree.

The target is four fifths of the ratio on OpenSM's sweeps, in the same run.
"""

import os
from pathlib import Path

import inputs
from lab.fat_tree import fat_tree
from lab.opa_fm import OpaFabric
from report import row, seconds
from tshark_time import tshark

IBWIRE = os.environ["IBWIRE"]

# Ours, tshark's, and one in how many frames it reads.
WORKS = [("decode", "", 1), ("decode -v", "-V", 100), ("decode --json", "-T ek", 400)]


def record(path: Path) -> None:
    with OpaFabric(fat_tree(12, 6, 18), sm_node="node0", record=path):
        pass


sweeps = inputs.a_million_of("opa-sweeps.pcapng", inputs.made("one-opa-sweep.pcapng", record))
infiniband = inputs.sweeps()
for ours, theirs, one_in in WORKS:
    command = [IBWIRE, *ours.split()]
    on_infiniband = tshark(infiniband, theirs, one_in) / seconds([*command, infiniband])
    row(f"`{ours}`, opa-fm sweeps", "s", seconds([*command, sweeps]),
        f"`{f'tshark {theirs}'.strip()}`", tshark(sweeps, theirs, one_in), 0.8 * on_infiniband)
