"""opaportinfo and opapmaquery beside `ibwire get`, on replies of random bytes.

On a fabric most fields are zero, and so would agree wherever they were read from. Here both
programs are recorded on the fake, and then replayed from a trace whose replies were scrambled.
"""

import ipaddress
import json
import os
import random
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from lab.fat_tree import fat_tree
from lab.unpacked import unpacked
from support.commands import IBWIRE, output_of

# What the programs print, with our name for each value. `{}` is a code that they put into words.
PORT_INFO = """
    Subnet: {subnet_prefix}
    MaxLID: {max_lid}
    LocalPort: {local_port_num} PortState: {}
    PhysicalState: {}
    OfflineDisabledReason: {}
    IsSMConfigurationStarted: {is_sm_configuration_started} NeighborNormal: {neighbor_normal}
    BaseLID: {lid} SMLID: {master_sm_lid}
    LMC: {lmc} SMSL: {master_sm_sl}
    PortType: {} LimtRsp/Subnet: {}
    BundleNextPort:{bundle_next_port} BundleLane: {bundle_lane}
    M_KEY: {m_key} Lease: {m_key_lease_period} s Protect: {}
    LinkWidth Act: {}
    LinkWidthDnGrd ActTx: {}
    LinkSpeed Act: {}
    PortLinkMode Act: {}
    PortLTPCRCMode Act: {}
    NeighborMode MgmtAllowed: {mgmt_allowed} FWAuthBypass: {neighbor_fw_authen_bypass} {}
    NeighborNodeGuid: {neighbor_node_guid} NeighborPortNum: {neighbor_port_num}
    PortPacketFormats Sup: {}
    Capability: {capability_mask}: {}
    Capability3: {capability_mask3}: {}
    SM_TrapQP: {sm_trap_qp} SA_QP: {sa_qp}
    IPAddr IPV6/IPAddr IPv4: {ip_addr_ipv6}/{ip_addr_ipv4}
    VLs Active: {operational_vl}+1
    VL: Cap {vl_cap_count}+1
    VL: PreemptCap {vl_preempt_cap} Cap {vl_cap_count}+1 HighLimit {vl_high_limit} \
        PreemptLimit {vl_preempting_limit}
    VLFlowControlDisabledMask: {flow_control_mask}
    VLFlowControlDisabledMask: {flow_control_mask} ArbHighCap: {vl_arbitration_high_cap} \
        ArbLowCap: {vl_arbitration_low_cap}
    MulticastMask: {multicast_mask} CollectiveMask: {collective_mask}
    P_Key Enforcement: In: {partition_enforcement_inbound} Out: {partition_enforcement_outbound}
    P_Keys P_Key_8B: {p_key_8b} P_Key_10B: {p_key_10b}
    MulticastPKeyTrapSuppressionEnabled: {multicast_p_key_trap_suppression_enabled} \
        ClientReregister {client_reregister}
    PortMode {}
    FlitCtrlInterleave Distance Max: {distance_supported} Enabled: {distance_enabled}
    MaxNestLevelTxEnabled: {max_nest_level_tx_enabled} \
        MaxNestLevelRxSupported: {max_nest_level_rx_supported}
    FlitCtrlPreemption MinInitial: {min_initial_bytes} MinTail: {min_tail_bytes} \
        LargePktLim: {large_pkt_limit}
    SmallPktLimit: {small_pkt_limit} MaxSmallPktLimit {max_small_pkt_limit} \
        PreemptionLimit: {preemption_limit}
    PortErrorActions: {port_error_action}: {}
    BufferUnits:VL15Init {vl15_init} VL15CreditRate {vl15_credit_rate} CreditAck {credit_ack} \
        BufferAlloc {buffer_alloc}
    MTU Supported: ({mtu_cap}) {}
    ReplayDepth Buffer {whole_buffer_depth}; Wire {whole_wire_depth}
    DiagCode: {diag_code} LedEnabled: {led_enabled}
    LinkDownReason: {}
    OverallBufferSpace: {overall_buffer_space}
    Violations M_Key: {m_key_violations} P_Key: {p_key_violations} Q_Key: {q_key_violations}"""
