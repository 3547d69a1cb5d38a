"""The CPU time that the small programs in programs/ take to compile, with -O2."""

import argparse
import functools
import resource
import subprocess
from pathlib import Path
from typing import NamedTuple

from report import row

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PEERS = {"usual_headers": "boost/endian, iostream and vector",
         "json": "parse and dump with nlohmann/json"}


class Row(NamedTuple):
    work: str
    program: str
    compiled: bool
    peer: str
    most_times_peer: float


ROWS = {
    "codec": Row("ibwire.hpp and read one field", "codec", False, "usual_headers", 3),
    "umad": Row("a path query over umad, header-only", "umad", False, "json", 1.2),
    "umad-compiled": Row("a path query over umad, compiled form", "umad", True, "json", 0.6),
    "fake": Row("a path query on the fake, header-only", "fake", False, "json", 2.7),
    "fake-compiled": Row("a path query on the fake, compiled form", "fake", True, "json", 0.6),
    "capture": Row("printing a capture, header-only", "capture", False, "json", 1.3),
    "capture-compiled": Row("printing a capture, compiled form", "capture", True, "json", 0.6),
}


def cpu_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


@functools.cache
def best_time(compiler: str, runs: int, program: str, compiled: bool = False) -> float:
    command = [compiler, "-std=c++20", "-O2", f"-I{ROOT}/include", f"-I{ROOT}/adapters",
               *(["-DIBWIRE_COMPILED"] if compiled else []),
               "-c", f"{HERE}/programs/{program}.cpp", "-o", "/dev/null"]
    return min(cpu_seconds(command) for _ in range(runs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--compiler", default="g++")
    parser.add_argument("--runs", type=int, default=5, help="of which the best counts")
    given = parser.parse_args()
    if not set(given.rows) <= set(ROWS):
        parser.error(f"the rows are {', '.join(ROWS)}")

    timed = functools.partial(best_time, given.compiler, given.runs)
    for each in (ROWS[name] for name in given.rows or ROWS):
        row(f"compile {each.work}", "s", timed(each.program, each.compiled), PEERS[each.peer],
            timed(each.peer), 1 / each.most_times_peer)


if __name__ == "__main__":
    main()
