// The capability masks of ports and of management classes.
#pragma once

#include <ibwire/core/names.hpp>

namespace ibwire {

enum class PortCapability : u32 {
    sm = 1U << 1,
    notice = 1U << 2,
    trap = 1U << 3,
    optional_ipd = 1U << 4,
    automatic_migration = 1U << 5,
    sl_mapping = 1U << 6,
    m_key_nvram = 1U << 7,
    p_key_nvram = 1U << 8,
    led_info = 1U << 9,
    sm_disabled = 1U << 10,
    system_image_guid = 1U << 11,
    p_key_switch_external_port_trap = 1U << 12,
    cable_info = 1U << 13,
    extended_speeds = 1U << 14,
    capability_mask2 = 1U << 15,
    communication_management = 1U << 16,
    snmp_tunneling = 1U << 17,
    reinit = 1U << 18,
    device_management = 1U << 19,
    vendor_class = 1U << 20,
    dr_notice = 1U << 21,
    capability_mask_notice = 1U << 22,
    boot_management = 1U << 23,
    link_round_trip_latency = 1U << 24,
    client_reregistration = 1U << 25,
    other_local_changes_notice = 1U << 26,
    link_speed_width_pairs_table = 1U << 27,
    vendor_specific_mads_table = 1U << 28,
    multicast_p_key_trap_suppression = 1U << 29,
    multicast_fdb_top = 1U << 30,
    hierarchy_info = 1U << 31,
};

inline constexpr Name port_capability_names[] = {
    {PortCapability::sm, "IsSM"},
    {PortCapability::notice, "Notice"},
    {PortCapability::trap, "Trap"},
    {PortCapability::optional_ipd, "OptionalIPD"},
    {PortCapability::automatic_migration, "AutomaticMigration"},
    {PortCapability::sl_mapping, "SLMapping"},
    {PortCapability::m_key_nvram, "MKeyNVRAM"},
    {PortCapability::p_key_nvram, "PKeyNVRAM"},
    {PortCapability::led_info, "LedInfo"},
    {PortCapability::sm_disabled, "SMDisabled"},
    {PortCapability::system_image_guid, "SystemImageGUID"},
    {PortCapability::p_key_switch_external_port_trap, "PKeySwitchExternalPortTrap"},
    {PortCapability::cable_info, "CableInfo"},
    {PortCapability::extended_speeds, "ExtendedSpeeds"},
    {PortCapability::capability_mask2, "CapabilityMask2"},
    {PortCapability::communication_management, "CommunicationManagement"},
    {PortCapability::snmp_tunneling, "SNMPTunneling"},
    {PortCapability::reinit, "Reinit"},
    {PortCapability::device_management, "DeviceManagement"},
    {PortCapability::vendor_class, "VendorClass"},
    {PortCapability::dr_notice, "DRNotice"},
    {PortCapability::capability_mask_notice, "CapabilityMaskNotice"},
    {PortCapability::boot_management, "BootManagement"},
    {PortCapability::link_round_trip_latency, "LinkRoundTripLatency"},
    {PortCapability::client_reregistration, "ClientReregistration"},
    {PortCapability::other_local_changes_notice, "OtherLocalChangesNotice"},
    {PortCapability::link_speed_width_pairs_table, "LinkSpeedWidthPairsTable"},
    {PortCapability::vendor_specific_mads_table, "VendorSpecificMadsTable"},
    {PortCapability::multicast_p_key_trap_suppression, "MulticastPKeyTrapSuppression"},
    {PortCapability::multicast_fdb_top, "MulticastFDBTop"},
    {PortCapability::hierarchy_info, "HierarchyInfo"},
};
constexpr Names names_of(PortCapability /*tag*/) { return port_capability_names; }

/// Valid only with `PortCapability::capability_mask2`.
enum class PortCapability2 : u16 {
    set_node_description = 1U << 0,
    port_info_extended = 1U << 1,
    virtualization = 1U << 2,
    switch_port_state_table = 1U << 3,
    link_width_2x = 1U << 4,
    link_speed_hdr = 1U << 5,
    m_key_protect_bits_ext = 1U << 6,
    enhanced_trap_128 = 1U << 7,
    partition_top = 1U << 8,
    enhanced_qos_arbiter = 1U << 9,
    link_speed_ndr = 1U << 10,
    extended_speeds2 = 1U << 11,
    link_speed_xdr = 1U << 12,
};

inline constexpr Name port_capability2_names[] = {
    {PortCapability2::set_node_description, "SetNodeDescription"},
    {PortCapability2::port_info_extended, "PortInfoExtended"},
    {PortCapability2::virtualization, "Virtualization"},
    {PortCapability2::switch_port_state_table, "SwitchPortStateTable"},
    {PortCapability2::link_width_2x, "LinkWidth2x"},
    {PortCapability2::link_speed_hdr, "LinkSpeedHDR"},
    {PortCapability2::m_key_protect_bits_ext, "MKeyProtectBitsExt"},
    {PortCapability2::enhanced_trap_128, "EnhancedTrap128"},
    {PortCapability2::partition_top, "PartitionTop"},
    {PortCapability2::enhanced_qos_arbiter, "EnhancedQoSArbiter"},
    {PortCapability2::link_speed_ndr, "LinkSpeedNDR"},
    {PortCapability2::extended_speeds2, "ExtendedSpeeds2"},
    {PortCapability2::link_speed_xdr, "LinkSpeedXDR"},
};
constexpr Names names_of(PortCapability2 /*tag*/) { return port_capability2_names; }

// Each class gives ClassPortInfo's masks its own meaning: `Flags<PerfCapability>{mask}.has(...)`.

/// The low byte, which all classes share.
enum class ClassCapability : u16 { trap = 1U << 0, get_set_notice = 1U << 1, capability_mask2 = 1U << 2 };

inline constexpr Name class_capability_names[] = {
    {ClassCapability::trap, "Trap"},
    {ClassCapability::get_set_notice, "GetSetNotice"},
    {ClassCapability::capability_mask2, "CapabilityMask2"},
};
constexpr Names names_of(ClassCapability /*tag*/) { return class_capability_names; }

enum class SaCapability : u16 {
    optional_records = 1U << 8,
    ud_multicast = 1U << 9,
    multi_path = 1U << 10,
    reinit = 1U << 11,
    gid_scoped_multi_path = 1U << 12,
    port_info_capability_mask_match = 1U << 13,
    link_speed_width_pairs_record = 1U << 14,
    pa_services = 1U << 15,
};

inline constexpr Name sa_capability_names[] = {
    {SaCapability::optional_records, "OptionalRecords"},
    {SaCapability::ud_multicast, "UDMulticast"},
    {SaCapability::multi_path, "MultiPath"},
    {SaCapability::reinit, "Reinit"},
    {SaCapability::gid_scoped_multi_path, "GIDScopedMultiPath"},
    {SaCapability::port_info_capability_mask_match, "PortInfoCapabilityMaskMatch"},
    {SaCapability::link_speed_width_pairs_record, "LinkSpeedWidthPairsRecord"},
    {SaCapability::pa_services, "PAServices"},
};
constexpr Names names_of(SaCapability /*tag*/) { return sa_capability_names; }

enum class SaCapability2 : u32 {
    unpath_repath = 1U << 0,
    qos = 1U << 1,
    reverse_path_p_key_member_bit = 1U << 2,
    multicast_top = 1U << 3,
    hierarchy_info = 1U << 4,
    additional_guids = 1U << 5,
    full_port_info_record = 1U << 6,
    extended_speeds = 1U << 7,
    multicast_service_record = 1U << 8,
    cable_info_record = 1U << 9,
    port_info_capability_mask2_match = 1U << 10,
    port_info_extended_record = 1U << 11,
};

inline constexpr Name sa_capability2_names[] = {
    {SaCapability2::unpath_repath, "UnpathRepath"},
    {SaCapability2::qos, "QoS"},
    {SaCapability2::reverse_path_p_key_member_bit, "ReversePathPKeyMemberBit"},
    {SaCapability2::multicast_top, "MulticastTop"},
    {SaCapability2::hierarchy_info, "HierarchyInfo"},
    {SaCapability2::additional_guids, "AdditionalGUIDs"},
    {SaCapability2::full_port_info_record, "FullPortInfoRecord"},
    {SaCapability2::extended_speeds, "ExtendedSpeeds"},
    {SaCapability2::multicast_service_record, "MulticastServiceRecord"},
    {SaCapability2::cable_info_record, "CableInfoRecord"},
    {SaCapability2::port_info_capability_mask2_match, "PortInfoCapabilityMask2Match"},
    {SaCapability2::port_info_extended_record, "PortInfoExtendedRecord"},
};
constexpr Names names_of(SaCapability2 /*tag*/) { return sa_capability2_names; }

enum class PerfCapability : u16 {
    all_port_select = 1U << 8,
    extended_width = 1U << 9,
    extended_width_no_ietf = 1U << 10,
    samples_only = 1U << 11,
    port_xmit_wait = 1U << 12,
    inhibit_limited_p_key_multicast_errors = 1U << 13,
    rs_fec_counters = 1U << 14,
    qp1_dropped = 1U << 15,
};

inline constexpr Name perf_capability_names[] = {
    {PerfCapability::all_port_select, "AllPortSelect"},
    {PerfCapability::extended_width, "ExtendedWidth"},
    {PerfCapability::extended_width_no_ietf, "ExtendedWidthNoIETF"},
    {PerfCapability::samples_only, "SamplesOnly"},
    {PerfCapability::port_xmit_wait, "PortXmitWait"},
    {PerfCapability::inhibit_limited_p_key_multicast_errors, "InhibitLimitedPKeyMulticastErrors"},
    {PerfCapability::rs_fec_counters, "RSFECCounters"},
    {PerfCapability::qp1_dropped, "QP1Dropped"},
};
constexpr Names names_of(PerfCapability /*tag*/) { return perf_capability_names; }

enum class PerfCapability2 : u32 { pm_key = 1U << 0, additional_port_counters_extended = 1U << 1 };

inline constexpr Name perf_capability2_names[] = {
    {PerfCapability2::pm_key, "PMKey"},
    {PerfCapability2::additional_port_counters_extended, "AdditionalPortCountersExtended"},
};
constexpr Names names_of(PerfCapability2 /*tag*/) { return perf_capability2_names; }

}  // namespace ibwire
