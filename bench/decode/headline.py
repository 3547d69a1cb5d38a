"""`ibwire decode` and `stats` beside tshark and release 0.1.0, on a million frames."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

import inputs
from report import Command, peak_memory, row, seconds
from tshark_time import tshark

IBWIRE = os.environ["IBWIRE"]
MB = 1_000_000
ROUNDS = 5


class Work(NamedTuple):
    name: str
    ours: str
    peer: str
    theirs: str
    one_in: int  # tshark reads one frame in so many, where it is slow.
    target: float
    over_release: float  # Zero for what the release could not do.


STATUS = "-Y 'infiniband.mad.status & 0x7fff'"
COLUMNS = "-e frame.number -e infiniband.portinfo.lid -e infiniband.portinfo.portstate"
ERRORS = Work("decode --errors", "decode --errors", "-Y", STATUS, 1, 110, 1.7)
WHERE = Work("decode --where", "decode --where port_state=Down", "-Y",
             "-Y infiniband.portinfo.portstate==1", 1, 100, 0)
WORKS = [
    ERRORS,
    Work("stats", "stats", "-Y", STATUS, 1, 90, 1.7),
    Work("decode", "decode", "", "", 1, 50, 2),
    Work("decode -v", "decode -v", "-V", "-V", 20, 80, 2),
    Work("decode --json", "decode --json", "-T ek", "-T ek", 100, 400, 2),
    WHERE,
    Work("decode -f --csv", "decode -f frame,lid,port_state --csv", "-T fields",
         f"-T fields {COLUMNS}", 10, 70, 0),
]


def in_turn(*commands: Command) -> list[float]:
    """The best time of each. They alternate, so that a busy moment slows them alike."""
    rounds = [[seconds(command, runs=1) for command in commands] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds)]


def speed(capture: str, path: Path) -> None:
    row(f"`cat`, {capture}", "s", seconds(["cat", path]), "", 0, 0)
    peers: dict[str, float] = {}
    times: dict[Work, float] = {}
    for work in WORKS:
        words: Command = [*work.ours.split(), path]
        release = [[inputs.release(), *words]] if work.over_release else []
        times[work], alone, *old = in_turn([IBWIRE, *words], [IBWIRE, *words, "--threads", "1"],
                                           *release)
        if work.theirs not in peers:
            peers[work.theirs] = tshark(path, work.theirs, work.one_in)
        name, peer = f"`{work.name}`, {capture}", f"`{f'tshark {work.peer}'.strip()}`"
        row(name, "s", times[work], peer, peers[work.theirs], work.target)
        if old:
            row(name, "s", times[work], "0.1.0", old[0], work.over_release)
        row(f"{name}, one thread", "s", alone, peer, peers[work.theirs], 0)
    row(f"`{WHERE.name}`, {capture}", "s", times[WHERE], "`--errors`", times[ERRORS], 1 / 1.2)


def memory() -> None:
    def check(command: str, what: str, path: Path) -> None:
        row(f"Memory of `{command}`, 10M frames{what}", "bytes",
            peak_memory([IBWIRE, *command.split(), *[path] * 10]), "limit", 32 * MB, 1)

    mix, unanswered = inputs.mix(), inputs.unanswered()
    for command in ("decode", "decode --json", "decode -v --threads 12", "stats"):
        check(command, "", mix)
    for command in ("decode", "stats"):
        check(command, ", none answered", unanswered)
    check("stats --threads 12", ", tables of 48,000 nodes", inputs.huge_tables())


speed("OpenSM sweeps", inputs.sweeps())
speed("mixed traffic", inputs.mix())
if samples := os.environ.get("IBWIRE_SAMPLES"):
    speed("Selene's sweep", inputs.sweeps_of(Path(samples, "topologies/selene_compute_2021.txt")))
else:
    print("Without --samples, Selene's sweep is left out.", file=sys.stderr)
memory()
