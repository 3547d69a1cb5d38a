"""Connections that Linux's own CM makes over Soft-RoCE. All tests share one boot.

The kernel also mirrors them through its tunnels, and its NVMe, NFS and SRP code writes and reads
the private data.
"""

import base64
import os
import re
import unittest
from pathlib import Path

from lab.kernel import run_in_kernel
from support import captures as c
from support.commands import CommandTest, output_of, tshark_fields
from wrappings import frames_of

MODULES = ["rdma_ucm", "dummy", "ip_gre", "ip6_gre", "vxlan", "sch_ingress", "cls_matchall",
           "act_mirred", "nvme_rdma", "nvmet_rdma", "rpcrdma", "nfsv4", "ib_srp"]
SERVER, NOBODY = "fe80::2%wire1", "fe80::99%wire1"
TUNNELS = {
    "192.0.2.11": "erspan erspan_ver 0", "192.0.2.12": "erspan seq key 1 erspan_ver 1 erspan 7",
    "192.0.2.13": "erspan seq key 2 erspan_ver 2 erspan_dir egress", "192.0.2.14": "gretap csum",
    "192.0.2.15": "vxlan id 5 dstport 4789", "2001:db8::11": "ip6erspan seq key 3 erspan_ver 1",
    "2001:db8::12": "ip6gretap key 4", "2001:db8::13": "vxlan id 6 dstport 4789",
}


def mirrors():
    ip, tc = "/programs/ip", "/programs/tc"
    yield f"{ip} link add out up mtu 9000 type dummy"
    yield f"{ip} address add 192.0.2.1/24 dev out && {ip} address add 2001:db8::1/64 dev out"
    yield f"{tc} qdisc add dev wire0 clsact"
    for number, (remote, kind) in enumerate(TUNNELS.items()):
        local = "2001:db8::1" if ":" in remote else "192.0.2.1"
        yield f"{ip} link add tunnel{number} up type {kind} local {local} remote {remote}"
    actions = " ".join(f"action mirred egress mirror dev tunnel{n}" for n in range(len(TUNNELS)))
    for way in ("ingress", "egress"):
        yield f"{tc} filter add dev wire0 {way} matchall {actions}"


def started(name, command):
    return f"{command} >/tmp/{name} 2>&1 & until grep -qs listening /tmp/{name}; do sleep 0.1; done"


def sniffer(device):
    return started(device, f"tcpdump -Z root -U -B 8192 -i {device} -w /tmp/{device}.pcap")


def hastened(capture):
    """At 20 times the speed, since a busy host can halt the machine between two copies."""
    link, frames = frames_of(capture)
    start = frames[0][0]
    return c.timed(link, (((time_ns - start) / 20e9, frame) for time_ns, frame in frames))


SETUP = [
    *mirrors(), "/programs/ip address add fe80::2/64 dev wire0",
    "/programs/ip address add 198.51.100.1/24 dev wire1", "mkdir /mnt",
    *(f"/programs/ip neigh add {silent} lladdr 02:00:00:00:00:99 dev wire1"
      for silent in ("fe80::99", "198.51.100.99")),
    sniffer("wire0"), sniffer("out"), sniffer("any"),
    "mkdir /config && mount -t configfs none /config && cd /config/nvmet"
    " && mkdir subsystems/disk ports/1 && cd ports/1 && echo rdma > addr_trtype"
    " && echo ipv6 > addr_adrfam && echo :: > addr_traddr && echo 4420 > addr_trsvcid"
    " && ln -s /config/nvmet/subsystems/disk subsystems",
    f"timeout 12 cm_peer connect 7004 {NOBODY} >/tmp/silent &",
]
NVME = f"transport=rdma,traddr={SERVER},nqn=nqn.2014-08.org.nvmexpress.discovery,trsvcid="
SRP_REJECT = "c2000000" "00010002" + "00" * 24
COMMANDS = {
    "good": started("good", "cm_peer accept 7001")
    + f"; cm_peer connect 7001 {SERVER}; wait; cat /tmp/good",
    "closed": f"cm_peer connect 7002 {SERVER}",
    "rejected": started("no", "cm_peer reject 7003 6e6f") + f"; cm_peer connect 7003 {SERVER}",
    "nvme": f"echo {NVME}4420 > /dev/nvme-fabrics",
    "nvme target": f"cm_peer connect 4420 {SERVER} 0100000020001f00",
    "nvme host": started("nvme", "cm_peer reject 4421 00000300")
    + f"; echo {NVME}4421 > /dev/nvme-fabrics; dmesg | grep 'Connect rejected'",
    "nfs": "mount -t nfs4 -o vers=4.2,proto=rdma,port=20049 198.51.100.99:/ /mnt &",
    "srp": started("srp", f"cm_peer reject 5555 {SRP_REJECT}")
    + "; echo id_ext=1122334455667788,ioc_guid=99aabbccddeeff00,dest=[fe80::2%wire1]:5555"
    " > /sys/class/infiniband_srp/srp-lab1-1/add_target; dmesg | grep 'ib_srp.*REJ'",
    "silent": "while pidof cm_peer; do sleep 0.2; done >/dev/null; cat /tmp/silent",
    "stop": "sleep 0.5; /programs/ip link set wire1 down; sleep 2; kill $(pidof tcpdump);"
    " while pidof tcpdump; do sleep 0.1; done",
    **{device: f"gzip < /tmp/{device}.pcap | base64" for device in ("wire0", "out", "any")},
}


