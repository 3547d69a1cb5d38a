// The counters of one port, as the performance manager last read them. Data is counted in 8-byte flits.
#pragma once

#include <ibwire/opa/pa_images.hpp>

namespace ibwire::opa {

struct PaPortRequest : Layout<PaPortRequest, 40> {
    static constexpr About     about{"PaPortRequest"};
    static constexpr Attribute attribute = pa_request;

    Field<Lid, 0, 32>                   lid{this, "lid", Summary::always};
    Field<u8, 32, 8>                    port_number{this, "port_number", Summary::always};
    Reserved<40, 24>                    reserved_40{this};
    Field<Flags<PaCounterFlag>, 64, 32> counter_flags{this, "counter_flags", Summary::if_nonzero};
    Reserved<96, 96>                    reserved_96{this};
    Field<PaImageId, 192, 128>          image_id{this, "image_id", Summary::always};
};

struct PaPortCounters : Layout<PaPortCounters, 248> {
    static constexpr About     about{"PaPortCounters"};
    static constexpr Attribute attribute = pa_attribute(0x00A3);
    static constexpr Usage     usage{.methods = {Method::get}};
    using AskedBy = PaPortRequest;

    Field<Lid, 0, 32>                   lid{this, "lid", Summary::always};
    Field<u8, 32, 8>                    port_number{this, "port_number", Summary::always};
    Reserved<40, 24>                    reserved_40{this};
    Field<Flags<PaCounterFlag>, 64, 32> counter_flags{this, "counter_flags", Summary::if_nonzero};
    Reserved<96, 96>                    reserved_96{this};
    Field<PaImageId, 192, 128>          image_id{this, "image_id"};
    Field<u64, 320, 64>                 port_xmit_data{this, "port_xmit_data", Role::flit_counter, Summary::if_nonzero};
    Field<u64, 384, 64>                 port_rcv_data{this, "port_rcv_data", Role::flit_counter, Summary::if_nonzero};
    Field<u64, 448, 64>                 port_xmit_pkts{this, "port_xmit_pkts", Role::counter};
    Field<u64, 512, 64>                 port_rcv_pkts{this, "port_rcv_pkts", Role::counter};
    Field<u64, 576, 64>                 port_multicast_xmit_pkts{this, "port_multicast_xmit_pkts", Role::counter};
    Field<u64, 640, 64>                 port_multicast_rcv_pkts{this, "port_multicast_rcv_pkts", Role::counter};
    Field<u64, 704, 64>  local_link_integrity_errors{this, "local_link_integrity_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 768, 64>  fm_config_errors{this, "fm_config_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 832, 64>  port_rcv_errors{this, "port_rcv_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 896, 64>  excessive_buffer_overrun_errors{this, "excessive_buffer_overrun_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 960, 64>  port_rcv_constraint_errors{this, "port_rcv_constraint_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 1024, 64> port_rcv_switch_relay_errors{this, "port_rcv_switch_relay_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 1088, 64> port_xmit_discards{this, "port_xmit_discards", Role::error_counter, Summary::if_nonzero};
    Field<u64, 1152, 64> port_xmit_constraint_errors{this, "port_xmit_constraint_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 1216, 64> port_rcv_remote_physical_errors{this, "port_rcv_remote_physical_errors", Role::error_counter, Summary::if_nonzero};
    Field<u64, 1280, 64> sw_port_congestion{this, "sw_port_congestion", Role::counter};
    Field<u64, 1344, 64> port_xmit_wait{this, "port_xmit_wait", Role::counter};
    Field<u64, 1408, 64> port_rcv_fecn{this, "port_rcv_fecn", Role::counter};
    Field<u64, 1472, 64> port_rcv_becn{this, "port_rcv_becn", Role::counter};
    Field<u64, 1536, 64> port_xmit_time_cong{this, "port_xmit_time_cong", Role::counter};
    Field<u64, 1600, 64> port_xmit_wasted_bw{this, "port_xmit_wasted_bw", Role::counter};
    Field<u64, 1664, 64> port_xmit_wait_data{this, "port_xmit_wait_data", Role::counter};
    Field<u64, 1728, 64> port_rcv_bubble{this, "port_rcv_bubble", Role::counter};
    Field<u64, 1792, 64> port_mark_fecn{this, "port_mark_fecn", Role::counter};
    Field<u32, 1856, 32> link_error_recovery_counter{this, "link_error_recovery_counter", Role::error_counter, Summary::if_nonzero};
    Field<u32, 1888, 32> link_downed_counter{this, "link_downed_counter", Role::error_counter, Summary::if_nonzero};
    Field<u8, 1920, 8>   uncorrectable_errors{this, "uncorrectable_errors", Role::error_counter, Summary::if_nonzero};
    Field<u8, 1928, 4>   num_lanes_down{this, "num_lanes_down", Summary::if_nonzero};
    Reserved<1932, 1>    reserved_1932{this};
    Field<LinkQuality, 1933, 3> link_quality_indicator{this, "link_quality_indicator"};
    Reserved<1936, 48>          reserved_1936{this};
};

/// Clears the PA's user counters, and none in the port itself.
struct PaClearPortCounters : Layout<PaClearPortCounters, 20> {
    static constexpr About     about{"PaClearPortCounters"};
    static constexpr Attribute attribute = pa_attribute(0x00A4);
    static constexpr Usage     usage{.methods = {Method::set}};

    Field<Lid, 0, 32>                    lid{this, "lid", Summary::always};
    Field<u8, 32, 8>                     port_number{this, "port_number", Summary::always};
    Reserved<40, 88>                     reserved_40{this};
    Field<Flags<CounterSelect>, 128, 32> counter_select{this, "counter_select", Summary::always};
};

/// The same for every port.
struct PaClearAllPortCounters : Layout<PaClearAllPortCounters, 4> {
    static constexpr About     about{"PaClearAllPortCounters"};
    static constexpr Attribute attribute = pa_attribute(0x00A5);
    static constexpr Usage     usage{.methods = {Method::set}};

    Field<Flags<CounterSelect>, 0, 32> counter_select{this, "counter_select", Summary::always};
};

struct PaVFPortRequest : Layout<PaVFPortRequest, 112> {
    static constexpr About     about{"PaVFPortRequest"};
    static constexpr Attribute attribute = pa_request;

    Field<Lid, 0, 32>                   lid{this, "lid", Summary::always};
    Field<u8, 32, 8>                    port_number{this, "port_number", Summary::always};
    Reserved<40, 24>                    reserved_40{this};
    Field<Flags<PaCounterFlag>, 64, 32> counter_flags{this, "counter_flags", Summary::if_nonzero};
    Reserved<96, 96>                    reserved_96{this};
    Field<Text, 192, 512>               vf_name{this, "vf_name", Summary::always};
    Reserved<704, 64>                   reserved_704{this};
    Field<PaImageId, 768, 128>          image_id{this, "image_id", Summary::always};
};

/// The counters of the VLs that a virtual fabric has at a port.
struct PaVFPortCounters : Layout<PaVFPortCounters, 224> {
    static constexpr About about{
        "PaVFPortCounters", {}, "The manager and libopamgt have 64 bits for port_vf_xmit_discards, but swap and send only the low 16."};
    static constexpr Attribute attribute = pa_attribute(0x00B0);
    static constexpr Usage     usage{.methods = {Method::get}};
    using AskedBy = PaVFPortRequest;

    Field<Lid, 0, 32>                   lid{this, "lid", Summary::always};
    Field<u8, 32, 8>                    port_number{this, "port_number", Summary::always};
    Reserved<40, 24>                    reserved_40{this};
    Field<Flags<PaCounterFlag>, 64, 32> counter_flags{this, "counter_flags", Summary::if_nonzero};
    Reserved<96, 96>                    reserved_96{this};
    Field<Text, 192, 512>               vf_name{this, "vf_name", Summary::always};
    Reserved<704, 64>                   reserved_704{this};
    Field<PaImageId, 768, 128>          image_id{this, "image_id"};
    Field<u64, 896, 64>                 port_vf_xmit_data{this, "port_vf_xmit_data", Role::flit_counter, Summary::if_nonzero};
    Field<u64, 960, 64>                 port_vf_rcv_data{this, "port_vf_rcv_data", Role::flit_counter, Summary::if_nonzero};
    Field<u64, 1024, 64>                port_vf_xmit_pkts{this, "port_vf_xmit_pkts", Role::counter};
    Field<u64, 1088, 64>                port_vf_rcv_pkts{this, "port_vf_rcv_pkts", Role::counter};
    Field<u16, 1152, 16>                port_vf_xmit_discards{this, "port_vf_xmit_discards", Summary::if_nonzero};
    Reserved<1168, 48>                  reserved_1168{this};
    Field<u64, 1216, 64>                sw_port_vf_congestion{this, "sw_port_vf_congestion", Role::counter};
    Field<u64, 1280, 64>                port_vf_xmit_wait{this, "port_vf_xmit_wait", Role::counter};
    Field<u64, 1344, 64>                port_vf_rcv_fecn{this, "port_vf_rcv_fecn", Role::counter};
    Field<u64, 1408, 64>                port_vf_rcv_becn{this, "port_vf_rcv_becn", Role::counter};
    Field<u64, 1472, 64>                port_vf_xmit_time_cong{this, "port_vf_xmit_time_cong", Role::counter};
    Field<u64, 1536, 64>                port_vf_xmit_wasted_bw{this, "port_vf_xmit_wasted_bw", Role::counter};
    Field<u64, 1600, 64>                port_vf_xmit_wait_data{this, "port_vf_xmit_wait_data", Role::counter};
    Field<u64, 1664, 64>                port_vf_rcv_bubble{this, "port_vf_rcv_bubble", Role::counter};
    Field<u64, 1728, 64>                port_vf_mark_fecn{this, "port_vf_mark_fecn", Role::counter};
};

struct PaClearVFPortCounters : Layout<PaClearVFPortCounters, 96> {
    static constexpr About     about{"PaClearVFPortCounters"};
    static constexpr Attribute attribute = pa_attribute(0x00B1);
    static constexpr Usage     usage{.methods = {Method::set}};

    Field<Lid, 0, 32>                      lid{this, "lid", Summary::always};
    Field<u8, 32, 8>                       port_number{this, "port_number", Summary::always};
    Reserved<40, 88>                       reserved_40{this};
    Field<Text, 128, 512>                  vf_name{this, "vf_name", Summary::always};
    Reserved<640, 64>                      reserved_640{this};
    Field<Flags<VFCounterSelect>, 704, 32> counter_select{this, "counter_select", Summary::always};
    Reserved<736, 32>                      reserved_736{this};
};

}  // namespace ibwire::opa
