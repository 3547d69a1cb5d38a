"""Runs shell commands on Debian's real kernel, in an emulated machine with no network card.

Inside, a veth pair joins two Soft-RoCE devices, lab0 and lab1. They are Ethernet ports: they have
QP1 only, and every send needs a GRH. lab0 also has fe80::200:0:0:2, the well-known GID of an SA.
"""

import contextlib
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from lab.unpacked import LabError, unpacked

PATIENCE_S = 240
SEARCH_PATH = os.environ["PATH"] + ":/usr/sbin:/sbin"
MODULES = ["crc32_generic", "veth", "rdma_rxe", "ib_uverbs", "ib_umad"]

# The second serial port carries the commands' output, apart from the kernel's own messages.
INIT = """#!/bin/busybox sh
set -ex
/bin/busybox --install -s /bin
mount -t proc proc /proc && mount -t sysfs sysfs /sys && mount -t devtmpfs dev /dev
for module in /modules/*; do insmod $module; done
echo 0 > /proc/sys/net/ipv6/conf/default/accept_dad
/programs/ip link add name wire0 type veth peer name wire1
for end in 0 1; do /programs/ip link set wire$end up; done
/programs/ip address add fe80::200:0:0:2/64 dev wire0 preferred_lft 0
for end in 0 1; do /programs/rdma link add lab$end type rxe netdev wire$end; done
until /programs/ip -6 address show wire1 | grep -q fe80; do sleep 0.1; done
stty -F /dev/ttyS1 raw
PATH=/programs:/bin sh /commands > /dev/ttyS1 2>&1
poweroff -f
"""


def output_of(*command, **options):
    return subprocess.run(command, env={"PATH": SEARCH_PATH}, check=True, text=True,
                          stdout=subprocess.PIPE, **options).stdout


def find(program):
    if path := shutil.which(program, path=SEARCH_PATH):
        return path
    raise LabError(f"{program} is missing: run `scripts/packages kernel`")


def copy(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)


def fill_root(root, kernel, programs, extras, modules):
    for folder in ("proc", "sys", "dev", "tmp", "etc"):
        (root / folder).mkdir(parents=True)
    copy(find("busybox"), root / "bin/busybox")
    (root / "etc/passwd").write_text("root:x:0:0::/:/bin/sh\nuser:x:1000:1000::/:/bin/sh\n")
    (root / "init").write_text(INIT)
    (root / "init").chmod(0o755)

    files = {"/etc/libibverbs.d/rxe.driver", *map(str, Path("/usr/lib").glob("*/*/librxe-*"))}
    for program in map(find, ["ip", "rdma", *programs]):
        copy(program, root / "programs" / Path(program).name)
        files.update(re.findall(r"/\S+", output_of("ldd", program)))
    for file in files:
        copy(file, root / file.lstrip("/"))
    for place, file in extras.items():
        copy(file, root / place.lstrip("/"))

    version = next((kernel / "lib/modules").iterdir()).name
    plan = output_of(find("modprobe"), "--dirname", kernel, "--set-version", version,
                     "--config", os.devnull, "--show-depends", "--all", *MODULES, *modules)
    # Those under arch/ are faster checksums, for processors that the emulated one is not.
    needed = (name for name in re.findall(r"^insmod (\S+)", plan, re.M) if "/arch/" not in name)
    for order, module in enumerate(dict.fromkeys(needed)):
        copy(module, root / f"modules/{order:03}.ko")


def run_in_kernel(commands, programs, extras=None, modules=()):
    """Boots once and runs each command in turn, as root, with `programs` copied in.

    `extras` maps a path inside to the file that is copied there; `modules` are loaded too.
    Returns a `CompletedProcess` for each command; its `stdout` includes standard error.
    """
    kernel = unpacked("kernel", "kernel")
    with tempfile.TemporaryDirectory(prefix="ibwire-kernel-") as name:
        folder = Path(name)
        root = folder / "root"
        fill_root(root, kernel, programs, extras or {}, modules)
        (root / "commands").write_text("".join(
            f"sh -c {shlex.quote(command)}; echo \"@exit $?\"\n" for command in commands))
        output_of(find("cpio"), "--create", "--quiet", "--format=newc", "--owner=0:0",
                  "-O", folder / "initrd", cwd=root,
                  input="\n".join(str(path.relative_to(root)) for path in sorted(root.rglob("*"))))
        with contextlib.suppress(subprocess.TimeoutExpired):
            output_of("setpriv", "--pdeathsig", "KILL", find("qemu-system-x86_64"), "-accel", "tcg",
                      "-m", "768", "-nic", "none", "-display", "none", "-no-reboot",
                      "-kernel", next(kernel.glob("boot/vmlinuz-*")), "-initrd", folder / "initrd",
                      "-append", "console=ttyS0 quiet panic=-1",
                      "-serial", f"file:{folder}/console", "-serial", f"file:{folder}/output",
                      stdin=subprocess.DEVNULL, timeout=PATIENCE_S)
        ended = re.findall(r"(.*?)@exit (\d+)\n", (folder / "output").read_text(), re.S)
        if len(ended) != len(commands):
            logs = ((folder / log).read_text(errors="replace") for log in ("console", "output"))
            raise LabError("the machine stopped early or hung:\n" + "".join(logs))
    return [subprocess.CompletedProcess(command, int(status), output)
            for command, (output, status) in zip(commands, ended)]
