// Congestion control. Masks of ports have port 0 in the lowest bit of their last byte.
#pragma once

#include <ibwire/core/view.hpp>
#include <ibwire/mad/attribute.hpp>

namespace ibwire {

struct CongestionInfo : Layout<CongestionInfo, 3> {
    static constexpr About     about{"CongestionInfo"};
    static constexpr Attribute attribute{MgmtClass::congestion, 0x0011};
    static constexpr Usage     usage{.short_names = "CI"};

    Field<Hex<u16>, 0, 16> congestion_info{this, "congestion_info", Summary::always};
    Field<u8, 16, 8>       control_table_cap{this, "control_table_cap", Summary::always};
};

struct CongestionKeyInfo : Layout<CongestionKeyInfo, 14> {
    static constexpr About     about{"CongestionKeyInfo"};
    static constexpr Attribute attribute{MgmtClass::congestion, 0x0012};
    static constexpr Usage     usage{.short_names = "CK"};

    Field<Secret<Hex<u64>>, 0, 64> cc_key{this, "cc_key"};
    Field<bool, 64, 1>             cc_key_protect_bit{this, "cc_key_protect_bit"};
    Reserved<65, 15>               reserved_65{this};
    Field<u16, 80, 16>             cc_key_lease_period{this, "cc_key_lease_period"};
    Field<u16, 96, 16>             cc_key_violations{this, "cc_key_violations", Summary::if_nonzero};
};

struct SwitchCongestionEvent : Layout<SwitchCongestionEvent, 12> {
    static constexpr About about{"SwitchCongestionEvent"};

    Field<Lid, 0, 16>  slid{this, "slid"};
    Field<Lid, 16, 16> dlid{this, "dlid"};
    Field<u8, 32, 4>   sl{this, "sl"};
    Reserved<36, 28>   reserved_36{this};
    Field<u32, 64, 32> timestamp{this, "timestamp"};
};

struct SwitchCongestionLog : Layout<SwitchCongestionLog, 218> {
    static constexpr About about{"SwitchCongestionLog"};

    Field<u16, 0, 16>                                  log_events_counter{this, "log_events_counter", Summary::always};
    Field<u32, 16, 32>                                 current_time_stamp{this, "current_time_stamp"};
    Field<Bytes, 48, 256>                              port_map{this, "port_map"};
    Field<Array<SwitchCongestionEvent, 96>, 304, 1440> entry_list{this, "entry_list"};
};

struct CACongestionEvent : Layout<CACongestionEvent, 16> {
    static constexpr About about{
        "CACongestionEvent", {}, "Follows libibmad. OpenSM has the SL and the remote LID elsewhere, and no local LID."};

    Field<u32, 0, 24>  local_qp{this, "local_qp", Role::qpn};
    Field<u8, 24, 4>   sl{this, "sl"};
    Field<u8, 28, 4>   service_type{this, "service_type"};
    Field<u32, 32, 24> remote_qp{this, "remote_qp", Role::qpn};
    Reserved<56, 8>    reserved_56{this};
    Field<Lid, 64, 16> local_lid{this, "local_lid"};
    Field<Lid, 80, 16> remote_lid{this, "remote_lid"};
    Field<u32, 96, 32> timestamp{this, "timestamp"};
};

struct CACongestionLog : Layout<CACongestionLog, 218> {
    static constexpr About about{"CACongestionLog"};

    Field<u16, 0, 16>                              threshold_event_counter{this, "threshold_event_counter", Summary::always};
    Field<Hex<u16>, 16, 16>                        threshold_congestion_event_map{this, "threshold_congestion_event_map"};
    Reserved<32, 16>                               reserved_32{this};
    Field<u32, 48, 32>                             current_time_stamp{this, "current_time_stamp"};
    Field<Array<CACongestionEvent, 128>, 80, 1664> entry_list{this, "entry_list"};
};

enum class CongestionLogType : u8 { switch_ = 1, channel_adapter = 2 };

inline constexpr Name congestion_log_type_names[] = {
    {CongestionLogType::switch_, "Switch"},
    {CongestionLogType::channel_adapter, "CA"},
};
constexpr Names names_of(CongestionLogType /*tag*/) { return congestion_log_type_names; }

/// Too long for the class's data area, so it starts right after the CC_Key.
struct CongestionLog : Layout<CongestionLog, 220> {
    static constexpr About     about{"CongestionLog"};
    static constexpr Attribute attribute{MgmtClass::congestion, 0x0013, Dialect::infiniband, 32};
    static constexpr Usage     usage{.short_names = "CL"};

    Field<CongestionLogType, 0, 8> log_type{this, "log_type", Summary::always};
    Field<Hex<u8>, 8, 8>           congestion_flags{this, "congestion_flags"};
    Field<Overlay, 16, 1744>       log{this, "log", Summary::always};

