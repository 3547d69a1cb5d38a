"""ibwire's layouts, as `ibwire layout --json` gives them."""

import functools
import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def ibwire(*arguments):
    return subprocess.run([os.environ["IBWIRE"], *arguments], capture_output=True, text=True,
                          check=False)


@functools.cache
def all_layouts():
    done = ibwire("layout", "--json")
    done.check_returncode()
    return [json.loads(line) for line in done.stdout.splitlines()]


def layout(name):
    return next(each for each in all_layouts() if each["name"] == name)


def squeezed(name):
    return name.replace("_", "").lower()


def find_field(record, name):
    """The first field whose path, or its last part, is `name` but for case and underscores."""
    for field in record["fields"]:
        if squeezed(name) in (squeezed(field["name"]), squeezed(field["name"].split(".")[-1])):
            return field
    return None


def pairs(text):
    return dict(pair.split("=") for pair in text.split())


def bits(data, offset, width):
    return int.from_bytes(data, "big") >> (8 * len(data) - offset - width) & ((1 << width) - 1)