CLASS_PORT_INFO = """
    BaseVersion: {base_version} ClassVersion: {class_version}
    RespTime: {} Capability: {capability_mask}: {}
    Capability2: {capability_mask2}: {}
    Redirect: LID: {redirect_lid} GID: {redirect_gid} QP: {redirect_qp} QKey: {redirect_q_key} \
        PKey: {redirect_p_key} SL: {redirect_sl} FlowLabel: {redirect_fl} TClass: {redirect_tc}
    Trap: LID: {trap_lid} GID: {trap_gid} QP: {trap_qp} QKey: {trap_q_key} PKey: {trap_p_key} \
        SL: {trap_sl} FlowLabel: {trap_fl} HopLimit: {trap_hl} TClass: {trap_tc}"""
CONSTRAINT = """
    P_Key {p_key} SLID {slid}
    Error Code {} ({constraint_error}) P_Key {p_key} SLID {slid}"""
ERROR_INFO = {
    "Uncorr Error Info": ("uncorrectable_info", "Error Code {} ({uncorrectable_error})"),
    "Rcv Error Info": ("rcv_error_info", """
        Error Code {} ({rcv_error})
        Error Code {} ({rcv_error}) VL Marker Flit: {flit1} {top_of_flit2}
        Error Code {} ({rcv_error}) Flit 1: {flit1} {flit1_bit} Flit 2: {flit2} {flit2_bit}"""),
    "Exc Buf Overrun Info": ("buffer_overrun_info", "SC {sc}"),
    "FM Config Error Info": ("fm_config_info", """
        Error Code {} ({fm_config_error})
        Error Code {} ({fm_config_error}) {}: {error_detail}"""),
    "Rcv Sw Rel Info": ("relay_error_info", """
        Error Code {} ({relay_error})
        Error Code {} ({relay_error}) {}"""),
    "Xmit Constraint Info": ("xmit_constraint_info", CONSTRAINT),
    "Rcv Constraint Info": ("rcv_constraint_info", CONSTRAINT),
}
WORDS = {"True": 1, "On": 1, "Yes": 1, "False": 0, "Off": 0, "No": 0}
ROUNDS = 12


def number(value):
    """From any of the ways in which either program writes one."""
    if isinstance(value, int) or value in WORDS:
        return int(WORDS.get(value, value))
    if value.startswith("0x"):
        return int(value.replace(":0x", ""), 16)
    return int(value) if value.isdigit() else int(ipaddress.ip_address(value))


def pattern_of(form):
    parts = re.split(r"\{(\w*)\}", " ".join(form.split()))
    return "".join(re.escape(part).replace(r"\ ", " ?") if place % 2 == 0
                   else rf"(?P<{part}>[\w:.]+)" if part else ".*?"
                   for place, part in enumerate(parts))


