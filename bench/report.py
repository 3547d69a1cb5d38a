"""Timing whole commands, and the rows that bench/run reads."""

import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

Command = Sequence[str | Path]

WITHIN_10_PERCENT = 1 / 1.1


def row(work: str, unit: str, ours: float, peer: str, peer_value: float, target: float) -> None:
    """`target` is the wanted ratio of `peer_value` to `ours`; zero if there is none."""
    print(work, unit, f"{ours:.6g}", peer, f"{peer_value:.6g}", f"{target:.6g}",
          sep="\t", flush=True)


def run_quietly(command: Command, status: int = 0) -> None:
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    if done.returncode != status:
        raise RuntimeError(f"{command} exited with {done.returncode}: {done.stderr[-500:]!r}")


def seconds(command: Command, runs: int = 5, status: int = 0) -> float:
    """The best wall-clock time of `runs`, with the output thrown away."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        run_quietly(command, status)
        times.append(time.perf_counter() - start)
    return min(times)


def peak_memory(command: Command, status: int = 0) -> int:
    """The largest resident size, in bytes."""
    with tempfile.NamedTemporaryFile("r") as log:
        run_quietly(["/usr/bin/time", "--quiet", "-f", "%M", "-o", log.name, *command], status)
        return int(log.read()) * 1024
