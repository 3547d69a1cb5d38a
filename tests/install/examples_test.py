"""examples_test.py COUNT_ERRORS OWN_RECORD: the two examples that need no fabric."""

import sys
import unittest

from support import captures as c
from support.commands import output_of

COUNT_ERRORS, OWN_RECORD = sys.argv[1:]


class Examples(unittest.TestCase):
    def test_count_errors(self):
        replies = [(c.sa(c.GET_RESP, 0x35, 1, status=s),) for s in (0, 0x300, 1, 0x300)]
        self.assertEqual(output_of(COUNT_ERRORS, "-", data=c.fabric_capture(replies)),
                         b"1 busy\n2 no records\n")

    def test_own_record(self):
        matched, generated, *mutated = output_of(OWN_RECORD).decode().splitlines()
        self.assertEqual(matched, '{"lid":4,"failed":true,"rpm":0,"place":"rear"}')
        self.assertRegex(generated, r"SubnAdm GetTableResp FanRecord tid=\w+ lid=\d+ rpm=\d+$")
        self.assertGreater(len({line[7:] for line in mutated}), 1)


unittest.main(argv=sys.argv[:1])
