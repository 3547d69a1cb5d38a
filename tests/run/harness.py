"""What the tests of `ibwire run` share."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from lab.fabric import search_path
from lab.fat_tree import fat_tree

IBWIRE = os.environ["IBWIRE"]
BUILD = Path(os.environ["IBWIRE_BUILD"])
TREE = fat_tree(4, 2, 4)

# Meson sets this, and osmtest then fails against any SA, OpenSM's too.
os.environ.pop("MALLOC_PERTURB_", None)


def without_dates(text):
    return re.sub(r"generated on .*", "", text)


class RunCase(unittest.TestCase):
    """Each test works in a folder of its own, which has TREE as the file `tree`."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        (self.folder / "tree").write_text(TREE)

    def start(self, *arguments, ibwire=IBWIRE, **options):
        return subprocess.Popen([ibwire, *arguments], cwd=self.folder, text=True,
                                env=os.environ | {"PATH": search_path()},
                                stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)

    def ibwire(self, *arguments, status=0, **options):
        with self.start(*arguments, **options) as process:
            out, err = process.communicate()
        self.assertEqual(process.returncode, status, out + err)
        return subprocess.CompletedProcess(arguments, status, out, err)

    def faked(self, *command, **options):
        return self.ibwire("run", "--fake", "tree", "--", *command, **options)

    def decoded(self, trace):
        lines = self.ibwire("decode", "--json", trace).stdout.splitlines()
        return [json.loads(line) for line in lines]