    static constexpr const RecordInfo* overlay(auto self) {
        switch (self.get(&CongestionLog::log_type)) {
        case CongestionLogType::switch_: return info_of<SwitchCongestionLog>();
        case CongestionLogType::channel_adapter: return info_of<CACongestionLog>();
        default: return nullptr;
        }
    }
};

struct SwitchCongestionSetting : Layout<SwitchCongestionSetting, 76> {
    static constexpr About     about{"SwitchCongestionSetting"};
    static constexpr Attribute attribute{MgmtClass::congestion, 0x0014};
    static constexpr Usage     usage{.short_names = "SS"};

    Field<Hex<u32>, 0, 32>   control_map{this, "control_map", Summary::always};
    Field<Bytes, 32, 256>    victim_mask{this, "victim_mask"};
    Field<Bytes, 288, 256>   credit_mask{this, "credit_mask"};
    Field<u8, 544, 4>        threshold{this, "threshold", Summary::always};
    Reserved<548, 4>         reserved_548{this};
    Field<u8, 552, 8>        packet_size{this, "packet_size"};
    Field<u8, 560, 4>        cs_threshold{this, "cs_threshold"};
    Reserved<564, 12>        reserved_564{this};
    Field<Hex<u16>, 576, 16> cs_return_delay{this, "cs_return_delay"};
    Field<u16, 592, 16>      marking_rate{this, "marking_rate", Summary::always};
};

struct SwitchPortCongestionElement : Layout<SwitchPortCongestionElement, 4> {
    static constexpr About about{"SwitchPortCongestionElement"};

    Field<bool, 0, 1>  valid{this, "valid"};
    Field<u8, 1, 1>    control_type{this, "control_type"};
    Reserved<2, 2>     reserved_2{this};
    Field<u8, 4, 4>    threshold{this, "threshold"};
    Field<u8, 8, 8>    packet_size{this, "packet_size"};
    Field<u16, 16, 16> cong_parm{this, "cong_parm"};
};

struct SwitchPortCongestionSetting : Layout<SwitchPortCongestionSetting, 128> {
    static constexpr About     about{"SwitchPortCongestionSetting"};
    static constexpr Attribute attribute{MgmtClass::congestion, 0x0015};
    static constexpr Usage     usage{.modifier = Modifier::block, .short_names = "SP"};

    Field<Array<SwitchPortCongestionElement, 32>, 0, 1024> block{this, "block"};
};

struct CACongestionEntry : Layout<CACongestionEntry, 8> {
    static constexpr About about{"CACongestionEntry"};

    Field<u16, 0, 16> ccti_timer{this, "ccti_timer"};
    Field<u8, 16, 8>  ccti_increase{this, "ccti_increase"};
    Field<u8, 24, 8>  trigger_threshold{this, "trigger_threshold"};
    Field<u8, 32, 8>  ccti_min{this, "ccti_min"};
    Reserved<40, 24>  reserved_40{this};
};

/// Entry n is for SL n.
struct CACongestionSetting : Layout<CACongestionSetting, 132> {
    static constexpr About     about{"CACongestionSetting"};
    static constexpr Attribute attribute{MgmtClass::congestion, 0x0016};
    static constexpr Usage     usage{.short_names = "CS"};

    Field<Hex<u16>, 0, 16>                        port_control{this, "port_control", Summary::always};
    Field<Hex<u16>, 16, 16>                       control_map{this, "control_map", Summary::always};
    Field<Array<CACongestionEntry, 64>, 32, 1024> entry_list{this, "entry_list"};
};

struct CongestionControlEntry : Layout<CongestionControlEntry, 2> {
    static constexpr About about{"CongestionControlEntry"};

    Field<u8, 0, 2>   cct_shift{this, "cct_shift"};
    Field<u16, 2, 14> cct_multiplier{this, "cct_multiplier"};
};

struct CongestionControlTable : Layout<CongestionControlTable, 132> {
    static constexpr About     about{"CongestionControlTable"};
    static constexpr Attribute attribute{MgmtClass::congestion, 0x0017};
    static constexpr Usage     usage{.modifier = Modifier::block, .short_names = "CT"};

    Field<u16, 0, 16>                                  ccti_limit{this, "ccti_limit", Summary::always};
    Reserved<16, 16>                                   reserved_16{this};
    Field<Array<CongestionControlEntry, 16>, 32, 1024> entry_list{this, "entry_list"};
};

struct TimeStamp : Layout<TimeStamp, 4> {
    static constexpr About     about{"TimeStamp"};
    static constexpr Attribute attribute{MgmtClass::congestion, 0x0018};
    static constexpr Usage     usage{.short_names = "TI"};

    Field<u32, 0, 32> time_stamp{this, "time_stamp", Summary::always};
};

}  // namespace ibwire
