"""The umad adapter and `ibwire devices` on a real kernel. All tests share one boot."""

import ipaddress
import json
import os
import re
import unittest
from pathlib import Path

from lab.kernel import run_in_kernel

COMMANDS = {
    "adapter": "in_kernel",
    "devices": "ibwire devices --json",
    "ibv_devices": "ibv_devices",
    "sysfs_gids": "cat /sys/class/infiniband/lab?/ports/1/gids/0",
    "no_permission": "su user -c '/programs/in_kernel --no-skip -tc=\"without permission\"'",
    "no_module": "rmmod ib_umad && in_kernel --no-skip -tc='without the module'",
}


class KernelTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        in_kernel = Path(os.environ["IBWIRE_BUILD"], "tests/umad/in_kernel")
        programs = [in_kernel, os.environ["IBWIRE"], "ibv_devices"]
        cls.done = dict(zip(COMMANDS, run_in_kernel(COMMANDS.values(), programs)))

    def output(self, name):
        self.assertEqual(self.done[name].returncode, 0, self.done[name].stdout)
        return self.done[name].stdout

    def assert_cases_passed(self, name):
        self.assertRegex(self.output(name), r"test cases: +[1-9]")

    def test_the_adapter(self):
        self.assert_cases_passed("adapter")

    def test_a_user_is_told_of_permissions(self):
        self.assert_cases_passed("no_permission")

    def test_a_missing_module_is_named(self):
        self.assert_cases_passed("no_module")

    def test_devices_agrees_with_ibv_devices(self):
        devices = [json.loads(line) for line in self.output("devices").splitlines()]
        theirs = dict(re.findall(r"(\S+)\s+([0-9a-f]{16})", self.output("ibv_devices")))
        self.assertEqual(sorted(theirs), ["lab0", "lab1"])
        self.assertEqual({device["name"]: device["node_guid"][2:] for device in devices}, theirs)

        ports = [port for device in devices for port in device["ports"]]
        self.assertEqual([(port["state"], port["link_layer"]) for port in ports],
                         [("Active", "Ethernet")] * 2)
        self.assertEqual([ipaddress.ip_address(port["gid"]) for port in ports],
                         [ipaddress.ip_address(gid) for gid in self.output("sysfs_gids").split()])


if __name__ == "__main__":
    unittest.main()
