// Constants and meanings, against OpenSM's header and library. docs/references.md has the same
// pairs.
#include <ibwire/ibwire.hpp>

#include <doctest/doctest.h>
#include <opensm/osm_helper.h>

using namespace ibwire;

namespace {

template <class T>
auto number(T value) {
    if constexpr (StrongNumber<T>) return value.value();
    else if constexpr (std::is_enum_v<T>) return static_cast<std::underlying_type_t<T>>(value);
    else return value;
}

/// As OpenSM keeps a constant that is wider than a byte.
auto in_network_order(auto value) { return boost::endian::native_to_big(number(value)); }

}  // namespace

#define NETWORK(theirs, ours) CHECK(in_network_order(ours) == (theirs))
#define HOST(theirs, ours) CHECK(number(ours) == (theirs))

TEST_CASE("constants that OpenSM keeps in network order") {
    NETWORK(IB_LID_UCAST_START, Lid::first_unicast);
    NETWORK(IB_LID_UCAST_END, Lid::last_unicast);
    NETWORK(IB_LID_MCAST_START, Lid::first_multicast);
    NETWORK(IB_LID_MCAST_END, Lid::last_multicast);
    NETWORK(IB_LID_PERMISSIVE, Lid::permissive);
    NETWORK(IB_PKEY_BASE_MASK, PKey::base_mask);
    NETWORK(IB_PKEY_TYPE_MASK, PKey::membership_mask);
    NETWORK(IB_DEFAULT_PARTIAL_PKEY, PKey::default_limited);
    NETWORK(IB_DEFAULT_PKEY, PKey::default_full);
    NETWORK(IB_MAD_STATUS_BUSY, Status::busy);
    NETWORK(IB_MAD_STATUS_REDIRECT, Status::redirect);
    NETWORK(IB_MAD_STATUS_UNSUP_CLASS_VER, Status::unsupported_version);
    NETWORK(IB_MAD_STATUS_UNSUP_METHOD, Status::unsupported_method);
    NETWORK(IB_MAD_STATUS_UNSUP_METHOD_ATTR, Status::unsupported_attribute);
    NETWORK(IB_MAD_STATUS_INVALID_FIELD, Status::invalid_field);
    NETWORK(IB_MAD_STATUS_CLASS_MASK, Status::class_mask);
    NETWORK(IB_SA_MAD_STATUS_SUCCESS, Status::success);
    NETWORK(IB_SA_MAD_STATUS_NO_RESOURCES, sa_status::no_resources);
    NETWORK(IB_SA_MAD_STATUS_REQ_INVALID, sa_status::invalid_request);
    NETWORK(IB_SA_MAD_STATUS_NO_RECORDS, sa_status::no_records);
    NETWORK(IB_SA_MAD_STATUS_TOO_MANY_RECORDS, sa_status::too_many_records);
    NETWORK(IB_SA_MAD_STATUS_INVALID_GID, sa_status::invalid_gid);
    NETWORK(IB_SA_MAD_STATUS_INSUF_COMPS, sa_status::insufficient_components);
    NETWORK(IB_SA_MAD_STATUS_DENIED, sa_status::denied);
    NETWORK(IB_SA_MAD_STATUS_PRIO_SUGGESTED, sa_status::priority_suggested);
    NETWORK(IB_DM_MAD_STATUS_NO_IOC_RESP, dm_status::no_ioc_response);
    NETWORK(IB_DM_MAD_STATUS_NO_SVC_ENTRIES, dm_status::no_service_entries);
    NETWORK(IB_DM_MAD_STATUS_IOC_FAILURE, dm_status::ioc_failure);
    NETWORK(IB_SMP_DIRECTION, smp_direction_bit);
    NETWORK(IB_SMP_STATUS_MASK, smp_status_mask);
    NETWORK(TRAP_144_MASK_CAPABILITY_MASK2_CHANGE, LocalChange::capability_mask2);
    NETWORK(TRAP_144_MASK_HIERARCHY_INFO_CHANGE, LocalChange::hierarchy_info);
    NETWORK(TRAP_144_MASK_SM_PRIORITY_CHANGE, LocalChange::sm_priority);
    NETWORK(TRAP_144_MASK_LINK_SPEED_ENABLE_CHANGE, LocalChange::link_speed_enabled);
    NETWORK(TRAP_144_MASK_LINK_WIDTH_ENABLE_CHANGE, LocalChange::link_width_enabled);
    NETWORK(TRAP_144_MASK_NODE_DESCRIPTION_CHANGE, LocalChange::node_description);
    NETWORK(IB_CS_PORT_XMIT_DATA, SampleCounter::port_xmit_data);
    NETWORK(IB_CS_PORT_RCV_DATA, SampleCounter::port_rcv_data);
    NETWORK(IB_CS_PORT_XMIT_PKTS, SampleCounter::port_xmit_pkts);
    NETWORK(IB_CS_PORT_RCV_PKTS, SampleCounter::port_rcv_pkts);
    NETWORK(IB_CS_PORT_XMIT_WAIT, SampleCounter::port_xmit_wait);
    NETWORK(IB_MAD_ATTR_CLASS_PORT_INFO, ClassPortInfo::attribute.id);
    NETWORK(IB_MAD_ATTR_NOTICE, Notice::attribute.id);
    NETWORK(IB_MAD_ATTR_INFORM_INFO, InformInfo::attribute.id);
    NETWORK(IB_MAD_ATTR_NODE_DESC, NodeDescription::attribute.id);
    NETWORK(IB_MAD_ATTR_PORT_SMPL_CTRL, PortSamplesControl::attribute.id);
    NETWORK(IB_MAD_ATTR_NODE_INFO, NodeInfo::attribute.id);
    NETWORK(IB_MAD_ATTR_PORT_SMPL_RSLT, PortSamplesResult::attribute.id);
    NETWORK(IB_MAD_ATTR_SWITCH_INFO, SwitchInfo::attribute.id);
    NETWORK(IB_MAD_ATTR_PORT_CNTRS, PortCounters::attribute.id);
    NETWORK(IB_MAD_ATTR_GUID_INFO, GUIDInfo::attribute.id);
    NETWORK(IB_MAD_ATTR_PORT_INFO, PortInfo::attribute.id);
    NETWORK(IB_MAD_ATTR_P_KEY_TABLE, PKeyTable::attribute.id);
    NETWORK(IB_MAD_ATTR_SLVL_TABLE, SLtoVLMappingTable::attribute.id);
    NETWORK(IB_MAD_ATTR_VL_ARBITRATION, VLArbitrationTable::attribute.id);
    NETWORK(IB_MAD_ATTR_LIN_FWD_TBL, LinearForwardingTable::attribute.id);
    NETWORK(IB_MAD_ATTR_RND_FWD_TBL, RandomForwardingTable::attribute.id);
    NETWORK(IB_MAD_ATTR_MCAST_FWD_TBL, MulticastForwardingTable::attribute.id);
    NETWORK(IB_MAD_ATTR_NODE_RECORD, NodeRecord::attribute.id);
    NETWORK(IB_MAD_ATTR_PORTINFO_RECORD, PortInfoRecord::attribute.id);
    NETWORK(IB_MAD_ATTR_SWITCH_INFO_RECORD, SwitchInfoRecord::attribute.id);
    NETWORK(IB_MAD_ATTR_LINK_RECORD, LinkRecord::attribute.id);
    NETWORK(IB_MAD_ATTR_SM_INFO, SMInfo::attribute.id);
    NETWORK(IB_MAD_ATTR_SMINFO_RECORD, SMInfoRecord::attribute.id);
    NETWORK(IB_MAD_ATTR_GUIDINFO_RECORD, GUIDInfoRecord::attribute.id);
    NETWORK(IB_MAD_ATTR_VENDOR_DIAG, VendorDiag::attribute.id);
    NETWORK(IB_MAD_ATTR_LED_INFO, LedInfo::attribute.id);
    NETWORK(IB_MAD_ATTR_SERVICE_RECORD, ServiceRecord::attribute.id);
    NETWORK(IB_MAD_ATTR_LFT_RECORD, LinearForwardingTableRecord::attribute.id);
    NETWORK(IB_MAD_ATTR_MFT_RECORD, MulticastForwardingTableRecord::attribute.id);
    NETWORK(IB_MAD_ATTR_PKEY_TBL_RECORD, PKeyTableRecord::attribute.id);
    NETWORK(IB_MAD_ATTR_PATH_RECORD, PathRecord::attribute.id);
    NETWORK(IB_MAD_ATTR_VLARB_RECORD, VLArbitrationTableRecord::attribute.id);
    NETWORK(IB_MAD_ATTR_SLVL_RECORD, SLtoVLMappingTableRecord::attribute.id);
    NETWORK(IB_MAD_ATTR_MCMEMBER_RECORD, MCMemberRecord::attribute.id);
    NETWORK(IB_MAD_ATTR_TRACE_RECORD, TraceRecord::attribute.id);
    NETWORK(IB_MAD_ATTR_MULTIPATH_RECORD, MultiPathRecord::attribute.id);
    NETWORK(IB_MAD_ATTR_SVC_ASSOCIATION_RECORD, ServiceAssociationRecord::attribute.id);
    NETWORK(IB_MAD_ATTR_INFORM_INFO_RECORD, InformInfoRecord::attribute.id);
    NETWORK(IB_MAD_ATTR_IO_UNIT_INFO, IOUnitInfo::attribute.id);
    NETWORK(IB_MAD_ATTR_IO_CONTROLLER_PROFILE, IOControllerProfile::attribute.id);
    NETWORK(IB_MAD_ATTR_SERVICE_ENTRIES, ServiceEntries::attribute.id);
    NETWORK(IB_MAD_ATTR_DIAGNOSTIC_TIMEOUT, DiagnosticTimeout::attribute.id);
    NETWORK(IB_MAD_ATTR_PREPARE_TO_TEST, PrepareToTest::attribute.id);
    NETWORK(IB_MAD_ATTR_TEST_DEVICE_ONCE, TestDeviceOnce::attribute.id);
    NETWORK(IB_MAD_ATTR_TEST_DEVICE_LOOP, TestDeviceLoop::attribute.id);
    NETWORK(IB_MAD_ATTR_DIAG_CODE, DiagCode::attribute.id);
    NETWORK(IB_MAD_ATTR_PORT_CNTRS_EXT, PortCountersExtended::attribute.id);
    NETWORK(IB_MAD_ATTR_PORT_XMIT_DATA_SL, PortXmitDataSL::attribute.id);
    NETWORK(IB_MAD_ATTR_PORT_RCV_DATA_SL, PortRcvDataSL::attribute.id);
    NETWORK(IB_MAD_ATTR_MLNX_EXTENDED_PORT_INFO, MlnxExtendedPortInfo::attribute.id);
    NETWORK(IB_MAD_ATTR_CONG_INFO, CongestionInfo::attribute.id);
    NETWORK(IB_MAD_ATTR_CONG_KEY_INFO, CongestionKeyInfo::attribute.id);
    NETWORK(IB_MAD_ATTR_CONG_LOG, CongestionLog::attribute.id);
    NETWORK(IB_MAD_ATTR_SW_CONG_SETTING, SwitchCongestionSetting::attribute.id);
    NETWORK(IB_MAD_ATTR_SW_PORT_CONG_SETTING, SwitchPortCongestionSetting::attribute.id);
    NETWORK(IB_MAD_ATTR_CA_CONG_SETTING, CACongestionSetting::attribute.id);
    NETWORK(IB_MAD_ATTR_CC_TBL, CongestionControlTable::attribute.id);
    NETWORK(IB_MAD_ATTR_TIME_STAMP, TimeStamp::attribute.id);
    NETWORK(IB_PORT_CAP_IS_SM, PortCapability::sm);
    NETWORK(IB_PORT_CAP_HAS_NOTICE, PortCapability::notice);
    NETWORK(IB_PORT_CAP_HAS_TRAP, PortCapability::trap);
    NETWORK(IB_PORT_CAP_HAS_IPD, PortCapability::optional_ipd);
    NETWORK(IB_PORT_CAP_HAS_AUTO_MIG, PortCapability::automatic_migration);
    NETWORK(IB_PORT_CAP_HAS_SL_MAP, PortCapability::sl_mapping);
    NETWORK(IB_PORT_CAP_HAS_NV_MKEY, PortCapability::m_key_nvram);
    NETWORK(IB_PORT_CAP_HAS_NV_PKEY, PortCapability::p_key_nvram);
    NETWORK(IB_PORT_CAP_HAS_LED_INFO, PortCapability::led_info);
    NETWORK(IB_PORT_CAP_SM_DISAB, PortCapability::sm_disabled);
    NETWORK(IB_PORT_CAP_HAS_SYS_IMG_GUID, PortCapability::system_image_guid);
    NETWORK(IB_PORT_CAP_HAS_PKEY_SW_EXT_PORT_TRAP, PortCapability::p_key_switch_external_port_trap);
    NETWORK(IB_PORT_CAP_HAS_CABLE_INFO, PortCapability::cable_info);
    NETWORK(IB_PORT_CAP_HAS_EXT_SPEEDS, PortCapability::extended_speeds);
    NETWORK(IB_PORT_CAP_HAS_CAP_MASK2, PortCapability::capability_mask2);
    NETWORK(IB_PORT_CAP_HAS_COM_MGT, PortCapability::communication_management);
    NETWORK(IB_PORT_CAP_HAS_SNMP, PortCapability::snmp_tunneling);
    NETWORK(IB_PORT_CAP_REINIT, PortCapability::reinit);
    NETWORK(IB_PORT_CAP_HAS_DEV_MGT, PortCapability::device_management);
    NETWORK(IB_PORT_CAP_HAS_VEND_CLS, PortCapability::vendor_class);
    NETWORK(IB_PORT_CAP_HAS_DR_NTC, PortCapability::dr_notice);
    NETWORK(IB_PORT_CAP_HAS_CAP_NTC, PortCapability::capability_mask_notice);
    NETWORK(IB_PORT_CAP_HAS_BM, PortCapability::boot_management);
    NETWORK(IB_PORT_CAP_HAS_LINK_RT_LATENCY, PortCapability::link_round_trip_latency);
    NETWORK(IB_PORT_CAP_HAS_CLIENT_REREG, PortCapability::client_reregistration);
    NETWORK(IB_PORT_CAP_HAS_OTHER_LOCAL_CHANGES_NTC, PortCapability::other_local_changes_notice);
    NETWORK(IB_PORT_CAP_HAS_LINK_SPEED_WIDTH_PAIRS_TBL,
            PortCapability::link_speed_width_pairs_table);
    NETWORK(IB_PORT_CAP_HAS_VEND_MADS, PortCapability::vendor_specific_mads_table);
    NETWORK(IB_PORT_CAP_HAS_MCAST_PKEY_TRAP_SUPPRESS,
            PortCapability::multicast_p_key_trap_suppression);
    NETWORK(IB_PORT_CAP_HAS_MCAST_FDB_TOP, PortCapability::multicast_fdb_top);
    NETWORK(IB_PORT_CAP_HAS_HIER_INFO, PortCapability::hierarchy_info);
    NETWORK(IB_PORT_CAP2_IS_SET_NODE_DESC_SUPPORTED, PortCapability2::set_node_description);
    NETWORK(IB_PORT_CAP2_IS_PORT_INFO_EXT_SUPPORTED, PortCapability2::port_info_extended);
    NETWORK(IB_PORT_CAP2_IS_VIRT_SUPPORTED, PortCapability2::virtualization);
    NETWORK(IB_PORT_CAP2_IS_SWITCH_PORT_STATE_TBL_SUPP, PortCapability2::switch_port_state_table);
    NETWORK(IB_PORT_CAP2_IS_LINK_WIDTH_2X_SUPPORTED, PortCapability2::link_width_2x);
    NETWORK(IB_PORT_CAP2_IS_LINK_SPEED_HDR_SUPPORTED, PortCapability2::link_speed_hdr);
    NETWORK(IB_PM_ALL_PORT_SELECT, PerfCapability::all_port_select);
    NETWORK(IB_PM_EXT_WIDTH_SUPPORTED, PerfCapability::extended_width);
    NETWORK(IB_PM_EXT_WIDTH_NOIETF_SUP, PerfCapability::extended_width_no_ietf);
    NETWORK(IB_PM_SAMPLES_ONLY_SUP, PerfCapability::samples_only);
    NETWORK(IB_PM_PC_XMIT_WAIT_SUP, PerfCapability::port_xmit_wait);
    NETWORK(IB_PM_IS_QP1_DROP_SUP, PerfCapability::qp1_dropped);
    NETWORK(IS_PM_RSFEC_COUNTERS_SUP, PerfCapability::rs_fec_counters);
    NETWORK(IB_PM_IS_ADDL_PORT_CTRS_EXT_SUP, PerfCapability2::additional_port_counters_extended);
}

