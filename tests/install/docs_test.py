"""docs_test.py ROOT COMPILER...: the docs' C++ compiles, and their sessions print what is shown."""

import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

from install.snippets import as_one_program, blocks, check_syntax

ROOT, COMPILER = Path(sys.argv[1]), sys.argv[2:]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

# What a snippet may use without introducing it.
AMBIENT = """
#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/client.hpp>
#include <iostream>
using namespace ibwire;
extern Client client;
extern FakePort transport;
extern fake::Fabric fabric;
extern Gid mgid;
extern std::span<std::uint8_t> bytes;
extern unsigned number;
void use(const auto&...) {}
void complain(const std::string&);
void fail(const std::string&);
struct Sensor : Layout<Sensor, 2> {
    static constexpr About about{"Sensor"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0xFF00};
    Field<Lid, 0, 16> lid{this, "lid"};
};
"""


class Docs(unittest.TestCase):
    maxDiff = None

    def test_the_code_compiles(self):
        self.assertGreater(len(list(blocks(PAGES, "cpp"))), 15)
        done = check_syntax(COMPILER, ROOT, as_one_program(PAGES, AMBIENT))
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_sessions_on_the_examples_print_what_is_shown(self):
        path = f"{Path(os.environ['IBWIRE']).parent}:{os.environ['PATH']}"
        checked = 0
        for page, line, session in blocks(PAGES, "console"):
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.M):
                if not command.startswith("ibwire") or "examples/" not in command:
                    continue
                with self.subTest(page=page.name, line=line):
                    done = subprocess.run(command, shell=True, cwd=ROOT, env={"PATH": path},
                                          capture_output=True, text=True)
                    self.assertEqual(done.stdout.rstrip(), shown.rstrip())
                checked += 1
        self.assertGreater(checked, 3)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)
            for target in re.findall(r"\w`?\]\((?!http)([^)#]+)", prose):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")


unittest.main(argv=sys.argv[:1])
