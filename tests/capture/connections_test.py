"""What `stats` says became of each CM connection, and the protocols' private data."""

import ipaddress
import struct
import unittest

from support import captures as c
from support.commands import CommandTest, tshark_fields

REQ, MRA, REJ, REP, RTU, DREQ, DREP, SIDR_REQ, SIDR_REP = range(0x10, 0x19)
CLIENT, SERVER = "10.0.0.1", "10.0.0.2"
LUSTRE_MAGIC = 0x0BE91B91


def request(number=1, port=7000, data=b"", service=None):
    if service is None:
        service = 0x0106 << 16 | port
        ends = (bytes(12) + ipaddress.IPv4Address(end).packed for end in (CLIENT, SERVER))
        data = struct.pack(">2BH", 0, 0x40, 50000) + b"".join(ends) + data
    return c.cm(REQ, number, 0, struct.pack(">Q16xI104x", service, 0x11 << 8) + data)


def reply(number=1, data=b""):
    return c.cm(REP, 0x20, number, struct.pack(">4xI20x", 0x12 << 8) + data)


def reject(own, other, reason=28, data=b"", of=2):
    return c.cm(REJ, own, other, struct.pack(">2BH72x", of << 6, 0, reason) + data)


def out(message):
    return c.roce(message, CLIENT, SERVER)


def back(message):
    return c.roce(message, SERVER, CLIENT)


def data_to(qp, source=CLIENT, destination=SERVER):
    return c.roce(bytes(8), source, destination, opcode=4, qp=qp)


ASK, ACCEPT, READY = out(request()), back(reply()), out(c.cm(RTU, 1, 0x20))


class Fates(CommandTest):
    def connections(self, frames, *options):
        return self.stats(c.pcap(c.ETHERNET, frames), *options)["connections"]

    def test_each_fate(self):
        patience = back(c.cm(MRA, 0x20, 1))
        for frames, end, by in [
            ([ASK], "requested", None),
            ([ASK, ASK], "REQ never answered", None),
            ([ASK, ASK, patience], "requested", None),
            ([ASK, ASK, out(reject(1, 0, 4))], "given up", "client"),
            ([ASK, back(reject(0, 1, 8, of=0)), ASK], "rejected", "server"),
            ([back(reject(0, 1, 8, of=0))], "rejected", "server"),
            ([ASK, ASK, ACCEPT], "accepted", None),
            ([ASK, ACCEPT, ACCEPT], "never established", None),
            ([ASK, ACCEPT, ACCEPT, data_to(0x13), data_to(0x12, "10.0.0.9")],
             "never established", None),
            ([ASK, ACCEPT, ACCEPT, data_to(0x12)], "established", None),
            ([ASK, ACCEPT, ACCEPT, READY], "established", None),
            ([ASK, READY], "established", None),
            ([ACCEPT, ACCEPT, ASK, ACCEPT, READY], "established", None),
            ([back(reject(0, 1, 8, of=0)), ASK, back(reject(0, 1, 8, of=0))], "rejected", "server"),
            ([ASK, ACCEPT, out(reject(1, 0x20, of=1))], "rejected", "client"),
            ([ASK, ACCEPT, back(reject(0x20, 1))], "given up", "server"),
            ([ASK, ACCEPT, out(c.cm(DREQ, 1, 0x20))], "closed", "client"),
            ([ASK, ACCEPT, READY, back(c.cm(DREQ, 0x20, 1)), out(c.cm(DREP, 1, 0x20)),
              back(reject(0x20, 1, 10))], "closed", "server"),
        ]:
            with self.subTest(end=end, frames=len(frames)):
                [found] = self.connections(frames)
                self.assertEqual((found["end"], found.get("by")), (end, by))
                self.assertEqual(found["failed"],
                                 end not in ("requested", "accepted", "established", "closed"))

    def test_two_hosts_may_connect_to_each_other_under_the_same_ids(self):
        frames = [way(message) for message in (request(), c.cm(REP, 1, 1, bytes(28)),
                                               c.cm(RTU, 1, 1)) for way in (out, back)]
        closing = [out(c.cm(DREQ, 1, 1)), back(c.cm(DREP, 1, 1))]
        found = self.connections(frames + closing)
        self.assertEqual([(each["frame"], each["end"]) for each in found],
                         [(1, "closed"), (2, "established")])

    def test_all_that_is_known_of_one(self):
        self.assertEqual(self.connections([ASK, ACCEPT, data_to(0x12), READY]), [{
            "frame": 1, "service_id": "0x0000000001061b58", "setup_ns": 2 * 10**6,
            "client": {"gid": "::ffff:10.0.0.1", "ip": CLIENT, "port": 50000, "qpn": 0x11,
                       "comm_id": "0x00000001", "resent": 0},
            "server": {"gid": "::ffff:10.0.0.2", "ip": SERVER, "port": 7000, "qpn": 0x12,
                       "comm_id": "0x00000020", "resent": 0},
            "end": "established", "failed": False, "end_frame": 3}])

    def test_a_capture_may_begin_between_two_sendings_of_the_req(self):
        [found] = self.connections([ACCEPT, ASK, READY])
        self.assertEqual((found["client"]["port"], found["server"]["qpn"]), (50000, 0x12))
        self.assertNotIn("setup_ns", found)

    def test_pasted_data_stands_in_for_the_rtu_too(self):
        paste = "".join(frame.hex() + "\n" for frame in (ASK, ACCEPT, ACCEPT, data_to(0x12)))
        [found] = self.stats(paste.encode())["connections"]
        self.assertEqual((found["end"], found["end_frame"]), ("established", 4))

    def test_failures_come_first(self):
        frames = [ASK, ACCEPT, READY, out(request(2)), *[back(reply(2))] * 4]
        self.assertRegex(
            self.ibwire("stats", "-", data=c.pcap(c.ETHERNET, frames)),
            r"(?s)\n2 connections: 1 established, 1 failed\n.* 1  CM connection never established"
            r".*\n4 +10.0.0.1:50000 +10.0.0.2:7000 +0x11 > 0x12 +- +- +never established: no RTU "
            r"came; the REP was resent 3 times\n1 .* 2.00 ms +established\n")
        self.assertEqual([each["frame"] for each in self.connections(frames, "--errors")], [4])
        self.assertEqual(self.connections(frames, "--class", "sa"), [])

    def test_a_rej_may_end_its_senders_own_attempt(self):
        for frames, ended, unanswered in [([ASK, ASK, out(reject(1, 0, 4))], 1, 1),
                                          ([ASK, ACCEPT, back(reject(0x20, 1))], 2, 0)]:
            capture = c.pcap(c.ETHERNET, frames)
            [message] = self.decode(capture, "--errors")
            self.assertEqual((message["attribute"], message["request_frame"]), ("REJ", ended))
            found = self.stats(capture)
            self.assertEqual((found["stray_replies"], found["unanswered"]), (0, unanswered))

    def test_a_refused_sidr_request_is_a_reject(self):
        answers = [back(c.cm(SIDR_REP, 5, status << 24)) for status in (0, 1)]
        capture = c.pcap(c.ETHERNET, answers)
        self.assertEqual([m["frame"] for m in self.decode(capture, "--errors")], [2])
        self.assertEqual([each["reason"] for each in self.stats(capture)["other_rejects"]],
                         ["Service ID not supported"])

    def test_more_connections_than_are_remembered(self):
        frames = [ASK, ASK, *(out(request(number)) for number in range(2, 10_000))]
        found = self.stats(c.pcap(c.ETHERNET, frames))
        self.assertEqual((found["connections_failed"], found["connections_undecided"]), (1, 9998))
        self.assertEqual((len(found["connections"]), found["connections"][0]["frame"]), (8192, 1))