class Scrambled(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (cls.folder / "topology").write_text(fat_tree(1, 1, 2))
        tools = unpacked("opa-basic-tools", "test") / "usr/sbin"
        cls.env = os.environ | {"PATH": f"{os.environ['PATH']}:{tools}", "IBWIRE_NODE": "node0"}
        layouts = map(json.loads, output_of(IBWIRE, "layout", "--opa", "--json").splitlines())
        cls.codes = {field["name"]: field["values"] for layout in layouts
                     for field in layout["fields"] if field["type"] == "enum"}

    def ibwire(self, *words):
        return subprocess.run([IBWIRE, *words], env=self.env, cwd=self.folder, check=True,
                              stdout=subprocess.PIPE, text=True).stdout

    def rounds(self, command, attribute, options, start):
        """Their text and our record, each time with other bytes in the reply from `start` on."""
        ours = ["get", attribute, "--lid", "1", *options.split()]
        self.ibwire("run", "--fake", "topology", "--opa", "--record", attribute, "--show-keys",
                    "--", "sh", "-ec", f'{command} -l 1; "$@"', "sh", IBWIRE, *ours)
        lines = self.ibwire("decode", attribute, "--json", "-x", "--show-keys").splitlines()
        replies = [bytes.fromhex(each["bytes"]) for each in map(json.loads, lines)
                   if (each["method"], each["attribute"]) == ("GetResp", attribute)]
        self.assertEqual(len(replies), 2)
        for seed in range(ROUNDS):
            trace = (self.folder / attribute).read_bytes()
            for reply in replies:
                noise = random.Random(seed).randbytes(len(reply) - start)
                self.assertIn(reply, trace)
                trace = trace.replace(reply, reply[:start] + noise)
            (self.folder / "scrambled").write_bytes(trace)
            yield (self.ibwire("run", "--replay", "scrambled", "--", *command.split(), "-l", "1"),
                   json.loads(self.ibwire(*ours, "--replay", "scrambled", "--json", "--show-keys")))

    def code(self, name, value):
        return number(self.codes.get(name, {}).get(value, value))

    def compare(self, line, forms, ours):
        """`line` must have one of the forms, and our values. Gives the names that it had."""
        line = " ".join(line.split())
        matches = (re.fullmatch(pattern_of(form), line) for form in forms.strip().splitlines())
        theirs = next(filter(None, matches), None)
        self.assertIsNotNone(theirs, line)
        self.assertEqual({name: number(value) for name, value in theirs.groupdict().items()},
                         {name: self.code(name, ours[name]) for name in theirs.groupdict()}, line)
        return set(theirs.groupdict())

    def test_opaportinfo(self):
        seen = set()
        for text, ours in self.rounds("opaportinfo -m 1", "PortInfo", "--port 1", start=32):
            for name in "min_initial", "min_tail":
                ours[f"{name}_bytes"] = 8 * ours[name]
            for name in "buffer_depth", "wire_depth":
                ours[f"whole_{name}"] = ours[f"{name}_high"] << 8 | ours[name]
            before, of_vls, after = re.split(r"(?s)MTU  Active By VL:\n(.*)(?=ReplayDepth)", text)
            for line in before.rstrip().splitlines()[2:] + after.strip().splitlines():
                seen |= self.compare(line, PORT_INFO, ours)
            self.compare_vls(of_vls, ours)
            self.compare_widths(text, ours)
        self.assertEqual(seen, set(re.findall(r"\{(\w+)\}", PORT_INFO)))

    def compare_vls(self, text, ours):
        mtus, stalls, lives = re.split(r"StallCnt/VL:|HOQLife", text, maxsplit=2)
        self.assertEqual(re.findall(r"\d\d: *(\d+)", mtus),
                         [each.split()[0] if "bytes" in each else "0"
                          for each in ours["neighbor_mtus"]])
        self.assertEqual([(int(stall), int(life, 16)) for stall, life
                          in zip(stalls.split(), re.findall(r"0x\w+", lives), strict=True)],
                         [(each["vl_stall_count"], each["hoq_life"]) for each in ours["xmit_q"]])

    def compare_widths(self, text, ours):
        lists = re.search(r"LinkWidth +Act: (\S*) +En: (\S*) +Sup: (\S*)", text).groups()
        for listed, kind in zip(lists, ("active", "enabled", "supported")):
            name = f"link_width_{kind}"
            self.assertEqual(sum(1 << int(lanes) - 1 for lanes in re.findall(r"\d", listed)),
                             self.code(name, ours[name]) & 0xF)

    def test_class_port_info(self):
        for text, ours in self.rounds("opapmaquery -o classportinfo", "ClassPortInfo", "",
                                      start=26):
            seen = set()
            for line in re.split(r"\n(?! )", text.strip()):
                seen |= self.compare(line, CLASS_PORT_INFO, ours)
            self.assertEqual(set(ours) - seen, {"target", "resp_time_value"})

    def test_error_info(self):
        recorded = set()
        for text, ours in self.rounds("opapmaquery -o geterrorinfo -n 0x2", "ErrorInfo", "--port 1",
                                      start=72):
            text = re.sub(r"0x\w\w( 0x\w\w){7}", lambda flit: flit[0].replace(" 0x", ""), text)
            _, *parts = re.split(f"({'|'.join(ERROR_INFO)})", text)
            self.assertCountEqual(parts[::2], ERROR_INFO)
            for label, details in zip(parts[::2], parts[1::2]):
                name, forms = ERROR_INFO[label]
                own = ours["port_entries"][0][name]
                self.assertEqual(own["recorded"], details.strip() != "N/A")
                own["top_of_flit2"] = number(own.get("flit2", 0)) >> 63
                if own["recorded"]:
                    self.compare(details.strip().removeprefix(":"), forms, own)
                    recorded.add(label)
        self.assertEqual(recorded, set(ERROR_INFO))


if __name__ == "__main__":
    unittest.main()
