// The links that stand out: the busiest, the idlest, or those with the most trouble of one kind.
#pragma once

#include <ibwire/ib/rate.hpp>
#include <ibwire/opa/pa_images.hpp>

namespace ibwire::opa {

/// `start` and `range` pick a part of the ranking.
struct PaFocusRequest : Layout<PaFocusRequest, 92> {
    static constexpr About     about{"PaFocusRequest"};
    static constexpr Attribute attribute = pa_request;

    Field<Text, 0, 512>        group_name{this, "group_name", Summary::always};
    Field<PaImageId, 512, 128> image_id{this, "image_id", Summary::always};
    Field<Focus, 640, 32>      focus{this, "focus", Summary::always};
    Field<u32, 672, 32>        start{this, "start"};
    Field<u32, 704, 32>        range{this, "range", Summary::always};
};

/// One link of a group, with the figure of each end by which it was ranked.
struct PaFocusPorts : Layout<PaFocusPorts, 192> {
    static constexpr About     about{"PaFocusPorts"};
    static constexpr Attribute attribute = pa_attribute(0x00AA);
    static constexpr Usage     usage{.methods = {Method::get_table}};
    using AskedBy = PaFocusRequest;

    Field<PaImageId, 0, 128>   image_id{this, "image_id"};
    Field<Lid, 128, 32>        lid{this, "lid", Summary::always};
    Field<u8, 160, 8>          port_number{this, "port_number", Summary::always};
    Field<Rate, 168, 8>        rate{this, "rate"};
    Field<Mtu, 176, 8>         mtu{this, "mtu"};
    Field<SweepStatus, 184, 4> local_status{this, "local_status", Summary::if_nonzero};
    Field<SweepStatus, 188, 4> neighbor_status{this, "neighbor_status", Summary::if_nonzero};
    Field<u64, 192, 64>        focus_value{this, "focus_value", Summary::always};
    Field<Guid, 256, 64>       node_guid{this, "node_guid"};
    Field<Text, 320, 512>      node_description{this, "node_description", Summary::always};
    Field<Lid, 832, 32>        neighbor_lid{this, "neighbor_lid"};
    Field<u8, 864, 8>          neighbor_port_number{this, "neighbor_port_number"};
    Reserved<872, 24>          reserved_872{this};
    Field<u64, 896, 64>        neighbor_focus_value{this, "neighbor_focus_value"};
    Field<Guid, 960, 64>       neighbor_node_guid{this, "neighbor_node_guid"};
    Field<Text, 1024, 512>     neighbor_node_description{this, "neighbor_node_description"};
};

struct PaVFFocusRequest : Layout<PaVFFocusRequest, 100> {
    static constexpr About     about{"PaVFFocusRequest"};
    static constexpr Attribute attribute = pa_request;

    Field<Text, 0, 512>        vf_name{this, "vf_name", Summary::always};
    Reserved<512, 64>          reserved_512{this};
    Field<PaImageId, 576, 128> image_id{this, "image_id", Summary::always};
    Field<Focus, 704, 32>      focus{this, "focus", Summary::always};
    Field<u32, 736, 32>        start{this, "start"};
    Field<u32, 768, 32>        range{this, "range", Summary::always};
};

/// The same for a virtual fabric.
struct PaVFFocusPorts : Layout<PaVFFocusPorts, 192> {
    static constexpr About     about{"PaVFFocusPorts"};
    static constexpr Attribute attribute = pa_attribute(0x00B2);
    static constexpr Usage     usage{.methods = {Method::get_table}};
    using AskedBy = PaVFFocusRequest;

