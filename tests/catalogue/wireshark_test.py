"""Every field that Wireshark dissects, of either dialect, against our layouts on random bytes."""

import random
import re
import unittest

from catalogue.layouts import all_layouts, layout, pairs
from catalogue.wireshark import CLASSES, dissect, entry_values, field_values, shown

# The end of Wireshark's name, and ours, where they differ. Ours may be several, to try in turn.
NAMES = pairs("""
    producertypevendorid=producer_type trapnumberdeviceid=trap_number enum=enumeration
    enhancedportzero=enhanced_port0 switchinfo.guid=guid_block portinfo.guid=gid_prefix
    linearforwardingtable.port=port_block portmask=port_mask_block,group_block,port_mask
    speedtwofive=speed_2_5 speedfive=speed_5 speedten=speed_10
    nodestring=node_string,node_description
    blocknum_eightbit=block_num blocknum_ninebit=block_num blocknum_sixteenbit=block_num

    cm.req=local_comm_id cm.rep=local_comm_id responderres=responder_resources
    respres=responder_resources initdepth=initiator_depth remoteresptout=remote_cm_response_timeout
    localresptout=local_cm_response_timeout transpsvctype=transport_service_type
    e2eflowctrl=end_to_end_flow_control startpsn=starting_psn retrcount=retry_count
    req.pkey=partition_key pppmtu=path_packet_payload_mtu rdcexist=rdc_exists
    rnrretrcount=rnr_retry_count maxcmretr=max_cm_retries ext_transport=extended_transport_type
    private=private_data,consumer_data msgrej=message_rejected rejinfolen=reject_info_length
    rep.localeecn=local_ee_context_number tgtackdelay=target_ack_delay failoveracc=failover_accepted
    majv=major_version minv=minor_version ipv=ip_version sport=source_port
    sip4=source_ip sip6=source_ip dip4=destination_ip dip6=destination_ip

    capmask=capability_mask capmask2=capability_mask2 redirect.flowlabel=redirect_fl
    trap.flowlabel=trap_fl trap.hoplimit=trap_hl mastersml=master_sm_sl
    vl.cap=vl_cap_count pkey8=p_key_8b pkey10=p_key_10b
    trapqpair=sm_trap_qp saqpair=sa_qp portinfo.timeout=subnet_timeout vl15credit=vl15_credit_rate
    multicastpkeytrapenabled=multicast_p_key_trap_suppression_enabled
    portltpcrc.supported=port_ltp_crc_mode_supported portltpcrc.enabled=port_ltp_crc_mode_enabled
    portltpcrc.active=port_ltp_crc_mode_active maxnestlevelrxenabled=max_nest_level_rx_supported
    largepacketlimit=large_pkt_limit smallpacketlimit=small_pkt_limit
    maxsmallpacketlimit=max_small_pkt_limit egressport=pass_through_egress_port
    drcontrol=pass_through_dr_control inputportnum=input_port_num,input_port
    outputportnum=output_port_num,output_port supportedroutingmode=routing_mode_supported
    enabledroutingmode=routing_mode_enabled switchcapabilitymask=capability_mask
    sminfo.guid=guid,port_guid cableinforecord.data=cable_data vfinforecord.sl=sl_base
    pktlifetime=pkt_life_time_inc subscribergid=subscriber_gid,subscriber_lid
    vfinforecord.priority=high_priority
    lidcnentry=remote_lid localqpcnentry=local_qp remoteqpnumbercnentry=remote_qp
    timestampcnentry=timestamp
""") | {
    f"{theirs}_{short}": f"{ours}.{name}"
    for theirs, ours in (("prim", "primary"), ("alt", "alternate"))
    for short, name in pairs("""locallid=local_port_lid remotelid=remote_port_lid sl=sl
        localgid=local_port_gid remotegid=remote_port_gid tfcclass=traffic_class hoplim=hop_limit
        subnetlocal=subnet_local localacktout=local_ack_timeout""").items()
}

