"""What including all of ibwire costs, against three headers that most programs have anyway."""

import resource
import subprocess
import sys

from report import row

OURS = """#include <ibwire/ibwire.hpp>
int lid_of(ibwire::ByteSpan bytes) {
    const auto port = ibwire::view<ibwire::PortInfo>(bytes);
    return port ? port->get(&ibwire::PortInfo::lid).value() : 0;
}
"""
BASELINE = "#include <boost/endian.hpp>\n#include <iostream>\n#include <vector>\n"
MOST_TIMES_BASELINE = 3


def cpu_seconds(compiler: list[str], source: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*compiler, "-std=c++20", "-O2", "-c", "-x", "c++", "-", "-o", "/dev/null"],
                   input=source, text=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    compiler = sys.argv[1:]
    runs = [(cpu_seconds(compiler, OURS), cpu_seconds(compiler, BASELINE)) for _ in range(9)]
    ours, baseline = min(run[0] for run in runs), min(run[1] for run in runs)
    row("compile ibwire.hpp and read one field", "s", ours, "boost/endian, iostream and vector",
        baseline, 1 / MOST_TIMES_BASELINE)


if __name__ == "__main__":
    main()
