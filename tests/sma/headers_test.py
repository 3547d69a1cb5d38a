"""The SMA's layouts against the structs in libopamgt's installed headers, as a compiler lays them.

The SA's records nest NodeInfo, SwitchInfo, PortInfo, SMInfo and InformInfo, which library_test.cpp
compares through the library itself.
"""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from catalogue.layouts import all_layouts, layout, pairs

INCLUDE = Path(os.environ["PEER_INCLUDES"], "opamgt")

# For each layout: its struct, the end of the macro of its id, and `ours=theirs` for each field. An
# array is compared by its second entry. After an @ comes the word that holds a bit-field, if that
# has several bytes.
STATES = " ".join(f"{ours}=PortStates.s.{theirs}@PortStates" for ours, theirs in pairs("""
    led_enabled=LEDEnabled is_sm_configuration_started=IsSMConfigurationStarted
    neighbor_normal=NeighborNormal offline_disabled_reason=OfflineDisabledReason
    port_physical_state=PortPhysicalState port_state=PortState""").items())
PART = """part_attribute_id=AttributeID part_failed=Result.s.Error@Result
    part_words=Result.s.RequestLength@Result part_modifier=AttributeModifier"""
OFFENDERS = """lid_addr1=Lid1 lid_addr2=Lid2 gid_addr1=Gid1 gid_addr2=Gid2 qp1=qp1.s.qp@qp1
    qp2=qp2.s.qp@qp2 """
