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

    # The machine's speed drifts by more than the recorder costs, so only neighbours are compared.
    pairs = []
    for _ in range(PAIRS):
        trace.unlink()
        pairs.append((sweep(tree, recorded).seconds, sweep(tree).seconds))
    ours, plain = sorted(pairs, key=lambda pair: pair[0] / pair[1])[PAIRS // 2]
    row(f"record OpenSM's sweep, all {carried} MADs", "s", ours, "unrecorded", plain,
        WITHIN_10_PERCENT)
