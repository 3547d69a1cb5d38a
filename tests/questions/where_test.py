"""--where and the other selections, on a capture whose every frame is known."""

import json
import unittest

from inputs import CAPTURE, KEY, MESSAGES, FolderTest
from support import captures as c


class Conditions(FolderTest):
    def check(self, cases, *options):
        for condition, frames in cases.items():
            with self.subTest(condition):
                self.assertEqual(self.frames("--where", condition, *options), frames)

    def test_fields_of_records(self):
        self.check({
            "port_state=Down": [2],
            "PortState == down": [2],
            "port_state<Active": [2],
            "symbol_error_counter>0 or link_downed_counter>0": [9],
            "symbol_error_counter<70000": [4, 9],
            "node_description~gpu07 and not node_type=Switch": [7],
            "node_description='gpu07 HCA-1'": [7],
            "node_description=gpu07": [],
            "node_info.num_ports=1": [7],
            "destination_ip=10.0.0.7 and destination_port=4420": [12],
            "private_data.source_port=999": [12, 13],
            "protocol=NVMe-oF && consumer.record_format==0": [12, 13],
            "lid=2 or lid=5": [7, 8],
            "PortInfo.lid<9": [8],
            "capability_mask has IsSM": [2, 8],
            "capability_mask has 0xa": [8],
            "capability_mask & 0x41": [8],
        })

    def test_the_header_and_what_lies_around_it(self):
        self.check({
            "frame>=13": [13, 14],
            "class=sa and method=GetResp": [11],
            "class=smp": [1, 2, 3, 8],
            "class!=smp and frame<6": [4, 5],
            "class=Subn": [3, 8],
            "attribute=path": [10, 11],
            "attribute=0x7777": [14],
            "status!=0": [11],
            "header.status_text~'no records'": [11],
            "tid=3": [4, 9],
            "source.lid=5 or destination.lid=5": [3, 8],
            "hop_count=2 and not direction": [1],
            "initial_path=3": [1, 2],
            "initial_path!=3": [],
            "initial_path[1]=1 and not initial_path[3]": [1, 2],
            "modifier.port=3": [1, 2],
            "latency>4.5ms": [8, 9],
            "latency_ns<=1000000": [2, 11],
            "request_frame=5": [7],
            "data~abcd": [14],
            "time=2023-11-14T22:13:20.001Z": [2],
            "time>=2023-11-14T23:13:20.012+01:00": [13, 14],
            "time=2023-11-14T20:43:20.001-0130 and time=2023-11-15T00:13+02": [2],
            "time<22:13:20.001": [1],
        })

    def test_what_is_missing_or_masked_compares_false(self):
        self.check({
            "port_state!=Down": [8],
            "not port_state=Down and frame<4": [1, 3],
            "dlid=7": [10],
            "slid=2 or slid!=2": [],
            "port_state": [2, 8],
        })

    def test_one_record_must_meet_all_of_it_and_only_those_are_shown(self):
        self.assertEqual(self.frames("--where", "lid=2 and node_description~HCA-2"), [])
        for options in (["--where", "node_description~gpu07"],
                        ["--where", "lid!=3", "--where", "node_description"]):
            [table] = self.decode(CAPTURE, *options)
            self.assertEqual([record["lid"] for record in table["records"]], [2, 4])
        lines = self.ibwire("decode", "-", "--where", "lid=4", data=CAPTURE).splitlines()
        self.assertIn(" 1 of 3 records (reply to 5", lines[0])
        self.assertRegex(lines[1], r'^ +\[3\] lid=4 .*node_description="GPU07 HCA-2"$')
        listing = self.ibwire("decode", "-", "-v", "--where", "lid=4", data=CAPTURE)
        self.assertEqual([line for line in listing.split("\n") if line.startswith("  NodeRecord")],
                         ["  NodeRecord 3"])

    def test_mistakes_are_refused_before_any_reading(self):
        for condition, words in {
            "port_stat=Down": "did you mean port_state?",
            "port_state=Dwn": "did you mean Down?",
            "source.lidd=1": "did you mean source.lid?",
            "attribute=NodInfo": "did you mean NodeInfo?",
            "lid=four": "expected a decimal number",
            "hop_count=256": "the most that it holds is 255",
            "link_speed>=25": "give a name",
            "node_description~gpu|lid=3": "join comparisons with",
            "node_description~gpu,lid=3": "join comparisons with",
            "node_description=gpu07,gpu08": "there are no lists",
            "error~cut,short": "there are no lists",
            "node_description~gpu*": "no wildcards",
            "node_description=\u201cgpu07\u201d": "straight quotes",
            "infiniband.lrh.slid == 2": "did you mean source.lid?",
            "ip.dst == 10.0.0.7": "did you mean destination.gid?",
            "frame.number == 3": "did you mean frame?",
            "route=0,1": "did you mean initial_path[1]",
            "lid~3": "compare it with one of",
            "latency>10": "such as 10ms",
            "time>2023-02-30": "expected a time in UTC",
            "initial_path[64]=1": "no array has the entry",
            "mtu=2048 bytes": "a value with spaces goes in quotes",
            "(lid=1": "needs `)`",
            "lid=1 and": "needs a field's name",
            "lid=<3": "expected a value",
            "node_description='a": "a quote is not closed",
            "source.name=a": "--names",
            "": "needs a field's name",
        }.items():
            with self.subTest(condition):
                self.assertIn(words, self.refusal("--where", condition, data=b"no capture"))

    def test_a_hidden_key_cannot_be_probed(self):
        for condition in (f"m_key={KEY}", "header.m_key>0", "m_key", "m_key & 1", "service_key~00"):
            self.assertIn("--show-keys", self.refusal("--where", condition))
        self.assertIn("name one of those", self.refusal("--where", "data_details~5ec2"))
        trap = bytes([0x82, 0, 0, 1, 1, 0]) + bytes(18) + KEY.to_bytes(8, "big")
        data = c.fabric_capture([*MESSAGES, (c.smp(c.TRAP, 2, 9, trap), 3, 1)])
        self.assertEqual(self.frames("--where", "data~5ec2 or data_details.data~5ec2", data=data),
                         [])
        self.assertEqual(self.frames("--where", f"m_key={KEY}", "--show-keys", data=data),
                         [2, 3, 8, 15])
        self.check({"data~5ec2": [14]}, "--show-keys")

    def test_stats_counts_the_transactions_that_match(self):
        for condition, requests in {"port_state=Down": 1, "latency>4.5ms": 2,
                                    "class=CM": 2}.items():
            self.assertEqual(self.stats(CAPTURE, "--where", condition)["requests"], requests)
        keyed = self.stats(CAPTURE, "--where", f"header.m_key={KEY}", "--show-keys")
        self.assertEqual(keyed["requests"], 1)


