// The PA's groups of ports and its virtual fabrics (VFs): their members, and statistics over them.
#pragma once

#include <ibwire/ib/node.hpp>
#include <ibwire/ib/rate.hpp>
#include <ibwire/opa/pa_images.hpp>

namespace ibwire::opa {

struct PaGroupList : Layout<PaGroupList, 64> {
    static constexpr About     about{"PaGroupList"};
    static constexpr Attribute attribute = pa_attribute(0x00A0);
    static constexpr Usage     usage{.methods = {Method::get_table}};
    using AskedBy = PaEmptyRequest;

    Field<Text, 0, 512> group_name{this, "group_name", Summary::always};
};

/// The groups of one image.
struct PaGroupList2 : Layout<PaGroupList2, 80> {
    static constexpr About     about{"PaGroupList2"};
    static constexpr Attribute attribute = pa_attribute(0x00B7);
    static constexpr Usage     usage{.methods = {Method::get_table}};
    using AskedBy = PaImageId;

    Field<Text, 0, 512>        group_name{this, "group_name", Summary::always};
    Field<PaImageId, 512, 128> image_id{this, "image_id"};
};

struct PaVFList : Layout<PaVFList, 64> {
    static constexpr About     about{"PaVFList"};
    static constexpr Attribute attribute = pa_attribute(0x00AD);
    static constexpr Usage     usage{.methods = {Method::get_table}};
    using AskedBy = PaEmptyRequest;

    Field<Text, 0, 512> vf_name{this, "vf_name", Summary::always};
};

/// The virtual fabrics of one image.
struct PaVFList2 : Layout<PaVFList2, 80> {
    static constexpr About     about{"PaVFList2"};
    static constexpr Attribute attribute = pa_attribute(0x00B8);
    static constexpr Usage     usage{.methods = {Method::get_table}};
    using AskedBy = PaImageId;

    Field<Text, 0, 512>        vf_name{this, "vf_name", Summary::always};
    Field<PaImageId, 512, 128> image_id{this, "image_id"};
};

struct PaGroupRequest : Layout<PaGroupRequest, 80> {
    static constexpr About     about{"PaGroupRequest"};
    static constexpr Attribute attribute = pa_request;

    Field<Text, 0, 512>        group_name{this, "group_name", Summary::always};
    Field<PaImageId, 512, 128> image_id{this, "image_id", Summary::always};
};

struct PaVFRequest : Layout<PaVFRequest, 88> {
    static constexpr About     about{"PaVFRequest"};
    static constexpr Attribute attribute = pa_request;

    Field<Text, 0, 512>        vf_name{this, "vf_name", Summary::always};
    Reserved<512, 64>          reserved_512{this};
    Field<PaImageId, 576, 128> image_id{this, "image_id", Summary::always};
};

/// Rates are in megabytes and in thousands of packets a second. Each bucket counts the ports in one tenth of the range of utilization.
struct PaUtilization : Layout<PaUtilization, 88> {
    static constexpr About about{"PaUtilization"};

    Field<u64, 0, 64>               total_mbps{this, "total_mbps", Summary::always};
    Field<u64, 64, 64>              total_kpps{this, "total_kpps"};
    Field<u32, 128, 32>             avg_mbps{this, "avg_mbps"};
    Field<u32, 160, 32>             min_mbps{this, "min_mbps"};
    Field<u32, 192, 32>             max_mbps{this, "max_mbps"};
    Field<u32, 224, 32>             num_bw_buckets{this, "num_bw_buckets"};
    Field<Array<u32, 32>, 256, 320> bw_buckets{this, "bw_buckets"};
    Field<u32, 576, 32>             avg_kpps{this, "avg_kpps"};
    Field<u32, 608, 32>             min_kpps{this, "min_kpps"};
    Field<u32, 640, 32>             max_kpps{this, "max_kpps"};
    Field<u16, 672, 16>             pma_no_resp_ports{this, "pma_no_resp_ports"};
    Field<u16, 688, 16>             topology_incomplete_ports{this, "topology_incomplete_ports"};
};

/// The worst port's figures. Four buckets count the ports in each quarter of the threshold, and the fifth those above it. The two
/// percentages are in tenths.
struct PaCategoryStats : Layout<PaCategoryStats, 160> {
    static constexpr About about{"PaCategoryStats"};

