"""What real tools make of a capture: other file formats, compressed files and pastes."""

import struct

from support import captures as c
from support.commands import output_of

COMPRESSORS = ("gzip", "zstd", "xz", "lz4", "bzip2")
PASTERS = {
    "tcpdump -x": ("tcpdump", "-nr", "-", "-x"), "tcpdump -X": ("tcpdump", "-nr", "-", "-X"),
    "tcpdump -XX": ("tcpdump", "-nr", "-", "-XX"),
    "tcpdump -vvxx": ("tcpdump", "-nr", "-", "-vvxx"),
    "tshark -x": ("tshark", "-r", "-", "-x"), "tshark -Px": ("tshark", "-r", "-", "-Px"),
}


def frames_of(capture):
    """The link type, and (time in nanoseconds, frame) for each."""
    data = output_of("editcap", "-F", "nsecpcap", "-", "-", data=capture)
    frames, at = [], 24
    while at < len(data):
        seconds, fraction, size, _ = struct.unpack_from("=4I", data, at)
        frames.append((seconds * 10**9 + fraction, data[at + 16:at + 16 + size]))
        at += 16 + size
    return struct.unpack_from("=I", data, 20)[0], frames


def rebuilt(frames, wrap):
    return c.pcap_header(c.ETHERNET) + b"".join(
        c.pcap_record(wrap(frame), time_ns) for time_ns, frame in frames)


def go_string(frame):
    digits = frame.hex()
    return " +\n".join(f'\t"{digits[at:at + 32]}"' for at in range(0, len(digits), 32)) + "\n\n"


LITERALS = {
    "a frame to a line": lambda frame: frame.hex() + "\n",
    "quoted": lambda frame: f'"{frame.hex()}",\n',
    "Python": lambda frame: repr(frame) + "\n",
    "fromhex": lambda frame: f"frame = bytes.fromhex('{frame.hex()}')\n",
    "Go": go_string,
}
