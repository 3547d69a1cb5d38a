"""The real opa-fm on the fabric of `ibwire run --fake --opa`. No other simulator runs it."""

import re

from lab.fat_tree import fat_tree
from lab.opa_fm import OpaFabric
from report import row


def main() -> None:
    with OpaFabric(fat_tree(32, 16, 30), sm_node="node0") as fabric:
        # By its own clock, since it sleeps before its first sweep.
        seconds = float(re.findall(r"([\d.]+) sec sweep", fabric.log())[0])
    row("opa-fm's first sweep under `run --fake --opa`, 1,008 nodes", "s", seconds, "", 0, 0)


if __name__ == "__main__":
    main()
