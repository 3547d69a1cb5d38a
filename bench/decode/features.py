"""What each option of reading a capture costs, beside the same command without it.

The captures are our own recordings of discovery and a counter sweep on the fake, so they are
unlike the headline's.
"""

import functools
import os
import shlex
import subprocess
import tempfile
from pathlib import Path

import inputs
from lab.fat_tree import fat_tree, three_levels
from report import row, run_quietly, seconds
from support import captures as c

IBWIRE = os.environ["IBWIRE"]
OPTIONS = [
    ("decode", "--names TOPOLOGY"),
    ("decode", "--names CAPTURE"),
    ("decode --json", "--names TOPOLOGY"),
    ("decode", "--node NODE --names TOPOLOGY"),
    ("decode", "-x"),
    ("decode --json", "-x"),
    ("decode", "-f frame,lid,port_state"),
    ("decode", "--unanswered"),
    ("stats", "--json --names TOPOLOGY"),
]


def survey(name: str, topology: str) -> tuple[Path, Path]:
    """A capture, and the topology that `discover` prints."""
    fabric = inputs.written(f"{name}.net", topology.encode)

    def record(path: Path) -> None:
        with tempfile.TemporaryDirectory() as folder:
            traces = Path(folder, "routes"), Path(folder, "counters")
            for trace, command in zip(traces, ("discover --by route", "counters")):
                run_quietly([IBWIRE, *command.split(), "--fake", fabric, "--record", trace])
            subprocess.check_call(["mergecap", "-a", "-w", path, *traces])
    return inputs.made(f"{name}.pcapng", record), inputs.written(
        f"{name}.topo", lambda: subprocess.check_output([IBWIRE, "discover", "--fake", fabric]))


def options(name: str, topology: str, node: str) -> None:
    capture, names = survey(name, topology)
    words = {"CAPTURE": str(capture), "TOPOLOGY": str(names), "NODE": node}
    size = f"{inputs.frames_in(capture):,} frames"

    @functools.cache
    def time(line: str) -> float:
        return seconds([IBWIRE, *(words.get(word, word) for word in shlex.split(line))], 3)

    for command, more in OPTIONS:
        row(f"`{command} {more}`, {size}", "s", time(f"{command} CAPTURE {more}"), f"`{command}`",
            time(f"{command} CAPTURE"), 0)
    row(f"`discover --from`, {size}", "s", time("discover --from CAPTURE"), "`decode`",
        time("decode CAPTURE"), 0)


def several_files() -> None:
    """As `tcpdump -C` leaves them."""
    whole = inputs.sample(inputs.mix(), 10)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.check_call(["editcap", "-c", "1000", whole, Path(folder, "part.pcapng")])
        parts = sorted(Path(folder).iterdir())
        # The sample cuts some tables short.
        row(f"`decode`, {len(parts)} files as one", "s",
            seconds([IBWIRE, "decode", *parts], status=1), "one file",
            seconds([IBWIRE, "decode", whole], status=1), 0)


def tunnels() -> None:
    """Connections only, so `stats` follows each to its end."""
    def capture(tunnel: str) -> Path:
        def content() -> bytes:
            frames = inputs.roce_connections(40_000)
            return c.pcap(c.ETHERNET, (c.tunnelled(f, tunnel) if tunnel else f for f in frames))
        return inputs.written(f"connections{tunnel.replace(' ', '-')}.pcap", content)

    bare = capture("")
    plain = seconds([IBWIRE, "decode", bare])
    for tunnel in ("ERSPAN II", "VXLAN"):
        row(f"`decode`, 200,000 frames in {tunnel}", "s",
            seconds([IBWIRE, "decode", capture(tunnel)]), "bare", plain, 0)
    row("`stats --json`, 40,000 connections", "s", seconds([IBWIRE, "stats", "--json", bare]),
        "`decode`", plain, 0)


options("small-survey", fat_tree(2, 1, 2), "leaf1")
options("survey", three_levels(8), "leaf1-1")
several_files()
tunnels()
