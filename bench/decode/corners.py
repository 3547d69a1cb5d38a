"""Decoding on inputs of other shapes, and through the library."""

import os
import shlex
import subprocess
from pathlib import Path

import inputs
from report import row, seconds

IBWIRE = os.environ["IBWIRE"]
LIBRARY = Path(os.environ["IBWIRE_BUILD"], "bench/decode/library_bench")


def compare(name: str, path: Path, *commands: str, runs: int = 5) -> None:
    theirs = seconds(["tshark", "-r", path], runs=1 if runs == 5 else 5)
    for command in commands:
        row(f"`{command}`, {name}", "s", seconds([IBWIRE, *command.split(), path], runs),
            "`tshark`", theirs, 0)


def shell(line: str, runs: int) -> float:
    return seconds(["sh", "-c", line], runs)


mix = inputs.mix()
compare("start-up (9 frames)", inputs.tiny(), "decode", "stats", runs=50)
compare("RoCE, 99% not MADs", inputs.busy_roce(), "decode", "stats")
compare("tables of 48,000 nodes", inputs.huge_tables(), "decode", "decode --json")
compare("Omni-Path", inputs.omni_path(), "decode", "decode --json")
compare("none answered", inputs.unanswered(), "decode", "stats")
compare("gzip", inputs.made("mix.gz", lambda path: path.write_bytes(
    subprocess.check_output(["gzip", "-c", mix]))), "decode")

cat = f"cat {shlex.quote(str(mix))} | "
row("`decode`, from a pipe", "s", shell(cat + f"{shlex.quote(IBWIRE)} decode -", 5),
    "`tshark`", shell(cat + "tshark -r -", 1), 0)

dump = shlex.quote(str(inputs.hex_dump(100_000)))
row("`decode`, hex dump of 100,000 frames", "s", shell(f"{shlex.quote(IBWIRE)} decode {dump}", 5),
    "`text2pcap`, `tshark`", shell(f"text2pcap -q {dump} - | tshark -r -", 1), 0)

subprocess.check_call([LIBRARY, mix])
