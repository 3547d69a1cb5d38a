// What a node's agent keeps of itself and of each port. Each table's layout is one block of it.
#pragma once

#include <ibwire/opa/port.hpp>
#include <ibwire/opa/port_tables.hpp>

namespace ibwire::opa {

struct NodeDescription : Layout<NodeDescription, 64> {
    static constexpr About     about{"NodeDescription"};
    static constexpr Attribute attribute = smp_attribute(0x0010);
    static constexpr Usage     usage{.methods = {Method::get}, .short_names = "ND desc nodedesc"};

    Field<Text, 0, 512> node_string{this, "node_string", Summary::always};
};

/// The fields of PortInfo that change with the link, so that one SMP holds those of a whole switch.
struct PortStateInfo : Layout<PortStateInfo, 8> {
    static constexpr About     about{"PortStateInfo"};
    static constexpr Attribute attribute = smp_attribute(0x0087);
    static constexpr Usage     usage{.modifier = per_port, .short_names = "pstateinfo"};

    Reserved<0, 9>              reserved_0{this};
    Field<bool, 9, 1>           led_enabled{this, "led_enabled"};
    Field<bool, 10, 1>          is_sm_configuration_started{this, "is_sm_configuration_started"};
    Field<bool, 11, 1>          neighbor_normal{this, "neighbor_normal"};
    Field<OfflineReason, 12, 4> offline_disabled_reason{this, "offline_disabled_reason"};
    Reserved<16, 8>             reserved_16{this};
    Field<PhysicalState, 24, 4> port_physical_state{this, "port_physical_state"};
    Field<PortState, 28, 4>     port_state{this, "port_state", Summary::always};
    Field<LinkWidth, 32, 16>    link_width_downgrade_tx_active{this, "link_width_downgrade_tx_active"};
    Field<LinkWidth, 48, 16>    link_width_downgrade_rx_active{this, "link_width_downgrade_rx_active"};
};

struct LedInfo : Layout<LedInfo, 8> {
    static constexpr About     about{"LedInfo"};
    static constexpr Attribute attribute = smp_attribute(0x0031);
    static constexpr Usage     usage{.modifier = per_port};

    Field<bool, 0, 1> led_mask{this, "led_mask", Summary::always};
    Reserved<1, 63>   reserved_1{this};
};

/// Up to 64 bytes of a cable's memory, from within one page of 128.
struct CableInfo : Layout<CableInfo, 0> {
    static constexpr About     about{"CableInfo"};
    static constexpr Attribute attribute = smp_attribute(0x0032);
    static constexpr Usage     usage{.methods = {Method::get},
                                     .modifier = {.port_bits = 0xFF, .address_bits = 0x7FF8'0000, .length_bits = 0x7'E000}};

    Field<Array<Hex<u8>, 8>, 0, 0> cable_bytes{this, "cable_bytes"};

    static constexpr std::size_t whole_size(auto /*self*/, u32 modifier) {
        return Modifier::read(modifier, usage.modifier.length_bits) + 1;
    }
};

/// Its count is of blocks.
struct PKeyTable : Layout<PKeyTable, 64> {
    static constexpr About     about{"PKeyTable"};
    static constexpr Attribute attribute = smp_attribute(0x0016);
    static constexpr Usage     usage{.modifier = {.port_bits = 0xFF'0000, .block_bits = 0x7FF, .count_bits = count_bits},
                                     .short_names = "PKeys"};

    Field<Array<PKey, 16>, 0, 512> p_key_block{this, "p_key_block"};
};

// Each map has 32 entries, indexed by the SL or SC that it maps from. An entry's top three bits are reserved.

struct SLtoSCMappingTable : Layout<SLtoSCMappingTable, 32> {
    static constexpr About     about{"SLtoSCMappingTable"};
    static constexpr Attribute attribute = smp_attribute(0x0017);
    static constexpr Usage     usage{.short_names = "slsc"};

    Field<Array<u8, 8>, 0, 256> map{this, "map"};
};

struct SCtoSLMappingTable : Layout<SCtoSLMappingTable, 32> {
    static constexpr About     about{"SCtoSLMappingTable"};
    static constexpr Attribute attribute = smp_attribute(0x0082);
    static constexpr Usage     usage{.short_names = "scsl"};

    Field<Array<u8, 8>, 0, 256> map{this, "map"};
};

/// For packets that the port receives.
struct SCtoVLrMappingTable : Layout<SCtoVLrMappingTable, 32> {
    static constexpr About     about{"SCtoVLrMappingTable"};
    static constexpr Attribute attribute = smp_attribute(0x0083);
    static constexpr Usage     usage{.modifier = per_port, .short_names = "scvlr"};

    Field<Array<u8, 8>, 0, 256> map{this, "map"};
};

/// In the modifier of a Set of SCtoVLtMappingTable: the link is Armed or Active, and stays so.
inline constexpr u32 async_update = 0x1000;

/// For packets that the port transmits.
struct SCtoVLtMappingTable : Layout<SCtoVLtMappingTable, 32> {
    static constexpr About     about{"SCtoVLtMappingTable"};
    static constexpr Attribute attribute = smp_attribute(0x0084);
    static constexpr Usage     usage{.modifier = per_port, .short_names = "scvlt"};

    Field<Array<u8, 8>, 0, 256> map{this, "map"};
};

/// For packets that the neighbour transmits.
struct SCtoVLntMappingTable : Layout<SCtoVLntMappingTable, 32> {
    static constexpr About     about{"SCtoVLntMappingTable"};
    static constexpr Attribute attribute = smp_attribute(0x0085);
    static constexpr Usage     usage{.modifier = per_port, .short_names = "scvlnt"};

    Field<Array<u8, 8>, 0, 256> map{this, "map"};
};

/// Blocks 0 to 2 are the low, high and preempting weights.
struct VLArbitrationTable : Layout<VLArbitrationTable, 256> {
    static constexpr About     about{"VLArbitrationTable"};
    static constexpr Attribute attribute = smp_attribute(0x0018);
    static constexpr Usage     usage{.modifier = arbitration_modifier};
    using Variant = PreemptionMatrix;

    Field<Array<VLWeight, 16>, 0, 2048> elements{this, "elements"};
};

struct BufferControlTable : Layout<BufferControlTable, 132> {
    static constexpr About     about{"BufferControlTable"};
    static constexpr Attribute attribute = smp_attribute(0x008A);
    static constexpr Usage     usage{.modifier = per_port, .short_names = "bfrctrl"};

    Reserved<0, 16>                          reserved_0{this};
    Field<u16, 16, 16>                       tx_overall_shared_limit{this, "tx_overall_shared_limit"};
    Field<Array<BufferLimits, 32>, 32, 1024> vl_limits{this, "vl_limits"};
};

}  // namespace ibwire::opa
