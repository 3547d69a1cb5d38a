"""Real programs on the fabric of `ibwire run --fake --no-sm`, beside the same on ibsim."""

import os
import re
import subprocess
import time
from datetime import datetime
from pathlib import Path

from lab.fabric import PATIENCE_S, Fabric
from lab.faked import FakedFabric
from lab.fat_tree import fat_tree, three_levels
from report import row

ROUNDS = 3
DAY_S = 24 * 3600


def sweep(fabric: Fabric, node: str | None = None) -> tuple[float, float]:
    """From the start of OpenSM until the subnet is up, whole and without the time in which OpenSM
    works out its routes and sends little."""
    start = time.perf_counter()
    sm = fabric.start_sm(node, ["--once"])
    seconds = time.perf_counter() - start
    sm.wait(PATIENCE_S)
    log = sm.log.read_text(errors="replace")
    began, ended = (datetime.strptime(re.findall(rf"(\S+ \d+) \[.*{line}", log)[0], "%H:%M:%S %f")
                    for line in ("MASTER state", "tables configured"))
    return seconds, seconds - (ended - began).total_seconds() % DAY_S


def discovery(fabric: Fabric, node: str) -> float:
    start = time.perf_counter()
    fabric.run("ibnetdiscover", node=node, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def timings(fabric: Fabric, node: str) -> tuple[float, float, float]:
    with fabric:
        return *sweep(fabric, node), discovery(fabric, node)


def beside_ibsim(name: str, topology: str) -> None:
    """Both run on the first switch, and take turns. The best round of each counts."""
    switch = re.findall(r'^Switch\s+\d+ "(.*?)"', topology, re.M)[0]
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours.append(timings(FakedFabric(topology, managed=False), switch.replace("S-", "0x")))
        theirs.append(timings(Fabric(topology, managed=False), switch))
    targets = {"OpenSM's first sweep": 2, "that sweep but for OpenSM's routing": 0,
               "`ibnetdiscover`": 2}
    for (work, target), own, peer in zip(targets.items(), zip(*ours), zip(*theirs)):
        row(f"{work} under `run --fake`, {name}", "s", min(own), "on ibsim", min(peer), target)


def at_scale() -> None:
    topology = three_levels(18)
    name = f"{len(re.findall(r'^(Switch|Hca|Ca)', topology, re.M)):,} nodes"
    with FakedFabric(topology, managed=False) as fabric:
        row(f"OpenSM's first sweep under `run --fake`, {name}", "s", sweep(fabric)[0], "", 0, 0)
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
