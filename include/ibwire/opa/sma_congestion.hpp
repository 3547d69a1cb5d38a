// Congestion control, which on Omni-Path is the SMA's. Masks of ports have port 0 in the lowest bit of their last byte.
#pragma once

#include <ibwire/opa/congestion.hpp>

namespace ibwire::opa {

struct CongestionInfo : Layout<CongestionInfo, 4> {
    static constexpr About     about{"CongestionInfo"};
    static constexpr Attribute attribute = smp_attribute(0x008B);
    static constexpr Usage     usage{.methods = {Method::get}, .short_names = "conginfo"};

    Field<Hex<u16>, 0, 16> congestion_info{this, "congestion_info", Summary::always};
    Field<u8, 16, 8>       control_table_cap{this, "control_table_cap", Summary::always};
    Field<u8, 24, 8>       congestion_log_length{this, "congestion_log_length"};
};

struct SwitchCongestionEvent : Layout<SwitchCongestionEvent, 16> {
    static constexpr About about{"SwitchCongestionEvent"};

    Field<Lid, 0, 32>  slid{this, "slid"};
    Field<Lid, 32, 32> dlid{this, "dlid"};
    Field<u8, 64, 5>   sc{this, "sc"};
    Reserved<69, 27>   reserved_69{this};
    Field<u32, 96, 32> timestamp{this, "timestamp"};
};

struct SwitchCongestionLog : Layout<SwitchCongestionLog, 1576> {
    static constexpr About     about{"SwitchCongestionLog"};
    static constexpr Attribute attribute = smp_attribute(0x008C);
    static constexpr Usage     usage{.methods = {Method::get}, .short_names = "swconglog"};

    Field<CongestionLogType, 0, 8>                       log_type{this, "log_type", Summary::always};
    Field<Hex<u8>, 8, 8>                                 congestion_flags{this, "congestion_flags"};
    Field<u16, 16, 16>                                   log_events_counter{this, "log_events_counter", Summary::always};
    Field<u32, 32, 32>                                   current_time_stamp{this, "current_time_stamp"};
    Field<Bytes, 64, 256>                                port_map{this, "port_map"};
    Field<Array<SwitchCongestionEvent, 128>, 320, 12288> entry_list{this, "entry_list"};
};

struct SwitchCongestionSetting : Layout<SwitchCongestionSetting, 76> {
    static constexpr About     about{"SwitchCongestionSetting"};
    static constexpr Attribute attribute = smp_attribute(0x008D);
    static constexpr Usage     usage{.short_names = "swcongset"};

    Field<Hex<u32>, 0, 32>   control_map{this, "control_map", Summary::always};
    Field<Bytes, 32, 256>    victim_mask{this, "victim_mask"};
    Field<Bytes, 288, 256>   credit_mask{this, "credit_mask"};
    Field<u8, 544, 4>        threshold{this, "threshold", Summary::always};
    Reserved<548, 4>         reserved_548{this};
    Field<u8, 552, 8>        packet_size{this, "packet_size"};
    Field<u8, 560, 4>        cs_threshold{this, "cs_threshold"};
    Reserved<564, 12>        reserved_564{this};
    Field<Hex<u16>, 576, 16> cs_return_delay{this, "cs_return_delay"};
    Field<u16, 592, 16>      marking_rate{this, "marking_rate"};
};

struct SwitchPortCongestionSetting : Layout<SwitchPortCongestionSetting, 4> {
    static constexpr About     about{"SwitchPortCongestionSetting"};
    static constexpr Attribute attribute = smp_attribute(0x008E);
    static constexpr Usage     usage{.modifier = per_port, .counted = Counted::packed_records, .short_names = "swportcong"};

    Field<bool, 0, 1>  valid{this, "valid"};
    Field<u8, 1, 1>    control_type{this, "control_type"};
    Reserved<2, 2>     reserved_2{this};
    Field<u8, 4, 4>    threshold{this, "threshold", Summary::always};
    Field<u8, 8, 8>    packet_size{this, "packet_size"};
    Field<u16, 16, 16> marking_rate{this, "marking_rate"};
};

struct HFICongestionEvent : Layout<HFICongestionEvent, 16> {
    static constexpr About about{"HFICongestionEvent", {}, "The QPNs are little-endian, as Linux writes them and opasmaquery reads them."};

    Field<LittleEndian<u32, 3>, 0, 24>  local_qp{this, "local_qp", Role::qpn};
    Field<LittleEndian<u32, 3>, 24, 24> remote_qp{this, "remote_qp", Role::qpn};
    Field<u8, 48, 5>                    sl{this, "sl"};
    Field<u8, 53, 3>                    service_type{this, "service_type"};
    Reserved<56, 8>                     reserved_56{this};
    Field<Lid, 64, 32>                  remote_lid{this, "remote_lid"};
    Field<u32, 96, 32>                  timestamp{this, "timestamp"};
};

/// Its map has a bit for each SL. SL 0 is the lowest bit of the first byte.
struct HFICongestionLog : Layout<HFICongestionLog, 1548> {
    static constexpr About     about{"HFICongestionLog"};
    static constexpr Attribute attribute = smp_attribute(0x008F);
    static constexpr Usage     usage{.methods = {Method::get}, .short_names = "hficonglog"};

    Field<CongestionLogType, 0, 8>                   log_type{this, "log_type", Summary::always};
    Field<Hex<u8>, 8, 8>                             congestion_flags{this, "congestion_flags"};
    Field<u16, 16, 16>                               threshold_event_counter{this, "threshold_event_counter", Summary::always};
    Field<u32, 32, 32>                               current_time_stamp{this, "current_time_stamp"};
    Field<Bytes, 64, 32>                             threshold_congestion_event_map{this, "threshold_congestion_event_map"};
    Field<Array<HFICongestionEvent, 128>, 96, 12288> entry_list{this, "entry_list"};
};

/// Entry n is for SL n.
struct HFICongestionSetting : Layout<HFICongestionSetting, 198> {
    static constexpr About     about{"HFICongestionSetting"};
    static constexpr Attribute attribute = smp_attribute(0x0090);
    static constexpr Usage     usage{.short_names = "hficongset"};

    Field<Hex<u32>, 0, 32>                         control_map{this, "control_map", Summary::always};
    Field<Hex<u16>, 32, 16>                        port_control{this, "port_control"};
    Field<Array<HFICongestionEntry, 48>, 48, 1536> entry_list{this, "entry_list"};
};

/// It has 64 entries for each block that the modifier counts.
struct HFICongestionControlTable : Layout<HFICongestionControlTable, 2> {
    static constexpr About     about{"HFICongestionControlTable"};
    static constexpr Attribute attribute = smp_attribute(0x0091);
    static constexpr Usage     usage{
            .modifier = {.block_bits = 0xFF, .count_bits = count_bits}, .counted = Counted::entries, .short_names = "hficongcon"};

    Field<u16, 0, 16>                               ccti_limit{this, "ccti_limit", Summary::always};
    Field<Array<CongestionControlEntry, 16>, 16, 0> entry_list{this, "entry_list"};

    static constexpr std::size_t block_size = 64 * CongestionControlEntry::wire_size;

    static constexpr std::size_t whole_size(auto /*self*/, u32 modifier) {
        return wire_size + Modifier::read(modifier, count_bits) * block_size;
    }
};

}  // namespace ibwire::opa