class Kernel(CommandTest):
    @classmethod
    def setUpClass(cls):
        peer = Path(os.environ["IBWIRE_BUILD"], "tests/capture/cm_peer")
        done = run_in_kernel([*SETUP, *COMMANDS.values()], [peer, "tc", "tcpdump"],
                             modules=MODULES)
        for step in done[:len(SETUP)]:
            assert step.returncode == 0, step
        cls.said = {name: step.stdout for name, step in zip(COMMANDS, done[len(SETUP):])}
        cls.wire, cls.mirrored, cls.everywhere = (
            output_of("gzip", "-d", data=base64.b64decode(cls.said[device]))
            for device in ("wire0", "out", "any"))

    def connections(self, port, *options, capture=None):
        found = self.stats(capture or self.wire, *options)["connections"]
        return [each for each in found if each["server"]["port"] == port]

    def consumers(self, attribute, protocol):
        return [m["consumer"] for m in self.decode(self.wire, "--attr", attribute)
                if m.get("consumer", {}).get("protocol") == protocol]

    def assert_client(self, connection, name):
        qpn, port = map(int, re.search(r"qpn (\d+) port (\d+)", self.said[name]).groups())
        self.assertEqual((connection["client"]["qpn"], connection["client"]["port"]), (qpn, port))

    def test_a_good_connection(self):
        self.assertIn("ESTABLISHED", self.said["good"])
        [found] = self.connections(7001)
        self.assert_client(found, "good")
        self.assertIn(f"listening\nqpn {found['server']['qpn']}\n", self.said["good"])
        self.assertEqual((found["end"], found["by"], found["failed"], found["server"]["ip"]),
                         ("closed", "client", False, "fe80::2"))
        self.assertGreater(found["setup_ns"], 0)

    def test_a_closed_port_and_a_reject_by_the_application(self):
        for name, port, code, reason in [("closed", 7002, 8, "Invalid service ID"),
                                         ("rejected", 7003, 28, "Consumer reject")]:
            self.assertIn(f"REJECTED {code}\n", self.said[name])
            [found] = self.connections(port)
            self.assert_client(found, name)
            self.assertEqual((found["end"], found["by"], found["reason"]),
                             ("rejected", "server", reason))

    def test_a_silent_peer(self):
        [found] = self.connections(7004)
        self.assert_client(found, "silent")
        self.assertEqual((found["end"], found["by"], found["reason"]),
                         ("given up", "client", "Timeout"))
        earlier = output_of("editcap", "-r", "-", "-", f"1-{found['end_frame'] - 1}",
                            data=self.wire)
        [waiting] = self.connections(7004, capture=earlier)
        self.assertEqual((waiting["end"], waiting["failed"]), ("REQ never answered", True))
        self.assertGreater(waiting["client"]["resent"], 0)

    def test_nvme_as_the_kernel_and_tshark_read_it(self):
        refused, made = self.connections(4420)
        self.assertEqual((made["protocol"], made["failed"]), ("NVMe-oF", False))
        self.assertEqual(refused["consumer_reason"], "Invalid record format")
        request = self.consumers("REQ", "NVMe-oF")[0]
        reply = self.consumers("REP", "NVMe-oF")[0]
        names = ("req.recfmt", "req.qid", "req.hrqsize", "req.hsqsize", "req.cntlid", "rsp.recfmt",
                 "rsp.crqsize")
        rows = tshark_fields(self.wire, *(f"nvme-rdma.cm.{name}" for name in names),
                             where="nvme-rdma.cm.req.qid or nvme-rdma.cm.rsp.crqsize", passes=2)
        self.assertEqual([int(value, 0) for row in rows[:2] for value in row if value],
                         [*request.values()][1:] + [*reply.values()][1:])
        self.assertIn("nvme status 3 (invalid queue ID)", self.said["nvme host"])
        self.assertEqual(self.connections(4421)[0]["consumer_reason"], "Invalid queue ID")

    def test_nfs(self):
        [found] = self.connections(20049)
        self.assertEqual((found["client"]["ip"], found["server"]["ip"]),
                         ("198.51.100.1", "198.51.100.99"))
        # Linux's client offers 4 KiB each way.
        self.assertEqual(self.consumers("REQ", "NFS")[0], {
            "protocol": "NFS", "magic": "0xf6ab0e18", "format_version": 1,
            "remote_invalidation": True, "send_size_code": 3, "receive_size_code": 3})

    def test_srp(self):
        login = self.consumers("REQ", "SRP")[0]
        self.assertEqual(login["target_port_id"], "112233445566778899aabbccddeeff00")
        self.assertIn("requested max_it_iu_len too large", self.said["srp"])
        self.assertEqual(self.connections(5555)[0]["consumer_reason"],
                         "Requested IU length too large")

    def essence(self, capture):
        return sorted(repr([m[key] for key in ("source", "destination", "header", "records")])
                      for m in self.decode(capture))

    def test_each_of_the_kernels_tunnels(self):
        expected = self.essence(self.wire)
        for remote, kind in TUNNELS.items():
            with self.subTest(kind):
                one = output_of("tcpdump", "-r", "-", "-w", "-", "host", remote, data=self.mirrored)
                self.assertEqual(self.essence(one), expected)
                self.assertEqual(len(tshark_fields(one, "frame.number")), len(expected))

    def test_copies_change_nothing(self):
        plain = self.stats(self.wire)
        self.assertEqual(plain["copies"], 0)
        self.assertGreater(plain["retries"], 0)
        for capture in map(hastened, (self.mirrored, self.everywhere)):
            self.assertEqual(self.essence(capture), self.essence(self.wire))
            found = self.stats(capture)
            self.assertEqual(found["retries"], plain["retries"])
            self.assertEqual(found["copies"] + len(self.decode(capture)),
                             len(tshark_fields(capture, "frame.number")))


unittest.main()
