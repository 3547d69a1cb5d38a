"""The hex that infiniband-diags print decodes to the values that they print."""

import re
import unittest

from lab.fabric import Fabric
from lab.fat_tree import fat_tree
from support import captures as c
from support.commands import CommandTest, output_of


def printed(text, label):
    return [int(value, 0) for value in re.findall(rf"^\s*{label}:?\.+(\w+)$", text, re.M)]


class DebugOutput(CommandTest):
    @classmethod
    def setUpClass(cls):
        cls.fabric = cls.enterClassContext(Fabric(fat_tree(2, 1, 2)))

    def output(self, command):
        done = self.fabric.run(*command.split())
        return done.stderr + done.stdout

    def test_smpquery(self):
        text = self.output("smpquery -ddd portinfo 3 1")
        request, reply = self.decode(text.encode())
        self.assertEqual((request["method"], reply["request_frame"]), ("Get", 1))
        for label, key in {"Lid": "lid", "SMLid": "master_sm_lid", "GuidCap": "guid_cap"}.items():
            self.assertEqual([reply["records"][0][key]], printed(text, label))

        dump = self.output("smpdump 3 0x15 1").encode()
        self.assertEqual(self.decode(dump, "--as", "PortInfo")[0]["records"], reply["records"])

    def test_saquery(self):
        for command, count in {"NR": 7, "NR 2": 1, "NR 99": 0}.items():
            text = self.output("saquery -ddd " + command)
            request, reply = self.decode(text.encode())
            self.assertEqual((request["method"], len(reply["records"])), ("GetTable", count))
            self.assertEqual([int(r["node_info"]["port_guid"], 0) for r in reply["records"]],
                             printed(text, "port_guid"))
        request, reply = self.decode(self.output("saquery -ddd -c").encode())
        self.assertEqual(reply["records"][0]["class_version"], 2)

    def test_tshark(self):
        capture = c.pcap(c.ETHERNET, [c.roce(c.cm(0x10, 5)), c.roce(c.cm(0x13, 6, 5))])
        pasted = self.decode(output_of("tshark", "-r", "-", "-x", data=capture))
        self.assertEqual([(m["source"], m["records"]) for m in pasted],
                         [(m["source"], m["records"]) for m in self.decode(capture)])


unittest.main()
