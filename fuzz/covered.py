"""Which lines of the parsing code the fuzz targets reach.

Each program is read on its own, and the lines are joined here. Given several programs, llvm-cov
keeps one copy of each inline function, which may be one that its program never calls.
"""

import subprocess
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PARSERS = [
    *(f"include/ibwire/{part}" for part in (
        "mad", "capture", "paste", "dissection.hpp", "detail", "registry.hpp", "print/parse.hpp",
        "fabric/detail/parse.ipp", "fabric/detail/topology_reader.hpp",
        "fabric/detail/scanner.hpp", "fabric/detail/survey.hpp")),
    *(f"adapters/ibwire/adapters/trace/detail/{name}.hpp" for name in (
        "port_text", "recording", "transcriber")),
]

Lines = dict[tuple[str, int], bool]


def lines(program: Path, corpora: list[Path]) -> Lines:
    """Each line that has code in `program`, and whether an input of `corpora` reaches it."""
    raw, profile = program.with_suffix(".profraw"), program.with_suffix(".profdata")
    subprocess.run([program, "-runs=0", *filter(Path.exists, corpora)],
                   env={"LLVM_PROFILE_FILE": str(raw)}, capture_output=True, check=True)
    subprocess.check_call(["llvm-profdata-19", "merge", "-o", profile, raw])
    text = subprocess.check_output(["llvm-cov-19", "export", "-format=lcov", "-skip-branches",
                                    f"-instr-profile={profile}", program], text=True)
    found: Lines = {}
    for row in text.splitlines():
        kind, _, rest = row.partition(":")
        if kind == "SF":
            file = Path(rest).resolve()
            wanted = any(file.is_relative_to(ROOT / part) for part in PARSERS)
        elif kind == "DA" and wanted:
            number, count = map(int, rest.split(","))
            found[str(file.relative_to(ROOT)), number] = count > 0
    return found


def report(programs: Iterable[Lines]) -> None:
    if moved := [part for part in PARSERS if not (ROOT / part).exists()]:
        raise FileNotFoundError(", ".join(moved))
    files: dict[str, dict[int, bool]] = defaultdict(lambda: defaultdict(bool))
    for found in programs:
        for (name, number), reached in found.items():
            files[name][number] |= reached

    def row(name: str, reached: list[bool], note: str = "") -> None:
        print(f"{name:48} {sum(reached):5} of {len(reached):5} {sum(reached) / len(reached):7.1%}",
              note)

    for name, own in sorted(files.items()):
        missed = " ".join(str(number) for number in sorted(own) if not own[number])
        row(name, list(own.values()), missed and f" missed: {missed}")
    row("All", [reached for own in files.values() for reached in own.values()])
