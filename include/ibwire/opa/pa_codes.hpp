// The codes in the records of the performance administrator (PA).
#pragma once

#include <ibwire/opa/counter_codes.hpp>

namespace ibwire::opa {

/// In the `capability_mask` of the PA's ClassPortInfo.
enum class PaCapability : u16 {
    absolute_time = 0x0100,
    more_focus_types = 0x0400,
    topology_info = 0x0800,
    vf_focus_types = 0x1000,
    image_lists = 0x2000,
};

inline constexpr Name pa_capability_names[] = {
    {PaCapability::absolute_time, "AbsoluteTime"}, {PaCapability::more_focus_types, "MoreFocusTypes"},
    {PaCapability::topology_info, "TopologyInfo"}, {PaCapability::vf_focus_types, "VFFocusTypes"},
    {PaCapability::image_lists, "ImageLists"},
};
constexpr Names names_of(PaCapability /*tag*/) { return pa_capability_names; }

/// What the performance manager reads and clears as it sweeps.
enum class PmFlag : u32 {
    vl_counters = 0x01,
    hfi_counters = 0x02,
    clear_data_counters = 0x04,
    clear_64_bit_counters = 0x08,
    clear_32_bit_counters = 0x10,
    clear_8_bit_counters = 0x20,
    error_info = 0x40,
};

inline constexpr Name pm_flag_names[] = {
    {PmFlag::vl_counters, "VLCounters"},
    {PmFlag::hfi_counters, "HFICounters"},
    {PmFlag::clear_data_counters, "ClearDataCounters"},
    {PmFlag::clear_64_bit_counters, "Clear64BitCounters"},
    {PmFlag::clear_32_bit_counters, "Clear32BitCounters"},
    {PmFlag::clear_8_bit_counters, "Clear8BitCounters"},
    {PmFlag::error_info, "ErrorInfo"},
};
constexpr Names names_of(PmFlag /*tag*/) { return pm_flag_names; }

/// A request asks for totals, for the `delta` of one image, or for the `user_counters`, which are the
/// totals that a client may clear. The other flags come back in replies.
enum class PaCounterFlag : u32 {
    delta = 0x01,
    unexpected_clear = 0x02,
    shared_vl = 0x04,
    user_counters = 0x08,
    clear_failed = 0x10,
};

inline constexpr Name pa_counter_flag_names[] = {
    {PaCounterFlag::delta, "Delta"},
    {PaCounterFlag::unexpected_clear, "UnexpectedClear"},
    {PaCounterFlag::shared_vl, "SharedVL"},
    {PaCounterFlag::user_counters, "UserCounters"},
    {PaCounterFlag::clear_failed, "ClearFailed"},
};
constexpr Names names_of(PaCounterFlag /*tag*/) { return pa_counter_flag_names; }

/// The counters of a virtual fabric that a request clears.
enum class VFCounterSelect : u32 {
    port_vf_xmit_data = 1U << 31,
    port_vf_rcv_data = 1U << 30,
    port_vf_xmit_pkts = 1U << 29,
    port_vf_rcv_pkts = 1U << 28,
    port_vf_xmit_discards = 1U << 27,
    sw_port_vf_congestion = 1U << 26,
    port_vf_xmit_wait = 1U << 25,
    port_vf_rcv_fecn = 1U << 24,
    port_vf_rcv_becn = 1U << 23,
    port_vf_xmit_time_cong = 1U << 22,
    port_vf_xmit_wasted_bw = 1U << 21,
    port_vf_xmit_wait_data = 1U << 20,
    port_vf_rcv_bubble = 1U << 19,
    port_vf_mark_fecn = 1U << 18,
};

inline constexpr Name vf_counter_select_names[] = {
    {VFCounterSelect::port_vf_xmit_data, "PortVFXmitData"},
    {VFCounterSelect::port_vf_rcv_data, "PortVFRcvData"},
    {VFCounterSelect::port_vf_xmit_pkts, "PortVFXmitPkts"},
    {VFCounterSelect::port_vf_rcv_pkts, "PortVFRcvPkts"},
    {VFCounterSelect::port_vf_xmit_discards, "PortVFXmitDiscards"},
    {VFCounterSelect::sw_port_vf_congestion, "SwPortVFCongestion"},
    {VFCounterSelect::port_vf_xmit_wait, "PortVFXmitWait"},
    {VFCounterSelect::port_vf_rcv_fecn, "PortVFRcvFECN"},
    {VFCounterSelect::port_vf_rcv_becn, "PortVFRcvBECN"},
    {VFCounterSelect::port_vf_xmit_time_cong, "PortVFXmitTimeCong"},
    {VFCounterSelect::port_vf_xmit_wasted_bw, "PortVFXmitWastedBW"},
    {VFCounterSelect::port_vf_xmit_wait_data, "PortVFXmitWaitData"},
    {VFCounterSelect::port_vf_rcv_bubble, "PortVFRcvBubble"},
    {VFCounterSelect::port_vf_mark_fecn, "PortVFMarkFECN"},
};
constexpr Names names_of(VFCounterSelect /*tag*/) { return vf_counter_select_names; }

inline constexpr Flags<VFCounterSelect> every_vf_counter{0xFFFC'0000U};

/// What ports are ranked or picked by. Those that start with `vf_` are only for a virtual fabric.
enum class Focus : u32 {
    none = 0,
    unexpected_clear = 0x1'0101,
    no_response = 0x1'0102,
    skipped = 0x1'0103,
    high_utilization = 0x2'0001,
    high_packet_rate = 0x2'0082,
    vf_high_utilization = 0x2'0083,
    vf_high_packet_rate = 0x2'0084,
    low_utilization = 0x2'0101,
    vf_low_utilization = 0x2'0103,
    integrity = 0x3'0001,
    congestion = 0x3'0002,
    sma_congestion = 0x3'0003,
    bubble = 0x3'0004,
    security = 0x3'0005,
    routing = 0x3'0006,
    vf_congestion = 0x3'0007,
    vf_bubble = 0x3'0008,
};

inline constexpr Name focus_names[] = {
    {Focus::none, "None"},
    {Focus::unexpected_clear, "UnexpectedClear"},
    {Focus::no_response, "NoResponse"},
    {Focus::skipped, "Skipped"},
    {Focus::high_utilization, "HighUtilization"},
    {Focus::high_packet_rate, "HighPacketRate"},
    {Focus::vf_high_utilization, "VFHighUtilization"},
    {Focus::vf_high_packet_rate, "VFHighPacketRate"},
    {Focus::low_utilization, "LowUtilization"},
    {Focus::vf_low_utilization, "VFLowUtilization"},
    {Focus::integrity, "Integrity"},
    {Focus::congestion, "Congestion"},
    {Focus::sma_congestion, "SMACongestion"},
    {Focus::bubble, "Bubble"},
    {Focus::security, "Security"},
    {Focus::routing, "Routing"},
    {Focus::vf_congestion, "VFCongestion"},
    {Focus::vf_bubble, "VFBubble"},
};
constexpr Names names_of(Focus /*tag*/) { return focus_names; }

enum class FocusComparator : u8 {
    none = 0,
    greater = 1,
    less = 2,
    at_least = 3,
    at_most = 4,
};

inline constexpr Name focus_comparator_names[] = {
    {FocusComparator::none, "None"},        {FocusComparator::greater, "Greater"}, {FocusComparator::less, "Less"},
    {FocusComparator::at_least, "AtLeast"}, {FocusComparator::at_most, "AtMost"},
};
constexpr Names names_of(FocusComparator /*tag*/) { return focus_comparator_names; }

/// How many of its conditions a port must meet.
enum class FocusOperator : u8 {
    none = 0,
    all = 1,
    any = 2,
};

inline constexpr Name focus_operator_names[] = {
    {FocusOperator::none, "None"},
    {FocusOperator::all, "All"},
    {FocusOperator::any, "Any"},
};
constexpr Names names_of(FocusOperator /*tag*/) { return focus_operator_names; }

/// How the sweep of one port went.
enum class SweepStatus : u8 {
    ok = 0,
    pma_ignored = 1,
    pma_failed = 2,
    topology_incomplete = 3,
    unexpected_clear = 4,
};

inline constexpr Name sweep_status_names[] = {
    {SweepStatus::ok, "OK"},
    {SweepStatus::pma_ignored, "PMAIgnored"},
    {SweepStatus::pma_failed, "PMAFailed"},
    {SweepStatus::topology_incomplete, "TopologyIncomplete"},
    {SweepStatus::unexpected_clear, "UnexpectedClear"},
};
constexpr Names names_of(SweepStatus /*tag*/) { return sweep_status_names; }

}  // namespace ibwire::opa
