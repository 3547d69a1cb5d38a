// Each field in libibmad's own list, paired with ours or excused with a reason.
#pragma once

#include "catalogue/fields.hpp"

#include <infiniband/mad.h>

#include <map>

namespace ibwire::test {
namespace pairing {

/// libibmad's fields from `first` up to the next group's. Each is paired with ours by its label,
/// less `prefix`; a label that ends in a number may name an entry of an array.
struct Group {
    MAD_FIELDS first;
    const RecordInfo* record;
    std::string labels = {};  ///< `theirs=ours`, where they differ.
    std::string prefix = {};
    unsigned skipped_bytes = 0;  ///< Of libibmad's buffer, before our record starts.
};

inline const std::string node_labels =
    "BaseVers=base_version ClassVers=class_version SystemGuid=system_image_guid "
    "Guid=node_guid PartCap=partition_cap DevId=device_id LocalPort=local_port_num "
    "NodeDesc=node_description";
inline const std::string fec_labels =
    "ErrorDetectionCounterLane=error_detection_counter "
    "FECCorrectableBlockCtrLane=fec_correctable_block_counter "
    "FECCorrectableSymbolCtrLane=fec_correctable_block_counter "
    "FECUncorrectableBlockCtrLane=fec_uncorrectable_block_counter "
    "PortFECCorrectableBlockCtr=port_fec_correctable_block_counter "
    "PortFECUncorrectableBlockCtr=port_fec_uncorrectable_block_counter "
    "PortFECCorrectedSymbolCtr=port_fec_corrected_symbol_counter";
inline constexpr auto after_release_44 =
    static_cast<MAD_FIELDS>(IB_PORT_EXT_NDR_FEC_MODE_LAST_F + 1);

// clang-format off
inline const Group groups[] = {
    {IB_MAD_METHOD_F, &info<MadHeader>, "", "Mad"},
    {IB_DRSMP_HOPCNT_F, &info<DirectedRouteHeader>, "HopCnt=hop_count HopPtr=hop_pointer", "DrSmp"},
    {IB_MAD_TRID_F, &info<MadHeader>, "TRID=tid Attr=attribute_id Modifier=attribute_modifier", "Mad"},
    {IB_MAD_MKEY_F, &info<SmpHeader>, "", "Mad"},
    {IB_DRSMP_DRDLID_F, &info<DirectedRouteHeader>, "DLID=dr_dlid SLID=dr_slid", "DrSmp"},
    {IB_SA_MKEY_F, &info<SaHeader>, "AttrOffs=attribute_offset CompMask=component_mask", "Sa"},
    {IB_DRSMP_PATH_F, &info<DirectedRouteHeader>, "Path=initial_path RetPath=return_path", "DrSmp"},
    {IB_PORT_FIRST_F, &info<PortInfo>,
     "SMLid=master_sm_lid CapMask=capability_mask LocalPort=local_port_num LinkState=port_state "
     "PhysLinkState=port_physical_state LinkDownDefState=link_down_default_state "
     "ProtectBits=m_key_protect_bits SMSL=master_sm_sl VLArbHighCap=vl_arbitration_high_cap "
     "VLArbLowCap=vl_arbitration_low_cap InitReply=init_type_reply OperVLs=operational_vls "
     "PartEnforceInb=partition_enforcement_inbound PartEnforceOutb=partition_enforcement_outbound "
     "FilterRawInb=filter_raw_inbound FilterRawOutb=filter_raw_outbound RespTimeVal=resp_time_value "
     "McastPkeyTrapSuppressionEnabled=multicast_p_key_trap_suppression_enabled "
     "LocalPhysErr=local_phy_errors OverrunErr=overrun_errors RoundTrip=link_round_trip_latency"},
    {IB_NODE_FIRST_F, &info<NodeInfo>, node_labels},
    {IB_SW_FIRST_F, &info<SwitchInfo>,
     "McastFdbCap=multicast_fdb_cap DefPort=default_port LifeTime=life_time_value "
     "DefMcastPrimPort=default_multicast_primary_port StateChange=port_state_change "
     "DefMcastNotPrimPort=default_multicast_not_primary_port PartEnforceCap=partition_enforcement_cap "
     "OptSLtoVLMapping=optimized_sl_to_vl_mapping_programming InboundPartEnf=inbound_enforcement_cap "
     "OutboundPartEnf=outbound_enforcement_cap FilterRawInbound=filter_raw_inbound_cap "
     "FilterRawOutbound=filter_raw_outbound_cap"},
    {IB_LINEAR_FORW_TBL_F, &info<LinearForwardingTable>, "LinearForwTbl=port_block"},
    {IB_MULTICAST_FORW_TBL_F, &info<MulticastForwardingTable>, "MulticastForwTbl=port_mask_block"},
    {IB_NODE_DESC_F, &info<NodeDescription>, "NodeDesc=node_string"},
    {IB_NOTICE_IS_GENERIC_F, &info<Notice>, "Toggle=notice_toggle Count=notice_count", "Notice"},
    {IB_NOTICE_DATA_LID_F, &info<LinkStateTrap>, "LID=lid_addr", "NoticeData", 10},
    {IB_NOTICE_DATA_144_LID_F, &info<LocalChangesTrap>, "LID=lid_addr CapMask=capability_mask",
     "NoticeDataTrap144", 10},
    {IB_PC_FIRST_F, &info<PortCounters>},
    {IB_SMINFO_GUID_F, &info<SMInfo>,
     "InfoGuid=guid InfoKey=sm_key Activity=act_count State=sm_state", "Sm"},
    {IB_SA_RMPP_VERS_F, &info<RmppHeader>,
     "Vers=rmpp_version Type=rmpp_type Resp=r_resp_time Status=rmpp_status Data1=segment_number "
     "SegNum=segment_number Data2=payload_length Payload=payload_length NewWin=payload_length", "Rmpp"},
    {IB_SA_MP_NPATH_F, &info<MultiPathRecord>,
     "NumPath=numb_path NumSrc=sgid_count NumDest=dgid_count Gid=sdgid0", "MultiPath"},
    {IB_SA_PR_DGID_F, &info<PathRecord>, "NumPath=numb_path", "PathRec"},
    {IB_SA_MCM_MGID_F, &info<MCMemberRecord>, "FlowLbl=flow_label", "McastMem"},
    {IB_SA_SR_ID_F, &info<ServiceRecord>,
     "ID=service_id Gid=service_gid Pkey=service_p_key Lease=service_lease Key=service_key "
     "Name=service_name", "ServRec"},
    {IB_SLTOVL_MAPPING_TABLE_F, &info<SLtoVLMappingTable>, "SLToVLMap=sl_to_vl"},
    {IB_VL_ARBITRATION_TABLE_F, &info<VLArbitrationTable>, "VLArbTbl=vl_weight_block"},
    {IB_VEND2_OUI_F, &info<VendorHeader>},
    {IB_PC_EXT_FIRST_F, &info<PortCountersExtended>},
    {IB_GUID_GUID0_F, &info<GUIDInfo>, "GUID=guid_block"},
    {IB_CPI_BASEVER_F, &info<ClassPortInfo>, "RespTimeVal=resp_time_value"},
    {IB_PC_XMT_DATA_SL_FIRST_F, &info<PortXmitDataSL>, "XmtDataSL=port_xmit_data_sl"},
    {IB_PC_RCV_DATA_SL_FIRST_F, &info<PortRcvDataSL>, "RcvDataSL=port_rcv_data_sl"},
    {IB_PC_XMT_INACT_DISC_F, &info<PortXmitDiscardDetails>},
    {IB_PC_RCV_LOCAL_PHY_ERR_F, &info<PortRcvErrorDetails>,
     "PortMalformedPktErrors=port_malformed_packet_errors"},
    {IB_PSC_OPCODE_F, &info<PortSamplesControl>, "CounterSelect=counter_selects"},
    {IB_GI_GUID0_F, &info<GUIDInfo>, "GUID=guid_block"},
    {IB_SA_GIR_LID_F, &info<GUIDInfoRecord>, "Guid=guid_block"},
    {IB_PORT_CAPMASK2_F, &info<PortInfo>},
    {IB_PESC_PORT_SELECT_F, &info<PortExtendedSpeedsCounters>, fec_labels},
    {IB_PC_PORT_OP_RCV_COUNTERS_FIRST_F, &info<PortOpRcvCounters>},
    {IB_PC_PORT_FLOW_CTL_COUNTERS_FIRST_F, &info<PortFlowCtlCounters>},
    {IB_PC_PORT_VL_OP_PACKETS_FIRST_F, &info<PortVLOpPackets>},
    {IB_PC_PORT_VL_OP_DATA_FIRST_F, &info<PortVLOpData>},
    {IB_PC_PORT_VL_XMIT_FLOW_CTL_UPDATE_ERRORS_FIRST_F, &info<PortVLXmitFlowCtlUpdateErrors>},
    {IB_PC_PORT_VL_XMIT_WAIT_COUNTERS_FIRST_F, &info<PortVLXmitWaitCounters>},
    {IB_PC_SW_PORT_VL_CONGESTION_FIRST_F, &info<SwPortVLCongestion>},
    {IB_PC_RCV_CON_CTRL_FIRST_F, &info<PortRcvConCtrl>},
    {IB_PC_SL_RCV_FECN_FIRST_F, &info<PortSLRcvFECN>},
    {IB_PC_SL_RCV_BECN_FIRST_F, &info<PortSLRcvBECN>},
    {IB_PC_XMIT_CON_CTRL_FIRST_F, &info<PortXmitConCtrl>},
    {IB_PC_VL_XMIT_TIME_CONG_FIRST_F, &info<PortVLXmitTimeCong>},
    {IB_MLNX_EXT_PORT_STATE_CHG_ENABLE_F, &info<MlnxExtendedPortInfo>},
    {IB_CC_CCKEY_F, &info<CongestionHeader>},
    {IB_CC_CONGESTION_INFO_FIRST_F, &info<CongestionInfo>},
    {IB_CC_CONGESTION_KEY_INFO_FIRST_F, &info<CongestionKeyInfo>},
    {IB_CC_CONGESTION_LOG_FIRST_F, &info<CongestionLog>},
    {IB_CC_CONGESTION_LOG_SWITCH_FIRST_F, &info<SwitchCongestionLog>, "", "", 2},
    {IB_CC_CONGESTION_LOG_ENTRY_SWITCH_FIRST_F, &info<SwitchCongestionEvent>},
    {IB_CC_CONGESTION_LOG_CA_FIRST_F, &info<CACongestionLog>, "", "", 2},
    {IB_CC_CONGESTION_LOG_ENTRY_CA_FIRST_F, &info<CACongestionEvent>,
     "Local_QP_CN_Entry=local_qp SL_CN_Entry=sl Service_Type_CN_Entry=service_type "
     "Remote_QP_Number_CN_Entry=remote_qp Local_LID_CN=local_lid Remote_LID_CN_Entry=remote_lid "
     "Timestamp_CN_Entry=timestamp"},
    {IB_CC_SWITCH_CONGESTION_SETTING_FIRST_F, &info<SwitchCongestionSetting>},
    {IB_CC_SWITCH_PORT_CONGESTION_SETTING_ELEMENT_FIRST_F, &info<SwitchPortCongestionElement>,
     "Cong_Parm_Marking_Rate=cong_parm"},
    {IB_CC_CA_CONGESTION_SETTING_FIRST_F, &info<CACongestionSetting>},
    {IB_CC_CA_CONGESTION_ENTRY_FIRST_F, &info<CACongestionEntry>},
    {IB_CC_CONGESTION_CONTROL_TABLE_FIRST_F, &info<CongestionControlTable>},
    {IB_CC_CONGESTION_CONTROL_TABLE_ENTRY_FIRST_F, &info<CongestionControlEntry>},
    {IB_CC_TIMESTAMP_FIRST_F, &info<TimeStamp>},
    {IB_SA_NR_FIRST_F, &info<NodeRecord>, node_labels},
    {IB_PSR_TAG_F, &info<PortSamplesResult>},
    {IB_PORT_EXT_FIRST_F, &info<PortInfoExtended>, "CapMask=capability_mask"},
    {IB_PESC_RSFEC_FIRST_F, &info<PortExtendedSpeedsCounters>, fec_labels},
    {IB_PC_EXT_COUNTER_SELECT2_F, &info<PortCountersExtended>},
    {after_release_44, &info<PortInfo>},
};
// clang-format on

inline const std::map<int, std::string_view> excused = {
    {IB_GID_PREFIX_F, "a Gid is a value, not a layout: compared below"},
    {IB_GID_GUID_F, "a Gid is a value, not a layout: compared below"},
    {IB_MAD_METHOD_F, "our Method includes the response bit: compared below"},
    {IB_MAD_RESPONSE_F, "our Method includes the response bit: compared below"},
    {IB_DRSMP_STATUS_F, "Mad::status() reads it: compared below"},
    {IB_SA_RMPP_FLAGS_F, "we have a field for each flag: compared below"},
    {IB_SA_DATA_F, "a payload: its offset is compared below"},
    {IB_GS_DATA_F, "a payload: its offset is compared below"},
    {IB_VEND2_DATA_F, "a payload: its offset is compared below"},
    {IB_SA_SR_DATA_F, "we have four arrays for its 64 bytes: compared with OpenSM"},
    {IB_ATS_SM_NODE_ADDR_F, "one application's use of ServiceData, not an attribute"},
    {IB_ATS_SM_MAGIC_KEY_F, "one application's use of ServiceData, not an attribute"},
    {IB_ATS_SM_NODE_TYPE_F, "one application's use of ServiceData, not an attribute"},
    {IB_ATS_SM_NODE_NAME_F, "one application's use of ServiceData, not an attribute"},
    {IB_PC_QP1_DROP_F, "libibmad reads VL15Dropped's bytes: we follow OpenSM"},
    {IB_PORT_EXT_HDR_FEC_MODE_SUPPORTED_F, "libibmad has the wrong half-word: we follow OpenSM"},
    {IB_PORT_EXT_HDR_FEC_MODE_ENABLED_F, "libibmad has the wrong half-word: we follow OpenSM"},
    {IB_PORT_EXT_NDR_FEC_MODE_SUPPORTED_F, "libibmad has the wrong half-word: we follow OpenSM"},
    {IB_PORT_EXT_NDR_FEC_MODE_ENABLED_F, "libibmad has the wrong half-word: we follow OpenSM"},
};

/// Our field for a label, or the one entry of an array as if it were a field.
inline std::optional<FieldInfo> counterpart(const Group& group, const std::string& label) {
    const std::string name = translated(label.substr(group.prefix.size()), group.labels);
    if (const auto whole = field_named(*group.record, name)) return whole;

    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    const auto index = parse_number<u16>(name.substr(digits));
    auto entry = field_named(*group.record, translated(name.substr(0, digits), group.labels));
    if (!index || !entry || !entry->is_array()) return std::nullopt;
    if (!entry->is_trailing() && *index * entry->entry_width >= entry->width) return std::nullopt;
    entry->offset = static_cast<u16>(entry->offset + *index * entry->entry_width);
    entry->width = std::exchange(entry->entry_width, u16{0});
    return entry;
}

}  // namespace pairing

struct LibibmadPair {
    MAD_FIELDS id;
    const RecordInfo* record;
    std::optional<FieldInfo> field;  ///< Placed in libibmad's buffer. Nothing if we lack it.
};

/// Every field that is not excused.
inline std::vector<LibibmadPair> libibmad_pairs() {
    using namespace pairing;
    std::vector<LibibmadPair> pairs;
    const Group* group = std::begin(groups);
    for (int number = IB_NO_FIELD + 1; number < IB_FIELD_LAST_; ++number) {
        const auto id = static_cast<MAD_FIELDS>(number);
        while (group + 1 != std::end(groups) && group[1].first <= id) ++group;
        const std::string label = mad_field_name(id);
        if (label.empty() || excused.contains(id)) continue;  // An empty label ends a list.

        auto field = counterpart(*group, label);
        if (field) field->offset = static_cast<u16>(field->offset + 8 * group->skipped_bytes);
        pairs.push_back({id, group->record, field});
    }
    return pairs;
}

}  // namespace ibwire::test
