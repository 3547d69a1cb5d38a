"""Each command that has no peer to race, on a tiny input and on a large one."""

import os
import shlex
import struct
import tempfile
from pathlib import Path

from lab.fat_tree import fat_tree, three_levels
from report import row, seconds
from support import captures as c

IBWIRE = os.environ["IBWIRE"]


def time(name: str, command: str) -> None:
    row(name, "s", seconds([IBWIRE, *shlex.split(command)], runs=3), "", 0, 0)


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
