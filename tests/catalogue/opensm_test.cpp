// Sizes and offsets, against OpenSM's packed structs.
#include "catalogue/fields.hpp"

#include <doctest/doctest.h>
#include <iba/ib_types.h>

using namespace ibwire;

namespace {

/// A member of one of OpenSM's structs, and the fields of ours that it holds.
struct Member {
    std::size_t offset;
    std::size_t size;
    std::string fields;
};

void check_members(const RecordInfo& record, std::initializer_list<Member> members) {
    for (const Member& member : members) {
        INFO(record.name << ": " << member.fields);
        const std::size_t start = member.offset * 8;
        const std::size_t end = start + member.size * 8;
        std::vector<std::string> inside;
        for (const FieldInfo& field : record.fields) {
            if (field.is_filler() || field.offset < start || field.offset >= end) continue;
            if (!field.is_derived()) inside.emplace_back(field.name);
            CHECK(field.offset + field.width <= end);
        }
        CHECK(inside == test::words(member.fields));
    }
}

}  // namespace

#define SPAN(member, size, fields)                                                                 \
    Member { offsetof(Theirs, member), size, #fields }
#define AT(member, fields) SPAN(member, sizeof(Theirs{}.member), fields)

// `longer_by` is OpenSM's padding, or room for a trailing array, or less the newest fields.
#define RECORD(theirs, ours, longer_by, ...)                                                       \
    {                                                                                              \
        using Theirs = theirs;                                                                     \
        CHECK(std::ssize(Value<ours>{}.bytes()) + (longer_by) == std::ptrdiff_t{sizeof(Theirs)});  \
        check_members(info<ours>, {__VA_ARGS__});                                                  \
    }
#define TRAP(details, ours, ...)                                                                   \
    {                                                                                              \
        using Theirs = decltype(ib_mad_notice_attr_t{}.data_details.details);                      \
        check_members(info<ours>, {__VA_ARGS__});                                                  \
    }

// clang-format off
TEST_CASE("records have OpenSM's sizes and offsets") {
    RECORD(ib_path_rec_t, PathRecord, 0,
        AT(service_id, service_id), AT(dgid, dgid), AT(sgid, sgid), AT(dlid, dlid), AT(slid, slid),
        AT(hop_flow_raw, raw_traffic flow_label hop_limit), AT(tclass, t_class),
        AT(num_path, reversible numb_path), AT(pkey, p_key), AT(qos_class_sl, qos_class sl),
        AT(mtu, mtu_selector mtu), AT(rate, rate_selector rate),
        AT(pkt_life, packet_life_time_selector packet_life_time), AT(preference, preference));
    RECORD(ib_class_port_info_t, ClassPortInfo, 0,
        AT(base_ver, base_version), AT(class_ver, class_version), AT(cap_mask, capability_mask),
        AT(cap_mask2_resp_time, capability_mask2 resp_time_value), AT(redir_gid, redirect_gid),
        AT(redir_tc_sl_fl, redirect_tc redirect_sl redirect_fl), AT(redir_lid, redirect_lid),
        AT(redir_pkey, redirect_p_key), AT(redir_qp, redirect_qp), AT(redir_qkey, redirect_q_key),
        AT(trap_gid, trap_gid), AT(trap_tc_sl_fl, trap_tc trap_sl trap_fl), AT(trap_lid, trap_lid),
        AT(trap_pkey, trap_p_key), AT(trap_hop_qp, trap_hl trap_qp), AT(trap_qkey, trap_q_key));
    RECORD(ib_sm_info_t, SMInfo, 0,
        AT(guid, guid), AT(sm_key, sm_key), AT(act_count, act_count),
        AT(pri_state, priority sm_state));
    RECORD(ib_mad_t, MadHeader, 0,
        AT(base_ver, base_version), AT(mgmt_class, mgmt_class), AT(class_ver, class_version),
        AT(method, method), AT(status, status), AT(class_spec, class_specific), AT(trans_id, tid),
        AT(attr_id, attribute_id), AT(attr_mod, attribute_modifier));
    RECORD(ib_node_info_t, NodeInfo, 0,
        AT(base_version, base_version), AT(class_version, class_version), AT(node_type, node_type),
        AT(num_ports, num_ports), AT(sys_guid, system_image_guid), AT(node_guid, node_guid),
        AT(port_guid, port_guid), AT(partition_cap, partition_cap), AT(device_id, device_id),
        AT(revision, revision), AT(port_num_vendor_id, local_port_num vendor_id));
    RECORD(ib_node_desc_t, NodeDescription, 0, AT(description, node_string));
    RECORD(ib_node_record_t, NodeRecord, 4,
        AT(lid, lid), AT(node_info, node_info), AT(node_desc, node_description));
    RECORD(ib_port_info_t, PortInfo, 0,
        AT(m_key, m_key), AT(subnet_prefix, gid_prefix), AT(base_lid, lid),
        AT(master_sm_base_lid, master_sm_lid), AT(capability_mask, capability_mask),
        AT(diag_code, diag_code), AT(m_key_lease_period, m_key_lease_period),
        AT(local_port_num, local_port_num), AT(link_width_enabled, link_width_enabled),
        AT(link_width_supported, link_width_supported), AT(link_width_active, link_width_active),
        AT(state_info1, link_speed_supported port_state),
        AT(state_info2, port_physical_state link_down_default_state),
        AT(mkey_lmc, m_key_protect_bits lmc), AT(link_speed, link_speed_active link_speed_enabled),
        AT(mtu_smsl, neighbor_mtu master_sm_sl), AT(vl_cap, vl_cap init_type),
        AT(vl_high_limit, vl_high_limit), AT(vl_arb_high_cap, vl_arbitration_high_cap),
        AT(vl_arb_low_cap, vl_arbitration_low_cap), AT(mtu_cap, init_type_reply mtu_cap),
        AT(vl_stall_life, vl_stall_count hoq_life),
        AT(vl_enforce, operational_vls partition_enforcement_inbound partition_enforcement_outbound filter_raw_inbound filter_raw_outbound),
        AT(m_key_violations, m_key_violations), AT(p_key_violations, p_key_violations),
        AT(q_key_violations, q_key_violations), AT(guid_cap, guid_cap),
        AT(subnet_timeout, client_reregister multicast_p_key_trap_suppression_enabled subnet_timeout),
        AT(resp_time_value, resp_time_value), AT(error_threshold, local_phy_errors overrun_errors),
        AT(max_credit_hint, max_credit_hint),
        AT(link_rt_latency, link_speed_ext_active2 link_speed_ext_supported2 link_speed_ext_enabled2 link_round_trip_latency),
        AT(capability_mask2, capability_mask2),
        AT(link_speed_ext, link_speed_ext_active link_speed_ext_supported),
        AT(link_speed_ext_enabled, link_speed_ext_enabled));
    RECORD(ib_port_info_ext_t, PortInfoExtended, 42,
        AT(cap_mask, capability_mask), AT(fec_mode_active, fec_mode_active),
        AT(fdr_fec_mode_sup, fdr_fec_mode_supported), AT(fdr_fec_mode_enable, fdr_fec_mode_enabled),
        AT(edr_fec_mode_sup, edr_fec_mode_supported), AT(edr_fec_mode_enable, edr_fec_mode_enabled),
        AT(hdr_fec_mode_sup, hdr_fec_mode_supported),
        AT(hdr_fec_mode_enable, hdr_fec_mode_enabled));
    RECORD(ib_mlnx_ext_port_info_t, MlnxExtendedPortInfo, 48,
        AT(state_change_enable, state_change_enable),
        AT(link_speed_supported, link_speed_supported), AT(link_speed_enabled, link_speed_enabled),
        AT(link_speed_active, link_speed_active));
    RECORD(ib_service_record_t, ServiceRecord, 0,
        AT(service_id, service_id), AT(service_gid, service_gid), AT(service_pkey, service_p_key),
        AT(service_lease, service_lease), AT(service_key, service_key),
        AT(service_name, service_name), AT(service_data8, service_data8),
        AT(service_data16, service_data16), AT(service_data32, service_data32),
        AT(service_data64, service_data64));
    RECORD(ib_portinfo_record_t, PortInfoRecord, 4,
        AT(lid, endport_lid), AT(port_num, port_num), AT(options, options),
        AT(port_info, port_info));
    RECORD(ib_link_record_t, LinkRecord, 2,
        AT(from_lid, from_lid), AT(from_port_num, from_port), AT(to_port_num, to_port),
        AT(to_lid, to_lid));
    RECORD(ib_sminfo_record_t, SMInfoRecord, 7,
        AT(lid, lid), AT(sm_info, sm_info));
    RECORD(ib_lft_record_t, LinearForwardingTableRecord, 0,
        AT(lid, lid), AT(block_num, block_num), AT(lft, linear_forwarding_table));
    RECORD(ib_mft_record_t, MulticastForwardingTableRecord, 0,
        AT(lid, lid), AT(position_block_num, position block_num),
        AT(mft, multicast_forwarding_table));
    RECORD(ib_switch_info_t, SwitchInfo, 0,
        AT(lin_cap, linear_fdb_cap), AT(rand_cap, random_fdb_cap), AT(mcast_cap, multicast_fdb_cap),
        AT(lin_top, linear_fdb_top), AT(def_port, default_port),
        AT(def_mcast_pri_port, default_multicast_primary_port),
        AT(def_mcast_not_port, default_multicast_not_primary_port),
        AT(life_state, life_time_value port_state_change optimized_sl_to_vl_mapping_programming),
        AT(lids_per_port, lids_per_port), AT(enforce_cap, partition_enforcement_cap),
        AT(flags, inbound_enforcement_cap outbound_enforcement_cap filter_raw_inbound_cap filter_raw_outbound_cap enhanced_port0),
        AT(mcast_top, multicast_fdb_top));
    RECORD(ib_switch_info_record_t, SwitchInfoRecord, 0,
        AT(lid, lid), AT(switch_info, switch_info));
    RECORD(ib_guid_info_t, GUIDInfo, 0, AT(guid, guid_block));
    RECORD(ib_guidinfo_record_t, GUIDInfoRecord, 0,
        AT(lid, lid), AT(block_num, block_num), AT(guid_info, guid_info));
    RECORD(ib_multipath_rec_t, MultiPathRecord, 176,
        AT(hop_flow_raw, raw_traffic flow_label hop_limit), AT(tclass, t_class),
        AT(num_path, reversible numb_path), AT(pkey, p_key), AT(qos_class_sl, qos_class sl),
        AT(mtu, mtu_selector mtu), AT(rate, rate_selector rate),
        AT(pkt_life, packet_life_time_selector packet_life_time),
        AT(service_id_8msb, service_id_8msb), AT(independence, independence_selector),
        AT(sgid_count, sgid_count), AT(dgid_count, dgid_count),
        AT(service_id_56lsb, service_id_56lsb), AT(gids, sdgid));
    RECORD(ib_pkey_table_t, PKeyTable, 0, AT(pkey_entry, p_key_block));
    RECORD(ib_pkey_table_record_t, PKeyTableRecord, 0,
        AT(lid, lid), AT(block_num, block_num), AT(port_num, port_num), AT(pkey_tbl, p_key_table));
    RECORD(ib_slvl_table_t, SLtoVLMappingTable, 0, AT(raw_vl_by_sl, sl_to_vl));
    RECORD(ib_slvl_table_record_t, SLtoVLMappingTableRecord, 0,
        AT(lid, lid), AT(in_port_num, input_port_num), AT(out_port_num, output_port_num),
        AT(slvl_tbl, sl_to_vl_mapping_table));
    RECORD(ib_vl_arb_element_t, VLWeight, 0,
        AT(vl, vl), AT(weight, weight));
    RECORD(ib_vl_arb_table_t, VLArbitrationTable, 0, AT(vl_entry, vl_weight_block));
    RECORD(ib_vl_arb_table_record_t, VLArbitrationTableRecord, 0,
        AT(lid, lid), AT(port_num, output_port_num), AT(block_num, block_num),
        AT(vl_arb_tbl, vl_arbitration_table));
    RECORD(ib_member_rec_t, MCMemberRecord, 4,
        AT(mgid, mgid), AT(port_gid, port_gid), AT(qkey, q_key), AT(mlid, mlid),
        AT(mtu, mtu_selector mtu), AT(tclass, t_class), AT(pkey, p_key),
        AT(rate, rate_selector rate), AT(pkt_life, packet_life_time_selector packet_life_time),
        AT(sl_flow_hop, sl flow_label hop_limit), AT(scope_state, scope join_state));
    RECORD(ib_inform_info_t, InformInfo, 0,
        AT(gid, gid), AT(lid_range_begin, lid_range_begin), AT(lid_range_end, lid_range_end),
        AT(is_generic, is_generic), AT(subscribe, subscribe), AT(trap_type, type),
        AT(g_or_v.generic.trap_num, trap_number),
        AT(g_or_v.generic.qpn_resp_time_val, qpn resp_time_value),
        SPAN(g_or_v.generic.node_type_msb, 3, producer_type));
    RECORD(ib_inform_info_record_t, InformInfoRecord, 4,
        AT(subscriber_gid, subscriber_gid), AT(subscriber_enum, enumeration),
        AT(inform_info, inform_info));
    RECORD(ib_port_counters_t, PortCounters, 0,
        AT(port_select, port_select), AT(counter_select, counter_select),
        AT(symbol_err_cnt, symbol_error_counter), AT(link_err_recover, link_error_recovery_counter),
        AT(link_downed, link_downed_counter), AT(rcv_err, port_rcv_errors),
        AT(rcv_rem_phys_err, port_rcv_remote_physical_errors),
        AT(rcv_switch_relay_err, port_rcv_switch_relay_errors),
        AT(xmit_discards, port_xmit_discards), AT(xmit_constraint_err, port_xmit_constraint_errors),
        AT(rcv_constraint_err, port_rcv_constraint_errors), AT(counter_select2, counter_select2),
        AT(link_int_buffer_overrun, local_link_integrity_errors excessive_buffer_overrun_errors),
        AT(qp1_dropped, qp1_dropped), AT(vl15_dropped, vl15_dropped), AT(xmit_data, port_xmit_data),
        AT(rcv_data, port_rcv_data), AT(xmit_pkts, port_xmit_pkts), AT(rcv_pkts, port_rcv_pkts),
        AT(xmit_wait, port_xmit_wait));
    RECORD(ib_port_counters_ext_t, PortCountersExtended, 0,
        AT(port_select, port_select), AT(counter_select, counter_select),
        AT(counter_select2, counter_select2), AT(xmit_data, port_xmit_data),
        AT(rcv_data, port_rcv_data), AT(xmit_pkts, port_xmit_pkts), AT(rcv_pkts, port_rcv_pkts),
        AT(unicast_xmit_pkts, port_unicast_xmit_pkts), AT(unicast_rcv_pkts, port_unicast_rcv_pkts),
        AT(multicast_xmit_pkts, port_multicast_xmit_pkts),
        AT(multicast_rcv_pkts, port_multicast_rcv_pkts), AT(symbol_err_cnt, symbol_error_counter),
        AT(link_err_recover, link_error_recovery_counter), AT(link_downed, link_downed_counter),
        AT(rcv_err, port_rcv_errors), AT(rcv_rem_phys_err, port_rcv_remote_physical_errors),
        AT(rcv_switch_relay_err, port_rcv_switch_relay_errors),
        AT(xmit_discards, port_xmit_discards), AT(xmit_constraint_err, port_xmit_constraint_errors),
        AT(rcv_constraint_err, port_rcv_constraint_errors),
        AT(link_integrity_err, local_link_integrity_errors),
        AT(buffer_overrun, excessive_buffer_overrun_errors), AT(vl15_dropped, vl15_dropped),
        AT(xmit_wait, port_xmit_wait), AT(qp1_dropped, qp1_dropped));
    RECORD(ib_port_samples_control_t, PortSamplesControl, -12,
        AT(op_code, op_code), AT(port_select, port_select), AT(tick, tick),
        AT(counter_width, counter_width), AT(counter_mask, counter_mask0 counter_masks1to9),
        AT(counter_mask_10to14, counter_masks10to14), AT(sample_mech, sample_mechanisms),
        AT(sample_status, sample_status), AT(option_mask, option_mask),
        AT(vendor_mask, vendor_mask), AT(sample_start, sample_start),
        AT(sample_interval, sample_interval), AT(tag, tag),
        SPAN(counter_select0, 30, counter_selects));
    RECORD(ib_port_samples_result_t, PortSamplesResult, 0,
        AT(tag, tag), AT(sample_status, sample_status), SPAN(counter0, 60, counter));
    RECORD(ib_port_xmit_data_sl_t, PortXmitDataSL, 124,
        AT(port_select, port_select), AT(counter_select, counter_select),
        AT(port_xmit_data_sl, port_xmit_data_sl));
    RECORD(ib_port_rcv_data_sl_t, PortRcvDataSL, 124,
        AT(port_select, port_select), AT(counter_select, counter_select),
        AT(port_rcv_data_sl, port_rcv_data_sl));
    RECORD(ib_iou_info_t, IOUnitInfo, 0,
        AT(change_id, change_id), AT(max_controllers, max_controllers),
        AT(diag_rom, diag_device_id option_rom), AT(controller_list, controller_list));
    RECORD(ib_ioc_profile_t, IOControllerProfile, 0,
        AT(ioc_guid, guid), AT(vend_id, vendor_id), AT(dev_id, device_id),
        AT(dev_ver, device_version), AT(subsys_vend_id, subsystem_vendor_id),
        AT(subsys_id, subsystem_id), AT(io_class, io_class), AT(io_subclass, io_subclass),
        AT(protocol, protocol), AT(protocol_ver, protocol_version),
        AT(send_msg_depth, send_message_depth), AT(rdma_read_depth, rdma_read_depth),
        AT(send_msg_size, send_message_size), AT(rdma_size, rdma_transfer_size),
        AT(ctrl_ops_cap, controller_operations_mask), AT(num_svc_entries, service_entries),
        AT(id_string, id_string));
    RECORD(ib_svc_entry_t, ServiceEntry, 0,
        AT(name, service_name), AT(id, service_id));
    RECORD(ib_svc_entries_t, ServiceEntries, 0, AT(service_entry, service_entry));
    RECORD(ib_cong_info_t, CongestionInfo, 0,
        SPAN(cong_info, 2, congestion_info), AT(ctrl_table_cap, control_table_cap));
    RECORD(ib_cong_key_info_t, CongestionKeyInfo, 0,
        AT(cc_key, cc_key), AT(protect_bit, cc_key_protect_bit),
        AT(lease_period, cc_key_lease_period), AT(violations, cc_key_violations));
    RECORD(ib_cong_log_event_sw_t, SwitchCongestionEvent, 0,
        AT(slid, slid), AT(dlid, dlid), AT(sl, sl), AT(time_stamp, timestamp));
    RECORD(ib_sw_cong_setting_t, SwitchCongestionSetting, 0,
        AT(control_map, control_map), AT(victim_mask, victim_mask), AT(credit_mask, credit_mask),
        AT(threshold_resv, threshold), AT(packet_size, packet_size),
        AT(cs_threshold_resv, cs_threshold), AT(cs_return_delay, cs_return_delay),
        AT(marking_rate, marking_rate));
    RECORD(ib_sw_port_cong_setting_element_t, SwitchPortCongestionElement, 0,
        AT(valid_ctrl_type_res_threshold, valid control_type threshold),
        AT(packet_size, packet_size), AT(cong_param, cong_parm));
    RECORD(ib_sw_port_cong_setting_t, SwitchPortCongestionSetting, 0, AT(block, block));
    RECORD(ib_ca_cong_entry_t, CACongestionEntry, 0,
        AT(ccti_timer, ccti_timer), AT(ccti_increase, ccti_increase),
        AT(trigger_threshold, trigger_threshold), AT(ccti_min, ccti_min));
    RECORD(ib_ca_cong_setting_t, CACongestionSetting, 0,
        AT(port_control, port_control), AT(control_map, control_map), AT(entry_list, entry_list));
    RECORD(ib_cc_tbl_entry_t, CongestionControlEntry, 0,
        AT(shift_multiplier, cct_shift cct_multiplier));
    RECORD(ib_cc_tbl_t, CongestionControlTable, 0,
        AT(ccti_limit, ccti_limit), AT(entry_list, entry_list));
    RECORD(ib_time_stamp_t, TimeStamp, 0, AT(value, time_stamp));
    RECORD(ib_mad_notice_attr_t, SaNotice, 0,
        SPAN(generic_type, 64, notice), AT(issuer_gid, issuer_gid));
    RECORD(ib_mad_notice_attr_t, Notice, 16,
        AT(generic_type, is_generic type), AT(g_or_v, producer_type trap_number),
        AT(issuer_lid, issuer_lid), AT(toggle_count, notice_toggle notice_count),
        AT(data_details, data_details));
    RECORD(ib_cong_log_t, CongestionLog, 0,
        AT(log_type, log_type), AT(log_details, congestion_flags log));
}

TEST_CASE("the details of traps have OpenSM's offsets") {
    TRAP(ntc_64_67, GidTrap, AT(gid, gid_addr));
    TRAP(ntc_128, LinkStateTrap, AT(sw_lid, lid_addr));
    TRAP(ntc_129_131, PortErrorTrap,
        AT(lid, lid_addr), AT(port_num, port_no));
    TRAP(ntc_144, LocalChangesTrap,
        AT(lid, lid_addr), AT(local_changes, other_local_changes),
        AT(new_cap_mask, capability_mask), AT(change_flgs, change_flags),
        AT(cap_mask2, capability_mask2));
    TRAP(ntc_145, SystemImageTrap,
        AT(lid, lid_addr), AT(new_sys_guid, system_image_guid));
    TRAP(ntc_256, BadMKeyTrap,
        AT(lid, lid_addr), AT(dr_slid, dr_slid), AT(method, method), AT(attr_id, attribute_id),
        AT(attr_mod, attribute_modifier), AT(mkey, m_key),
        AT(dr_trunc_hop, dr_notice dr_path_truncated dr_hop_count),
        AT(dr_rtn_path, dr_notice_return_path));
    TRAP(ntc_257_258, BadKeyTrap,
        AT(lid1, lid_addr1), AT(lid2, lid_addr2), AT(key, key), AT(qp1, sl qp1), AT(qp2, qp2),
        AT(gid1, gid_addr1), AT(gid2, gid_addr2));
    TRAP(ntc_259, BadSwitchPKeyTrap,
        AT(data_valid, data_valid), AT(lid1, lid_addr1), AT(lid2, lid_addr2), AT(pkey, p_key),
        AT(sl_qp1, sl qp1), AT(qp2, qp2), AT(gid1, gid_addr1), AT(gid2, gid_addr2),
        AT(sw_lid, sw_lid_addr), AT(port_no, port_no));
    TRAP(ntc_bkey_259, BadBKeyTrap,
        AT(lidaddr, lid_addr), AT(method, method), AT(attribute_id, attribute_id),
        AT(attribute_modifier, attribute_modifier), AT(qp, qp), AT(bkey, b_key), AT(gid, gid_addr));
    TRAP(ntc_cckey_0, BadCCKeyTrap,
        AT(slid, slid), AT(method, method), AT(attribute_id, attribute_id),
        AT(attribute_modifier, attribute_modifier), AT(qp, qp), AT(cc_key, cc_key),
        AT(source_gid, source_gid));
}
// clang-format on
