"""structure_test.py ROOT: scripts/check-structure finds each kind of fault, and only those."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(sys.argv[1])
LAYOUT = """namespace ibwire {
struct PortInfo { About about{"PortInfo"}; Field<Lid, 0, 16> lid{this, "lid"}; };
}  // namespace ibwire"""


def findings(path, code):
    with tempfile.TemporaryDirectory() as root:
        for name, text in {"include/ibwire/ib/port.hpp": LAYOUT, path: code}.items():
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).write_text(text)
        return subprocess.run([sys.executable, ROOT / "scripts/check-structure", root], text=True,
                              capture_output=True)


class Structure(unittest.TestCase):
    def test_faults(self):
        for path, code, cause in (
                ("include/ibwire/core/a.hpp", "#include <ibwire/mad/mad.hpp>", "no layer above"),
                ("adapters/ibwire/adapters/umad/detail/a.ipp",
                 "#include <ibwire/adapters/fake_sa.hpp>", "no layer above"),
                ("include/ibwire/new/a.hpp", "", "in no layer"),
                ("include/ibwire/mad/a.hpp", "#ifdef IBWIRE_COMPILED", "only leave out"),
                ("include/ibwire/mad/detail/a.ipp", "", "one file of src/"),
                ("include/ibwire/stats/a.hpp", "namespace ibwire::detail {\nclass PortInfo {};",
                 "defines PortInfo, as"),
                ("tools/a.cpp", "detail::split(a);", "private detail::split"),
                ("examples/a.cpp", "#include <ibwire/core/detail/config.hpp>", "private"),
                ("tools/a.cpp", 'field.name == "lid"', '"lid"'),
                ("tools/a.cpp", '"lid" != field->name', '"lid"'),
                ("tools/a.cpp", 'find_field(record, "lid")', '"lid"'),
                ("include/ibwire/print/a.hpp", 'name.ends_with("Info")', '"Info"')):
            done = findings(path, code)
            self.assertEqual(done.returncode, 1, code)
            self.assertRegex(done.stdout, f"^{path}:1: .*{cause}")

    def test_what_is_allowed(self):
        for path, code in (("include/ibwire/mad/a.hpp", "#include <ibwire/core/detail/a.hpp>"),
                           ("adapters/ibwire/adapters/fake/a.hpp", 'field.name == "lid"'),
                           ("tools/a.cpp", '// detail::split\ndevice.name == "hfi1"')):
            done = findings(path, code)
            self.assertEqual((done.returncode, done.stdout + done.stderr), (0, ""))


unittest.main(argv=sys.argv[:1])
