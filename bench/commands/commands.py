"""Each command that has no peer to race, on a tiny input and on a large one."""

import os
import shlex
import struct
import subprocess
import tempfile
from pathlib import Path

from lab.fat_tree import fat_tree, three_levels
from report import row, seconds
from support import captures as c

IBWIRE = os.environ["IBWIRE"]


def seconds_of(command: str, runs: int = 3) -> float:
    return seconds([IBWIRE, *shlex.split(command)], runs)


def time(name: str, command: str) -> None:
    row(name, "s", seconds_of(command), "", 0, 0)


def beside(name: str, command: str, peer: str, peer_seconds: float) -> None:
    row(name, "s", seconds_of(command), peer, peer_seconds, 0)


def replays(size: str) -> None:
    """Many small requests, and one table. The fake's time includes loading its topology."""
    for name, line in [("`discover --by route --replay`", "discover --by route {}"),
                       ("`counters --replay`", "counters {}"),
                       ("`run --replay -- ibnetdiscover`", "run {} -- /usr/sbin/ibnetdiscover"),
                       ("`run --replay -- saquery NR`", "run {} -- /usr/sbin/saquery NR")]:
        seconds_of(line.format("--fake fabric --record trace --force"), runs=1)
        beside(f"{name}, {size}", line.format("--replay trace"), "`--fake`",
               seconds_of(line.format("--fake fabric")))


def formats(size: str) -> None:
    Path("old").write_bytes(subprocess.check_output([IBWIRE, "discover", "--fake", "fabric"]))
    for command, forms in [("discover", ("--json", "--dot", "--diff old")),
                           ("counters", ("--json", "--csv", "--prometheus"))]:
        plain = seconds_of(f"{command} --fake fabric")
        for form in forms:
            beside(f"`{command} {form.split()[0]} --fake`, {size}",
                   f"{command} {form} --fake fabric", "as text", plain)


def changes(size: str, switch: str) -> None:
    """Each change is followed by a query, for which the fake must route anew."""
    ask = f"{shlex.quote(IBWIRE)} sa path slid=1 dlid=7"
    steps = [f"{shlex.quote(IBWIRE)} sim {verb} {switch} --port 2" for verb in ("down", "up")]
    alone, changed = (f"run --fake fabric -- sh -c {shlex.quote(' && '.join(words * 5))}"
                      for words in ([ask, ask], [steps[0], ask, steps[1], ask]))
    beside(f"ten of `sim down` or `up` and a path query, {size}", changed, "the queries alone",
           seconds_of(alone))


time("`layout PortInfo`", "layout PortInfo")
with tempfile.TemporaryDirectory() as folder:
    for size, topology, last_lid in [("7 nodes", fat_tree(2, 1, 2), 7),
                                     ("48,896 nodes", three_levels(44), 48_896)]:
        os.chdir(folder)
        Path("fabric").write_text(topology)
        time(f"`sa path --fake`, {size}", f"sa path slid=1 dlid={last_lid} --fake fabric")
        time(f"`sa node --fake`, {size}", "sa node --fake fabric")
        time(f"`sa port --json --fake --record`, {size}",
             "sa port --json --fake fabric --record trace --force")
        time(f"`sa port --json --replay`, {size}", "sa port --json --replay trace")
        time(f"`mcast list --fake`, {size}", "mcast list --fake fabric")
        time(f"`get counters --fake`, each of {size}",
             f"get counters --lid 1-{last_lid} --fake fabric")
        time(f"`run --fake -- saquery NR`, {size}", "run --fake fabric -- /usr/sbin/saquery NR")
    for size, topology, switch in [("7 nodes", fat_tree(2, 1, 2), "leaf1"),
                                   ("5,376 nodes", three_levels(4), "leaf1-1")]:
        Path("fabric").write_text(topology)
        replays(size)
        formats(size)
        changes(size, switch)


def refusal(what: str, command: str, status: int, start: bytes, size: str) -> None:
    """The input is `start`, and then `size` zero digits."""
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(start)
        line = (f"ulimit -v {1 << 20}; tr '\\0' 0 </dev/zero | head -c {size} | "
                f"cat {file.name} - | {shlex.quote(IBWIRE)} {command}")
        row(f"`{command.split()[0]}` refusing {what}", "s",
            seconds(["sh", "-c", line], runs=3, status=status), "limit", 1, 1)


first, second = c.table(0x11, 0, [c.node_record(1)] * 2)
refusal("a block that claims 4 GB", "decode -", 1,
        c.section() + struct.pack("<2I", 6, 2**32 - 4), "4G")
refusal("segment 2^32-1", "decode -", 1,
        c.fabric_capture([(first,), (second[:28] + b"\xff" * 4 + second[32:],)]), "0")
refusal("a line of 1 GB", "decode -", 1, b"", "1G")
refusal("a line of 1 GB", "sa node --fake /dev/stdin", 2, b"", "1G")
