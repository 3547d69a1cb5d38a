"""NVIDIA's classes and attributes. `vendstat` reads the same GeneralInfo from a replay."""

import os
import random
import struct
import tempfile
import unittest

from support import captures as c
from support.commands import IBWIRE, CommandTest, output_of

VENDOR, KEY = 0x0A, bytes.fromhex("5ec2e75ec2e75ec2")
os.environ["PATH"] += ":/usr/sbin"


def tlvs(register, status=0):
    return struct.pack(">2HH2BQ2H", 1 << 11 | 4, status << 8, register, 0x81, 1, 7, 3 << 11 | 2, 0)


class Nvidia(CommandTest):
    def test_general_info_as_vendstat_reads_it(self):
        for device in (0x101B, 47396):
            noise = bytearray(random.Random(device).randbytes(128))
            noise[2:4] = struct.pack(">H", device)
            noise[48:64] = b"MT_0000000223".ljust(16, b"\0")
            noise[64] = noise[68] = noise[72] = noise[76] = 0  # vendstat prints these as signed.
            capture = c.fabric_capture([
                (c.mad(VENDOR, c.GET, 1, 1), 2, 5), (c.mad(VENDOR, c.GET_RESP, 1, 1), 5, 2),
                (c.mad(VENDOR, c.GET, 0x17, 2), 2, 5),
                (c.mad(VENDOR, c.GET_RESP, 0x17, 2, bytes(8) + noise), 5, 2)])
            with tempfile.NamedTemporaryFile() as file:
                file.write(capture)
                file.flush()
                said = output_of(IBWIRE, "run", "--replay", file.name, "--", "vendstat", "-N", "5")
            [info] = self.decode(capture)[-1]["records"]
            info |= info["versions"]

            def version(prefix):
                return ".".join(f"{info[prefix + p]:02}" for p in ("major", "minor", "sub_minor"))

            self.assertEqual(dict(line.split() for line in said.decode().splitlines()), {
                "hw_dev_rev:": info["hw_revision"], "hw_dev_id:": info["device_id"],
                "hw_uptime:": f"{info['uptime']:#010x}",
                "fw_version:": version("fw_" if device == 47396 else "fw_extended_"),
                "fw_build_id:": f"{int(info['fw_build_id'], 16):#06x}",
                "fw_date:": "/".join(info[f"fw_{part}"][2:] for part in ("month", "day", "year")),
                "fw_psid:": f"'{info['psid']}'", "fw_ini_ver:": str(info["ini_file_version"]),
                "sw_version:": version("sw_")})

    CAPTURE = c.fabric_capture([
        (c.directed(c.GET, 0xFF20, 1, [0, 1]),), (c.smp(c.GET, 0xFF17, 2),),
        (c.mad(VENDOR, c.GET, 0x17, 3, KEY),), (c.mad(0x0B, c.SET, 0x23, 4, KEY + b"\1"),),
        (c.smp(c.GET_RESP, 0xFF52, 5, tlvs(0x900A)),),
        (c.mad(VENDOR, c.GET_RESP, 0xFF52, 6, KEY + tlvs(0x9014, 7)),),
        (c.mad(VENDOR, c.GET, 0x51, 7, KEY + struct.pack(">H2xB", 2, 9), modifier=0x5031),),
    ])

    def test_they_print_and_filter_by_name(self):
        self.assertEqual([f"{m['class']} {m['attribute']}" for m in self.decode(self.CAPTURE)], [
            "SubnDR AdaptiveRoutingInfo", "Subn GeneralInfo", "NvidiaVS GeneralInfo",
            "NvidiaAM TreeConfig", "Subn AccessRegister", "NvidiaVS AccessRegister",
            "NvidiaVS AccessRegisterGMP"])
        for options, frames in {"--attr adaptive_routing_info": [1], "--attr GeneralInfo": [2, 3],
                                "--attr AccessRegister": [5, 6], "--class NvidiaAM": [4],
                                "--errors": [6]}.items():
            self.assertEqual([m["frame"] for m in self.decode(self.CAPTURE, *options.split())],
                             frames, options)
        self.assertIn("NvidiaAM TreeConfig", self.ibwire("stats", "-", data=self.CAPTURE))

    def test_a_register_has_its_name_and_status(self):
        lines = self.ibwire("decode", "-", data=self.CAPTURE).splitlines()
        self.assertIn("register_id=MTMP register_method=Query", lines[4])
        self.assertIn('register_status="Bad parameter" register_id=MCIA', lines[5])
        self.assertIn("register_id=PDDR register_block=2", lines[6])
        self.assertIn("NvidiaVS AccessRegister: Bad parameter",
                      self.ibwire("stats", "-", data=self.CAPTURE))

    def test_keys_stay_hidden(self):
        for style in ("-v", "--json"):
            self.assertNotIn("5ec2e7", self.ibwire("decode", "-", style, data=self.CAPTURE))


unittest.main()
