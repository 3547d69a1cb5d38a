"""Finds the packages that scripts/packages unpacks rather than installs."""

import os
from pathlib import Path


class LabError(Exception):
    """The harness could not do its job. It says nothing about the program under test."""


def unpacked(name, group):
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    root = cache / "ibwire" / name
    if not root.is_dir():
        raise LabError(f"{root} is missing: run `scripts/packages {group}`")
    return root
