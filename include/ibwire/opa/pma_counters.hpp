// The counters of a node's performance agent (PMA). They stop at their maximum, and data is counted in 8-byte flits.
#pragma once

#include <ibwire/opa/common.hpp>
#include <ibwire/opa/counter_codes.hpp>
#include <ibwire/opa/port_set.hpp>

namespace ibwire::opa {

constexpr Attribute pma_attribute(u16 id) { return {MgmtClass::perf, id, Dialect::omni_path}; }

/// The top byte of the modifier is the number of ports in the reply.
constexpr Usage pma_usage(Methods methods, std::string_view short_names = {}) {
    return {.methods = methods, .modifier = {.count_bits = 0xFF00'0000}, .counted = Counted::entries, .short_names = short_names};
}

/// A `vl_select_mask` for every VL that has counters: 0 to 7, and 15.
inline constexpr u32 every_vl = 0x80FF;

/// How many entries a `vl_select_mask` asks for. They come in the order of their VLs.
constexpr std::size_t vl_count(u32 mask) { return static_cast<std::size_t>(std::popcount(mask)); }

/// On a host, port 0 stands for the one that the request came in by.
struct PortStatusRequest : Layout<PortStatusRequest, 8> {
    static constexpr About     about{"PortStatusRequest"};
    static constexpr Attribute attribute = pma_attribute(0x0040);
    static constexpr Usage     usage = pma_usage({Method::get});

    Field<u8, 0, 8>         port_number{this, "port_number", Role::port, Summary::always};
    Reserved<8, 24>         reserved_8{this};
    Field<Hex<u32>, 32, 32> vl_select_mask{this, "vl_select_mask", Role::vl_mask, Summary::if_nonzero};
};

struct VLStatus : Layout<VLStatus, 112> {
    static constexpr About about{"VLStatus"};

    Field<u64, 0, 64>   vl_xmit_data{this, "vl_xmit_data", Role::flit_counter, Summary::if_nonzero};
    Field<u64, 64, 64>  vl_rcv_data{this, "vl_rcv_data", Role::flit_counter, Summary::if_nonzero};
    Field<u64, 128, 64> vl_xmit_pkts{this, "vl_xmit_pkts", Role::counter};
    Field<u64, 192, 64> vl_rcv_pkts{this, "vl_rcv_pkts", Role::counter};
    Field<u64, 256, 64> vl_xmit_wait{this, "vl_xmit_wait", Role::counter};
    Field<u64, 320, 64> vl_congestion{this, "vl_congestion", Role::counter};
    Field<u64, 384, 64> vl_rcv_fecn{this, "vl_rcv_fecn", Role::counter};
    Field<u64, 448, 64> vl_rcv_becn{this, "vl_rcv_becn", Role::counter};
    Field<u64, 512, 64> vl_xmit_time_cong{this, "vl_xmit_time_cong", Role::counter};
    Field<u64, 576, 64> vl_xmit_wasted_bw{this, "vl_xmit_wasted_bw", Role::counter};
    Field<u64, 640, 64> vl_xmit_wait_data{this, "vl_xmit_wait_data", Role::counter};
    Field<u64, 704, 64> vl_rcv_bubble{this, "vl_rcv_bubble", Role::counter};
    Field<u64, 768, 64> vl_mark_fecn{this, "vl_mark_fecn", Role::counter};
    Field<u64, 832, 64> vl_xmit_discards{this, "vl_xmit_discards", Role::error_counter, Summary::if_nonzero};
};

/// Every counter of one port.
struct PortStatus : Layout<PortStatus, 216> {
    static constexpr About     about{"PortStatus"};
    static constexpr Attribute attribute = pma_attribute(0x0040);
    static constexpr Usage     usage = pma_usage({Method::get}, "counters getportstatus");
    using AskedBy = PortStatusRequest;

    Field<u8, 0, 8>         port_number{this, "port_number", Role::port, Summary::always};
    Reserved<8, 24>         reserved_8{this};
    Field<Hex<u32>, 32, 32> vl_select_mask{this, "vl_select_mask", Role::vl_mask, Summary::if_nonzero};
    Field<u64, 64, 64>      port_xmit_data{this, "port_xmit_data", Role::flit_counter, Summary::if_nonzero};
    Field<u64, 128, 64>     port_rcv_data{this, "port_rcv_data", Role::flit_counter, Summary::if_nonzero};
    Field<u64, 192, 64>     port_xmit_pkts{this, "port_xmit_pkts", Role::counter};
    Field<u64, 256, 64>     port_rcv_pkts{this, "port_rcv_pkts", Role::counter};
    Field<u64, 320, 64>     port_multicast_xmit_pkts{this, "port_multicast_xmit_pkts", Role::counter};
    Field<u64, 384, 64>     port_multicast_rcv_pkts{this, "port_multicast_rcv_pkts", Role::counter};
    Field<u64, 448, 64>     port_xmit_wait{this, "port_xmit_wait", Role::counter};
    Field<u64, 512, 64>     sw_port_congestion{this, "sw_port_congestion", Role::counter};
    Field<u64, 576, 64>     port_rcv_fecn{this, "port_rcv_fecn", Role::counter};
    Field<u64, 640, 64>     port_rcv_becn{this, "port_rcv_becn", Role::counter};
    Field<u64, 704, 64>     port_xmit_time_cong{this, "port_xmit_time_cong", Role::counter};
    Field<u64, 768, 64>     port_xmit_wasted_bw{this, "port_xmit_wasted_bw", Role::counter};
    Field<u64, 832, 64>     port_xmit_wait_data{this, "port_xmit_wait_data", Role::counter};
    Field<u64, 896, 64>     port_rcv_bubble{this, "port_rcv_bubble", Role::counter};
    Field<u64, 960, 64>     port_mark_fecn{this, "port_mark_fecn", Role::counter};
    Field<u64, 1024, 64>    port_rcv_constraint_errors{this, "port_rcv_constraint_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 1088, 64>    port_rcv_switch_relay_errors{this, "port_rcv_switch_relay_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 1152, 64>    port_xmit_discards{this, "port_xmit_discards", Role::error_counter, Summary::if_nonzero};
    Field<u64, 1216, 64>    port_xmit_constraint_errors{this, "port_xmit_constraint_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 1280, 64> port_rcv_remote_physical_errors{this, "port_rcv_remote_physical_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 1344, 64> local_link_integrity_errors{this, "local_link_integrity_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 1408, 64> port_rcv_errors{this, "port_rcv_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 1472, 64> excessive_buffer_overrun_errors{this, "excessive_buffer_overrun_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 1536, 64> fm_config_errors{this, "fm_config_errors", Role::error_counter, Summary::if_nonzero};
    Field<u32, 1600, 32> link_error_recovery_counter{this, "link_error_recovery_counter", Role::error_counter, Summary::if_nonzero};
    Field<u32, 1632, 32> link_downed_counter{this, "link_downed_counter", Role::error_counter, Summary::if_nonzero};
    Field<u8, 1664, 8>   uncorrectable_errors{this, "uncorrectable_errors", Role::error_counter, Summary::if_nonzero};
    Reserved<1672, 5>    reserved_1672{this};
    Field<LinkQuality, 1677, 3>          link_quality_indicator{this, "link_quality_indicator", Summary::always};
    Reserved<1680, 48>                   reserved_1680{this};
    Field<Array<VLStatus, 896>, 1728, 0> vls{this, "vls"};

    static constexpr Tail tail(auto self) { return {.count = vl_count(self.get(&PortStatus::vl_select_mask))}; }
};

/// Clears counters of some ports, and the same counters of all their VLs. The count in its modifier is always 1.
struct ClearPortStatus : Layout<ClearPortStatus, 36> {
    static constexpr About     about{"ClearPortStatus"};
    static constexpr Attribute attribute = pma_attribute(0x0041);
    static constexpr Usage     usage = pma_usage({Method::set});

    Field<Array<Hex<u64>, 64>, 0, 256>   port_select_mask{this, "port_select_mask", Role::port_mask, Summary::always};
    Field<Flags<CounterSelect>, 256, 32> counter_select{this, "counter_select", Summary::always};
};

/// A resolution of n, if not 0, drops low bits of its counter from `port_error_counter_summary`: n + 8 of the first, n + 2 of the second.
struct DataCountersRequest : Layout<DataCountersRequest, 40> {
    static constexpr About     about{"DataCountersRequest"};
    static constexpr Attribute attribute = pma_attribute(0x0042);
    static constexpr Usage     usage = pma_usage({Method::get});

    Field<Array<Hex<u64>, 64>, 0, 256> port_select_mask{this, "port_select_mask", Role::port_mask, Summary::always};
    Field<Hex<u32>, 256, 32>           vl_select_mask{this, "vl_select_mask", Role::vl_mask, Summary::if_nonzero};
    Reserved<288, 24>                  reserved_288{this};
    Field<u8, 312, 4>                  local_link_integrity_resolution{this, "local_link_integrity_resolution"};
    Field<u8, 316, 4>                  link_error_recovery_resolution{this, "link_error_recovery_resolution"};
};

struct VLDataCounters : Layout<VLDataCounters, 104> {
    static constexpr About about{"VLDataCounters"};

    Field<u64, 0, 64>   vl_xmit_data{this, "vl_xmit_data", Role::flit_counter, Summary::if_nonzero};
    Field<u64, 64, 64>  vl_rcv_data{this, "vl_rcv_data", Role::flit_counter, Summary::if_nonzero};
    Field<u64, 128, 64> vl_xmit_pkts{this, "vl_xmit_pkts", Role::counter};
    Field<u64, 192, 64> vl_rcv_pkts{this, "vl_rcv_pkts", Role::counter};
    Field<u64, 256, 64> vl_xmit_wait{this, "vl_xmit_wait", Role::counter};
    Field<u64, 320, 64> vl_congestion{this, "vl_congestion", Role::counter};
    Field<u64, 384, 64> vl_rcv_fecn{this, "vl_rcv_fecn", Role::counter};
    Field<u64, 448, 64> vl_rcv_becn{this, "vl_rcv_becn", Role::counter};
    Field<u64, 512, 64> vl_xmit_time_cong{this, "vl_xmit_time_cong", Role::counter};
    Field<u64, 576, 64> vl_xmit_wasted_bw{this, "vl_xmit_wasted_bw", Role::counter};
    Field<u64, 640, 64> vl_xmit_wait_data{this, "vl_xmit_wait_data", Role::counter};
    Field<u64, 704, 64> vl_rcv_bubble{this, "vl_rcv_bubble", Role::counter};
    Field<u64, 768, 64> vl_mark_fecn{this, "vl_mark_fecn", Role::counter};
};

/// `port_error_counter_summary` is the sum of the port's error counters, which need reading only when it has changed.
struct DataCountersOfPort : Layout<DataCountersOfPort, 136> {
    static constexpr About about{"DataCountersOfPort"};

    Field<u8, 0, 8>           port_number{this, "port_number", Role::port, Summary::always};
    Reserved<8, 53>           reserved_8{this};
    Field<LinkQuality, 61, 3> link_quality_indicator{this, "link_quality_indicator"};
    Field<u64, 64, 64>        port_xmit_data{this, "port_xmit_data", Role::flit_counter, Summary::if_nonzero};
    Field<u64, 128, 64>       port_rcv_data{this, "port_rcv_data", Role::flit_counter, Summary::if_nonzero};
    Field<u64, 192, 64>       port_xmit_pkts{this, "port_xmit_pkts", Role::counter};
    Field<u64, 256, 64>       port_rcv_pkts{this, "port_rcv_pkts", Role::counter};
    Field<u64, 320, 64>       port_multicast_xmit_pkts{this, "port_multicast_xmit_pkts", Role::counter};
    Field<u64, 384, 64>       port_multicast_rcv_pkts{this, "port_multicast_rcv_pkts", Role::counter};
    Field<u64, 448, 64>       port_xmit_wait{this, "port_xmit_wait", Role::counter};
    Field<u64, 512, 64>       sw_port_congestion{this, "sw_port_congestion", Role::counter};
    Field<u64, 576, 64>       port_rcv_fecn{this, "port_rcv_fecn", Role::counter};
    Field<u64, 640, 64>       port_rcv_becn{this, "port_rcv_becn", Role::counter};
    Field<u64, 704, 64>       port_xmit_time_cong{this, "port_xmit_time_cong", Role::counter};
    Field<u64, 768, 64>       port_xmit_wasted_bw{this, "port_xmit_wasted_bw", Role::counter};
    Field<u64, 832, 64>       port_xmit_wait_data{this, "port_xmit_wait_data", Role::counter};
    Field<u64, 896, 64>       port_rcv_bubble{this, "port_rcv_bubble", Role::counter};
    Field<u64, 960, 64>       port_mark_fecn{this, "port_mark_fecn", Role::counter};
    Field<u64, 1024, 64>      port_error_counter_summary{this, "port_error_counter_summary", Role::counter, Summary::if_nonzero};
    Field<Array<VLDataCounters, 832>, 1088, 0> vls{this, "vls"};
};

/// The traffic of several ports.
struct DataPortCounters : Layout<DataPortCounters, 40> {
    static constexpr About     about{"DataPortCounters"};
    static constexpr Attribute attribute = pma_attribute(0x0042);
    static constexpr Usage     usage = pma_usage({Method::get}, "getdatacounters");
    using AskedBy = DataCountersRequest;

    Field<Array<Hex<u64>, 64>, 0, 256>             port_select_mask{this, "port_select_mask", Role::port_mask};
    Field<Hex<u32>, 256, 32>                       vl_select_mask{this, "vl_select_mask", Role::vl_mask, Summary::if_nonzero};
    Reserved<288, 24>                              reserved_288{this};
    Field<u8, 312, 4>                              local_link_integrity_resolution{this, "local_link_integrity_resolution"};
    Field<u8, 316, 4>                              link_error_recovery_resolution{this, "link_error_recovery_resolution"};
    Field<Array<DataCountersOfPort, 1088>, 320, 0> port_entries{this, "port_entries", Summary::always};

    static constexpr Tail tail(auto self) {
        const std::size_t vls = vl_count(self.get(&DataPortCounters::vl_select_mask));
        return {PortSet::of(self.get(&DataPortCounters::port_select_mask)).size(),
                DataCountersOfPort::wire_size + vls * VLDataCounters::wire_size};
    }
};

struct ErrorCountersRequest : Layout<ErrorCountersRequest, 40> {
    static constexpr About     about{"ErrorCountersRequest"};
    static constexpr Attribute attribute = pma_attribute(0x0043);
    static constexpr Usage     usage = pma_usage({Method::get});

    Field<Array<Hex<u64>, 64>, 0, 256> port_select_mask{this, "port_select_mask", Role::port_mask, Summary::always};
    Field<Hex<u32>, 256, 32>           vl_select_mask{this, "vl_select_mask", Role::vl_mask, Summary::if_nonzero};
    Reserved<288, 32>                  reserved_288{this};
};

struct VLErrorCounters : Layout<VLErrorCounters, 8> {
    static constexpr About about{"VLErrorCounters"};

    Field<u64, 0, 64> vl_xmit_discards{this, "vl_xmit_discards", Role::error_counter, Summary::if_nonzero};
};

struct ErrorCountersOfPort : Layout<ErrorCountersOfPort, 96> {
    static constexpr About about{"ErrorCountersOfPort"};

    Field<u8, 0, 8>     port_number{this, "port_number", Role::port, Summary::always};
    Reserved<8, 56>     reserved_8{this};
    Field<u64, 64, 64>  port_rcv_constraint_errors{this, "port_rcv_constraint_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 128, 64> port_rcv_switch_relay_errors{this, "port_rcv_switch_relay_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 192, 64> port_xmit_discards{this, "port_xmit_discards", Role::error_counter, Summary::if_nonzero};
    Field<u64, 256, 64> port_xmit_constraint_errors{this, "port_xmit_constraint_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 320, 64> port_rcv_remote_physical_errors{this, "port_rcv_remote_physical_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 384, 64> local_link_integrity_errors{this, "local_link_integrity_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 448, 64> port_rcv_errors{this, "port_rcv_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 512, 64> excessive_buffer_overrun_errors{this, "excessive_buffer_overrun_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 576, 64> fm_config_errors{this, "fm_config_errors", Role::error_counter, Summary::if_nonzero};
    Field<u32, 640, 32> link_error_recovery_counter{this, "link_error_recovery_counter", Role::error_counter, Summary::if_nonzero};
    Field<u32, 672, 32> link_downed_counter{this, "link_downed_counter", Role::error_counter, Summary::if_nonzero};
    Field<u8, 704, 8>   uncorrectable_errors{this, "uncorrectable_errors", Role::error_counter, Summary::if_nonzero};
    Reserved<712, 56>   reserved_712{this};
    Field<Array<VLErrorCounters, 64>, 768, 0> vls{this, "vls"};
};

/// The errors of several ports.
struct ErrorPortCounters : Layout<ErrorPortCounters, 40> {
    static constexpr About     about{"ErrorPortCounters"};
    static constexpr Attribute attribute = pma_attribute(0x0043);
    static constexpr Usage     usage = pma_usage({Method::get}, "geterrorcounters");
    using AskedBy = ErrorCountersRequest;

    Field<Array<Hex<u64>, 64>, 0, 256>             port_select_mask{this, "port_select_mask", Role::port_mask};
    Field<Hex<u32>, 256, 32>                       vl_select_mask{this, "vl_select_mask", Role::vl_mask, Summary::if_nonzero};
    Reserved<288, 32>                              reserved_288{this};
    Field<Array<ErrorCountersOfPort, 768>, 320, 0> port_entries{this, "port_entries", Summary::always};

    static constexpr Tail tail(auto self) {
        const std::size_t vls = vl_count(self.get(&ErrorPortCounters::vl_select_mask));
        return {PortSet::of(self.get(&ErrorPortCounters::port_select_mask)).size(),
                ErrorCountersOfPort::wire_size + vls * VLErrorCounters::wire_size};
    }
};

}  // namespace ibwire::opa