EXCUSED = {
    r"datadetails$|ip_cm$|p_keytableblock$": "the whole of something whose parts are compared",
    r"(high|low)bits$|membershiptype$|p_keybase$|portinfo\.vl[12]$|servicedata$|returnpath$":
        "Wireshark cuts this array differently: it is compared with the libraries",
    r"trap\.(link|node)\w+change$": "one of our change_flags: it is compared with OpenSM",
    r"opa.(informinfo|notice).(deviceid|vendorid)$": "other names for trap_number, producer_type",
    r"gidscope$|portstates\.(downdefaultstate|portunsleepstates)$": "reserved in the libraries",
    r"pairstable\.speed|opa.*\.tclass$|opa.informinfo.isgeneric$": "Wireshark reads 1 bit of 8",
    r"prim_(flowlabel|pktrate)$|alt_(flowlabel|pktrate)$": "Wireshark misreads it: we follow Linux",
    r"vendordiag.diagdata$": "we follow python-rdma",
    r"opa.portgroupforwardingtable": "Wireshark forgets the record's first eight bytes",
    r"buffercontroltable.tx(shared|dedicated)limit$": "Wireshark swaps them: we follow libopamgt",
    r"PortGroupTableRecord opa.sa.(blocknum|position)$": "Wireshark reads the word big-endian",
    r"servicetypecnentry$": "Wireshark masks it with 0x0e: we follow libopamgt and Linux",
    r"expectednodedesc$": "Wireshark gives it the wrong length",
}

# A record, the bytes that make it hold an overlay, that overlay and where it starts.
# Wireshark fails on trap 259.
RDMA_CM = "0000000001"
OVERLAYS = [("Notice", {0: "80", 4: f"{trap:04x}"}, name, 10) for trap, name in (
    (64, "GidTrap"), (67, "GidTrap"), (128, "LinkStateTrap"), (129, "PortErrorTrap"),
    (131, "PortErrorTrap"), (144, "LocalChangesTrap"), (145, "SystemImageTrap"),
    (256, "BadMKeyTrap"), (257, "BadKeyTrap"), (258, "BadKeyTrap"))] + [
    ("REQ", {8: RDMA_CM, 140: "0040"}, "RdmaCmIpv4", 140),
    ("REQ", {8: RDMA_CM, 140: "0060"}, "RdmaCmIpv6", 140),
    ("opa::VLArbitrationTableRecord", {5: "01"}, "opa::VLWeights", 8),
    ("opa::VLArbitrationTableRecord", {5: "03"}, "opa::PreemptionMatrix", 8),
]
ROUNDS = 8


def counterpart(record, name, payload, repeated):
    """Tries ever shorter endings of Wireshark's dotted name."""
    parts = name.split(".")
    endings = [".".join(parts[first:]) for first in range(1, len(parts))]
    guesses = [ours for ending in endings if ending in NAMES for ours in NAMES[ending].split(",")]
    for read in (entry_values, field_values) if repeated else (field_values,):
        for guess in guesses + [ending.replace(".", "_") for ending in endings]:
            if values := read(record, guess, payload):
                return values
    return None


class Wireshark(unittest.TestCase):
    def compare(self, cases):
        """Returns the names of the fields that agreed, each with its layout's."""
        generator = random.Random(5)
        cases = cases * ROUNDS
        replies = []
        for record, patches, _, _ in cases:
            one_gid = 16 if record["name"] == "MultiPathRecord" else 0
            payload = bytearray(generator.randbytes(record["size"] + one_gid))
            for at, digits in patches.items():
                payload[at:at + len(digits) // 2] = bytes.fromhex(digits)
            replies.append((record, payload))

        agreed, different = set(), set()
        for case, (_, payload), packet in zip(cases, replies, dissect(replies), strict=True):
            record, _, inner, start = case
            for name, theirs in shown(packet, record, start).items():
                if not any(re.search(pattern, f"{inner['name']} {name}") for pattern in EXCUSED):
                    ours = counterpart(inner, name, payload[start:], len(theirs) > 1)
                    same = ours and all(a == b for a, b in zip(ours, theirs))
                    (agreed if same else different).add((inner["name"], name))
        self.assertEqual(different, set())
        return agreed

    def test_attributes(self):
        # Omni-Path's PMA has a test of its own, in tests/opa.
        records = [each for each in all_layouts() if each.get("class") in CLASSES
                   and not (each["class"] == "PerfMgt" and each["name"].startswith("opa::"))]
        agreed = self.compare([(record, {}, record, 0) for record in records])
        self.assertGreater(len(agreed), 700)

    def test_overlays(self):
        agreed = self.compare([(layout(outer), patches, layout(inner), start)
                               for outer, patches, inner, start in OVERLAYS])
        self.assertEqual({name for name, _ in agreed}, {inner for _, _, inner, _ in OVERLAYS})


if __name__ == "__main__":
    unittest.main()
