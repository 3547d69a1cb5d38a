"""`ibwire discover` and `counters` beside infiniband-diags on ibsim, and on the fake."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from lab.fabric import Fabric
from lab.fat_tree import fat_tree, three_levels
from report import Command, peak_memory, row, seconds

IBWIRE = os.environ["IBWIRE"]
SMP_WINDOW = "4"


def on_ibsim(name: str, topology: str) -> None:
    with Fabric(topology) as fabric:
        def once(command: Command) -> float:
            start = time.perf_counter()
            fabric.run(*command, stdout=subprocess.DEVNULL)
            return time.perf_counter() - start

        def compare(command: str, peer: str, target: float) -> None:
            runs = [(once([IBWIRE, *command.split()]), once([*peer.split()])) for _ in range(5)]
            row(f"`{command}`, {name}", "s", min(run[0] for run in runs), f"`{peer}`",
                min(run[1] for run in runs), target)

        compare("discover --by sa", "ibnetdiscover", 10)
        compare("discover --by route", f"ibnetdiscover -o {SMP_WINDOW}", 1)
        compare("counters", "ibqueryerrors --data --counters", 3)


def on_the_fake(large: Path, tenth: Path) -> None:
    """The same shape with 44 pods, and with 4, has 48,896 and 5,376 nodes."""
    fake_alone = peak_memory([IBWIRE, "sa", "sminfo", "--fake", large])
    for work in ("discover --by sa", "discover --by route", "counters"):
        command: Command = [IBWIRE, *work.split(), "--fake"]
        row(f"`{work} --fake`, each of 48,896 nodes", "s", seconds([*command, large], 3) / 48_896,
            "each of 5,376", seconds([*command, tenth], 3) / 5_376, 1 / 1.5)
        row(f"`{work} --fake`, memory beyond the fake's, 48,896 nodes", "bytes",
            peak_memory([*command, large]) - fake_alone, "limit", 256e6, 1)


def main() -> None:
    on_ibsim("2,000 nodes", fat_tree(60, 20, 32))
    if samples := os.environ.get("IBWIRE_SAMPLES"):
        on_ibsim("Selene's 5,007 nodes",
                 Path(samples, "topologies/selene_compute_2021.txt").read_text())
    else:
        on_ibsim("5,007 nodes", fat_tree(151, 24, 32))
    with tempfile.TemporaryDirectory() as folder:
        large, tenth = Path(folder, "large"), Path(folder, "tenth")
        large.write_text(three_levels(44))
        tenth.write_text(three_levels(4))
        on_the_fake(large, tenth)


if __name__ == "__main__":
    main()
