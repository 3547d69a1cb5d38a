"""The captures that the decoding benchmarks read. They are made once, in the build folder."""

import functools
import os
import random
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from lab.sweep import recorder, sweep
from support import captures as c

FOLDER = Path(os.environ["IBWIRE_BUILD"], "bench-inputs")
ROOT = Path(__file__).resolve().parents[2]
RELEASE = "ca109a0"
MILLION = 1_000_000

Message = tuple[bytes, int, int]


def read_from_disk(path: Path) -> None:
    """Caches the file anew: the pages that its writer left take up to 2.5 times as long to copy."""
    with path.open("rb") as file:
        os.fsync(file)
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        while file.read(1 << 20):
            pass


def made(name: str, make: Callable[[Path], object]) -> Path:
    path = FOLDER / name
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        partial = FOLDER / f"partial-{name}"
        partial.unlink(missing_ok=True)
        make(partial)
        partial.rename(path)
    read_from_disk(path)
    return path


def written(name: str, content: Callable[[], bytes]) -> Path:
    return made(name, lambda path: path.write_bytes(content()))


@functools.cache
def frames_in(path: Path) -> int:
    return int(subprocess.check_output(["capinfos", "-TMcr", path]).split()[-1])


def a_million_of(name: str, *parts: Path) -> Path:
    def merge(path: Path) -> None:
        copies = -(-MILLION // sum(map(frames_in, parts)))
        subprocess.check_call(["mergecap", "-a", "-w", path, *parts * copies])
    return made(name, merge)


def sample(whole: Path, one_in: int) -> Path:
    """That share of the frames, in 50 runs from all over the capture."""
    def cut(part: Path) -> None:
        step = frames_in(whole) // 50
        runs = [f"{n * step + 1}-{n * step + step // one_in}" for n in range(50)]
        subprocess.check_call(["editcap", "-r", whole, part, *runs])
    return made(f"1-in-{one_in}-{whole.name}", cut)


def packed(plain: Path, tool: str) -> Path:
    return written(f"{plain.name}.{tool}", lambda: subprocess.check_output([tool, "-c", plain]))


@functools.cache
def release() -> Path:
    """The command of release 0.1.0, built from the history with its own default flags."""
    def build(program: Path) -> None:
        with tempfile.TemporaryDirectory() as source:
            tree = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE])
            subprocess.run(["tar", "-x", "-C", source], input=tree, check=True)
            for step in (["meson", "setup", "build"], ["ninja", "-C", "build", "tools/ibwire"]):
                subprocess.check_call(step, cwd=source, stdout=sys.stderr)
            shutil.copy(Path(source, "build/tools/ibwire"), program)
    return made(f"ibwire-{RELEASE}", build)


def one_sweep() -> Path:
    """What OpenSM sends and receives while it brings up 2,000 nodes."""
    return made("one-sweep.pcapng",
                lambda path: subprocess.check_call([ROOT / "bench/sweep-capture", path]))


def sweeps() -> Path:
    return a_million_of("sweeps.pcapng", one_sweep())


def sweeps_of(topology: Path) -> Path:
    """The same on a real cluster's topology."""
    once = made(f"one-{topology.stem}.pcapng",
                lambda path: sweep(topology.read_text(), recorder(os.environ["IBWIRE"], path)))
    return a_million_of(f"{topology.stem}.pcapng", once)


def node(lid: int) -> bytes:
    guid = 0x0C42A10300000000 + 7919 * lid
    return struct.pack(">H2x4B3Q2H2I64s4x", lid, 1, 1, 1, 1, guid, guid, guid, 128, 4123, 0,
                       0x010002C9, b"compute-%05d HCA-1" % lid)


def connection(chance: random.Random) -> Iterator[tuple[bytes, bool]]:
    """Each MAD of one RDMA CM connection, and whether the client sends it."""
    ours, theirs, tid = (chance.getrandbits(32) for _ in range(3))
    request = struct.pack(">2Q", 0x0106_0000 + 4420, chance.getrandbits(64)) + bytes(8)
    request += chance.randbytes(16) + b"\xff\xff\x57\xf0" + bytes(88)
    request += struct.pack(">2BH12xI12xI", 0, 0x40, chance.getrandbits(16), 0x0A000001, 0x0A000002)
    yield c.cm(0x10, ours, 0, request, tid), True
    yield c.cm(0x13, theirs, ours, chance.randbytes(28), tid), False
    yield c.cm(0x14, ours, theirs, tid=tid), True
    yield c.cm(0x15, ours, theirs, chance.randbytes(3), tid + 1), True
    yield c.cm(0x16, theirs, ours, tid=tid + 1), False