    Field<PaImageId, 0, 128>   image_id{this, "image_id"};
    Field<Lid, 128, 32>        lid{this, "lid", Summary::always};
    Field<u8, 160, 8>          port_number{this, "port_number", Summary::always};
    Field<Rate, 168, 8>        rate{this, "rate"};
    Field<Mtu, 176, 8>         mtu{this, "mtu"};
    Field<SweepStatus, 184, 4> local_status{this, "local_status", Summary::if_nonzero};
    Field<SweepStatus, 188, 4> neighbor_status{this, "neighbor_status", Summary::if_nonzero};
    Field<u64, 192, 64>        focus_value{this, "focus_value", Summary::always};
    Field<Guid, 256, 64>       node_guid{this, "node_guid"};
    Field<Text, 320, 512>      node_description{this, "node_description", Summary::always};
    Field<Lid, 832, 32>        neighbor_lid{this, "neighbor_lid"};
    Field<u8, 864, 8>          neighbor_port_number{this, "neighbor_port_number"};
    Reserved<872, 24>          reserved_872{this};
    Field<u64, 896, 64>        neighbor_focus_value{this, "neighbor_focus_value"};
    Field<Guid, 960, 64>       neighbor_node_guid{this, "neighbor_node_guid"};
    Field<Text, 1024, 512>     neighbor_node_description{this, "neighbor_node_description"};
};

struct PaFocusCondition : Layout<PaFocusCondition, 16> {
    static constexpr About about{"PaFocusCondition"};

    Field<Focus, 0, 32>           focus{this, "focus", Summary::always};
    Field<FocusComparator, 32, 8> comparator{this, "comparator", Summary::always};
    Reserved<40, 24>              reserved_40{this};
    Field<u64, 64, 64>            argument{this, "argument", Summary::always};
};

/// The first condition also ranks the links. Those that are not in use are zero.
struct PaMultiFocusRequest : Layout<PaMultiFocusRequest, 224> {
    static constexpr About     about{"PaMultiFocusRequest", {}, only_libopamgt};
    static constexpr Attribute attribute = pa_request;

    Field<Text, 0, 512>                            group_name{this, "group_name", Summary::always};
    Field<PaImageId, 512, 128>                     image_id{this, "image_id", Summary::always};
    Field<u32, 640, 32>                            start{this, "start"};
    Field<u32, 672, 32>                            range{this, "range", Summary::always};
    Field<Array<PaFocusCondition, 128>, 704, 1024> conditions{this, "conditions"};
    Field<FocusOperator, 1728, 8>                  focus_operator{this, "focus_operator"};
    Reserved<1736, 56>                             reserved_1736{this};
};

/// One link that meets the conditions, with each end's figure for each of them.
struct PaMultiFocusPorts : Layout<PaMultiFocusPorts, 304> {
    static constexpr About     about{"PaMultiFocusPorts", {}, only_libopamgt};
    static constexpr Attribute attribute = pa_attribute(0x00B4);
    static constexpr Usage     usage{.methods = {Method::get_table}};
    using AskedBy = PaMultiFocusRequest;

    Field<PaImageId, 0, 128>         image_id{this, "image_id"};
    Field<Lid, 128, 32>              lid{this, "lid", Summary::always};
    Field<u8, 160, 8>                port_number{this, "port_number", Summary::always};
    Field<Rate, 168, 8>              rate{this, "rate"};
    Field<Mtu, 176, 8>               mtu{this, "mtu"};
    Field<SweepStatus, 184, 4>       local_status{this, "local_status", Summary::if_nonzero};
    Field<SweepStatus, 188, 4>       neighbor_status{this, "neighbor_status", Summary::if_nonzero};
    Field<Array<u64, 64>, 192, 512>  focus_values{this, "focus_values"};
    Field<Guid, 704, 64>             node_guid{this, "node_guid"};
    Field<Text, 768, 512>            node_description{this, "node_description", Summary::always};
    Field<Lid, 1280, 32>             neighbor_lid{this, "neighbor_lid"};
    Field<u8, 1312, 8>               neighbor_port_number{this, "neighbor_port_number"};
    Reserved<1320, 24>               reserved_1320{this};
    Field<Array<u64, 64>, 1344, 512> neighbor_focus_values{this, "neighbor_focus_values"};
    Field<Guid, 1856, 64>            neighbor_node_guid{this, "neighbor_node_guid"};
    Field<Text, 1920, 512>           neighbor_node_description{this, "neighbor_node_description"};
};

}  // namespace ibwire::opa