LOG = "log_type=LogType congestion_flags=CongestionFlags current_time_stamp=CurrentTimeStamp "
STRUCTS = {
    "SmpHeader": ("STL_SMP", None, "m_key=M_Key"),
    "DirectedRouteHeader": ("STL_SMP", None, """m_key=M_Key direction=common.u.DR.s.D@common.u.DR.s
        hop_pointer=common.u.DR.HopPointer hop_count=common.u.DR.HopCount
        dr_slid=SmpExt.DirectedRoute.DrSLID dr_dlid=SmpExt.DirectedRoute.DrDLID
        initial_path=SmpExt.DirectedRoute.InitPath[1]
        return_path=SmpExt.DirectedRoute.RetPath[1]"""),
    "NodeInfo": ("STL_NODE_INFO", "NODE_INFO", None),
    "SwitchInfo": ("STL_SWITCH_INFO", "SWITCH_INFO", None),
    "PortInfo": ("STL_PORT_INFO", "PORT_INFO", None),
    "SMInfo": ("STL_SM_INFO", "SM_INFO", None),
    "InformInfo": ("STL_INFORM_INFO", "INFORM_INFO", None),
    "NodeDescription": ("STL_NODE_DESCRIPTION", "NODE_DESCRIPTION", "node_string=NodeString"),
    "PortStateInfo": ("STL_PORT_STATE_INFO", "PORT_STATE_INFO", STATES + """
        link_width_downgrade_tx_active=LinkWidthDowngradeTxActive
        link_width_downgrade_rx_active=LinkWidthDowngradeRxActive"""),
    "LedInfo": ("STL_LED_INFO", "LED_INFO", "led_mask=u.s.LedMask@u"),
    "CableInfo": ("STL_CABLE_INFO", "CABLE_INFO", "cable_bytes=Data[1]"),
    "PKeyTable": ("STL_PARTITION_TABLE", "PART_TABLE", "p_key_block=PartitionTableBlock[1]"),
    "SLtoSCMappingTable": ("STL_SLSCMAP", "SL_SC_MAPPING_TABLE", "map=SLSCMap[1]"),
    "SCtoSLMappingTable": ("STL_SCSLMAP", "SC_SL_MAPPING_TABLE", "map=SCSLMap[1]"),
    "SCtoSCMappingTable": ("STL_SCSCMAP", "SC_SC_MAPPING_TABLE", "map=SCSCMap[1]"),
    "SCtoVLrMappingTable": ("STL_SCVLMAP", "SC_VLR_MAPPING_TABLE", "map=SCVLMap[1]"),
    "SCtoVLtMappingTable": ("STL_SCVLMAP", "SC_VLT_MAPPING_TABLE", "map=SCVLMap[1]"),
    "SCtoVLntMappingTable": ("STL_SCVLMAP", "SC_VLNT_MAPPING_TABLE", "map=SCVLMap[1]"),
    "SCtoSCMultiSet": ("STL_SCSC_MULTISET", "SC_SC_MULTI_SET", """map=SCSCMap.SCSCMap[1]
        input_port_mask=IngressPortMask[1] output_port_mask=EgressPortMask[1]"""),
    "VLArbitrationTable": ("STL_VLARB_TABLE", "VL_ARBITRATION", "elements=Elements[1]"),
    "PreemptionMatrix": ("STL_VLARB_TABLE", None, "matrix=Matrix[1]"),
    "BufferControlTable": ("STL_BUFFER_CONTROL_TABLE", "BUFFER_CONTROL_TABLE",
                           "tx_overall_shared_limit=TxOverallSharedLimit vl_limits=VL[1]"),
    "LinearForwardingTable": ("STL_LINEAR_FORWARDING_TABLE", "LINEAR_FWD_TABLE",
                              "port_block=LftBlock[1]"),
    "MulticastForwardingTable": ("STL_MULTICAST_FORWARDING_TABLE", "MCAST_FWD_TABLE",
                                 "port_mask_block=MftBlock[1]"),
    "PortGroupForwardingTable": ("STL_PORT_GROUP_FORWARDING_TABLE", "PORT_GROUP_FWD_TABLE",
                                 "port_group_block=PgftBlock[1]"),
    "PortGroupTable": ("STL_PORT_GROUP_TABLE", "PORT_GROUP_TABLE", "group_block=PgtBlock[1]"),
    "CongestionInfo": ("STL_CONGESTION_INFO", "CONGESTION_INFO", """congestion_info=CongestionInfo
        control_table_cap=ControlTableCap congestion_log_length=CongestionLogLength"""),
    "SwitchCongestionEvent": ("STL_SWITCH_CONGESTION_LOG_EVENT", None,
                              "slid=SLID dlid=DLID sc=SC timestamp=TimeStamp"),
    "SwitchCongestionLog": ("STL_SWITCH_CONGESTION_LOG", "SWITCH_CONGESTION_LOG", LOG + """
        log_events_counter=LogEventsCounter port_map=PortMap entry_list=CongestionEntryList[1]"""),
    "SwitchCongestionSetting": ("STL_SWITCH_CONGESTION_SETTING", "SWITCH_CONGESTION_SETTING", """
        control_map=Control_Map victim_mask=Victim_Mask credit_mask=Credit_Mask threshold=Threshold
        packet_size=Packet_Size cs_threshold=CS_Threshold cs_return_delay=CS_ReturnDelay
        marking_rate=Marking_Rate"""),
    "SwitchPortCongestionSetting": ("STL_SWITCH_PORT_CONGESTION_SETTING_ELEMENT",
                                    "SWITCH_PORT_CONGESTION_SETTING", """valid=Valid
        control_type=Control_Type threshold=Threshold packet_size=Packet_Size
        marking_rate=Marking_Rate"""),
    "HFICongestionEvent": ("STL_HFI_CONGESTION_LOG_EVENT", None, """local_qp=Local_QP_CN_Entry
        remote_qp=Remote_QP_Number_CN_Entry sl=SL_CN_Entry service_type=Service_Type_CN_Entry
        remote_lid=Remote_LID_CN_Entry timestamp=TimeStamp_CN_Entry"""),
    "HFICongestionLog": ("STL_HFI_CONGESTION_LOG", "HFI_CONGESTION_LOG", LOG + """
        threshold_event_counter=ThresholdEventCounter entry_list=CongestionEntryList[1]
        threshold_congestion_event_map=ThresholdCongestionEventMap"""),
    "HFICongestionSetting": ("STL_HFI_CONGESTION_SETTING", "HFI_CONGESTION_SETTING", """
        control_map=Control_Map port_control=Port_Control entry_list=HFICongestionEntryList[1]"""),
    "HFICongestionControlTable": ("STL_HFI_CONGESTION_CONTROL_TABLE",
                                  "HFI_CONGESTION_CONTROL_TABLE", """ccti_limit=CCTI_Limit
        entry_list=CCT_Block_List[0].CCT_Entry_List[1]"""),
    "Aggregate": ("STL_AGGREGATE", "AGGREGATE", PART),
    "AggregateRequest": ("STL_AGGREGATE", None, PART),
    "Notice": ("STL_NOTICE", "NOTICE", """
        is_generic=Attributes.Generic.u.s.IsGeneric@Attributes.Generic.u
        type=Attributes.Generic.u.s.Type@Attributes.Generic.u
        producer_type=Attributes.Generic.u.s.ProducerType@Attributes.Generic.u
        trap_number=Attributes.Generic.TrapNumber notice_toggle=Stats.s.Toggle@Stats
        notice_count=Stats.s.Count@Stats issuer_lid=IssuerLID issuer_gid=IssuerGID
        data_details=Data"""),
    "GidTrap": ("STL_TRAP_GID", None, "gid_addr=Gid"),
    "LinkStateTrap": ("STL_TRAP_PORT_CHANGE_STATE_DATA", None, "lid_addr=Lid"),
    "PortErrorTrap": ("STL_TRAP_LINK", None, "lid_addr=Lid port_no=Port"),
    "LocalChangesTrap": ("STL_TRAP_CHANGE_CAPABILITY_DATA", None, """lid_addr=Lid
        capability_mask=CapabilityMask capability_mask3=CapabilityMask3 change_flags=u"""),
    "SystemImageTrap": ("STL_TRAP_SYSGUID_CHANGE_DATA", None,
                        "system_image_guid=SystemImageGuid lid_addr=Lid"),
    "BadMKeyTrap": ("STL_TRAP_BAD_M_KEY_DATA", None, """lid_addr=Lid dr_slid=DRSLid method=Method
        dr_notice=u.s.DRNotice dr_path_truncated=u.s.DRPathTruncated dr_hop_count=u.s.DRHopCount
        attribute_id=AttributeID attribute_modifier=AttributeModifier m_key=MKey
        dr_notice_return_path=DRReturnPath[1]"""),
    "BadKeyTrap": ("STL_TRAP_BAD_KEY_DATA", None, OFFENDERS + "key=Key sl=u.s.SL"),
    "BadSwitchPKeyTrap": ("STL_TRAP_SWITCH_BAD_PKEY_DATA", None,
                          OFFENDERS + "data_valid=u p_key=PKey sl=u2.s.SL"),
}

