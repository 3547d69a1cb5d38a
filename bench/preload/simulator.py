"""Real programs on the fabric of `ibwire run --fake --no-sm`, beside the same on ibsim."""

import os
import re
import subprocess
import time
from pathlib import Path

from lab.fabric import PATIENCE_S, Fabric
from lab.faked import FakedFabric
from lab.fat_tree import fat_tree, three_levels
from report import row


def sweep(fabric: Fabric) -> float:
    """From the start of OpenSM until the subnet is up."""
    start = time.perf_counter()
    sm = fabric.start_sm(options=["--once"])
    seconds = time.perf_counter() - start
    sm.wait(PATIENCE_S)
    return seconds


def discovery(fabric: Fabric) -> float:
    start = time.perf_counter()
    fabric.run("ibnetdiscover", stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def timings(fabric: Fabric) -> tuple[float, float]:
    with fabric:
        return sweep(fabric), min(discovery(fabric) for _ in range(3))


def beside_ibsim(name: str, topology: str) -> None:
    ours = timings(FakedFabric(topology, managed=False))
    theirs = timings(Fabric(topology, managed=False))
    for work, own, peer in zip(("OpenSM's first sweep", "`ibnetdiscover`"), ours, theirs):
        row(f"{work} under `run --fake`, {name}", "s", own, "on ibsim", peer, 2)


def at_scale() -> None:
    topology = three_levels(18)
    name = f"{len(re.findall(r'^(Switch|Hca|Ca)', topology, re.M)):,} nodes"
    with FakedFabric(topology, managed=False) as fabric:
        row(f"OpenSM's first sweep under `run --fake`, {name}", "s", sweep(fabric), "", 0, 0)
        status = Path(f"/proc/{fabric.simulator.pid}/status").read_text()
    peak = int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) * 1024
    row(f"the fake's memory after that sweep, {name}", "bytes", peak, "limit", 1e9, 1)


def main() -> None:
    beside_ibsim("2,000 hosts", fat_tree(50, 4, 40))
    if samples := os.environ.get("IBWIRE_SAMPLES"):
        selene = Path(samples, "topologies/selene_compute_2021.txt")
        beside_ibsim("Selene's 5,007 nodes", selene.read_text())
    else:
        beside_ibsim("a fat tree of 5,007 nodes", fat_tree(151, 24, 32))
    at_scale()


if __name__ == "__main__":
    main()
