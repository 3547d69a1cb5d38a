"""How long tshark takes, scaled up from a sample where it is slow."""

import shlex
from pathlib import Path

import inputs
from report import seconds


def tshark(path: Path, options: str, one_in: int) -> float:
    """For all of `path`. Its time to start is counted once."""
    def once(capture: Path) -> float:
        return seconds(["tshark", "-r", capture, *shlex.split(options)], runs=1)

    if one_in == 1:
        return once(path)
    part, start = inputs.sample(path, one_in), seconds(["tshark", "-r", inputs.tiny()], runs=3)
    return start + (once(part) - start) * inputs.frames_in(path) / inputs.frames_in(part)
