// The codes that a node's performance agent and the performance administrator share.
#pragma once

#include <ibwire/opa/link.hpp>

namespace ibwire::opa {

/// The counters that a request clears.
enum class CounterSelect : u32 {
    port_xmit_data = 1U << 31,
    port_rcv_data = 1U << 30,
    port_xmit_pkts = 1U << 29,
    port_rcv_pkts = 1U << 28,
    port_multicast_xmit_pkts = 1U << 27,
    port_multicast_rcv_pkts = 1U << 26,
    port_xmit_wait = 1U << 25,
    sw_port_congestion = 1U << 24,
    port_rcv_fecn = 1U << 23,
    port_rcv_becn = 1U << 22,
    port_xmit_time_cong = 1U << 21,
    port_xmit_wasted_bw = 1U << 20,
    port_xmit_wait_data = 1U << 19,
    port_rcv_bubble = 1U << 18,
    port_mark_fecn = 1U << 17,
    port_rcv_constraint_errors = 1U << 16,
    port_rcv_switch_relay_errors = 1U << 15,
    port_xmit_discards = 1U << 14,
    port_xmit_constraint_errors = 1U << 13,
    port_rcv_remote_physical_errors = 1U << 12,
    local_link_integrity_errors = 1U << 11,
    port_rcv_errors = 1U << 10,
    excessive_buffer_overrun_errors = 1U << 9,
    fm_config_errors = 1U << 8,
    link_error_recovery_counter = 1U << 7,
    link_downed_counter = 1U << 6,
    uncorrectable_errors = 1U << 5,
};

inline constexpr Name counter_select_names[] = {
    {CounterSelect::port_xmit_data, "PortXmitData"},
    {CounterSelect::port_rcv_data, "PortRcvData"},
    {CounterSelect::port_xmit_pkts, "PortXmitPkts"},
    {CounterSelect::port_rcv_pkts, "PortRcvPkts"},
    {CounterSelect::port_multicast_xmit_pkts, "PortMulticastXmitPkts"},
    {CounterSelect::port_multicast_rcv_pkts, "PortMulticastRcvPkts"},
    {CounterSelect::port_xmit_wait, "PortXmitWait"},
    {CounterSelect::sw_port_congestion, "SwPortCongestion"},
    {CounterSelect::port_rcv_fecn, "PortRcvFECN"},
    {CounterSelect::port_rcv_becn, "PortRcvBECN"},
    {CounterSelect::port_xmit_time_cong, "PortXmitTimeCong"},
    {CounterSelect::port_xmit_wasted_bw, "PortXmitWastedBW"},
    {CounterSelect::port_xmit_wait_data, "PortXmitWaitData"},
    {CounterSelect::port_rcv_bubble, "PortRcvBubble"},
    {CounterSelect::port_mark_fecn, "PortMarkFECN"},
    {CounterSelect::port_rcv_constraint_errors, "PortRcvConstraintErrors"},
    {CounterSelect::port_rcv_switch_relay_errors, "PortRcvSwitchRelayErrors"},
    {CounterSelect::port_xmit_discards, "PortXmitDiscards"},
    {CounterSelect::port_xmit_constraint_errors, "PortXmitConstraintErrors"},
    {CounterSelect::port_rcv_remote_physical_errors, "PortRcvRemotePhysicalErrors"},
    {CounterSelect::local_link_integrity_errors, "LocalLinkIntegrityErrors"},
    {CounterSelect::port_rcv_errors, "PortRcvErrors"},
    {CounterSelect::excessive_buffer_overrun_errors, "ExcessiveBufferOverrunErrors"},
    {CounterSelect::fm_config_errors, "FMConfigErrors"},
    {CounterSelect::link_error_recovery_counter, "LinkErrorRecoveryCounter"},
    {CounterSelect::link_downed_counter, "LinkDownedCounter"},
    {CounterSelect::uncorrectable_errors, "UncorrectableErrors"},
};
constexpr Names names_of(CounterSelect /*tag*/) { return counter_select_names; }

inline constexpr Flags<CounterSelect> every_counter{0xFFFF'FFE0U};

/// How well a link works. `good` is the least that needs no prompt repair.
enum class LinkQuality : u8 {
    none = 0,
    bad = 1,
    poor = 2,
    good = 3,
    very_good = 4,
    excellent = 5,
};

inline constexpr Name link_quality_names[] = {
    {LinkQuality::none, "Link down"},      {LinkQuality::bad, "Bad"},
    {LinkQuality::poor, "Poor"},           {LinkQuality::good, "Good"},
    {LinkQuality::very_good, "Very good"}, {LinkQuality::excellent, "Excellent"},
};
constexpr Names names_of(LinkQuality /*tag*/) { return link_quality_names; }

}  // namespace ibwire::opa
