"""What `ibwire run --record` costs OpenSM's sweep of 2,144 nodes, and whether it misses a MAD."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))
from lab.fat_tree import fat_tree  # noqa: E402
from lab.sweep import recorder, sweep  # noqa: E402
from report import WITHIN_10_PERCENT, row  # noqa: E402

IBWIRE = os.environ["IBWIRE"]
PAIRS = 9

with tempfile.TemporaryDirectory() as folder:
    trace = Path(folder, "sweep.pcapng")
    tree = fat_tree(64, 32, 32)
    recorded = recorder(IBWIRE, trace)

    carried = 2 * sweep(tree, recorded, counted=True).replies
    lines = subprocess.run([IBWIRE, "decode", trace], capture_output=True, check=True).stdout
    if lines.count(b" SubnDR ") != carried:
        sys.exit(f"ibsim carried {carried} MADs, but the trace has {lines.count(b' SubnDR ')}")

    # In turns, so that a change in the machine's load meets both alike.
    ours, plain = [], []
    for _ in range(PAIRS):
        trace.unlink()
        ours.append(sweep(tree, recorded).seconds)
        plain.append(sweep(tree).seconds)
    row(f"record OpenSM's sweep, all {carried} MADs", "s", min(ours), "unrecorded",
        min(plain), WITHIN_10_PERCENT)