TEST_CASE("constants that OpenSM keeps in host order") {
    HOST(IB_MTU_LEN_256, Mtu::bytes_256);
    HOST(IB_MTU_LEN_512, Mtu::bytes_512);
    HOST(IB_MTU_LEN_1024, Mtu::bytes_1024);
    HOST(IB_MTU_LEN_2048, Mtu::bytes_2048);
    HOST(IB_MTU_LEN_4096, Mtu::bytes_4096);
    HOST(IB_PATH_RECORD_RATE_2_5_GBS, Rate::gbps_2_5);
    HOST(IB_PATH_RECORD_RATE_5_GBS, Rate::gbps_5);
    HOST(IB_PATH_RECORD_RATE_10_GBS, Rate::gbps_10);
    HOST(IB_PATH_RECORD_RATE_14_GBS, Rate::gbps_14);
    HOST(IB_PATH_RECORD_RATE_20_GBS, Rate::gbps_20);
    HOST(IB_PATH_RECORD_RATE_25_GBS, Rate::gbps_25);
    HOST(IB_PATH_RECORD_RATE_28_GBS, Rate::gbps_28);
    HOST(IB_PATH_RECORD_RATE_30_GBS, Rate::gbps_30);
    HOST(IB_PATH_RECORD_RATE_40_GBS, Rate::gbps_40);
    HOST(IB_PATH_RECORD_RATE_50_GBS, Rate::gbps_50);
    HOST(IB_PATH_RECORD_RATE_56_GBS, Rate::gbps_56);
    HOST(IB_PATH_RECORD_RATE_60_GBS, Rate::gbps_60);
    HOST(IB_PATH_RECORD_RATE_80_GBS, Rate::gbps_80);
    HOST(IB_PATH_RECORD_RATE_100_GBS, Rate::gbps_100);
    HOST(IB_PATH_RECORD_RATE_112_GBS, Rate::gbps_112);
    HOST(IB_PATH_RECORD_RATE_120_GBS, Rate::gbps_120);
    HOST(IB_PATH_RECORD_RATE_168_GBS, Rate::gbps_168);
    HOST(IB_PATH_RECORD_RATE_200_GBS, Rate::gbps_200);
    HOST(IB_PATH_RECORD_RATE_300_GBS, Rate::gbps_300);
    HOST(IB_PATH_RECORD_RATE_400_GBS, Rate::gbps_400);
    HOST(IB_PATH_RECORD_RATE_600_GBS, Rate::gbps_600);
    HOST(IB_PATH_SELECTOR_GREATER_THAN, Selector::greater_than);
    HOST(IB_PATH_SELECTOR_LESS_THAN, Selector::less_than);
    HOST(IB_PATH_SELECTOR_EXACTLY, Selector::exactly);
    HOST(IB_PATH_SELECTOR_LARGEST, Selector::best);
    HOST(IB_LINK_DOWN, PortState::down);
    HOST(IB_LINK_INIT, PortState::init);
    HOST(IB_LINK_ARMED, PortState::armed);
    HOST(IB_LINK_ACTIVE, PortState::active);
    HOST(IB_LINK_ACT_DEFER, PortState::active_defer);
    HOST(IB_PORT_PHYS_STATE_SLEEP, PhysicalState::sleep);
    HOST(IB_PORT_PHYS_STATE_POLLING, PhysicalState::polling);
    HOST(IB_PORT_PHYS_STATE_DISABLED, PhysicalState::disabled);
    HOST(IB_PORT_PHYS_STATE_PORTCONFTRAIN, PhysicalState::training);
    HOST(IB_PORT_PHYS_STATE_LINKUP, PhysicalState::link_up);
    HOST(IB_PORT_PHYS_STATE_LINKERRRECOVER, PhysicalState::link_error_recovery);
    HOST(IB_PORT_PHYS_STATE_PHYTEST, PhysicalState::phy_test);
    HOST(IB_JOIN_STATE_FULL, JoinState::full_member);
    HOST(IB_JOIN_STATE_NON, JoinState::non_member);
    HOST(IB_JOIN_STATE_SEND_ONLY, JoinState::send_only_non_member);
    HOST(IB_JOIN_STATE_SEND_ONLY_FULL, JoinState::send_only_full_member);
    HOST(IB_MC_SCOPE_LINK_LOCAL, MulticastScope::link_local);
    HOST(IB_MC_SCOPE_SITE_LOCAL, MulticastScope::site_local);
    HOST(IB_MC_SCOPE_ORG_LOCAL, MulticastScope::organization_local);
    HOST(IB_MC_SCOPE_GLOBAL, MulticastScope::global);
    HOST(IB_SMINFO_STATE_NOTACTIVE, SmState::not_active);
    HOST(IB_SMINFO_STATE_DISCOVERING, SmState::discovering);
    HOST(IB_SMINFO_STATE_STANDBY, SmState::standby);
    HOST(IB_SMINFO_STATE_MASTER, SmState::master);
    HOST(IB_NOTICE_TYPE_FATAL, NoticeType::fatal);
    HOST(IB_NOTICE_TYPE_URGENT, NoticeType::urgent);
    HOST(IB_NOTICE_TYPE_SECURITY, NoticeType::security);
    HOST(IB_NOTICE_TYPE_SUBN_MGMT, NoticeType::subnet_management);
    HOST(IB_NOTICE_TYPE_INFO, NoticeType::informational);
    HOST(IB_NOTICE_TYPE_EMPTY, NoticeType::empty);
    HOST(SM_GID_IN_SERVICE_TRAP, trap::gid_in_service);
    HOST(SM_GID_OUT_OF_SERVICE_TRAP, trap::gid_out_of_service);
    HOST(SM_MGID_CREATED_TRAP, trap::multicast_group_created);
    HOST(SM_MGID_DESTROYED_TRAP, trap::multicast_group_deleted);
    HOST(SM_LINK_STATE_CHANGED_TRAP, trap::link_state_changed);
    HOST(SM_LINK_INTEGRITY_THRESHOLD_TRAP, trap::link_integrity_threshold);
    HOST(SM_BUFFER_OVERRUN_THRESHOLD_TRAP, trap::buffer_overrun_threshold);
    HOST(SM_WATCHDOG_TIMER_EXPIRED_TRAP, trap::flow_control_watchdog);
    HOST(SM_LOCAL_CHANGES_TRAP, trap::local_changes);
    HOST(SM_SYS_IMG_GUID_CHANGED_TRAP, trap::system_image_guid_changed);
    HOST(SM_BAD_MKEY_TRAP, trap::bad_m_key);
    HOST(SM_BAD_PKEY_TRAP, trap::bad_p_key);
    HOST(SM_BAD_QKEY_TRAP, trap::bad_q_key);
    HOST(SM_BAD_SWITCH_PKEY_TRAP, trap::bad_switch_p_key);
}

