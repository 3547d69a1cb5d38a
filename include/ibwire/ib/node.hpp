// What a node says of itself, and the SA's record of it.
#pragma once

#include <ibwire/core/view.hpp>
#include <ibwire/mad/attribute.hpp>

namespace ibwire {

enum class NodeType : u8 { channel_adapter = 1, switch_ = 2, router = 3 };

inline constexpr Name node_type_names[] = {
    {NodeType::channel_adapter, "CA"},
    {NodeType::switch_, "Switch"},
    {NodeType::router, "Router"},
};
constexpr Names names_of(NodeType /*tag*/) { return node_type_names; }

struct NodeDescription : Layout<NodeDescription, 64> {
    static constexpr About     about{"NodeDescription", "14.2.5.2"};
    static constexpr Attribute attribute{MgmtClass::subn, 0x0010};
    static constexpr Usage     usage{.methods = {Method::get}, .short_names = "ND"};

    Field<Text, 0, 512> node_string{this, "node_string", Summary::always};
};

struct NodeInfo : Layout<NodeInfo, 40> {
    static constexpr About     about{"NodeInfo", "14.2.5.3"};
    static constexpr Attribute attribute{MgmtClass::subn, 0x0011};
    static constexpr Usage     usage{.methods = {Method::get}, .short_names = "NI"};

    Field<u8, 0, 8>          base_version{this, "base_version"};
    Field<u8, 8, 8>          class_version{this, "class_version"};
    Field<NodeType, 16, 8>   node_type{this, "node_type", Summary::always};
    Field<u8, 24, 8>         num_ports{this, "num_ports"};
    Field<Guid, 32, 64>      system_image_guid{this, "system_image_guid"};
    Field<Guid, 96, 64>      node_guid{this, "node_guid", Summary::always};
    Field<Guid, 160, 64>     port_guid{this, "port_guid"};
    Field<u16, 224, 16>      partition_cap{this, "partition_cap"};
    Field<Hex<u16>, 240, 16> device_id{this, "device_id"};
    Field<Hex<u32>, 256, 32> revision{this, "revision"};
    Field<u8, 288, 8>        local_port_num{this, "local_port_num", Summary::always};
    Field<Hex<u32>, 296, 24> vendor_id{this, "vendor_id"};
};

struct NodeRecord : Layout<NodeRecord, 108> {
    static constexpr About     about{"NodeRecord", "15.2.5.2"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0x0011};
    static constexpr Usage     usage{.short_names = "NR", .miscompared = 1U << 12};  // local_port_num

    Field<Lid, 0, 16>        lid{this, "lid", Summary::always};
    Reserved<16, 16>         reserved_16{this};
    Field<NodeInfo, 32, 320> node_info{this, "node_info", Summary::always};
    Field<Text, 352, 512>    node_description{this, "node_description", Summary::always};
};

}  // namespace ibwire
