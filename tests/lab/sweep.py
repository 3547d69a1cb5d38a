"""One sweep of OpenSM over a fabric that nobody has managed before."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lab.fabric import PATIENCE_S, Fabric, LabError


class Sweep(NamedTuple):
    seconds: float  # From the start of OpenSM until the subnet is up.
    replies: int  # To directed-route SMPs, by ibsim's own count; zero unless they were counted.


def recorder(ibwire: str | Path, trace: Path) -> list[str | Path]:
    return [ibwire, "run", "--record", trace, "--force", "--"]


def sweep(topology: str, under: Sequence[str | Path] = (), counted: bool = False) -> Sweep:
    """Runs OpenSM as an argument of the command `under`. Counting slows ibsim down."""
    with Fabric(topology, managed=False) as fabric:
        if counted:
            fabric.console("Verbose 1")
        start = time.perf_counter()
        sm = fabric.start_sm(options=["--once"], under=under)
        seconds = time.perf_counter() - start
        if sm.wait(PATIENCE_S) != 0:
            raise LabError(f"OpenSM ended with {sm.returncode}")
        log = fabric.simulator_log.read_text(errors="replace")
    return Sweep(seconds, log.count("replying"))