TEST_CASE("rates are in OpenSM's order") {
    for (u8 a = IB_MIN_RATE; a <= IB_MAX_RATE; ++a) {
        for (u8 b = IB_MIN_RATE; b <= IB_MAX_RATE; ++b) {
            CHECK((Rate{a} <=> Rate{b}) == (ib_path_compare_rates(a, b) <=> 0));
        }
    }
}

TEST_CASE("a port's rate is the one that OpenSM computes") {
    const std::pair<int, int> speeds[] = {{1, 0}, {2, 0}, {4, 0}, {4, 1}, {1, 2}, {4, 2}, {4, 4}};
    for (const bool extended : {false, true}) {
        for (const Name& width : link_width_names) {
            for (const auto& [base, extension] : speeds) {
                ib_port_info_t theirs{};
                theirs.capability_mask =
                    extended ? IB_PORT_CAP_HAS_EXT_SPEEDS : IB_PORT_CAP_HAS_TRAP;
                theirs.link_width_active = static_cast<u8>(width.code);
                theirs.link_speed = static_cast<u8>(base << 4);
                theirs.link_speed_ext = static_cast<u8>(extension << 4);
                const auto port = *view<PortInfo>(std::as_bytes(std::span{&theirs, 1}));
                CHECK(rate_of(port.get(&PortInfo::link_width_active),
                              port.get(&PortInfo::link_speed)) ==
                      Rate{ib_port_info_compute_rate(&theirs, extended)});
            }
        }
    }
}
