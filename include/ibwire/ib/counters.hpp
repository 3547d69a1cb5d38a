// The main counters of a port. They stop at their maximum, and data is counted in 4-byte words.
#pragma once

#include <ibwire/core/view.hpp>
#include <ibwire/mad/attribute.hpp>

namespace ibwire {

/// A `port_select` for the sum over all ports, where `PerfCapability::all_port_select` allows it.
inline constexpr u8 all_ports = 0xFF;

struct PortCounters : Layout<PortCounters, 44> {
    static constexpr About     about{"PortCounters", "16.1.3.5"};
    static constexpr Attribute attribute{MgmtClass::perf, 0x0012};
    static constexpr Usage     usage{.short_names = "counters"};

    Reserved<0, 8>          reserved_0{this};
    Field<u8, 8, 8>         port_select{this, "port_select", Role::port, Summary::always};
    Field<Hex<u16>, 16, 16> counter_select{this, "counter_select", Role::counter_select};
    Field<u16, 32, 16>      symbol_error_counter{this, "symbol_error_counter", Role::error_counter, Summary::if_nonzero};
    Field<u8, 48, 8>        link_error_recovery_counter{this, "link_error_recovery_counter", Role::error_counter, Summary::if_nonzero};
    Field<u8, 56, 8>        link_downed_counter{this, "link_downed_counter", Role::error_counter, Summary::if_nonzero};
    Field<u16, 64, 16>      port_rcv_errors{this, "port_rcv_errors", Role::error_counter, Summary::if_nonzero};
    Field<u16, 80, 16>  port_rcv_remote_physical_errors{this, "port_rcv_remote_physical_errors", Role::error_counter, Summary::if_nonzero};
    Field<u16, 96, 16>  port_rcv_switch_relay_errors{this, "port_rcv_switch_relay_errors", Role::error_counter, Summary::if_nonzero};
    Field<u16, 112, 16> port_xmit_discards{this, "port_xmit_discards", Role::error_counter, Summary::if_nonzero};
    Field<u8, 128, 8>   port_xmit_constraint_errors{this, "port_xmit_constraint_errors", Role::error_counter, Summary::if_nonzero};
    Field<u8, 136, 8>   port_rcv_constraint_errors{this, "port_rcv_constraint_errors", Role::error_counter, Summary::if_nonzero};
    Field<Hex<u8>, 144, 8> counter_select2{this, "counter_select2", Role::counter_select};
    Field<u8, 152, 4>      local_link_integrity_errors{this, "local_link_integrity_errors", Role::error_counter, Summary::if_nonzero};
    Field<u8, 156, 4>   excessive_buffer_overrun_errors{this, "excessive_buffer_overrun_errors", Role::error_counter, Summary::if_nonzero};
    Field<u16, 160, 16> qp1_dropped{this, "qp1_dropped", Role::error_counter, Summary::if_nonzero};
    Field<u16, 176, 16> vl15_dropped{this, "vl15_dropped", Role::error_counter, Summary::if_nonzero};
    Field<u32, 192, 32> port_xmit_data{this, "port_xmit_data", Role::data_counter};
    Field<u32, 224, 32> port_rcv_data{this, "port_rcv_data", Role::data_counter};
    Field<u32, 256, 32> port_xmit_pkts{this, "port_xmit_pkts", Role::counter};
    Field<u32, 288, 32> port_rcv_pkts{this, "port_rcv_pkts", Role::counter};
    Field<u32, 320, 32> port_xmit_wait{this, "port_xmit_wait", Role::counter};