# A member that is set to all ones shows its bits, once its word is in the order of the wire.
PROGRAM = """
#include <cstdio>
#include <cstring>
#include <algorithm>
#include <iba/stl_mad_types.h>
#include <iba/stl_sm_types.h>
static void show(const void* record, size_t size, const void* word, size_t word_size) {
    unsigned char* bytes = (unsigned char*)record;
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        std::reverse((unsigned char*)word, (unsigned char*)word + word_size);
    for (size_t i = 0; i < size; ++i) printf("%02x", bytes[i]);
    puts("");
}
// A bit-field has no address, and an array or a struct takes no number.
#define PLACE(T, member, word) { T r; memset(&r, 0, sizeof r); \\
    [](auto& r) { if constexpr (requires { r.member = r.member - 1; }) r.member = r.member - 1; \\
                  else memset(&r.member, 0xFF, sizeof r.member); }(r); \\
    show(&r, sizeof r, &r word, sizeof(r word) < sizeof r ? sizeof(r word) : 0); }
int main() {
"""


def stored_fields(record):
    return [field for field in record["fields"] if field["type"] not in ("reserved", "elsewhere")
            and (field["width"] or "entry_width" in field) and field["name"] != "part_records"]


def place_of(field):
    step = field.get("entry_width", 0)
    return field["offset"] + step, step or field["width"]


def ones_in(digits):
    bits = f"{int(digits, 16):0{4 * len(digits)}b}"
    return bits.index("1"), bits.count("1")


def run(statements):
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "places")
        subprocess.run([os.environ.get("CXX", "c++"), "-std=c++20", "-w", "-DIB_STACK_OPENIB",
                        f"-I{INCLUDE}", "-xc++", "-", "-o", program], check=True, text=True,
                       input=PROGRAM + "\n".join(statements) + "}")
        return subprocess.check_output([program], text=True).split()


class Headers(unittest.TestCase):
    def test_every_field_lies_where_its_member_does(self):
        statements, ours = [], {}
        for name, (struct, _, members) in STRUCTS.items():
            for field in stored_fields(layout("opa::" + name)) if members else []:
                member, _, word = pairs(members)[field["name"]].partition("@")
                statements.append(f"PLACE({struct}, {member}, {word and '.' + word})")
                ours[f"{name} {field['name']}"] = place_of(field)
        self.assertEqual(ours, dict(zip(ours, map(ones_in, run(statements)), strict=True)))
        self.assertGreater(len(ours), 130)

    def test_sizes(self):
        # Their traps lack the padding, and their other structs have one whole block of data.
        whole = [name for name in STRUCTS if not re.search("Trap|Header|CableInfo|nControl", name)]
        theirs = run(f'printf("%zu ", sizeof({STRUCTS[name][0]}));' for name in whole)
        self.assertEqual({name: layout("opa::" + name)["size"] for name in whole},
                         dict(zip(whole, map(int, theirs))))

    def test_every_attribute_has_a_layout_under_its_id(self):
        text = "".join((INCLUDE / "iba" / name).read_text(errors="replace")
                       for name in ("stl_sm_types.h", "stl_mad_types.h"))
        theirs = {name: int(number, 0) for name, number in
                  re.findall(r"#define\s+STL_MCLASS_ATTRIB_ID_(\w+)\s+(0x\w+)", text)}
        del theirs["CLASS_PORT_INFO"]
        self.assertEqual({macro: int(layout("opa::" + name)["attribute_id"], 0)
                          for name, (_, macro, _) in STRUCTS.items() if macro}, theirs)
        self.assertEqual(sum(each.get("class") == "Subn" and each["name"].startswith("opa::")
                             for each in all_layouts()), 30)


if __name__ == "__main__":
    unittest.main()
