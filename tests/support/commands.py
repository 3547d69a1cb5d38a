"""Running ibwire and tshark on bytes."""

import json
import os
import subprocess
import tempfile
import unittest
from datetime import datetime, timezone

IBWIRE = os.environ["IBWIRE"]


def output_of(*command, data=None):
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout


def tshark_fields(data, *fields, where="infiniband.mad", passes=1):
    """A row of fields for each frame that passes the display filter."""
    options = [word for field in fields for word in ("-e", field)]
    with tempfile.NamedTemporaryFile() as file:
        file.write(data)
        file.flush()
        text = output_of("tshark", "-r", file.name, *["-2"] * (passes - 1), "-Y", where,
                         "-T", "fields", *options)
    return [line.split("\t") for line in text.decode().splitlines()]


def time_ns(message):
    second, fraction = message["time"].rstrip("Z").split(".")
    moment = datetime.fromisoformat(second).replace(tzinfo=timezone.utc)
    return int(moment.timestamp()) * 10**9 + int(fraction)


def epoch_ns(text):
    return int(text.replace(".", ""))


class CommandTest(unittest.TestCase):
    maxDiff = 4000

    def ibwire(self, *arguments, data=b"", status=0):
        """The standard output. `self.complaint` becomes the standard error."""
        done = subprocess.run([IBWIRE, *arguments], input=data, capture_output=True)
        self.complaint = done.stderr.decode()
        self.assertEqual(done.returncode, status, self.complaint)
        return done.stdout.decode()

    def decode(self, data, *options, status=0):
        text = self.ibwire("decode", "-", "--json", *options, data=data, status=status)
        return [json.loads(line) for line in text.split("\n")[:-1]]

    def stats(self, data, *options, status=0):
        return json.loads(self.ibwire("stats", "-", "--json", *options, data=data, status=status))
