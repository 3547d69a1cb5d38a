// Congestion control settings. Masks of ports have port 0 in the lowest bit of their last byte.
#pragma once

#include <ibwire/ib/congestion.hpp>
#include <ibwire/opa/common.hpp>

namespace ibwire::opa {

struct CongestionInfoRecord : Layout<CongestionInfoRecord, 12> {
    static constexpr About     about{"CongestionInfoRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0091);
    static constexpr Usage     usage{.short_names = "conginfo"};

    Field<Lid, 0, 32>       lid{this, "lid", Summary::always};
    Reserved<32, 32>        reserved_32{this};
    Field<Hex<u16>, 64, 16> congestion_info{this, "congestion_info", MaskBits{0}, Summary::always};
    Field<u8, 80, 8>        control_table_cap{this, "control_table_cap", MaskBits{0}};
    Field<u8, 88, 8>        congestion_log_length{this, "congestion_log_length", MaskBits{0}};
};

struct SwitchCongestionSettingRecord : Layout<SwitchCongestionSettingRecord, 84> {
    static constexpr About     about{"SwitchCongestionSettingRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0092);
    static constexpr Usage     usage{.short_names = "swcongset"};

    Field<Lid, 0, 32>        lid{this, "lid", Summary::always};
    Reserved<32, 32>         reserved_32{this};
    Field<Hex<u32>, 64, 32>  control_map{this, "control_map", Summary::always};
    Field<Bytes, 96, 256>    victim_mask{this, "victim_mask"};
    Field<Bytes, 352, 256>   credit_mask{this, "credit_mask"};
    Field<u8, 608, 4>        threshold{this, "threshold", Summary::always};
    Reserved<612, 4>         reserved_612{this};
    Field<u8, 616, 8>        packet_size{this, "packet_size"};
    Field<u8, 624, 4>        cs_threshold{this, "cs_threshold"};
    Reserved<628, 12>        reserved_628{this};
    Field<Hex<u16>, 640, 16> cs_return_delay{this, "cs_return_delay"};
    Field<u16, 656, 16>      marking_rate{this, "marking_rate"};
    Selectable               selectable{this, {{"lid", 0}}};
};

struct SwitchPortCongestionSettingRecord : Layout<SwitchPortCongestionSettingRecord, 12> {
    static constexpr About     about{"SwitchPortCongestionSettingRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0093);
    static constexpr Usage     usage{.short_names = "swportcong"};

    Field<Lid, 0, 32>  lid{this, "lid", Summary::always};
    Field<u8, 32, 8>   port{this, "port", Summary::always};
    Reserved<40, 24>   reserved_40{this};
    Field<bool, 64, 1> valid{this, "valid"};
    Field<u8, 65, 1>   control_type{this, "control_type"};
    Reserved<66, 2>    reserved_66{this};
    Field<u8, 68, 4>   threshold{this, "threshold", Summary::always};
    Field<u8, 72, 8>   packet_size{this, "packet_size"};
    Field<u16, 80, 16> marking_rate{this, "marking_rate"};
    Selectable         selectable{this, {{"lid", 0}, {"port", 1}}};
};

struct HFICongestionEntry : Layout<HFICongestionEntry, 6> {
    static constexpr About about{"HFICongestionEntry"};

    Field<u8, 0, 8>    ccti_increase{this, "ccti_increase"};
    Reserved<8, 8>     reserved_8{this};
    Field<u16, 16, 16> ccti_timer{this, "ccti_timer"};
    Field<u8, 32, 8>   trigger_threshold{this, "trigger_threshold"};
    Field<u8, 40, 8>   ccti_min{this, "ccti_min"};
};

/// Entry n is for SL n.
struct HFICongestionSettingRecord : Layout<HFICongestionSettingRecord, 206> {
    static constexpr About     about{"HFICongestionSettingRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0094);
    static constexpr Usage     usage{.short_names = "hficongset"};

    Field<Lid, 0, 32>                               lid{this, "lid", Summary::always};
    Reserved<32, 32>                                reserved_32{this};
    Field<Hex<u32>, 64, 32>                         control_map{this, "control_map", MaskBits{0}, Summary::always};
    Field<Hex<u16>, 96, 16>                         port_control{this, "port_control", MaskBits{0}};
    Field<Array<HFICongestionEntry, 48>, 112, 1536> entry_list{this, "entry_list", MaskBits{0}};
};

struct HFICongestionControlTableRecord : Layout<HFICongestionControlTableRecord, 138> {
    static constexpr About     about{"HFICongestionControlTableRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0095);
    static constexpr Usage     usage{.short_names = "hficongcon"};

    Field<Lid, 0, 32>                                  lid{this, "lid", Summary::always};
    Field<u16, 32, 16>                                 block_num{this, "block_num", Summary::always};
    Reserved<48, 16>                                   reserved_48{this};
    Field<u16, 64, 16>                                 ccti_limit{this, "ccti_limit", MaskBits{0}};
    Field<Array<CongestionControlEntry, 16>, 80, 1024> entry_list{this, "entry_list", MaskBits{0}};
};

}  // namespace ibwire::opa
