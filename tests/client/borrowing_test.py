"""borrowing_test.py ROOT CLANG...: what outlives the transport that it borrows gets a warning."""

import re
import subprocess
import sys
import unittest

ROOT, *CLANG = sys.argv[1:]

PROGRAM = """
#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/client/client.hpp>
#include <ibwire/client/faulty.hpp>
using namespace ibwire;
Client a(FakeSa& sa) { FakePort port = sa.connect(); return Client{port}; }  // dangles
Client b(FakeSa& sa) { auto port = sa.connect("node1"); return Client{*port}; }  // dangles
AnyTransport c(FakeSa& sa) { FakePort port = sa.connect(); return port; }
AnyTransport d(FakeSa& sa) { auto port = sa.connect(); return AnyTransport{port}; }  // dangles
FaultyTransport e(FakeSa& sa) { FakePort port = sa.connect(); return {port, {}}; }  // dangles
Client f(FakeSa& sa) { auto port = sa.connect("node1"); return Client{std::move(*port)}; }
Client g(FakeSa& sa) { return Client{FaultyTransport{sa.connect(), {}}}; }
Client h(FakeSa& sa) { Client client{*sa.connect("node1")}; return client; }
Client i(FakePort& port) { return Client{port}; }
"""


class Borrowing(unittest.TestCase):
    def test_just_those_that_dangle_are_named(self):
        done = subprocess.run(
            [*CLANG, "-std=c++20", "-DIBWIRE_COMPILED", f"-I{ROOT}/include", f"-I{ROOT}/adapters",
             "-fsyntax-only", "-xc++", "-"], input=PROGRAM, text=True, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        warned = {int(line) for line in re.findall(r"<stdin>:(\d+):\d+: warning", done.stderr)}
        lines = enumerate(PROGRAM.split("\n"), 1)
        self.assertEqual(warned, {n for n, line in lines if "dangles" in line}, done.stderr)


unittest.main(argv=sys.argv[:1])
