"""Decoding, encoding and decoding again."""

import json

from inputs import FolderTest, renumbered
from support.commands import IBWIRE, output_of, tshark_fields

HEADER = ["infiniband.mad." + name for name in ("attributeid", "transactionid")]


class RoundTripTest(FolderTest):
    def encoded(self, text, *options):
        return output_of(IBWIRE, "encode", "--write", "-", *options, data=text.encode())

    def check_round_trip(self, data, *options):
        """Returns the messages, once tshark has found the headers of InfiniBand's in the result."""
        first = self.decode(data, *options)
        again = self.encoded("\n".join(map(json.dumps, first)), *options)
        second = self.decode(again, *options)
        self.assertEqual(len(second), len(first))
        for before, after in zip(renumbered(first), renumbered(second)):
            self.assertEqual(after, before)
        theirs = {int(row[0]): row[1:] for row in tshark_fields(again, "frame.number", *HEADER)}
        for message in second:
            if message["header"]["base_version"] == 1:
                self.assertEqual(theirs[message["frame"]],
                                 [message["header"][key] for key in ("attribute_id", "tid")])
        return first
