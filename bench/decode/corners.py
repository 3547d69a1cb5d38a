"""Decoding on inputs of other shapes, through pipes, and through the library."""

import os
import shlex
import subprocess
from pathlib import Path

import inputs
from report import WITHIN_10_PERCENT, row, seconds

IBWIRE = os.environ["IBWIRE"]
LIBRARY = Path(os.environ["IBWIRE_BUILD"], "bench/decode/library_bench")
WITHIN_20_PERCENT = 1 / 1.2


def beside_release(name: str, path: Path, *commands: str, runs: int = 3) -> None:
    for command in commands:
        ours, old = (seconds([program, *command.split(), path], runs)
                     for program in (Path(IBWIRE), inputs.release()))
        row(f"`{command}`, {name}", "s", ours, "0.1.0", old, 0)


def shell(line: str, path: Path, runs: int = 3) -> float:
    return seconds(["sh", "-c", line.format(ibwire=shlex.quote(IBWIRE)), "sh", path], runs)


def compressed(path: Path) -> None:
    for tool in ("gzip", "zstd", "lz4", "xz", "bzip2"):
        # The last two are slow, so they get a smaller file.
        packed = inputs.packed(inputs.one_sweep() if tool in ("xz", "bzip2") else path, tool)
        row(f"`decode`, {tool}", "s", seconds([IBWIRE, "decode", packed], 3),
            f"`{tool} -dc`", seconds([tool, "-dc", packed], 2), WITHIN_10_PERCENT)


def pipes(path: Path) -> None:
    row("`decode`, from a pipe", "s", shell('cat "$1" | {ibwire} decode -', path),
        "`cat`", shell('cat "$1" | cat', path), WITHIN_20_PERCENT)
    part = inputs.one_sweep()
    text = inputs.written("sweeps.json",
                          lambda: subprocess.check_output([IBWIRE, "decode", "--json", part]))
    row("`decode --json`, into a pipe", "s", shell('{ibwire} decode --json "$1" | cat', part),
        "`cat`", shell('cat "$1" | cat', text), WITHIN_20_PERCENT)


beside_release("start-up (9 frames)", inputs.tiny(), "decode", "stats", runs=50)
beside_release("RoCE, 99% not MADs", inputs.busy_roce(), "decode", "stats")
beside_release("tables of 48,000 nodes", inputs.huge_tables(), "decode", "decode --json",
               "decode -v")
beside_release("Omni-Path", inputs.omni_path(), "decode", "decode --json")
beside_release("none answered", inputs.unanswered(), "decode", "stats")

dump = inputs.hex_dump(100_000)
row("`decode`, hex dump of 100,000 frames", "s", seconds([IBWIRE, "decode", dump]),
    "`text2pcap`, `tshark`", shell('text2pcap -q "$1" - | tshark -r -', dump, runs=1), 10)

mix = inputs.mix()
compressed(mix)
pipes(mix)
subprocess.check_call([LIBRARY, mix])