class Selections(FolderTest):
    def test_frames_times_and_lids(self):
        self.assertEqual(self.frames("--frame", "2-4,9,13-"), [2, 3, 4, 9, 13, 14])
        self.assertEqual(self.frames("--since", "22:13:20.002", "--until", "22:13:20.003"), [3, 4])
        self.assertEqual(self.frames("--since", "2023-11-15"), [])
        self.assertEqual(len(self.frames("--until", "2023-11-14")), 13)
        self.assertEqual(self.frames("--lid", "5-6,7"), [3, 4, 8, 9, 12])
        self.assertEqual(self.frames("--lid", "8-"), [13, 14])
        self.assertEqual(self.frames("--lid", "0xffff"), [1, 2])
        for wrong in (["--frame", "9-2"], ["--lid", "1-0x100000000"], ["--since", "noon"]):
            self.assertIn(wrong[1], self.refusal(*wrong))
        self.assertIn("across midnight", self.refusal("--since", "22:00", "--until", "1:00"))
        self.assertEqual(len(self.frames("--since", "9:00", "--until", "22:13")), 13)

    def test_a_time_says_that_hex_has_none(self):
        pasted = c.cm(0x14, 1).hex().encode()
        self.assertEqual(self.decode(pasted, "--since", "7:00"), [])
        self.assertIn("1 message that has no time", self.complaint)
        self.frames("--since", "2023-11-15")
        self.assertEqual(self.complaint, "")

    def test_lid_says_what_it_cannot_see(self):
        self.frames("--lid", "5")
        self.assertIn("passed over 2 directed-route messages", self.complaint)
        self.stats(CAPTURE, "--lid", "5")
        self.assertIn("--node", self.complaint)
        self.frames("--lid", "5", "--class", "perf")
        self.assertEqual(self.complaint, "")

    def test_unanswered_requests_are_shown_as_they_were(self):
        data = c.fabric_capture([*MESSAGES, MESSAGES[-1]])  # And a retry.
        whole = {message["frame"]: message for message in self.decode(data)}
        self.assertEqual(self.decode(data, "--unanswered"), [whole[12], whole[13], whole[14]])
        self.assertEqual(self.frames("--unanswered", "--lid", "7", data=data), [12])
        counted = self.stats(data, "--unanswered")
        self.assertEqual((counted["requests"], counted["unanswered"]), (3, 3))

    def test_files_are_one_capture_wherever_it_is_cut(self):
        whole = self.ibwire("decode", "-", "--json", data=CAPTURE)
        header = c.pcap_header(c.ERF)
        size = (len(CAPTURE) - len(header)) // len(MESSAGES)
        for frames in (1, 6, 8):  # After a request, inside a transfer, and between others.
            end = len(header) + frames * size
            parts = (self.file("a", CAPTURE[:end]), self.file("b", header),
                     self.file("c", header + CAPTURE[end:]))
            self.assertEqual(self.ibwire("decode", *parts, "--json"), whole)
            self.assertEqual(json.loads(self.ibwire("stats", *parts, "--json")),
                             self.stats(CAPTURE))

    def test_a_bad_file_among_several(self):
        good, cut = self.file("good", CAPTURE), self.file("cut", CAPTURE[:500])
        paste = self.file("paste", MESSAGES[3][0].hex())
        lines = self.ibwire("decode", cut, paste, paste, "-f", "frame,attribute", "--csv", status=1)
        self.assertEqual(lines.split()[1:], ["1,PortInfo", "2,PortCounters", "3,PortCounters"])
        self.assertIn(f"{cut}: the file is cut off", self.complaint)
        self.assertEqual(self.ibwire("decode", good, self.folder / "absent", status=2), "")
        self.assertIn("absent", self.complaint)


unittest.main()