def everyday_traffic(rounds: int) -> Iterator[Message]:
    """Path queries, counters, connections and node tables between 2,000 hosts."""
    chance = random.Random(1)
    for turn in range(rounds):
        host, other, tid = chance.randint(2, 2000), chance.randint(2, 2000), 4 * turn + 1
        gids = struct.pack(">4Q", 0xFE80 << 48, 0x0C42A103 << 32 | other, 0xFE80 << 48, host)
        path = bytes(8) + gids + struct.pack(">2H5xBH2x3B", other, host, 0x80, 0xFFFF, 0x85, 0x91,
                                             0x92)
        yield c.sa(c.GET, 0x35, tid, path, mask=0x0C), host, 1
        yield c.sa(c.GET_RESP, 0x35, tid, path, 0x0C, status=0x300 * (turn % 5 == 0)), 1, host
        counters = [chance.getrandbits(chance.randint(30, 50)) for _ in range(8)]
        yield c.mad(c.PERF, c.GET, 0x1D, tid + 1, bytes(41) + b"\1"), 1, host
        extended = struct.pack(">41xB6x8Q", 1, *counters)
        yield c.mad(c.PERF, c.GET_RESP, 0x1D, tid + 1, extended), host, 1
        for mad, from_client in connection(chance):
            yield (mad, host, other) if from_client else (mad, other, host)
        if turn % 20 == 0:
            yield c.sa(c.GET_TABLE, 0x11, tid + 2), host, 1
            nodes = [node(lid) for lid in range(1, chance.randint(2, 200))]
            yield from ((segment, 1, host) for segment in c.table(0x11, tid + 2, nodes))


def mix() -> Path:
    """A third of it SMPs; 1% of its frames are errors."""
    others = written("everyday.pcap", lambda: c.fabric_capture(everyday_traffic(22_000)))
    return a_million_of("mix.pcapng", one_sweep(), others)


def unanswered() -> Path:
    def requests() -> Iterable[Message]:
        return ((c.sa(c.GET, 0x35, n), 1 + n % 49_000, 1 + n % 48_000) for n in range(MILLION))
    once = written("unanswered.pcap", lambda: c.fabric_capture(requests()))
    return a_million_of("unanswered.pcapng", once)


def roce_connections(count: int) -> Iterator[bytes]:
    chance = random.Random(2)
    for _ in range(count):
        for mad, from_client in connection(chance):
            yield c.roce(mad, *("10.0.0.1", "10.0.0.2")[::1 if from_client else -1])


def busy_roce() -> Path:
    """One frame in a hundred is CM; the rest is RDMA data."""
    def frames() -> Iterator[bytes]:
        data = c.ethernet(c.ipv4(c.udp(c.datagram(bytes(256), opcode=4, qp=77))), 0x0800)
        for frame in roce_connections(200):
            yield frame
            yield from [data] * 99
    return a_million_of("roce.pcapng", written("roce.pcap", lambda: c.pcap(c.ETHERNET, frames())))


def huge_table() -> Path:
    """A node table of 48,000 records."""
    def messages() -> Iterator[Message]:
        yield c.sa(c.GET_TABLE, 0x11, 1), 2, 1
        yield from ((s, 1, 2) for s in c.table(0x11, 1, [node(n + 1) for n in range(48_000)]))
    return written("table.pcap", lambda: c.fabric_capture(messages()))


def huge_tables() -> Path:
    return a_million_of("tables.pcapng", huge_table())


def omni_path() -> Path:
    """Queries for one node each."""
    def frames() -> Iterator[bytes]:
        for tid in range(1, 50_001):
            record = struct.pack(">I4x4B4x3Q12x64s4x", tid, 0x80, 0x80, 1, 1, tid, tid, tid,
                                 b"compute-%05d hfi1_0" % tid)
            for method, ends in ((c.GET, (2, 1)), (c.GET_RESP, (1, 2))):
                mad = b"\x80\x03\x80" + c.sa(method, 0x11, tid, record, mask=1, stride=120)[3:176]
                yield c.erf(c.lrh(c.datagram(mad), *ends)[:-2], 29, c.START_NS + 1000 * tid)
    return a_million_of("opa.pcapng", written("opa.pcap", lambda: c.pcap(c.ERF, frames())))


def hex_dump(mads: int) -> Path:
    """Frames as Wireshark dumps them, which text2pcap reads too."""
    def rows() -> Iterator[str]:
        for message, _ in zip(everyday_traffic(mads), range(mads)):
            frame = c.roce(message[0])
            for at in range(0, len(frame), 16):
                yield f"{at:04x}  {frame[at:at + 16].hex(' ')}\n"
    return written(f"dump-{mads}.txt", lambda: "".join(rows()).encode())


def tiny() -> Path:
    return written("tiny.pcap", lambda: c.fabric_capture(everyday_traffic(1)))
