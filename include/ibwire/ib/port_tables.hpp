// A port's tables of GUIDs, partitions and virtual lanes. The attribute modifier picks the block.
#pragma once

#include <ibwire/core/view.hpp>
#include <ibwire/mad/attribute.hpp>

namespace ibwire {

struct GUIDInfo : Layout<GUIDInfo, 64> {
    static constexpr About     about{"GUIDInfo", "14.2.5.5"};
    static constexpr Attribute attribute{MgmtClass::subn, 0x0014};
    static constexpr Usage     usage{.modifier = Modifier::block, .short_names = "GI GUIDs"};

    Field<Array<Guid, 64>, 0, 512> guid_block{this, "guid_block", MaskBits{8}};
};

struct PKeyTable : Layout<PKeyTable, 64> {
    static constexpr About     about{"PKeyTable", "14.2.5.7"};
    static constexpr Attribute attribute{MgmtClass::subn, 0x0016};
    static constexpr Usage     usage{.modifier = Modifier::port_and_block, .short_names = "PKeys"};

    Field<Array<PKey, 16>, 0, 512> p_key_block{this, "p_key_block"};
};

/// Entry n is the VL of SL n. VL 15 drops the packet.
struct SLtoVLMappingTable : Layout<SLtoVLMappingTable, 8> {
    static constexpr About     about{"SLtoVLMappingTable", "14.2.5.8"};
    static constexpr Attribute attribute{MgmtClass::subn, 0x0017};
    static constexpr Usage     usage{.modifier = Modifier::two_ports, .short_names = "SL2VL SL2VLTable"};

    Field<Array<u8, 4>, 0, 64> sl_to_vl{this, "sl_to_vl"};
};

struct VLWeight : Layout<VLWeight, 2> {
    static constexpr About about{"VLWeight"};

    Reserved<0, 4>  reserved_0{this};
    Field<u8, 4, 4> vl{this, "vl"};
    Field<u8, 8, 8> weight{this, "weight"};
};

struct VLArbitrationTable : Layout<VLArbitrationTable, 64> {
    static constexpr About     about{"VLArbitrationTable", "14.2.5.9"};
    static constexpr Attribute attribute{MgmtClass::subn, 0x0018};
    static constexpr Usage     usage{.modifier = Modifier::block_and_port};

    Field<Array<VLWeight, 16>, 0, 512> vl_weight_block{this, "vl_weight_block"};
};

struct GUIDInfoRecord : Layout<GUIDInfoRecord, 72> {
    static constexpr About     about{"GUIDInfoRecord", "15.2.5.18"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0x0030};
    static constexpr Usage     usage{.methods = {Method::get, Method::get_table, Method::set, Method::delete_}, .short_names = "GIR GUIDs"};

    Field<Lid, 0, 16>        lid{this, "lid", Summary::always};
    Field<u8, 16, 8>         block_num{this, "block_num", Summary::always};
    Reserved<24, 8>          reserved_24{this};
    Reserved<32, 32>         reserved_32{this};
    Field<GUIDInfo, 64, 512> guid_info{this, "guid_info"};
};

struct PKeyTableRecord : Layout<PKeyTableRecord, 72> {
    static constexpr About     about{"PKeyTableRecord", "15.2.5.11"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0x0033};
    static constexpr Usage     usage{.short_names = "PKTR PKeys"};

    Field<Lid, 0, 16>         lid{this, "lid", Summary::always};
    Field<u16, 16, 16>        block_num{this, "block_num", Role::host_order, Summary::always};
    Field<u8, 32, 8>          port_num{this, "port_num", Summary::always};
    Reserved<40, 24>          reserved_40{this};
    Field<PKeyTable, 64, 512> p_key_table{this, "p_key_table"};
};

struct SLtoVLMappingTableRecord : Layout<SLtoVLMappingTableRecord, 16> {
    static constexpr About     about{"SLtoVLMappingTableRecord", "15.2.5.4"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0x0013};
    static constexpr Usage     usage{.short_names = "SL2VL SL2VLTableRecord"};

    Field<Lid, 0, 16>                 lid{this, "lid", Summary::always};
    Field<u8, 16, 8>                  input_port_num{this, "input_port_num", Summary::always};
    Field<u8, 24, 8>                  output_port_num{this, "output_port_num", Summary::always};
    Reserved<32, 32>                  reserved_32{this};
    Field<SLtoVLMappingTable, 64, 64> sl_to_vl_mapping_table{this, "sl_to_vl_mapping_table"};
};

struct VLArbitrationTableRecord : Layout<VLArbitrationTableRecord, 72> {
    static constexpr About     about{"VLArbitrationTableRecord", "15.2.5.9"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0x0036};
    static constexpr Usage     usage{.short_names = "VLAR"};

    Field<Lid, 0, 16>                  lid{this, "lid", Summary::always};
    Field<u8, 16, 8>                   output_port_num{this, "output_port_num", Summary::always};
    Field<u8, 24, 8>                   block_num{this, "block_num", Summary::always};
    Reserved<32, 32>                   reserved_32{this};
    Field<VLArbitrationTable, 64, 512> vl_arbitration_table{this, "vl_arbitration_table"};
};

}  // namespace ibwire
