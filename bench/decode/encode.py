"""`ibwire encode` and `decode --write`, and the memory of each way to ask a capture."""

import os
import subprocess
import sys
from pathlib import Path

import inputs
from report import peak_memory, row, seconds

IBWIRE = os.environ["IBWIRE"]
MB = 1_000_000
PARSE_LINES = "import json, sys\nfor line in open(sys.argv[1]): json.loads(line)"


def encoding(mix: Path) -> None:
    """No other program makes MADs of JSON, so the peer only parses it."""
    tenth = inputs.sample(mix, 10)
    lines = inputs.written("tenth.json", lambda: b"".join(
        line for line in subprocess.run([IBWIRE, "decode", "--json", tenth], capture_output=True,
                                        check=False).stdout.splitlines(keepends=True)
        if b'"error":' not in line))  # The sample cuts some tables short.
    command: list[str | Path] = [IBWIRE, "encode", lines, "--write", "-"]
    row("`encode`, 100,000 frames", "s", seconds(command, runs=3), "Python's `json.loads` alone",
        seconds([sys.executable, "-c", PARSE_LINES, lines], runs=3), 1)
    row("Memory of `encode`", "bytes", peak_memory(command), "limit", 32 * MB, 1)


def cutting(mix: Path) -> None:
    ours = seconds([IBWIRE, "decode", mix, "--where", "port_state=Active", "--write", "-"])
    theirs = seconds(["tshark", "-r", mix, "-Y", "infiniband.portinfo.portstate == 4", "-w", "-"],
                     1)
    row("`decode --where --write`, mixed traffic", "s", ours, "`tshark -Y -w`", theirs, 10)


def memory(mix: Path) -> None:
    where = "--where", "port_state=Down or lid>100"
    for name, path, words in [
        ("`--where`", mix, where),
        ("`-f`", mix, ("-f", "frame,time,lid,port_state")),
        ("`--write`", mix, (*where, "--write", "-")),
        ("`--write`, none answered", inputs.unanswered(), (*where, "--write", "-")),
        ("`--unanswered`, none answered", inputs.unanswered(), ("--unanswered",)),
    ]:
        row(f"Memory of {name}, 1M frames", "bytes", peak_memory([IBWIRE, "decode", path, *words]),
            "limit", 32 * MB, 1)


def large_table() -> None:
    table = inputs.huge_table()
    text = inputs.written("table.json",
                          lambda: subprocess.check_output([IBWIRE, "decode", "--json", table]))
    for name, command, path in [("`--write`", "decode", table), ("`encode`", "encode", text)]:
        row(f"Memory of {name}, a table of 48,000 nodes", "bytes",
            peak_memory([IBWIRE, command, path, "--write", "-"]), "limit", 32 * MB, 1)


MIX = inputs.mix()
encoding(MIX)
cutting(MIX)
memory(MIX)
large_table()