def lustre_connect(order="<", kind=0xC0):
    return struct.pack(order + "IH2B2I4Q2HI", LUSTRE_MAGIC, 0x12, kind, 3, 56, 0,
                       0x500000A000001, 5, 0x500000A000002, 6, 8, 257, 4096)


class PrivateData(CommandTest):
    def consumers(self, *frames):
        return [m.get("consumer") for m in self.decode(c.pcap(c.ETHERNET, frames))]

    def test_a_reject_gives_the_protocols_reason(self):
        srp_login = struct.pack(">16xI4xH38x", 260, 6)
        for ask, data, words in [
            (request(port=4420), struct.pack("<2H", 0, 4), "NVMe-oF: Invalid host send queue"),
            (request(data=struct.pack("<4H", 0, 1, 128, 127)), struct.pack("<2H", 0, 6),
             "NVMe-oF: No resources"),
            (request(port=987), struct.pack("<IHB", LUSTRE_MAGIC, 0x12, 7), "Lustre: Queue depths"),
            (request(), struct.pack(">IHB", LUSTRE_MAGIC, 0x12, 5), "Lustre: Stale connection"),
            (request(service=0x2C903, data=srp_login), struct.pack(">B3xI", 0xC2, 0x10006),
             "SRP: Channel limit reached"),
        ]:
            capture = c.pcap(c.ETHERNET, [out(ask), back(reject(0, 1, data=data, of=0))])
            self.assertIn(f"rejected by the server: Consumer reject ({words}",
                          self.ibwire("stats", "-", data=capture))
            for style in ([], ["-v"], ["--json"]):
                self.assertIn(words.split(": ")[1],
                              self.ibwire("decode", "-", "--errors", *style, data=capture))

    def test_what_is_unknown_is_not_guessed(self):
        refusal = struct.pack("<2H", 0, 3)
        self.assertEqual(self.consumers(ASK, back(reject(0, 1, data=refusal))), [None, None])
        nobody_listens = back(reject(0, 1, 8, refusal))
        self.assertEqual(self.consumers(out(request(port=4420)), nobody_listens)[1],
                         {"protocol": "NVMe-oF"})

    def test_lustre_as_tshark_reads_it_and_in_either_byte_order(self):
        frame = out(request(port=987, data=lustre_connect()))
        [ours] = self.consumers(frame)
        names = {"magic": "magic", "version": "lustre_version", "type": "message_type",
                 "credits": "returned_credits", "nob": "message_size"}
        [theirs] = tshark_fields(c.pcap(c.ETHERNET, [frame]),
                                 *(f"lnet.ib.{name}" for name in names), passes=2)
        self.assertEqual([int(str(ours[key]), 0) for key in names.values()],
                         [int(value, 0) for value in theirs])
        self.assertEqual((ours["source_nid"], ours["queue_depth"], ours["max_fragments"]),
                         ("0x000500000a000001", 8, 257))
        self.assertEqual(self.consumers(out(request(data=lustre_connect(">")))), [ours])

    def test_iser_and_ipoib_answer_as_they_ask(self):
        for ask, data, expected in [
            (lambda data: request(port=3260, data=data), b"\x80",
             {"protocol": "iSER", "no_zero_based_addresses": True,
              "no_send_with_invalidate": False}),
            (lambda data: request(service=1 << 60 | 0x48, data=data),
             struct.pack(">2I", 0x80000049, 65524),
             {"protocol": "IPoIB", "datagram_qpn": 0x49, "receive_mtu": 65524}),
        ]:
            self.assertEqual(self.consumers(out(ask(data)), *[back(reply(data=data))] * 2),
                             [expected] * 3)


unittest.main()