    /// The bits of `counter_select`, to join with `|`.
    struct Select {
        static constexpr u16 symbol_error_counter = 1U << 0;
        static constexpr u16 link_error_recovery_counter = 1U << 1;
        static constexpr u16 link_downed_counter = 1U << 2;
        static constexpr u16 port_rcv_errors = 1U << 3;
        static constexpr u16 port_rcv_remote_physical_errors = 1U << 4;
        static constexpr u16 port_rcv_switch_relay_errors = 1U << 5;
        static constexpr u16 port_xmit_discards = 1U << 6;
        static constexpr u16 port_xmit_constraint_errors = 1U << 7;
        static constexpr u16 port_rcv_constraint_errors = 1U << 8;
        static constexpr u16 local_link_integrity_errors = 1U << 9;
        static constexpr u16 excessive_buffer_overrun_errors = 1U << 10;
        static constexpr u16 vl15_dropped = 1U << 11;
        static constexpr u16 port_xmit_data = 1U << 12;
        static constexpr u16 port_rcv_data = 1U << 13;
        static constexpr u16 port_xmit_pkts = 1U << 14;
        static constexpr u16 port_rcv_pkts = 1U << 15;
        static constexpr u16 errors = 0x0FFF;
        static constexpr u16 all = 0xFFFF;
    };

    /// The bits of `counter_select2`.
    struct Select2 {
        static constexpr u8 port_xmit_wait = 1U << 0;
        static constexpr u8 qp1_dropped = 1U << 1;
    };
};

/// The counters from `symbol_error_counter` on need `PerfCapability2::additional_port_counters_extended`.
struct PortCountersExtended : Layout<PortCountersExtended, 184> {
    static constexpr About     about{"PortCountersExtended", "16.1.4.11"};
    static constexpr Attribute attribute{MgmtClass::perf, 0x001D};

