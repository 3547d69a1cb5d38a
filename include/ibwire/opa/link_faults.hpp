// Why an Omni-Path link is down, or has not come up.
#pragma once

#include <ibwire/opa/link.hpp>

namespace ibwire::opa {

/// Why a port has not left the Init state.
enum class LinkInitReason : u8 {
    none = 0,
    link_up = 1,
    flapping = 2,
    outside_policy = 8,
    quarantined = 9,
    insufficient_capability = 10,
};

inline constexpr Name link_init_reason_names[] = {
    {LinkInitReason::none, "None"},
    {LinkInitReason::link_up, "Link up"},
    {LinkInitReason::flapping, "Flapping"},
    {LinkInitReason::outside_policy, "Outside policy"},
    {LinkInitReason::quarantined, "Quarantined"},
    {LinkInitReason::insufficient_capability, "Insufficient capability"},
};
constexpr Names names_of(LinkInitReason /*tag*/) { return link_init_reason_names; }

enum class OfflineReason : u8 {
    none = 0,
    disconnected = 1,
    no_local_media = 2,
    not_installed = 3,
    chassis_config = 4,
    no_end_to_end_media = 6,
    power_policy = 8,
    speed_policy = 9,
    width_policy = 10,
    switch_management = 12,
    sma_disabled = 13,
    transient = 15,
};

inline constexpr Name offline_reason_names[] = {
    {OfflineReason::none, "None"},
    {OfflineReason::disconnected, "Disconnected"},
    {OfflineReason::no_local_media, "No local media"},
    {OfflineReason::not_installed, "Not installed"},
    {OfflineReason::chassis_config, "Chassis configuration"},
    {OfflineReason::no_end_to_end_media, "No end-to-end media"},
    {OfflineReason::power_policy, "Power policy"},
    {OfflineReason::speed_policy, "Speed policy"},
    {OfflineReason::width_policy, "Width policy"},
    {OfflineReason::switch_management, "Switch management"},
    {OfflineReason::sma_disabled, "Disabled by the SMA"},
    {OfflineReason::transient, "Transient"},
};
constexpr Names names_of(OfflineReason /*tag*/) { return offline_reason_names; }

enum class LinkDownReason : u8 {
    none = 0,
    bad_packet_length = 2,
    packet_too_long = 3,
    packet_too_short = 4,
    bad_slid = 5,
    bad_dlid = 6,
    bad_l2 = 7,
    bad_sc = 8,
    bad_mid_tail = 10,
    preemption_error = 12,
    vl15_preempted = 13,
    bad_vl_marker = 14,
    bad_head_distance = 17,
    bad_tail_distance = 18,
    bad_control_distance = 19,
    bad_credit_ack = 20,
    unsupported_vl_marker = 21,
    bad_preemption = 22,
    bad_control_flit = 23,
    multicast_limit = 24,
    buffer_overrun = 32,
    unknown = 33,
    reboot = 35,
    neighbor_unknown = 36,
    fm_bounce = 39,
    fm_speed_policy = 40,
    fm_width_policy = 41,
    disconnected = 49,
    no_local_media = 50,
    not_installed = 51,
    chassis_config = 52,
    no_end_to_end_media = 54,
    power_policy = 56,
    speed_policy = 57,
    width_policy = 58,
    switch_management = 60,
    sma_disabled = 61,
    transient = 63,
};

inline constexpr Name link_down_reason_names[] = {
    {LinkDownReason::none, "None"},
    {LinkDownReason::bad_packet_length, "Bad packet length"},
    {LinkDownReason::packet_too_long, "Packet too long"},
    {LinkDownReason::packet_too_short, "Packet too short"},
    {LinkDownReason::bad_slid, "Bad SLID"},
    {LinkDownReason::bad_dlid, "Bad DLID"},
    {LinkDownReason::bad_l2, "Bad L2"},
    {LinkDownReason::bad_sc, "Bad SC"},
    {LinkDownReason::bad_mid_tail, "Bad mid or tail flit"},
    {LinkDownReason::preemption_error, "Preemption error"},
    {LinkDownReason::vl15_preempted, "VL15 preempted"},
    {LinkDownReason::bad_vl_marker, "Bad VL marker"},
    {LinkDownReason::bad_head_distance, "Bad head distance"},
    {LinkDownReason::bad_tail_distance, "Bad tail distance"},
    {LinkDownReason::bad_control_distance, "Bad control distance"},
    {LinkDownReason::bad_credit_ack, "Bad credit acknowledgement"},
    {LinkDownReason::unsupported_vl_marker, "Unsupported VL marker"},
    {LinkDownReason::bad_preemption, "Bad preemption"},
    {LinkDownReason::bad_control_flit, "Bad control flit"},
    {LinkDownReason::multicast_limit, "Multicast limit exceeded"},
    {LinkDownReason::buffer_overrun, "Excessive buffer overrun"},
    {LinkDownReason::unknown, "Unknown"},
    {LinkDownReason::reboot, "Reboot"},
    {LinkDownReason::neighbor_unknown, "Unknown at the neighbor"},
    {LinkDownReason::fm_bounce, "Bounced by the FM"},
    {LinkDownReason::fm_speed_policy, "FM speed policy"},
    {LinkDownReason::fm_width_policy, "FM width policy"},
    {LinkDownReason::disconnected, "Disconnected"},
    {LinkDownReason::no_local_media, "No local media"},
    {LinkDownReason::not_installed, "Not installed"},
    {LinkDownReason::chassis_config, "Chassis configuration"},
    {LinkDownReason::no_end_to_end_media, "No end-to-end media"},
    {LinkDownReason::power_policy, "Power policy"},
    {LinkDownReason::speed_policy, "Speed policy"},
    {LinkDownReason::width_policy, "Width policy"},
    {LinkDownReason::switch_management, "Switch management"},
    {LinkDownReason::sma_disabled, "Disabled by the SMA"},
    {LinkDownReason::transient, "Transient"},
};
constexpr Names names_of(LinkDownReason /*tag*/) { return link_down_reason_names; }

/// The errors that take a link down.
enum class ErrorAction : u32 {
    bad_packet_length = 1U << 1,
    packet_too_long = 1U << 2,
    packet_too_short = 1U << 3,
    bad_slid = 1U << 4,
    bad_dlid = 1U << 5,
    bad_l2 = 1U << 6,
    bad_sc = 1U << 7,
    bad_mid_tail = 1U << 9,
    preemption_error = 1U << 11,
    vl15_preempted = 1U << 12,
    bad_vl_marker = 1U << 13,
    bad_head_distance = 1U << 16,
    bad_tail_distance = 1U << 17,
    bad_control_distance = 1U << 18,
    bad_credit_ack = 1U << 19,
    unsupported_vl_marker = 1U << 20,
    bad_preemption = 1U << 21,
    bad_control_flit = 1U << 22,
    multicast_limit = 1U << 23,
    buffer_overrun = 1U << 31,
};

inline constexpr Name error_action_names[] = {
    {ErrorAction::bad_packet_length, "BadPacketLength"},
    {ErrorAction::packet_too_long, "PacketTooLong"},
    {ErrorAction::packet_too_short, "PacketTooShort"},
    {ErrorAction::bad_slid, "BadSLID"},
    {ErrorAction::bad_dlid, "BadDLID"},
    {ErrorAction::bad_l2, "BadL2"},
    {ErrorAction::bad_sc, "BadSC"},
    {ErrorAction::bad_mid_tail, "BadMidTail"},
    {ErrorAction::preemption_error, "PreemptionError"},
    {ErrorAction::vl15_preempted, "VL15Preempted"},
    {ErrorAction::bad_vl_marker, "BadVLMarker"},
    {ErrorAction::bad_head_distance, "BadHeadDistance"},
    {ErrorAction::bad_tail_distance, "BadTailDistance"},
    {ErrorAction::bad_control_distance, "BadControlDistance"},
    {ErrorAction::bad_credit_ack, "BadCreditAck"},
    {ErrorAction::unsupported_vl_marker, "UnsupportedVLMarker"},
    {ErrorAction::bad_preemption, "BadPreemption"},
    {ErrorAction::bad_control_flit, "BadControlFlit"},
    {ErrorAction::multicast_limit, "MulticastLimit"},
    {ErrorAction::buffer_overrun, "BufferOverrun"},
};
constexpr Names names_of(ErrorAction /*tag*/) { return error_action_names; }

}  // namespace ibwire::opa
