// A switch's settings and forwarding tables, and the SA's records of them.
#pragma once

#include <ibwire/core/view.hpp>
#include <ibwire/mad/attribute.hpp>

namespace ibwire {

struct SwitchInfo : Layout<SwitchInfo, 20> {
    static constexpr About     about{"SwitchInfo", "14.2.5.4"};
    static constexpr Attribute attribute{MgmtClass::subn, 0x0012};
    static constexpr Usage     usage{.short_names = "SI switch"};

    Field<u16, 0, 16>     linear_fdb_cap{this, "linear_fdb_cap"};
    Field<u16, 16, 16>    random_fdb_cap{this, "random_fdb_cap"};
    Field<u16, 32, 16>    multicast_fdb_cap{this, "multicast_fdb_cap"};
    Field<Lid, 48, 16>    linear_fdb_top{this, "linear_fdb_top", Summary::always};
    Field<u8, 64, 8>      default_port{this, "default_port"};
    Field<u8, 72, 8>      default_multicast_primary_port{this, "default_multicast_primary_port"};
    Field<u8, 80, 8>      default_multicast_not_primary_port{this, "default_multicast_not_primary_port"};
    Field<Timeout, 88, 5> life_time_value{this, "life_time_value"};
    Field<bool, 93, 1>    port_state_change{this, "port_state_change", Summary::if_nonzero};
    Field<u8, 94, 2>      optimized_sl_to_vl_mapping_programming{this, "optimized_sl_to_vl_mapping_programming"};
    Field<u16, 96, 16>    lids_per_port{this, "lids_per_port"};
    Field<u16, 112, 16>   partition_enforcement_cap{this, "partition_enforcement_cap"};
    Field<bool, 128, 1>   inbound_enforcement_cap{this, "inbound_enforcement_cap"};
    Field<bool, 129, 1>   outbound_enforcement_cap{this, "outbound_enforcement_cap"};
    Field<bool, 130, 1>   filter_raw_inbound_cap{this, "filter_raw_inbound_cap"};
    Field<bool, 131, 1>   filter_raw_outbound_cap{this, "filter_raw_outbound_cap"};
    Field<bool, 132, 1>   enhanced_port0{this, "enhanced_port0"};
    Reserved<133, 3>      reserved_133{this};
    Reserved<136, 8>      reserved_136{this};
    Field<Lid, 144, 16>   multicast_fdb_top{this, "multicast_fdb_top"};
};

/// The egress port of 64 LIDs.
struct LinearForwardingTable : Layout<LinearForwardingTable, 64> {
    static constexpr About     about{"LinearForwardingTable", "14.2.5.10"};
    static constexpr Attribute attribute{MgmtClass::subn, 0x0019};
    static constexpr Usage     usage{.modifier = Modifier::block, .short_names = "LFT"};

    Field<Array<u8, 8>, 0, 512> port_block{this, "port_block"};

    static constexpr u8 no_port = 0xFF;

    static constexpr Lid first_lid(u16 block) { return Lid{static_cast<u16>(block * 64U)}; }
};

struct LIDPort : Layout<LIDPort, 4> {
    static constexpr About about{"LIDPort"};

    Field<Lid, 0, 16>  lid{this, "lid"};
    Field<bool, 16, 1> valid{this, "valid"};
    Field<u8, 17, 3>   lmc{this, "lmc"};
    Reserved<20, 4>    reserved_20{this};
    Field<u8, 24, 8>   port{this, "port"};
};

struct RandomForwardingTable : Layout<RandomForwardingTable, 64> {
    static constexpr About     about{"RandomForwardingTable", "14.2.5.11"};
    static constexpr Attribute attribute{MgmtClass::subn, 0x001A};
    static constexpr Usage     usage{.modifier = Modifier::block};

    Field<Array<LIDPort, 32>, 0, 512> lid_port_block{this, "lid_port_block"};
};

/// For 32 multicast LIDs, a mask of the 16 ports from 16 * position on.
struct MulticastForwardingTable : Layout<MulticastForwardingTable, 64> {
    static constexpr About     about{"MulticastForwardingTable", "14.2.5.12"};
    static constexpr Attribute attribute{MgmtClass::subn, 0x001B};
    static constexpr Usage     usage{.short_names = "MFT"};

    Field<Array<Hex<u16>, 16>, 0, 512> port_mask_block{this, "port_mask_block"};

    static constexpr Lid first_lid(u16 block) { return Lid{static_cast<u16>(Lid::first_multicast.value() + block * 32U)}; }
};

struct SwitchInfoRecord : Layout<SwitchInfoRecord, 24> {
    static constexpr About     about{"SwitchInfoRecord", "15.2.5.5"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0x0014};
    static constexpr Usage     usage{.short_names = "SWIR switch"};

    Field<Lid, 0, 16>          lid{this, "lid", Summary::always};
    Reserved<16, 16>           reserved_16{this};
    Field<SwitchInfo, 32, 160> switch_info{this, "switch_info", Summary::always};
};

struct LinearForwardingTableRecord : Layout<LinearForwardingTableRecord, 72> {
    static constexpr About     about{"LinearForwardingTableRecord", "15.2.5.6"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0x0015};
    static constexpr Usage     usage{.short_names = "LFT LFTR LFTRecord"};

    Field<Lid, 0, 16>                     lid{this, "lid", Summary::always};
    Field<u16, 16, 16>                    block_num{this, "block_num", Summary::always};
    Reserved<32, 32>                      reserved_32{this};
    Field<LinearForwardingTable, 64, 512> linear_forwarding_table{this, "linear_forwarding_table"};
};

struct RandomForwardingTableRecord : Layout<RandomForwardingTableRecord, 72> {
    static constexpr About     about{"RandomForwardingTableRecord", "15.2.5.7"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0x0016};

    Field<Lid, 0, 16>                     lid{this, "lid", Summary::always};
    Field<u16, 16, 16>                    block_num{this, "block_num", Summary::always};
    Reserved<32, 32>                      reserved_32{this};
    Field<RandomForwardingTable, 64, 512> random_forwarding_table{this, "random_forwarding_table"};
};

struct MulticastForwardingTableRecord : Layout<MulticastForwardingTableRecord, 72> {
    static constexpr About     about{"MulticastForwardingTableRecord", "15.2.5.8"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0x0017};
    static constexpr Usage     usage{.short_names = "MFT MFTR MFTRecord"};

    Field<Lid, 0, 16>                        lid{this, "lid", Summary::always};
    Field<u8, 16, 4>                         position{this, "position", Summary::always};
    Reserved<20, 3>                          reserved_20{this};
    Field<u16, 23, 9>                        block_num{this, "block_num", Summary::always};
    Reserved<32, 32>                         reserved_32{this};
    Field<MulticastForwardingTable, 64, 512> multicast_forwarding_table{this, "multicast_forwarding_table"};
};

}  // namespace ibwire
