// The tables of a switch's agent. Each layout is one block. A mask of 256 ports has port 0 in the lowest bit of its last word.
#pragma once

#include <ibwire/opa/common.hpp>

namespace ibwire::opa {

/// The egress port of the 64 LIDs from 64 times its block on.
struct LinearForwardingTable : Layout<LinearForwardingTable, 64> {
    static constexpr About     about{"LinearForwardingTable"};
    static constexpr Attribute attribute = smp_attribute(0x0019);
    static constexpr Usage     usage{.modifier = {.block_bits = 0x3'FFFF, .count_bits = count_bits}, .short_names = "linfdb LFT"};

    Field<Array<u8, 8>, 0, 512> port_block{this, "port_block"};

    static constexpr u8  no_port = 0xFF;
    static constexpr u32 all_blocks = 0x4'0000;  ///< In the modifier of a Set: every block from the one named on.
};

/// For 8 multicast LIDs, a mask of the 64 ports from 64 times its position on.
struct MulticastForwardingTable : Layout<MulticastForwardingTable, 64> {
    static constexpr About     about{"MulticastForwardingTable"};
    static constexpr Attribute attribute = smp_attribute(0x001B);
    static constexpr Usage     usage{.modifier = {.block_bits = 0xF'FFFF, .position_bits = 0xC0'0000, .count_bits = count_bits},
                                     .short_names = "mcfdb MFT"};

    Field<Array<Hex<u64>, 64>, 0, 512> port_mask_block{this, "port_mask_block"};

    static constexpr u32 all_blocks = 0x10'0000;  ///< In the modifier of a Set: every block from the one named on.
};

/// The port group of the 64 LIDs from 64 times its block on.
struct PortGroupForwardingTable : Layout<PortGroupForwardingTable, 64> {
    static constexpr About     about{"PortGroupForwardingTable"};
    static constexpr Attribute attribute = smp_attribute(0x0088);
    static constexpr Usage     usage{.modifier = {.block_bits = 0x3'FFFF, .count_bits = count_bits}, .short_names = "portgroupfdb"};

    Field<Array<u8, 8>, 0, 512> port_group_block{this, "port_group_block"};

    static constexpr u32 all_blocks = 0x4'0000;  ///< In the modifier of a Set: every block from the one named on.
};

/// For 8 port groups, a mask of the 64 ports from 64 times its position on.
struct PortGroupTable : Layout<PortGroupTable, 64> {
    static constexpr About     about{"PortGroupTable"};
    static constexpr Attribute attribute = smp_attribute(0x0089);
    static constexpr Usage     usage{.modifier = {.block_bits = 0x1F, .position_bits = 0xC0'0000, .count_bits = count_bits},
                                     .short_names = "portgroup"};

    Field<Array<Hex<u64>, 64>, 0, 512> group_block{this, "group_block"};

    static constexpr u32 all_blocks = 0x20;  ///< In the modifier of a Set: every block from the one named on.
};

/// Its count is of output ports, or with `all_output_ports` of input ports.
struct SCtoSCMappingTable : Layout<SCtoSCMappingTable, 32> {
    static constexpr About     about{"SCtoSCMappingTable"};
    static constexpr Attribute attribute = smp_attribute(0x0081);
    static constexpr Usage     usage{.modifier = {.input_port_bits = 0xFF00, .port_bits = 0xFF, .count_bits = count_bits},
                                     .short_names = "scsc"};

    Field<Array<u8, 8>, 0, 256> map{this, "map"};

    // In the modifier of a Set: every port from the one named on.
    static constexpr u32 all_input_ports = 0x2'0000;
    static constexpr u32 all_output_ports = 0x1'0000;
};

/// One map for every pair of an input and an output port in its masks.
struct SCtoSCMultiSet : Layout<SCtoSCMultiSet, 96> {
    static constexpr About     about{"SCtoSCMultiSet"};
    static constexpr Attribute attribute = smp_attribute(0x0094);
    static constexpr Usage     usage{.methods = {Method::set}, .modifier = {.count_bits = count_bits}};

    Field<Array<Hex<u64>, 64>, 0, 256>   input_port_mask{this, "input_port_mask"};
    Field<Array<Hex<u64>, 64>, 256, 256> output_port_mask{this, "output_port_mask"};
    Field<Array<u8, 8>, 512, 256>        map{this, "map"};
};

}  // namespace ibwire::opa
