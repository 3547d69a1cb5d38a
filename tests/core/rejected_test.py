"""rejected_test.py CASES ROOT COMPILER...: each case fails to compile, with the right message."""

import re
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CASES, ROOT, *COMPILER = sys.argv[1:]
BODY, AFTER = Path(CASES).read_text().split("// end\n")
BEFORE, *PARTS = re.split(r"^// error: (.*)\n", BODY, flags=re.M)


def compile_with(case):
    return subprocess.run(
        [*COMPILER, "-std=c++20", f"-I{ROOT}/include", "-fsyntax-only", "-xc++", "-"],
        input=BEFORE + case + AFTER, text=True, capture_output=True)


class Rejected(unittest.TestCase):
    def test_the_surroundings_compile(self):
        done = compile_with("")
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_each_case_is_refused_in_its_own_words(self):
        self.assertTrue(PARTS)
        with ThreadPoolExecutor(2) as pool:
            results = list(pool.map(compile_with, PARTS[1::2]))
        for words, case, done in zip(PARTS[::2], PARTS[1::2], results):
            with self.subTest(case):
                self.assertNotEqual(done.returncode, 0)
                self.assertRegex(done.stderr, f"(error|note|expansion of):? .*({words})")


unittest.main(argv=sys.argv[:1])