    Field<PaCategories, 0, 192>               maximums{this, "maximums"};
    Field<u16, 192, 16>                       utilization_pct10{this, "utilization_pct10"};
    Field<u16, 208, 16>                       discards_pct10{this, "discards_pct10"};
    Reserved<224, 96>                         reserved_224{this};
    Field<Array<PaCategories, 192>, 320, 960> buckets{this, "buckets"};
};

/// A port is internal if its neighbor is in the group too. `send` and `receive` are of the external ones.
struct PaGroupInfo : Layout<PaGroupInfo, 684> {
    static constexpr About     about{"PaGroupInfo"};
    static constexpr Attribute attribute = pa_attribute(0x00A1);
    static constexpr Usage     usage{.methods = {Method::get_table}};
    using AskedBy = PaGroupRequest;

    Field<Text, 0, 512>                group_name{this, "group_name", Summary::always};
    Field<PaImageId, 512, 128>         image_id{this, "image_id"};
    Field<u32, 640, 32>                num_internal_ports{this, "num_internal_ports", Summary::always};
    Field<u32, 672, 32>                num_external_ports{this, "num_external_ports", Summary::always};
    Field<PaUtilization, 704, 704>     internal_utilization{this, "internal_utilization"};
    Field<PaUtilization, 1408, 704>    send_utilization{this, "send_utilization"};
    Field<PaUtilization, 2112, 704>    receive_utilization{this, "receive_utilization"};
    Field<PaCategoryStats, 2816, 1280> internal_categories{this, "internal_categories"};
    Field<PaCategoryStats, 4096, 1280> external_categories{this, "external_categories"};
    Field<Rate, 5376, 8>               max_internal_rate{this, "max_internal_rate"};
    Field<Rate, 5384, 8>               min_internal_rate{this, "min_internal_rate"};
    Field<Rate, 5392, 8>               max_external_rate{this, "max_external_rate"};
    Field<Rate, 5400, 8>               min_external_rate{this, "min_external_rate"};
    Field<u32, 5408, 32>               max_internal_mbps{this, "max_internal_mbps"};
    Field<u32, 5440, 32>               max_external_mbps{this, "max_external_mbps"};
};

struct PaVFInfo : Layout<PaVFInfo, 346> {
    static constexpr About     about{"PaVFInfo"};
    static constexpr Attribute attribute = pa_attribute(0x00AE);
    static constexpr Usage     usage{.methods = {Method::get_table}};
    using AskedBy = PaVFRequest;

    Field<Text, 0, 512>                vf_name{this, "vf_name", Summary::always};
    Reserved<512, 64>                  reserved_512{this};
    Field<PaImageId, 576, 128>         image_id{this, "image_id"};
    Field<u32, 704, 32>                num_ports{this, "num_ports", Summary::always};
    Field<PaUtilization, 736, 704>     internal_utilization{this, "internal_utilization"};
    Field<PaCategoryStats, 1440, 1280> internal_categories{this, "internal_categories"};
    Field<Rate, 2720, 8>               max_internal_rate{this, "max_internal_rate"};
    Field<Rate, 2728, 8>               min_internal_rate{this, "min_internal_rate"};
    Field<u32, 2736, 32>               max_internal_mbps{this, "max_internal_mbps"};
};

/// One port of a group.
struct PaGroupConfig : Layout<PaGroupConfig, 96> {
    static constexpr About     about{"PaGroupConfig"};
    static constexpr Attribute attribute = pa_attribute(0x00A2);
    static constexpr Usage     usage{.methods = {Method::get_table}};
    using AskedBy = PaGroupRequest;

    Field<PaImageId, 0, 128> image_id{this, "image_id"};
    Field<Guid, 128, 64>     node_guid{this, "node_guid"};
    Field<Text, 192, 512>    node_description{this, "node_description", Summary::always};
    Field<Lid, 704, 32>      lid{this, "lid", Summary::always};
    Field<u8, 736, 8>        port_number{this, "port_number", Summary::always};
    Reserved<744, 24>        reserved_744{this};
};

/// One port of a virtual fabric.
struct PaVFConfig : Layout<PaVFConfig, 96> {
    static constexpr About     about{"PaVFConfig"};
    static constexpr Attribute attribute = pa_attribute(0x00AF);
    static constexpr Usage     usage{.methods = {Method::get_table}};
    using AskedBy = PaVFRequest;

