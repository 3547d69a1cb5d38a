"""Each command that has no peer to race, on a tiny input and on a large one."""

import os
import shlex
import tempfile
from pathlib import Path

from lab.fat_tree import fat_tree, three_levels
from report import row, seconds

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

for command, status in {"decode -": 1, "sa node --fake /dev/stdin": 2}.items():
    line = f"tr '\\0' 0 </dev/zero | head -c 1G | {shlex.quote(IBWIRE)} {command}"
    row(f"`{command.split()[0]}` refusing a line of 1 GB", "s",
        seconds(["sh", "-c", line], runs=3, status=status), "limit", 1, 1)
