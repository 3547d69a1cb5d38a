// A port's tables of partitions, service channels, virtual lanes and buffers.
#pragma once

#include <ibwire/opa/common.hpp>

namespace ibwire::opa {

struct PKeyTableRecord : Layout<PKeyTableRecord, 72> {
    static constexpr About     about{"PKeyTableRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0033);
    static constexpr Usage     usage{.short_names = "PKTR PKeys"};

    Field<Lid, 0, 32>               lid{this, "lid", Summary::always};
    Field<u16, 32, 16>              block_num{this, "block_num", Summary::always};
    Field<u8, 48, 8>                port_num{this, "port_num", Summary::always};
    Reserved<56, 8>                 reserved_56{this};
    Field<Array<PKey, 16>, 64, 512> p_key_block{this, "p_key_block", MaskBits{0}};
};

// Each map has 32 entries, indexed by the SL or SC that it maps from. An entry's top three bits are reserved.

struct SCtoSCMappingTableRecord : Layout<SCtoSCMappingTableRecord, 40> {
    static constexpr About     about{"SCtoSCMappingTableRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0013);
    static constexpr Usage     usage{.short_names = "scsc", .miscompared = ~all_ones(1)};  // After lid.

    Field<Lid, 0, 32>            lid{this, "lid", Summary::always};
    Field<u8, 32, 8>             input_port{this, "input_port", Summary::always};
    Field<u8, 40, 8>             output_port{this, "output_port", Summary::always};
    Field<bool, 48, 1>           secondary{this, "secondary", MaskBits{0}};
    Reserved<49, 15>             reserved_49{this};
    Field<Array<u8, 8>, 64, 256> map{this, "map", MaskBits{0}};
};

struct SLtoSCMappingTableRecord : Layout<SLtoSCMappingTableRecord, 40> {
    static constexpr About     about{"SLtoSCMappingTableRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0080);
    static constexpr Usage     usage{.short_names = "slsc"};

    Field<Lid, 0, 32>            lid{this, "lid", Summary::always};
    Reserved<32, 32>             reserved_32{this};
    Field<Array<u8, 8>, 64, 256> map{this, "map", MaskBits{0}};
};

struct SCtoSLMappingTableRecord : Layout<SCtoSLMappingTableRecord, 40> {
    static constexpr About     about{"SCtoSLMappingTableRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0081);
    static constexpr Usage     usage{.short_names = "scsl"};

    Field<Lid, 0, 32>            lid{this, "lid", Summary::always};
    Reserved<32, 32>             reserved_32{this};
    Field<Array<u8, 8>, 64, 256> map{this, "map", MaskBits{0}};
};

/// For packets that the neighbour transmits.
struct SCtoVLntMappingTableRecord : Layout<SCtoVLntMappingTableRecord, 40> {
    static constexpr About     about{"SCtoVLntMappingTableRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0082);
    static constexpr Usage     usage{.short_names = "scvlnt"};

    Field<Lid, 0, 32>            lid{this, "lid", Summary::always};
    Field<u8, 32, 8>             port{this, "port", Summary::always};
    Reserved<40, 24>             reserved_40{this};
    Field<Array<u8, 8>, 64, 256> map{this, "map", MaskBits{0}};
};

/// For packets that the port transmits.
struct SCtoVLtMappingTableRecord : Layout<SCtoVLtMappingTableRecord, 40> {
    static constexpr About     about{"SCtoVLtMappingTableRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0083);
    static constexpr Usage     usage{.short_names = "scvlt"};

    Field<Lid, 0, 32>            lid{this, "lid", Summary::always};
    Field<u8, 32, 8>             port{this, "port", Summary::always};
    Reserved<40, 24>             reserved_40{this};
    Field<Array<u8, 8>, 64, 256> map{this, "map", MaskBits{0}};
};

/// For packets that the port receives.
struct SCtoVLrMappingTableRecord : Layout<SCtoVLrMappingTableRecord, 40> {
    static constexpr About     about{"SCtoVLrMappingTableRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0084);
    static constexpr Usage     usage{.short_names = "scvlr"};

    Field<Lid, 0, 32>            lid{this, "lid", Summary::always};
    Field<u8, 32, 8>             port{this, "port", Summary::always};
    Reserved<40, 24>             reserved_40{this};
    Field<Array<u8, 8>, 64, 256> map{this, "map", MaskBits{0}};
};

struct VLWeight : Layout<VLWeight, 2> {
    static constexpr About about{"VLWeight"};

