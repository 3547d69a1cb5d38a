"""`ibwire decode` and `stats` beside tshark, on a million frames."""

import os
import shlex
from pathlib import Path

import inputs
from report import Command, peak_memory, row, seconds

IBWIRE = os.environ["IBWIRE"]
ERRORS = ["-Y", "infiniband.mad.status & 0x7fff"]
MB = 1_000_000


def speed(name: str, path: Path) -> None:
    def ours(*words: str) -> float:
        return seconds([IBWIRE, *words, path], runs=9)

    def tshark(*words: str, runs: int = 2) -> float:
        return seconds(["tshark", "-r", path, *words], runs)

    filtering = tshark(*ERRORS)
    row(f"`cat`, {name}", "s", seconds(["cat", path], runs=9), "`tshark -Y`", filtering, 0)
    row(f"`decode --errors`, {name}", "s", ours("decode", "--errors"), "`tshark -Y`", filtering,
        100)
    row(f"`stats`, {name}", "s", ours("stats"), "`tshark -Y`", filtering, 50)
    row(f"`decode`, {name}", "s", ours("decode"), "`tshark`", tshark(), 30)
    row(f"`decode -v`, {name}", "s", ours("decode", "-v"), "`tshark -V`", tshark("-V", runs=1), 40)

    tenth = inputs.made(f"tenth-{path.name}", lambda part: inputs.sample(path, part))
    scale = inputs.frames_in(path) / inputs.frames_in(tenth)
    row(f"`decode --json`, {name}", "s", ours("decode", "--json"), "`tshark -T ek` (scaled)",
        seconds(["tshark", "-r", tenth, "-T", "ek"], runs=1) * scale, 250)


def ten_times(path: Path, *words: str) -> Command:
    return ["sh", "-c", f"cat {shlex.join([str(path)] * 10)} | {shlex.join([IBWIRE, *words, '-'])}"]


def memory() -> None:
    mix = inputs.mix()
    row("Memory of `decode --json`, 1M frames", "bytes",
        peak_memory([IBWIRE, "decode", "--json", mix]), "limit", 32 * MB, 1)
    for name, path in {"": mix, ", none answered": inputs.unanswered()}.items():
        for command, limit in {"decode": 32, "stats": 64}.items():
            row(f"Memory of `{command}`, 10M frames{name}", "bytes",
                peak_memory(ten_times(path, command)), "limit", limit * MB, 1)


speed("OpenSM sweeps", inputs.sweeps())
speed("mixed traffic", inputs.mix())
memory()