    Reserved<0, 8>          reserved_0{this};
    Field<u8, 8, 8>         port_select{this, "port_select", Role::port, Summary::always};
    Field<Hex<u16>, 16, 16> counter_select{this, "counter_select", Role::counter_select};
    Field<Hex<u32>, 32, 32> counter_select2{this, "counter_select2", Role::counter_select};
    Field<u64, 64, 64>      port_xmit_data{this, "port_xmit_data", Role::data_counter, Summary::if_nonzero};
    Field<u64, 128, 64>     port_rcv_data{this, "port_rcv_data", Role::data_counter, Summary::if_nonzero};
    Field<u64, 192, 64>     port_xmit_pkts{this, "port_xmit_pkts", Role::counter};
    Field<u64, 256, 64>     port_rcv_pkts{this, "port_rcv_pkts", Role::counter};
    Field<u64, 320, 64>     port_unicast_xmit_pkts{this, "port_unicast_xmit_pkts", Role::counter};
    Field<u64, 384, 64>     port_unicast_rcv_pkts{this, "port_unicast_rcv_pkts", Role::counter};
    Field<u64, 448, 64>     port_multicast_xmit_pkts{this, "port_multicast_xmit_pkts", Role::counter};
    Field<u64, 512, 64>     port_multicast_rcv_pkts{this, "port_multicast_rcv_pkts", Role::counter};
    Field<u64, 576, 64>     symbol_error_counter{this, "symbol_error_counter", Role::error_counter, Summary::if_nonzero};
    Field<u64, 640, 64>     link_error_recovery_counter{this, "link_error_recovery_counter", Role::error_counter, Summary::if_nonzero};
    Field<u64, 704, 64>     link_downed_counter{this, "link_downed_counter", Role::error_counter, Summary::if_nonzero};
    Field<u64, 768, 64>     port_rcv_errors{this, "port_rcv_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 832, 64>  port_rcv_remote_physical_errors{this, "port_rcv_remote_physical_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 896, 64>  port_rcv_switch_relay_errors{this, "port_rcv_switch_relay_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 960, 64>  port_xmit_discards{this, "port_xmit_discards", Role::error_counter, Summary::if_nonzero};
    Field<u64, 1024, 64> port_xmit_constraint_errors{this, "port_xmit_constraint_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 1088, 64> port_rcv_constraint_errors{this, "port_rcv_constraint_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 1152, 64> local_link_integrity_errors{this, "local_link_integrity_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 1216, 64> excessive_buffer_overrun_errors{this, "excessive_buffer_overrun_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 1280, 64> vl15_dropped{this, "vl15_dropped", Role::error_counter, Summary::if_nonzero};
    Field<u64, 1344, 64> port_xmit_wait{this, "port_xmit_wait", Role::counter};
    Field<u64, 1408, 64> qp1_dropped{this, "qp1_dropped", Role::error_counter, Summary::if_nonzero};

    /// The bits of `counter_select`, to join with `|`.
    struct Select {
        static constexpr u16 port_xmit_data = 1U << 0;
        static constexpr u16 port_rcv_data = 1U << 1;
        static constexpr u16 port_xmit_pkts = 1U << 2;
        static constexpr u16 port_rcv_pkts = 1U << 3;
        static constexpr u16 port_unicast_xmit_pkts = 1U << 4;
        static constexpr u16 port_unicast_rcv_pkts = 1U << 5;
        static constexpr u16 port_multicast_xmit_pkts = 1U << 6;
        static constexpr u16 port_multicast_rcv_pkts = 1U << 7;
        static constexpr u16 all = 0x00FF;
    };

    /// The bits of `counter_select2`.
    struct Select2 {
        static constexpr u32 symbol_error_counter = 1U << 0;
        static constexpr u32 link_error_recovery_counter = 1U << 1;
        static constexpr u32 link_downed_counter = 1U << 2;
        static constexpr u32 port_rcv_errors = 1U << 3;
        static constexpr u32 port_rcv_remote_physical_errors = 1U << 4;
        static constexpr u32 port_rcv_switch_relay_errors = 1U << 5;
        static constexpr u32 port_xmit_discards = 1U << 6;
        static constexpr u32 port_xmit_constraint_errors = 1U << 7;
        static constexpr u32 port_rcv_constraint_errors = 1U << 8;
        static constexpr u32 local_link_integrity_errors = 1U << 9;
        static constexpr u32 excessive_buffer_overrun_errors = 1U << 10;
        static constexpr u32 vl15_dropped = 1U << 11;
        static constexpr u32 port_xmit_wait = 1U << 12;
        static constexpr u32 qp1_dropped = 1U << 13;
        static constexpr u32 errors = 0x0FFF;
    };
};

struct PortRcvErrorDetails : Layout<PortRcvErrorDetails, 16> {
    static constexpr About     about{"PortRcvErrorDetails", "16.1.4.1"};
    static constexpr Attribute attribute{MgmtClass::perf, 0x0015};

    Reserved<0, 8>          reserved_0{this};
    Field<u8, 8, 8>         port_select{this, "port_select", Role::port, Summary::always};
    Field<Hex<u16>, 16, 16> counter_select{this, "counter_select", Role::counter_select};
    Field<u16, 32, 16>      port_local_physical_errors{this, "port_local_physical_errors", Role::error_counter, Summary::if_nonzero};
    Field<u16, 48, 16>      port_malformed_packet_errors{this, "port_malformed_packet_errors", Role::error_counter, Summary::if_nonzero};
    Field<u16, 64, 16>      port_buffer_overrun_errors{this, "port_buffer_overrun_errors", Role::error_counter, Summary::if_nonzero};
    Field<u16, 80, 16>      port_dlid_mapping_errors{this, "port_dlid_mapping_errors", Role::error_counter, Summary::if_nonzero};
    Field<u16, 96, 16>      port_vl_mapping_errors{this, "port_vl_mapping_errors", Role::error_counter, Summary::if_nonzero};
    Field<u16, 112, 16>     port_looping_errors{this, "port_looping_errors", Role::error_counter, Summary::if_nonzero};
};

struct PortXmitDiscardDetails : Layout<PortXmitDiscardDetails, 12> {
    static constexpr About     about{"PortXmitDiscardDetails", "16.1.4.2"};
    static constexpr Attribute attribute{MgmtClass::perf, 0x0016};

    Reserved<0, 8>          reserved_0{this};
    Field<u8, 8, 8>         port_select{this, "port_select", Role::port, Summary::always};
    Field<Hex<u16>, 16, 16> counter_select{this, "counter_select", Role::counter_select};
    Field<u16, 32, 16>      port_inactive_discards{this, "port_inactive_discards", Role::error_counter, Summary::if_nonzero};
    Field<u16, 48, 16>      port_neighbor_mtu_discards{this, "port_neighbor_mtu_discards", Role::error_counter, Summary::if_nonzero};
    Field<u16, 64, 16> port_sw_lifetime_limit_discards{this, "port_sw_lifetime_limit_discards", Role::error_counter, Summary::if_nonzero};
    Field<u16, 80, 16> port_sw_hoq_lifetime_limit_discards{this, "port_sw_hoq_lifetime_limit_discards", Role::error_counter,
                                                           Summary::if_nonzero};
};

struct PortOpRcvCounters : Layout<PortOpRcvCounters, 12> {
    static constexpr About     about{"PortOpRcvCounters", "16.1.4.3"};
    static constexpr Attribute attribute{MgmtClass::perf, 0x0017};

    Field<Hex<u8>, 0, 8>    op_code{this, "op_code", Summary::always};
    Field<u8, 8, 8>         port_select{this, "port_select", Role::port, Summary::always};
    Field<Hex<u16>, 16, 16> counter_select{this, "counter_select", Role::counter_select};
    Field<u32, 32, 32>      port_op_rcv_pkts{this, "port_op_rcv_pkts", Role::counter};
    Field<u32, 64, 32>      port_op_rcv_data{this, "port_op_rcv_data", Role::data_counter};
};

struct PortFlowCtlCounters : Layout<PortFlowCtlCounters, 12> {
    static constexpr About     about{"PortFlowCtlCounters", "16.1.4.4"};
    static constexpr Attribute attribute{MgmtClass::perf, 0x0018};

    Reserved<0, 8>          reserved_0{this};
    Field<u8, 8, 8>         port_select{this, "port_select", Role::port, Summary::always};
    Field<Hex<u16>, 16, 16> counter_select{this, "counter_select", Role::counter_select};
    Field<u32, 32, 32>      port_xmit_flow_pkts{this, "port_xmit_flow_pkts", Role::counter};
    Field<u32, 64, 32>      port_rcv_flow_pkts{this, "port_rcv_flow_pkts", Role::counter};
};

/// Arrays are indexed by lane. With Reed-Solomon FEC, `fec_correctable_block_counter` counts symbols,
/// the other two arrays are reserved, and the three `port_fec_` counters are valid.
struct PortExtendedSpeedsCounters : Layout<PortExtendedSpeedsCounters, 152> {
    static constexpr About about{
        "PortExtendedSpeedsCounters", {}, "One source: libibmad. With Reed-Solomon FEC the correctable counters count symbols."};
    static constexpr Attribute attribute{MgmtClass::perf, 0x001F};

    Reserved<0, 8>                  reserved_0{this};
    Field<u8, 8, 8>                 port_select{this, "port_select", Role::port, Summary::always};
    Reserved<16, 48>                reserved_16{this};
    Field<Hex<u64>, 64, 64>         counter_select{this, "counter_select", Role::counter_select};
    Field<u16, 128, 16>             sync_header_error_counter{this, "sync_header_error_counter", Role::error_counter, Summary::if_nonzero};
    Field<u16, 144, 16>             unknown_block_counter{this, "unknown_block_counter", Role::error_counter, Summary::if_nonzero};
    Field<Array<u16, 16>, 160, 192> error_detection_counter{this, "error_detection_counter", Role::error_counter};
    Field<Array<u32, 32>, 352, 384> fec_correctable_block_counter{this, "fec_correctable_block_counter", Role::counter};
    Field<Array<u32, 32>, 736, 384> fec_uncorrectable_block_counter{this, "fec_uncorrectable_block_counter", Role::error_counter};
    Field<u32, 1120, 32>            port_fec_correctable_block_counter{this, "port_fec_correctable_block_counter", Role::counter};
    Field<u32, 1152, 32>            port_fec_uncorrectable_block_counter{this, "port_fec_uncorrectable_block_counter", Role::error_counter,
                                                              Summary::if_nonzero};
    Field<u32, 1184, 32>            port_fec_corrected_symbol_counter{this, "port_fec_corrected_symbol_counter", Role::counter};
};

}  // namespace ibwire
