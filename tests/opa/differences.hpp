// Where the fake SA differs from opa-fm on purpose. docs/omni-path-fake-sa.md has the list.
#pragma once

#include "fake/judge.hpp"

#include <ibwire/ib/records.hpp>
#include <ibwire/opa/records.hpp>

namespace ibwire::test {

/// Clocks, the fake's own choices, and what opa-fm garbles in the echo of a subscription.
inline std::vector<FieldInfo> unknowable(Attribute attribute) {
    if (attribute == opa::SMInfoRecord::attribute) {
        return {field_info(&opa::SMInfoRecord::sm_info, &opa::SMInfo::act_count),
                field_info(&opa::SMInfoRecord::sm_info, &opa::SMInfo::elapsed_time)};
    }
    if (attribute == InformInfo::attribute) {
        return {field_info(&InformInfo::lid_range_begin), field_info(&InformInfo::producer_type)};
    }
    if (attribute == opa::MulticastForwardingTableRecord::attribute)
        return {field_info(&opa::MulticastForwardingTableRecord::port_mask_block)};
    if (attribute == opa::SwitchInfoRecord::attribute) {
        constexpr auto inner = &opa::SwitchInfoRecord::switch_info;
        return {field_info(inner, &opa::SwitchInfo::multicast_fdb_top),
                field_info(inner, &opa::SwitchInfo::adaptive_routing_pause)};
    }
    return {};
}

/// The fields that tell which of several equal ways was chosen.
inline std::vector<FieldInfo> of_routes(Attribute attribute) {
    const std::pair<Attribute, FieldInfo> all[] = {
        {opa::LinearForwardingTableRecord::attribute,
         field_info(&opa::LinearForwardingTableRecord::port_block)},
        {opa::TraceRecord::attribute, field_info(&opa::TraceRecord::entry_port)},
        {opa::TraceRecord::attribute, field_info(&opa::TraceRecord::exit_port)},
        {opa::NodeRecord::attribute,
         field_info(&opa::NodeRecord::node_info, &opa::NodeInfo::local_port_num)},
        {opa::PortInfoRecord::attribute,
         field_info(&opa::PortInfoRecord::port_info, &opa::PortInfo::local_port_num)},
        {NodeRecord::attribute, field_info(&NodeRecord::node_info, &NodeInfo::local_port_num)},
        {PortInfoRecord::attribute,
         field_info(&PortInfoRecord::port_info, &PortInfo::local_port_num)}};
    std::vector<FieldInfo> fields;
    for (const auto& [owner, field] : all) {
        if (owner == attribute) fields.push_back(field);
    }
    return fields;
}

/// The components that opa-fm compares at the wrong place, and the fake at the right one. All
/// others are compared, so one that `Usage::miscompared` lacks shows as a difference.
template <class R>
u64 misplaced() {
    // It overlooks the top bits of this one, which does no harm, since the client sifts.
    const bool is_node = std::same_as<R, opa::NodeRecord>;
    return attribute_info<R>.usage.miscompared |
           (is_node ? mask(&opa::NodeRecord::node_info, &opa::NodeInfo::node_guid) : 0);
}

/// In reserved fields, and after the end of a text or of a cable's bytes, opa-fm leaves what an
/// earlier record had there. It takes InfiniBand's permissive LID for the last multicast LID.
inline void repair(const Subject& subject, MutableByteSpan record) {
    for_each_leaf(*subject.layout, [&](const FieldInfo& field) {
        if (field.is_filler()) {
            Judge::blank(field, record);
        } else if (field.kind == Kind::text) {
            const MutableByteSpan text = field.slice(record);
            std::fill(std::ranges::find(text, std::byte{}), text.end(), std::byte{});
        } else if (field.name == "lid_range_begin" && (field.read(record) & 0xFFFF) == 0x3FFF) {
            write_bits(record, field.offset, field.width, all_ones(field.width));
        }
    });
    if (subject.attribute == PathRecord::attribute) {
        // It cuts a group's LID to 16 bits, and so loses the mark of multicast.
        const auto path = *view<PathRecord>(record);
        if (path.get(&PathRecord::dgid).is_multicast())
            path.set(&PathRecord::dlid,
                     *opa::Lid{0xF000'0000U | path.get(&PathRecord::dlid).value()}.narrow());
    }
    if (subject.attribute != opa::CableInfoRecord::attribute) return;
    const auto cable = *view<opa::CableInfoRecord>(record);
    const MutableByteSpan bytes = cable.get(&opa::CableInfoRecord::cable_data);
    std::ranges::fill(bytes.subspan(cable.get(&opa::CableInfoRecord::length) + 1U), std::byte{});
}

}  // namespace ibwire::test
