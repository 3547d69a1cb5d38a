"""old_programs_test.py ROOT COMPILER...: what the docs and examples of 0.1.0 show still builds."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from install.snippets import as_one_program, check_syntax

ROOT, COMPILER = Path(sys.argv[1]), sys.argv[2:]
RELEASE = "ca109a0"


def words_of_headers(root):
    return {word for folder in ("include", "adapters") for path in (root / folder).rglob("*.?pp")
            for word in re.findall(r"\w+", re.sub("//.*", "", path.read_text()))}


class OldPrograms(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.old = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE])
        subprocess.run(["tar", "-x", "-C", cls.old], input=archive, check=True)
        cls.pages = [cls.old / "README.md", *sorted(cls.old.glob("docs/*.md"))]
        cls.text = "".join(page.read_text() for page in cls.pages)

    def assert_builds(self, program):
        done = check_syntax(COMPILER, ROOT, program)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_the_snippets(self):
        its_test = (self.old / "tests/install/docs_test.py").read_text()
        ambient = re.search('AMBIENT = """(.*?)"""', its_test, re.S)[1]
        self.assert_builds(as_one_program(self.pages, ambient))

    def test_the_examples(self):
        examples = sorted(self.old.glob("examples/*/*.cpp"))
        self.assertGreater(len(examples), 10)
        for example in examples:
            with self.subTest(example.name):
                self.assert_builds(f'#include "{example}"')

    def test_the_headers_that_the_text_names(self):
        headers = set(re.findall(r"\bibwire/[a-z_/]+\.hpp", self.text))
        self.assertGreater(len(headers), 12)
        self.assertEqual([header for header in headers if not any(ROOT.glob(f"*/{header}"))], [])

    def test_the_types_and_functions_that_the_text_names(self):
        shown = " ".join(re.findall(r"`([^`\n]+)`", self.text))
        names = set(re.findall(r"\b[A-Z][a-z]\w*|\w+(?=[(<{])|(?<=::)\w+", shown))
        names &= words_of_headers(self.old)
        self.assertGreater(len(names), 200)
        names.remove("Pen")  # Named only in architecture.md, as a trick inside the printers.
        self.assertEqual(names - words_of_headers(ROOT), set())


unittest.main(argv=sys.argv[:1])