    Field<PaImageId, 0, 128> image_id{this, "image_id"};
    Field<Guid, 128, 64>     node_guid{this, "node_guid"};
    Field<Text, 192, 512>    node_description{this, "node_description", Summary::always};
    Field<Lid, 704, 32>      lid{this, "lid", Summary::always};
    Field<u8, 736, 8>        port_number{this, "port_number", Summary::always};
    Reserved<744, 24>        reserved_744{this};
};

/// A GUID, description or LID that is not zero selects nodes.
struct PaNodeRequest : Layout<PaNodeRequest, 160> {
    static constexpr About     about{"PaNodeRequest"};
    static constexpr Attribute attribute = pa_request;

    Field<Text, 0, 512>        group_name{this, "group_name", Summary::always};
    Field<PaImageId, 512, 128> image_id{this, "image_id", Summary::always};
    Field<Guid, 640, 64>       node_guid{this, "node_guid", Summary::if_nonzero};
    Field<Text, 704, 512>      node_description{this, "node_description"};
    Field<Lid, 1216, 32>       lid{this, "lid", Summary::if_nonzero};
    Reserved<1248, 32>         reserved_1248{this};
};

/// One node of a group. Port 0 is the lowest bit of the mask's last word.
struct PaGroupNodeInfo : Layout<PaGroupNodeInfo, 128> {
    static constexpr About     about{"PaGroupNodeInfo", {}, only_libopamgt};
    static constexpr Attribute attribute = pa_attribute(0x00B5);
    static constexpr Usage     usage{.methods = {Method::get_table}};
    using AskedBy = PaNodeRequest;

    Field<PaImageId, 0, 128>             image_id{this, "image_id"};
    Field<Guid, 128, 64>                 node_guid{this, "node_guid", Summary::always};
    Field<Text, 192, 512>                node_description{this, "node_description", Summary::always};
    Field<Lid, 704, 32>                  lid{this, "lid", Summary::always};
    Field<NodeType, 736, 8>              node_type{this, "node_type", Summary::always};
    Reserved<744, 24>                    reserved_744{this};
    Field<Array<Hex<u64>, 64>, 768, 256> port_select_mask{this, "port_select_mask"};
};

/// LID 0 stands for every node, and port 0 or 255 for every port.
struct PaLinkRequest : Layout<PaLinkRequest, 88> {
    static constexpr About     about{"PaLinkRequest"};
    static constexpr Attribute attribute = pa_request;

    Field<PaImageId, 0, 128> image_id{this, "image_id", Summary::always};
    Field<Text, 128, 512>    group_name{this, "group_name", Summary::always};
    Field<Lid, 640, 32>      lid{this, "lid", Summary::if_nonzero};
    Field<u8, 672, 8>        port_number{this, "port_number"};
    Reserved<680, 24>        reserved_680{this};
};

/// One link of a group.
struct PaGroupLinkInfo : Layout<PaGroupLinkInfo, 32> {
    static constexpr About     about{"PaGroupLinkInfo", {}, only_libopamgt};
    static constexpr Attribute attribute = pa_attribute(0x00B6);
    static constexpr Usage     usage{.methods = {Method::get_table}};
    using AskedBy = PaLinkRequest;

    Field<PaImageId, 0, 128>   image_id{this, "image_id"};
    Field<Lid, 128, 32>        from_lid{this, "from_lid", Summary::always};
    Field<Lid, 160, 32>        to_lid{this, "to_lid", Summary::always};
    Field<u8, 192, 8>          from_port{this, "from_port", Summary::always};
    Field<u8, 200, 8>          to_port{this, "to_port", Summary::always};
    Field<Mtu, 208, 4>         mtu{this, "mtu"};
    Field<LinkSpeed, 212, 4>   link_speed_active{this, "link_speed_active"};
    Field<LinkWidth, 216, 4>   link_width_downgrade_tx_active{this, "link_width_downgrade_tx_active"};
    Field<LinkWidth, 220, 4>   link_width_downgrade_rx_active{this, "link_width_downgrade_rx_active"};
    Field<SweepStatus, 224, 4> local_status{this, "local_status", Summary::if_nonzero};
    Field<SweepStatus, 228, 4> neighbor_status{this, "neighbor_status", Summary::if_nonzero};
    Reserved<232, 24>          reserved_232{this};
};

}  // namespace ibwire::opa
