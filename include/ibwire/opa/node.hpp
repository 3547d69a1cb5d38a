// Nodes, their groups, and the nodes that the fabric manager keeps out.
#pragma once

#include <ibwire/ib/node.hpp>
#include <ibwire/opa/common.hpp>

namespace ibwire::opa {

struct NodeInfo : Layout<NodeInfo, 44> {
    static constexpr About     about{"NodeInfo"};
    static constexpr Attribute attribute = smp_attribute(0x0011);
    static constexpr Usage     usage{.methods = {Method::get}, .short_names = "NI"};

    Field<u8, 0, 8>          base_version{this, "base_version"};
    Field<u8, 8, 8>          class_version{this, "class_version"};
    Field<NodeType, 16, 8>   node_type{this, "node_type", Summary::always};
    Field<u8, 24, 8>         num_ports{this, "num_ports"};
    Reserved<32, 32>         reserved_32{this};
    Field<Guid, 64, 64>      system_image_guid{this, "system_image_guid"};
    Field<Guid, 128, 64>     node_guid{this, "node_guid", Summary::always};
    Field<Guid, 192, 64>     port_guid{this, "port_guid"};
    Field<u16, 256, 16>      partition_cap{this, "partition_cap"};
    Field<Hex<u16>, 272, 16> device_id{this, "device_id"};
    Field<Hex<u32>, 288, 32> revision{this, "revision"};
    Field<u8, 320, 8>        local_port_num{this, "local_port_num", Summary::always};
    Field<Hex<u32>, 328, 24> vendor_id{this, "vendor_id"};
};

struct NodeRecord : Layout<NodeRecord, 116> {
    static constexpr About     about{"NodeRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0011);
    static constexpr Usage     usage{.short_names = "NR", .miscompared = 1U << 13};  // local_port_num

    Field<Lid, 0, 32>        lid{this, "lid", Summary::always};
    Reserved<32, 32>         reserved_32{this};
    Field<NodeInfo, 64, 352> node_info{this, "node_info", Summary::always};
    Field<Text, 416, 512>    node_description{this, "node_description", Summary::always};
};

enum class QuarantineReason : u32 {
    spoofing = 0x001,
    wrong_node_guid = 0x002,
    wrong_node_description = 0x004,
    wrong_port_guid = 0x008,
    undefined_link = 0x010,
    vl_count = 0x020,
    small_mtu = 0x040,
    bad_packet_formats = 0x080,
    max_lid = 0x100,
};

inline constexpr Name quarantine_reason_names[] = {
    {QuarantineReason::spoofing, "Spoofing"},
    {QuarantineReason::wrong_node_guid, "WrongNodeGUID"},
    {QuarantineReason::wrong_node_description, "WrongNodeDescription"},
    {QuarantineReason::wrong_port_guid, "WrongPortGUID"},
    {QuarantineReason::undefined_link, "UndefinedLink"},
    {QuarantineReason::vl_count, "VLCount"},
    {QuarantineReason::small_mtu, "SmallMTU"},
    {QuarantineReason::bad_packet_formats, "BadPacketFormats"},
    {QuarantineReason::max_lid, "MaxLID"},
};
constexpr Names names_of(QuarantineReason /*tag*/) { return quarantine_reason_names; }

/// The `trusted_` fields describe the neighbour that found the node.
struct QuarantinedNodeRecord : Layout<QuarantinedNodeRecord, 216> {
    static constexpr About     about{"QuarantinedNodeRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0090);

    Field<Lid, 0, 32>                        trusted_lid{this, "trusted_lid", Summary::always};
    Field<u8, 32, 8>                         trusted_port_num{this, "trusted_port_num", Summary::always};
    Reserved<40, 24>                         reserved_40{this};
    Field<Guid, 64, 64>                      trusted_node_guid{this, "trusted_node_guid"};
    Field<Guid, 128, 64>                     trusted_neighbor_node_guid{this, "trusted_neighbor_node_guid"};
    Field<Text, 192, 512>                    node_description{this, "node_description", Summary::always};
    Field<NodeInfo, 704, 352>                node_info{this, "node_info"};
    Field<Flags<QuarantineReason>, 1056, 32> quarantine_reasons{this, "quarantine_reasons", Summary::always};
    Field<Text, 1088, 512>                   expected_node_description{this, "expected_node_description"};
    Field<Guid, 1600, 64>                    expected_node_guid{this, "expected_node_guid"};
    Field<Guid, 1664, 64>                    expected_port_guid{this, "expected_port_guid"};
    Selectable                               selectable{this, {}};
};

struct DeviceGroupNameRecord : Layout<DeviceGroupNameRecord, 64> {
    static constexpr About     about{"DeviceGroupNameRecord", {}, only_libopamgt};
    static constexpr Attribute attribute = sa_attribute(0x009C);
    static constexpr Usage     usage{.short_names = "dglist"};

    Field<Text, 0, 512> device_group_name{this, "device_group_name", MaskBits{0}, Summary::always};
};

struct DeviceGroupMemberRecord : Layout<DeviceGroupMemberRecord, 144> {
    static constexpr About     about{"DeviceGroupMemberRecord", {}, only_libopamgt};
    static constexpr Attribute attribute = sa_attribute(0x009B);
    static constexpr Usage     usage{.short_names = "dgmember"};

    Field<Lid, 0, 32>     lid{this, "lid", Summary::always};
    Field<u8, 32, 8>      port{this, "port", Summary::always};
    Reserved<40, 24>      reserved_40{this};
    Field<Text, 64, 512>  device_group_name{this, "device_group_name", Summary::always};
    Field<Guid, 576, 64>  guid{this, "guid"};
    Field<Text, 640, 512> node_description{this, "node_description", Summary::always};
};

struct DeviceTreeMemberRecord : Layout<DeviceTreeMemberRecord, 216> {
    static constexpr About     about{"DeviceTreeMemberRecord", {}, only_libopamgt};
    static constexpr Attribute attribute = sa_attribute(0x009D);
    static constexpr Usage     usage{.short_names = "dtree", .miscompared = ~all_ones(3)};  // After node_type.

    Field<Lid, 0, 32>                    lid{this, "lid", Summary::always};
    Field<u8, 32, 8>                     num_ports{this, "num_ports"};
    Field<NodeType, 40, 8>               node_type{this, "node_type", Summary::always};
    Reserved<48, 16>                     reserved_48{this};
    Field<Array<Hex<u64>, 64>, 64, 256>  port_mask_active{this, "port_mask_active"};
    Reserved<320, 256>                   reserved_320{this};
    Field<Array<Hex<u64>, 64>, 576, 256> port_mask_link_mode{this, "port_mask_link_mode", MaskBits{0}};
    Field<Guid, 832, 64>                 guid{this, "guid"};
    Field<Guid, 896, 64>                 system_image_guid{this, "system_image_guid"};
    Field<Text, 960, 512>                node_description{this, "node_description", Summary::always};
    Reserved<1472, 256>                  reserved_1472{this};
};

}  // namespace ibwire::opa
