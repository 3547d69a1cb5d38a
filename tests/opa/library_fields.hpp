// Every member of libopamgt's structs, under the name of our field for it.
#pragma once

#include <algorithm>

#include "opa/fields.hpp"
#include "opa/library.hpp"

namespace ibwire::test {

#define ONE(name, member) fields[#name].push_back(static_cast<u64>(r.member))
#define EACH(name, count, member)                                                                  \
    for (int i = 0; i < (count); ++i) ONE(name, member)
#define BYTES(name, member)                                                                        \
    fields[#name] = numbers({reinterpret_cast<const std::byte*>(&r.member), sizeof r.member})
// The library hands out GIDs and service keys back to front.
#define REVERSED(name, member) std::ranges::reverse(BYTES(name, member))

// clang-format off
inline void read(const STL_NODE_INFO& r, Fields& fields) {
    ONE(base_version, BaseVersion); ONE(class_version, ClassVersion); ONE(node_type, NodeType);
    ONE(num_ports, NumPorts); ONE(system_image_guid, SystemImageGUID); ONE(node_guid, NodeGUID);
    ONE(port_guid, PortGUID); ONE(partition_cap, PartitionCap); ONE(device_id, DeviceID);
    ONE(revision, Revision); ONE(local_port_num, u1.s.LocalPortNum); ONE(vendor_id, u1.s.VendorID);
}

inline void read(const STL_NODE_RECORD& r, Fields& fields) {
    ONE(lid, RID.LID); read(r.NodeInfo, fields); BYTES(node_description, NodeDesc.NodeString);
}

inline void read(const STL_PORT_INFO& r, Fields& fields) {
    ONE(lid, LID); ONE(flow_control_mask, FlowControlMask); ONE(vl_preempt_cap, VL.PreemptCap);
    ONE(vl_cap_count, VL.s2.Cap); ONE(vl_high_limit, VL.HighLimit);
    ONE(vl_preempting_limit, VL.PreemptingLimit);
    ONE(vl_arbitration_high_cap, VL.ArbitrationHighCap);
    ONE(vl_arbitration_low_cap, VL.ArbitrationLowCap); ONE(led_enabled, PortStates.s.LEDEnabled);
    ONE(is_sm_configuration_started, PortStates.s.IsSMConfigurationStarted);
    ONE(neighbor_normal, PortStates.s.NeighborNormal);
    ONE(offline_disabled_reason, PortStates.s.OfflineDisabledReason);
    ONE(port_physical_state, PortStates.s.PortPhysicalState);
    ONE(port_state, PortStates.s.PortState); ONE(port_type, PortPhysConfig.s.PortType);
    ONE(collective_mask, MultiCollectMask.CollectiveMask);
    ONE(multicast_mask, MultiCollectMask.MulticastMask);
    ONE(m_key_protect_bits, s1.M_KeyProtectBits); ONE(lmc, s1.LMC);
    ONE(master_sm_sl, s2.MasterSMSL); ONE(link_init_reason, s3.LinkInitReason);
    ONE(partition_enforcement_inbound, s3.PartitionEnforcementInbound);
    ONE(partition_enforcement_outbound, s3.PartitionEnforcementOutbound);
    ONE(operational_vl, s4.OperationalVL); ONE(p_key_8b, P_Keys.P_Key_8B);
    ONE(p_key_10b, P_Keys.P_Key_10B); ONE(m_key_violations, Violations.M_Key);
    ONE(p_key_violations, Violations.P_Key); ONE(q_key_violations, Violations.Q_Key);
    ONE(sm_trap_qp, SM_TrapQP.s.QueuePair); ONE(sa_qp, SA_QP.s.QueuePair);
    ONE(neighbor_port_num, NeighborPortNum); ONE(link_down_reason, LinkDownReason);
    ONE(neighbor_link_down_reason, NeighborLinkDownReason);
    ONE(client_reregister, Subnet.ClientReregister);
    ONE(multicast_p_key_trap_suppression_enabled, Subnet.MulticastPKeyTrapSuppressionEnabled);
    ONE(subnet_timeout, Subnet.Timeout); ONE(link_speed_supported, LinkSpeed.Supported);
    ONE(link_speed_enabled, LinkSpeed.Enabled); ONE(link_speed_active, LinkSpeed.Active);
    ONE(link_width_supported, LinkWidth.Supported); ONE(link_width_enabled, LinkWidth.Enabled);
    ONE(link_width_active, LinkWidth.Active);
    ONE(link_width_downgrade_supported, LinkWidthDowngrade.Supported);
    ONE(link_width_downgrade_enabled, LinkWidthDowngrade.Enabled);
    ONE(link_width_downgrade_tx_active, LinkWidthDowngrade.TxActive);
    ONE(link_width_downgrade_rx_active, LinkWidthDowngrade.RxActive);
    ONE(port_link_mode_supported, PortLinkMode.s.Supported);
    ONE(port_link_mode_enabled, PortLinkMode.s.Enabled);
    ONE(port_link_mode_active, PortLinkMode.s.Active);
    ONE(port_ltp_crc_mode_supported, PortLTPCRCMode.s.Supported);
    ONE(port_ltp_crc_mode_enabled, PortLTPCRCMode.s.Enabled);
    ONE(port_ltp_crc_mode_active, PortLTPCRCMode.s.Active); ONE(port_mode, PortMode.AsReg16);
    ONE(port_packet_formats_supported, PortPacketFormats.Supported);
    ONE(port_packet_formats_enabled, PortPacketFormats.Enabled);
    ONE(distance_supported, FlitControl.Interleave.s.DistanceSupported);
    ONE(distance_enabled, FlitControl.Interleave.s.DistanceEnabled);
    ONE(max_nest_level_tx_enabled, FlitControl.Interleave.s.MaxNestLevelTxEnabled);
    ONE(max_nest_level_rx_supported, FlitControl.Interleave.s.MaxNestLevelRxSupported);
    ONE(min_initial, FlitControl.Preemption.MinInitial);
    ONE(min_tail, FlitControl.Preemption.MinTail);
    ONE(large_pkt_limit, FlitControl.Preemption.LargePktLimit);
    ONE(small_pkt_limit, FlitControl.Preemption.SmallPktLimit);
    ONE(max_small_pkt_limit, FlitControl.Preemption.MaxSmallPktLimit);
    ONE(preemption_limit, FlitControl.Preemption.PreemptionLimit); ONE(max_lid, MaxLID);
    ONE(port_error_action, PortErrorAction.AsReg32);
    ONE(pass_through_egress_port, PassThroughControl.EgressPort);
    ONE(pass_through_dr_control, PassThroughControl.DRControl);
    ONE(m_key_lease_period, M_KeyLeasePeriod); ONE(vl15_init, BufferUnits.s.VL15Init);
    ONE(vl15_credit_rate, BufferUnits.s.VL15CreditRate); ONE(credit_ack, BufferUnits.s.CreditAck);
    ONE(buffer_alloc, BufferUnits.s.BufferAlloc); ONE(bundle_next_port, BundleNextPort);
    ONE(bundle_lane, BundleLane); ONE(master_sm_lid, MasterSMLID); ONE(m_key, M_Key);
    ONE(subnet_prefix, SubnetPrefix);
    EACH(neighbor_mtus, 32, NeighborMTU[i / 2].AsReg8 >> (i % 2 == 0 ? 4 : 0) & 15);
    EACH(xmit_q.vl_stall_count, 32, XmitQ[i].VLStallCount);
    EACH(xmit_q.hoq_life, 32, XmitQ[i].HOQLife); BYTES(ip_addr_ipv6, IPAddrIPV6.addr);
    BYTES(ip_addr_ipv4, IPAddrIPV4.addr); ONE(neighbor_node_guid, NeighborNodeGUID);
    ONE(capability_mask, CapabilityMask.AsReg32); ONE(capability_mask3, CapabilityMask3.AsReg16);
    ONE(overall_buffer_space, OverallBufferSpace);
    ONE(buffer_depth_high, ReplayDepthH.BufferDepthH);
    ONE(wire_depth_high, ReplayDepthH.WireDepthH); ONE(diag_code, DiagCode.AsReg16);
    ONE(buffer_depth, ReplayDepth.BufferDepth); ONE(wire_depth, ReplayDepth.WireDepth);
    ONE(mgmt_allowed, PortNeighborMode.MgmtAllowed);
    ONE(neighbor_fw_authen_bypass, PortNeighborMode.NeighborFWAuthenBypass);
    ONE(neighbor_node_type, PortNeighborMode.NeighborNodeType); ONE(mtu_cap, MTU.Cap);
    ONE(resp_time_value, Resp.TimeValue); ONE(local_port_num, LocalPortNum);
}

inline void read(const STL_PORTINFO_RECORD& r, Fields& fields) {
    ONE(endport_lid, RID.EndPortLID); ONE(port_num, RID.PortNum); read(r.PortInfo, fields);
    EACH(link_down_reasons.neighbor_link_down_reason, 8, LinkDownReasons[i].NeighborLinkDownReason);
    EACH(link_down_reasons.link_down_reason, 8, LinkDownReasons[i].LinkDownReason);
    EACH(link_down_reasons.timestamp, 8, LinkDownReasons[i].Timestamp);
}

inline void read(const STL_CLASS_PORT_INFO& r, Fields& fields) {
    ONE(base_version, BaseVersion); ONE(class_version, ClassVersion); ONE(capability_mask, CapMask);
    ONE(capability_mask2, u1.s.CapMask2); ONE(resp_time_value, u1.s.RespTimeValue);
    REVERSED(redirect_gid, RedirectGID.Raw); ONE(redirect_tc, u2.s.RedirectTClass);
    ONE(redirect_fl, u2.s.RedirectFlowLabel); ONE(redirect_lid, RedirectLID);
    ONE(redirect_sl, u3.s.RedirectSL); ONE(redirect_qp, u3.s.RedirectQP);
    ONE(redirect_q_key, Redirect_Q_Key); REVERSED(trap_gid, TrapGID.Raw);
    ONE(trap_tc, u4.s.TrapTClass); ONE(trap_fl, u4.s.TrapFlowLabel); ONE(trap_lid, TrapLID);
    ONE(trap_hl, u5.s.TrapHopLimit); ONE(trap_qp, u5.s.TrapQP); ONE(trap_q_key, Trap_Q_Key);
    ONE(trap_p_key, Trap_P_Key); ONE(redirect_p_key, Redirect_P_Key); ONE(trap_sl, u6.s.TrapSL);
}

inline void read(const IB_PATH_RECORD& r, Fields& fields) {
    ONE(service_id, ServiceID); REVERSED(dgid, DGID.Raw); REVERSED(sgid, SGID.Raw); ONE(dlid, DLID);
    ONE(slid, SLID); ONE(raw_traffic, u1.s.RawTraffic); ONE(flow_label, u1.s.FlowLabel);
    ONE(hop_limit, u1.s.HopLimit); ONE(t_class, TClass); ONE(reversible, Reversible);
    ONE(numb_path, NumbPath); ONE(p_key, P_Key); ONE(qos_class, u2.AsReg16 >> 4); ONE(sl, u2.s.SL);
    ONE(mtu_selector, MtuSelector); ONE(mtu, Mtu); ONE(rate_selector, RateSelector);
    ONE(rate, Rate); ONE(packet_life_time_selector, PktLifeTimeSelector);
    ONE(packet_life_time, PktLifeTime); ONE(preference, Preference);
}

inline void read(const STL_SMINFO_RECORD& r, Fields& fields) {
    ONE(lid, RID.LID); ONE(port_guid, SMInfo.PortGUID); ONE(sm_key, SMInfo.SM_Key);
    ONE(act_count, SMInfo.ActCount); ONE(elapsed_time, SMInfo.ElapsedTime);
    ONE(priority, SMInfo.u.s.Priority); ONE(elevated_priority, SMInfo.u.s.ElevatedPriority);
    ONE(initial_priority, SMInfo.u.s.InitialPriority); ONE(sm_state, SMInfo.u.s.SMStateCurrent);
}

inline void read(const STL_LINK_RECORD& r, Fields& fields) {
    ONE(from_lid, RID.FromLID); ONE(from_port, RID.FromPort); ONE(to_port, ToPort);
    ONE(to_lid, ToLID);
}

inline void read(const IB_SERVICE_RECORD& r, Fields& fields) {
    ONE(service_id, RID.ServiceID); REVERSED(service_gid, RID.ServiceGID.Raw);
    ONE(service_p_key, RID.ServiceP_Key); ONE(service_lease, ServiceLease);
    REVERSED(service_key, ServiceKey); BYTES(service_name, ServiceName);
    BYTES(service_data8, ServiceData8); EACH(service_data16, 8, ServiceData16[i]);
    EACH(service_data32, 4, ServiceData32[i]); EACH(service_data64, 2, ServiceData64[i]);
}

inline void read(const IB_MCMEMBER_RECORD& r, Fields& fields) {
    REVERSED(mgid, RID.MGID.Raw); REVERSED(port_gid, RID.PortGID.Raw); ONE(q_key, Q_Key);
    ONE(mlid, MLID); ONE(mtu_selector, MtuSelector); ONE(mtu, Mtu); ONE(t_class, TClass);
    ONE(p_key, P_Key); ONE(rate_selector, RateSelector); ONE(rate, Rate);
    ONE(packet_life_time_selector, PktLifeTimeSelector); ONE(packet_life_time, PktLifeTime);
    ONE(sl, u1.s.SL); ONE(flow_label, u1.s.FlowLabel); ONE(hop_limit, u1.s.HopLimit);
    ONE(scope, Scope);
    ONE(join_state, JoinFullMember | r.JoinNonMember << 1 | r.JoinSendOnlyMember << 2 | r.Reserved << 3);
    ONE(proxy_join, ProxyJoin);
}

inline void read(const STL_INFORM_INFO_RECORD& r, Fields& fields) {
    ONE(subscriber_lid, RID.SubscriberLID); ONE(enumeration, RID.Enum);
    REVERSED(gid, InformInfoData.GID.Raw); ONE(lid_range_begin, InformInfoData.LIDRangeBegin);
    ONE(lid_range_end, InformInfoData.LIDRangeEnd); ONE(is_generic, InformInfoData.IsGeneric);
    ONE(subscribe, InformInfoData.Subscribe); ONE(type, InformInfoData.Type);
    ONE(trap_number, InformInfoData.u.Generic.TrapNumber);
    ONE(qpn, InformInfoData.u.Generic.u1.s.QPNumber);
    ONE(resp_time_value, InformInfoData.u.Generic.u1.s.RespTimeValue);
    ONE(producer_type, InformInfoData.u.Generic.u2.s.ProducerType);
}

inline void read(const STL_TRACE_RECORD& r, Fields& fields) {
    ONE(id_generation, IDGeneration); ONE(node_type, NodeType); ONE(entry_port, EntryPort);
    ONE(exit_port, ExitPort); ONE(node_id, NodeID); ONE(chassis_id, ChassisID);
    ONE(entry_port_id, EntryPortID); ONE(exit_port_id, ExitPortID);
}

inline void read(const STL_SC_MAPPING_TABLE_RECORD& r, Fields& fields) {
    ONE(lid, RID.LID); ONE(input_port, RID.InputPort); ONE(output_port, RID.OutputPort);
    ONE(secondary, RID_Secondary); BYTES(map, Map);
}

inline void read(const STL_SL2SC_MAPPING_TABLE_RECORD& r, Fields& fields) {
    ONE(lid, RID.LID); BYTES(map, SLSCMap);
}

inline void read(const STL_SC2SL_MAPPING_TABLE_RECORD& r, Fields& fields) {
    ONE(lid, RID.LID); BYTES(map, SCSLMap);
}

inline void read(const STL_SC2PVL_R_MAPPING_TABLE_RECORD& r, Fields& fields) {
    ONE(lid, RID.LID); ONE(port, RID.Port); BYTES(map, SCVLMap);
}

inline void read(const STL_DEVICE_GROUP_NAME_RECORD& r, Fields& fields) {
    BYTES(device_group_name, DeviceGroupName);
}

inline void read(const STL_DEVICE_GROUP_MEMBER_RECORD& r, Fields& fields) {
    ONE(lid, LID); ONE(port, Port); BYTES(device_group_name, DeviceGroupName); ONE(guid, GUID);
    BYTES(node_description, NodeDescription.NodeString);
}

inline void read(const STL_DEVICE_TREE_MEMBER_RECORD& r, Fields& fields) {
    ONE(lid, LID); ONE(num_ports, NumPorts); ONE(node_type, NodeType);
    EACH(port_mask_active, 4, portMaskAct[i]);
    EACH(port_mask_link_mode, 4, portMaskPortLinkMode[i]); ONE(guid, GUID);
    ONE(system_image_guid, SystemImageGUID); BYTES(node_description, NodeDescription.NodeString);
}

inline void read(const STL_SWITCH_INFO& r, Fields& fields) {
    ONE(linear_fdb_cap, LinearFDBCap); ONE(port_group_fdb_cap, PortGroupFDBCap);
    ONE(multicast_fdb_cap, MulticastFDBCap); ONE(linear_fdb_top, LinearFDBTop);
    ONE(multicast_fdb_top, MulticastFDBTop); ONE(collective_cap, CollectiveCap);
    ONE(collective_top, CollectiveTop); BYTES(ip_addr_ipv6, IPAddrIPV6.addr);
    BYTES(ip_addr_ipv4, IPAddrIPV4.addr); ONE(life_time_value, u1.s.LifeTimeValue);
    ONE(port_state_change, u1.s.PortStateChange);
    ONE(partition_enforcement_cap, PartitionEnforcementCap); ONE(port_group_cap, PortGroupCap);
    ONE(port_group_top, PortGroupTop); ONE(routing_mode_supported, RoutingMode.Supported);
    ONE(routing_mode_enabled, RoutingMode.Enabled); ONE(enhanced_port0, u2.s.EnhancedPort0);
    ONE(collective_mask, MultiCollectMask.CollectiveMask);
    ONE(multicast_mask, MultiCollectMask.MulticastMask);
    ONE(adaptive_routing_enable, AdaptiveRouting.s.Enable);
    ONE(adaptive_routing_pause, AdaptiveRouting.s.Pause);
    ONE(adaptive_routing_algorithm, AdaptiveRouting.s.Algorithm);
    ONE(adaptive_routing_frequency, AdaptiveRouting.s.Frequency);
    ONE(adaptive_routing_lost_routes_only, AdaptiveRouting.s.LostRoutesOnly);
    ONE(adaptive_routing_threshold, AdaptiveRouting.s.Threshold);
    ONE(capability_mask, CapabilityMask.AsReg16);
    ONE(capability_mask_collectives, CapabilityMaskCollectives.AsReg16);
}

inline void read(const STL_SWITCHINFO_RECORD& r, Fields& fields) {
    ONE(lid, RID.LID); read(r.SwitchInfoData, fields);
}

inline void read(const STL_LINEAR_FORWARDING_TABLE_RECORD& r, Fields& fields) {
    ONE(lid, RID.LID); ONE(block_num, RID.BlockNum); BYTES(port_block, LinearFdbData);
}

inline void read(const STL_MULTICAST_FORWARDING_TABLE_RECORD& r, Fields& fields) {
    ONE(lid, RID.LID); ONE(position, RID.u1.s.Position); ONE(block_num, RID.u1.s.BlockNum);
    EACH(port_mask_block, 8, MftTable.MftBlock[i]);
}

inline void read(const STL_VLARBTABLE_RECORD& r, Fields& fields) {
    ONE(lid, RID.LID); ONE(output_port_num, RID.OutputPortNum); ONE(block_num, RID.BlockNum);
    if (r.RID.BlockNum == STL_VLARB_PREEMPT_MATRIX) {
        EACH(matrix, 32, VLArbTable.Matrix[i]);
    } else {
        EACH(elements.vl, 128, VLArbTable.Elements[i].s.VL);
        EACH(elements.weight, 128, VLArbTable.Elements[i].Weight);
    }
}

inline void read(const STL_P_KEY_TABLE_RECORD& r, Fields& fields) {
    ONE(lid, RID.LID); ONE(block_num, RID.Blocknum); ONE(port_num, RID.PortNum);
    EACH(p_key_block, 32, PKeyTblData.PartitionTableBlock[i].AsReg16);
}

inline void read(const STL_VFINFO_RECORD& r, Fields& fields) {
    ONE(vf_index, vfIndex); ONE(p_key, pKey); BYTES(vf_name, vfName); ONE(service_id, ServiceID);
    REVERSED(mgid, MGID.Raw); ONE(select_flags, s1.selectFlags); ONE(sl_base, s1.slBase);
    ONE(mtu_specified, s1.mtuSpecified); ONE(mtu, s1.mtu); ONE(rate_specified, s1.rateSpecified);
    ONE(rate, s1.rate); ONE(pkt_life_specified, s1.pktLifeSpecified);
    ONE(pkt_life_time_inc, s1.pktLifeTimeInc); ONE(option_flags, optionFlags);
    ONE(bandwidth_percent, bandwidthPercent); ONE(high_priority, priority);
    ONE(routing_sls, routingSLs); ONE(preemption_rank, preemptionRank); ONE(hoq_life, hoqLife);
    ONE(sl_response_specified, slResponseSpecified); ONE(sl_response, slResponse);
    ONE(sl_multicast_specified, slMulticastSpecified); ONE(sl_multicast, slMulticast);
}

inline void read(const STL_FABRICINFO_RECORD& r, Fields& fields) {
    ONE(num_hfis, NumHFIs); ONE(num_switches, NumSwitches);
    ONE(num_internal_hfi_links, NumInternalHFILinks);
    ONE(num_external_hfi_links, NumExternalHFILinks); ONE(num_internal_isls, NumInternalISLs);
    ONE(num_external_isls, NumExternalISLs); ONE(num_degraded_hfi_links, NumDegradedHFILinks);
    ONE(num_degraded_isls, NumDegradedISLs); ONE(num_omitted_hfi_links, NumOmittedHFILinks);
    ONE(num_omitted_isls, NumOmittedISLs);
}

inline void read(const STL_QUARANTINED_NODE_RECORD& r, Fields& fields) {
    ONE(trusted_lid, trustedLid); ONE(trusted_port_num, trustedPortNum);
    ONE(trusted_node_guid, trustedNodeGUID);
    ONE(trusted_neighbor_node_guid, trustedNeighborNodeGUID);
    BYTES(node_description, NodeDesc.NodeString); read(r.NodeInfo, fields);
    ONE(quarantine_reasons, quarantineReasons);
    BYTES(expected_node_description, expectedNodeInfo.nodeDesc.NodeString);
    ONE(expected_node_guid, expectedNodeInfo.nodeGUID);
    ONE(expected_port_guid, expectedNodeInfo.portGUID);
}

inline void read(const STL_CONGESTION_INFO_RECORD& r, Fields& fields) {
    ONE(lid, LID); ONE(congestion_info, CongestionInfo.CongestionInfo);
    ONE(control_table_cap, CongestionInfo.ControlTableCap);
    ONE(congestion_log_length, CongestionInfo.CongestionLogLength);
}

inline void read(const STL_SWITCH_CONGESTION_SETTING_RECORD& r, Fields& fields) {
    ONE(lid, LID); ONE(control_map, SwitchCongestionSetting.Control_Map);
    BYTES(victim_mask, SwitchCongestionSetting.Victim_Mask);
    BYTES(credit_mask, SwitchCongestionSetting.Credit_Mask);
    ONE(threshold, SwitchCongestionSetting.Threshold);
    ONE(packet_size, SwitchCongestionSetting.Packet_Size);
    ONE(cs_threshold, SwitchCongestionSetting.CS_Threshold);
    ONE(cs_return_delay, SwitchCongestionSetting.CS_ReturnDelay);
    ONE(marking_rate, SwitchCongestionSetting.Marking_Rate);
}

inline void read(const STL_SWITCH_PORT_CONGESTION_SETTING_RECORD& r, Fields& fields) {
    ONE(lid, RID.LID); ONE(port, RID.Port);
    ONE(valid, SwitchPortCongestionSetting.Elements[0].Valid);
    ONE(control_type, SwitchPortCongestionSetting.Elements[0].Control_Type);
    ONE(threshold, SwitchPortCongestionSetting.Elements[0].Threshold);
    ONE(packet_size, SwitchPortCongestionSetting.Elements[0].Packet_Size);
    ONE(marking_rate, SwitchPortCongestionSetting.Elements[0].Marking_Rate);
}

inline void read(const STL_HFI_CONGESTION_SETTING& r, Fields& fields) {
    ONE(control_map, Control_Map); ONE(port_control, Port_Control);
    EACH(entry_list.ccti_increase, 32, HFICongestionEntryList[i].CCTI_Increase);
    EACH(entry_list.ccti_timer, 32, HFICongestionEntryList[i].CCTI_Timer);
    EACH(entry_list.trigger_threshold, 32, HFICongestionEntryList[i].TriggerThreshold);
    EACH(entry_list.ccti_min, 32, HFICongestionEntryList[i].CCTI_Min);
}

inline void read(const STL_HFI_CONGESTION_SETTING_RECORD& r, Fields& fields) {
    ONE(lid, LID); read(r.HFICongestionSetting, fields);
}

inline void read(const STL_HFI_CONGESTION_CONTROL_TABLE& r, Fields& fields) {
    ONE(ccti_limit, CCTI_Limit);
    EACH(entry_list.cct_shift, 64, CCT_Block_List[0].CCT_Entry_List[i].s.CCT_Shift);
    EACH(entry_list.cct_multiplier, 64, CCT_Block_List[0].CCT_Entry_List[i].s.CCT_Multiplier);
}

inline void read(const STL_HFI_CONGESTION_CONTROL_TABLE_RECORD& r, Fields& fields) {
    ONE(lid, RID.LID); ONE(block_num, RID.BlockNum); read(r.HFICongestionControlTable, fields);
}

inline void read(const STL_BUFFER_CONTROL_TABLE_RECORD& r, Fields& fields) {
    ONE(lid, RID.LID); ONE(port, RID.Port);
    ONE(tx_overall_shared_limit, BufferControlTable.TxOverallSharedLimit);
    EACH(vl_limits.tx_dedicated_limit, 32, BufferControlTable.VL[i].TxDedicatedLimit);
    EACH(vl_limits.tx_shared_limit, 32, BufferControlTable.VL[i].TxSharedLimit);
}

inline void read(const STL_CABLE_INFO_RECORD& r, Fields& fields) {
    ONE(lid, LID); ONE(port, Port); ONE(length, Length); ONE(address, u1.s.Address);
    ONE(port_type, u1.s.PortType); BYTES(cable_data, Data);
}

inline void read(const STL_PORT_GROUP_TABLE_RECORD& r, Fields& fields) {
    ONE(lid, RID.LID); ONE(block_num, RID.BlockNum); ONE(position, RID.Position);
    EACH(group_block, 8, GroupBlock[i]);
}

inline void read(const STL_PORT_GROUP_FORWARDING_TABLE_RECORD& r, Fields& fields) {
    ONE(lid, RID.LID); ONE(block_num, RID.u1.s.BlockNum); BYTES(port_group_block, PGFdbData);
}

inline void read(const STL_SWITCH_COST_RECORD& r, Fields& fields) {
    ONE(slid, SLID); EACH(cost.dlid, 64, Cost[i].DLID); EACH(cost.value, 64, Cost[i].value);
}
// clang-format on

}  // namespace ibwire::test