    Reserved<0, 3>  reserved_0{this};
    Field<u8, 3, 5> vl{this, "vl"};
    Field<u8, 8, 8> weight{this, "weight"};
};

struct VLWeights : Layout<VLWeights, 256> {
    static constexpr About about{"VLWeights"};

    Field<Array<VLWeight, 16>, 0, 2048> elements{this, "elements"};
};

/// Of VL arbitration, whose count is of ports.
inline constexpr Modifier arbitration_modifier{.port_bits = 0xFF, .block_bits = 0xFF'0000, .count_bits = count_bits};

/// For each VL, a mask of the VLs that it may preempt. It is block 3 of a port's VL arbitration table.
struct PreemptionMatrix : Layout<PreemptionMatrix, 256> {
    static constexpr About     about{"PreemptionMatrix"};
    static constexpr Attribute attribute = smp_attribute(0x0018);
    static constexpr Usage     usage{.modifier = arbitration_modifier, .only_block = 3};

    Field<Array<Hex<u32>, 32>, 0, 1024> matrix{this, "matrix"};
    Reserved<1024, 1024>                reserved_1024{this};
};

/// Blocks 0 to 2 are the low, high and preempting `VLWeights`, and block 3 is the `PreemptionMatrix`.
struct VLArbitrationTableRecord : Layout<VLArbitrationTableRecord, 264> {
    static constexpr About     about{"VLArbitrationTableRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0036);

    Field<Lid, 0, 32>        lid{this, "lid", Summary::always};
    Field<u8, 32, 8>         output_port_num{this, "output_port_num", Summary::always};
    Field<u8, 40, 8>         block_num{this, "block_num", Summary::always};
    Reserved<48, 16>         reserved_48{this};
    Field<Overlay, 64, 2048> vl_arbitration_table{this, "vl_arbitration_table", MaskBits{0}};

    static constexpr u8 matrix_block = 3;

    static constexpr const RecordInfo* overlay(auto self) {
        const u8 block = self.get(&VLArbitrationTableRecord::block_num);
        if (block > matrix_block) return nullptr;
        return block == matrix_block ? info_of<PreemptionMatrix>() : info_of<VLWeights>();
    }
};

struct BufferLimits : Layout<BufferLimits, 4> {
    static constexpr About about{"BufferLimits"};

    Field<u16, 0, 16>  tx_dedicated_limit{this, "tx_dedicated_limit"};
    Field<u16, 16, 16> tx_shared_limit{this, "tx_shared_limit"};
};

struct BufferControlTableRecord : Layout<BufferControlTableRecord, 140> {
    static constexpr About     about{"BufferControlTableRecord"};
    static constexpr Attribute attribute = sa_attribute(0x008C);
    static constexpr Usage     usage{.short_names = "bfrctrl"};

    Field<Lid, 0, 32>                        lid{this, "lid", Summary::always};
    Field<u8, 32, 8>                         port{this, "port", Summary::always};
    Reserved<40, 40>                         reserved_40{this};
    Field<u16, 80, 16>                       tx_overall_shared_limit{this, "tx_overall_shared_limit", MaskBits{0}};
    Field<Array<BufferLimits, 32>, 96, 1024> vl_limits{this, "vl_limits", MaskBits{0}};
};

}  // namespace ibwire::opa
