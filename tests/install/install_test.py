"""install_test.py ROOT: a project outside the checkout uses ibwire in each way that is offered."""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from lab.fat_tree import fat_tree

ROOT = Path(sys.argv[1])
BUILD = Path(os.environ["IBWIRE_BUILD"])
PROVIDES = "[provide]\ndependency_names = ibwire, ibwire-umad, ibwire-compiled\n"


class Installed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        subprocess.run(["meson", "install", "-C", BUILD, "--no-rebuild", "--quiet",
                        "--destdir", cls.scratch / "root"], check=True)
        cls.prefix = next(cls.scratch.glob("root/**/bin/ibwire")).parents[1]

    def setUp(self):
        self.folder = self.scratch / self.id()
        shutil.copytree(ROOT / "tests/install/consumer", self.folder)

    def run_here(self, *command, **env):
        done = subprocess.run(command, cwd=self.folder, env=os.environ | env, text=True,
                              capture_output=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def assert_finds_the_path(self, program):
        path = json.loads(self.run_here(program))
        self.assertEqual((path["slid"], path["dlid"]), (1, 2))

    def flags_of(self, package):
        [description] = self.prefix.glob(f"**/pkgconfig/{package}.pc")
        return shlex.split(self.run_here(
            "pkg-config", f"--define-variable=prefix={self.prefix}", "--cflags", "--libs", package,
            PKG_CONFIG_PATH=str(description.parent)))

    def test_pkg_config(self):
        for package, program in {"ibwire": "codec", "ibwire-umad": "umad"}.items():
            self.run_here("g++", "-std=c++20", f"{program}.cpp", "-o", program,
                          *self.flags_of(package))
        self.assertEqual(self.run_here("./codec"), "7\n")

    def test_pkg_config_compiled_and_both_forms_in_one_program(self):
        flags = self.flags_of("ibwire-compiled")
        self.run_here("g++", "-std=c++20", "-c", "compiled.cpp", "ask.cpp", *flags)
        # Optimised, so that it has copies of the library's functions that no linker can replace.
        self.run_here("g++", "-std=c++20", "-O2", "-c", "ask.cpp", "-o", "header_only.o",
                      *self.flags_of("ibwire"))
        for objects in (["compiled.o", "ask.o"], ["compiled.o", "header_only.o"],
                        ["header_only.o", "compiled.o"]):
            self.run_here("g++", *objects, *flags)
            self.assert_finds_the_path("./a.out")

    def test_cmake(self):
        self.run_here("cmake", "-B", "out", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.run_here("ninja", "-C", "out")
        self.assertEqual(self.run_here("out/codec"), "7\n")
        self.assert_finds_the_path("out/compiled")

    def test_meson(self):
        # Meson cannot be told that the tree has moved, but these copies can.
        for description in self.prefix.glob("**/pkgconfig/*.pc"):
            text = re.sub("^prefix=.*", f"prefix={self.prefix}", description.read_text())
            (self.folder / description.name).write_text(text)
        self.run_here("meson", "setup", "out", "--buildtype=plain", PKG_CONFIG_PATH=self.folder)
        self.run_here("ninja", "-C", "out", "compiled")
        self.assert_finds_the_path("out/compiled")

    def build_as_subproject(self, wrap):
        (self.folder / "subprojects").mkdir(exist_ok=True)
        (self.folder / "subprojects/ibwire.wrap").write_text(wrap + PROVIDES)
        self.run_here("meson", "setup", "out", "--buildtype=plain", "--wrap-mode=forcefallback")
        self.run_here("ninja", "-C", "out")
        self.assertEqual(self.run_here("out/codec"), "7\n")
        self.assertFalse((self.folder / "out/subprojects/ibwire/tools").exists())
        self.assertEqual(list(self.folder.glob("out/subprojects/**/*.o")), [])

    def test_meson_subproject_from_git(self):
        self.build_as_subproject(f"[wrap-git]\nurl = {ROOT.as_uri()}\nrevision = head\n")
        self.run_here("ninja", "-C", "out", "compiled")
        self.assert_finds_the_path("out/compiled")

    def test_meson_subproject_from_an_archive(self):
        self.run_here("git", "clone", "--quiet", ROOT, "clone")
        self.run_here("meson", "setup", "-Dtools=disabled", "clone/build", "clone")
        self.run_here("meson", "dist", "-C", "clone/build", "--no-tests", "--formats=gztar")
        [archive] = self.folder.glob("clone/build/meson-dist/*.tar.gz")
        self.build_as_subproject(
            f"[wrap-file]\ndirectory = {archive.name.removesuffix('.tar.gz')}\n"
            f"source_url = {archive.as_uri()}\nsource_filename = {archive.name}\n"
            f"source_hash = {hashlib.sha256(archive.read_bytes()).hexdigest()}\n")

    def test_the_command(self):
        ibwire = self.prefix / "bin/ibwire"
        self.assertIn("MCMemberRecord",
                      self.run_here(ibwire, "decode", ROOT / "examples/failed-join.pcapng"))
        (self.folder / "fabric").write_text(fat_tree(1, 1, 2))
        self.assertIn("node1", self.run_here(ibwire, "run", "--fake", "fabric", "--",
                                             "/usr/sbin/saquery", "NR"))

    def test_the_manual_page_and_the_completion(self):
        page = (self.prefix / "share/man/man1/ibwire.1").read_text()
        for words in ("ibwire mcast join", r"\-\-show\-keys", r"\-\-replay TRACE", "EXIT STATUS"):
            self.assertIn(words, page)
        script = self.prefix / "share/bash-completion/completions/ibwire.bash"
        for typed, offered in {"de": "decode devices", "mcast l": "list leave",
                               "decode x --er": "--errors", "decode x": ""}.items():
            self.assertEqual(set(self.run_here("bash", "-c", (
                f". {shlex.quote(str(script))}; COMP_WORDS=(ibwire {typed});"
                'COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _ibwire; echo "${COMPREPLY[@]}"')).split()),
                set(offered.split()))


unittest.main(argv=sys.argv[:1])
