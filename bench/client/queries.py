"""The client against libibmad, on one OpenSM with 2,000 hosts. The two take turns."""

import sys

from lab.fabric import Fabric
from lab.fat_tree import fat_tree
from report import row

ROUNDS = 5
ROWS = [
    ("a path query, pipelined", "pipelined", 3),
    ("a path query, blocking", "blocking", 1),
    ("the counters of one port in 2,000", "counters", 3),
]


def main(program: str) -> None:
    with Fabric(fat_tree(50, 4, 40)) as fabric:
        for work, way, target in ROWS:
            rounds = [[float(fabric.run(program, library, way, node="node1").stdout)
                       for library in ("ibwire", "libibmad")] for _ in range(ROUNDS)]
            ours, theirs = map(min, zip(*rounds))
            row(work, "s", ours, "libibmad", theirs, target)


if __name__ == "__main__":
    main(sys.argv[1])
