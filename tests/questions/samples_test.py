"""Every sample capture survives encoding and cutting."""

import unittest

from inputs import renumbered, samples
from round_trip import RoundTripTest
from support.commands import IBWIRE, output_of


class Samples(RoundTripTest):
    def test_decode_encode_decode(self):
        messages = []
        for path in samples():
            with self.subTest(path.name):
                messages += self.check_round_trip(path.read_bytes(), "--show-keys")
        self.assertGreater(len(messages), 1000)

    def test_a_cut_of_everything_decodes_the_same(self):
        for path in samples():
            with self.subTest(path.name):
                cut = output_of(IBWIRE, "decode", path, "--write", "-")
                self.assertEqual(renumbered(self.decode(cut)),
                                 renumbered(self.decode(path.read_bytes())))


unittest.main()
