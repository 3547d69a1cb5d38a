// What the SA of an Omni-Path fabric serves beside InfiniBand's records. The sources are
// templates, so that only a program that names a dialect compiles them.
#pragma once

#include <ibwire/adapters/fake/detail/sa/opa_routes.hpp>

namespace ibwire::fake::detail::omni_path {

template <class R = opa::ClassPortInfo>
void class_port_info(Inquiry& inquiry) {
    constexpr auto can = static_cast<u16>(static_cast<u16>(ClassCapability::capability_mask2) |
                                          static_cast<u16>(SaCapability::ud_multicast));
    inquiry.put(Value<R>{}
                    .set(&R::base_version, version)
                    .set(&R::class_version, version)
                    .set(&R::capability_mask, can)
                    .set(&R::resp_time_value, 16)
                    .set(&R::redirect_qp, 1)
                    .bytes());
}

template <class R = opa::SMInfoRecord, class S = opa::SMInfo>
void sm_info_records(Inquiry& inquiry) {
    const Value<SMInfo> same = sm_info(subnet_of(inquiry));
    const auto info = Value<S>{}
                          .copy(&S::port_guid, same, &SMInfo::guid)
                          .copy(&S::act_count, same, &SMInfo::act_count)
                          .copy(&S::sm_state, same, &SMInfo::sm_state);
    inquiry.offer(
        Value<R>{}.set(&R::lid, opa::Lid{subnet_of(inquiry).sm().lid}).set(&R::sm_info, info));
}

/// A link is internal if both of its ends have one system image GUID.
template <class R = opa::FabricInfoRecord>
void fabric_info(Inquiry& inquiry) {
    if (inquiry.mad.method() != Method::get) return inquiry.refuse(Status::unsupported_attribute);
    const Fabric& fabric = inquiry.fabric;
    Value<R> record;
    const auto count = [&record](auto field) { record.set(field, record.get(field) + 1); };
    for (const NodePort& port : fabric.ports()) {
        if (!subnet_of(inquiry).in_service(fabric.end_port_of(port))) continue;
        const Node& node = fabric.node_of(port);
        if (port.number == 0) count(&R::num_switches);
        else if (port.is_end_port()) count(&R::num_hfis);

        const NodePort* peer = subnet_of(inquiry).cabling().across(port);
        if (peer == nullptr || peer < &port) continue;
        const Node& neighbor = fabric.node_of(*peer);
        const bool internal = node.system_image_guid == neighbor.system_image_guid;
        if (node.is_switch() && neighbor.is_switch()) {
            internal ? count(&R::num_internal_isls) : count(&R::num_external_isls);
        } else {
            internal ? count(&R::num_internal_hfi_links) : count(&R::num_external_hfi_links);
        }
    }
    inquiry.put(record.bytes());
}

/// The length and the address say what to read from a cable, which comes back in smaller parts.
inline void added_cable_infos(Inquiry& inquiry, Added records) {
    inquiry.ignore(masks(&opa::CableInfoRecord::length, &opa::CableInfoRecord::address));
    offer_each(inquiry, records);
}

/// Records that do not follow from a topology have no source, and so only those that are added.
template <class... R>
inline constexpr Stock stock_of[] = {
    {&attribute_info<opa::ClassPortInfo>, class_port_info<>, Stock::plain},
    {&attribute_info<opa::NodeRecord>, node_records<>},
    {&attribute_info<opa::PortInfoRecord>, port_info_records<>},
    {&attribute_info<opa::LinkRecord>, link_records<>},
    {&attribute_info<opa::PKeyTableRecord>, p_key_records<>},
    {&attribute_info<opa::DeviceTreeMemberRecord>, device_tree_records<>},
    {&attribute_info<opa::SwitchInfoRecord>, switch_info_records<>},
    {&attribute_info<opa::LinearForwardingTableRecord>, forwarding_records<>},
    {&attribute_info<opa::TraceRecord>, trace_records<>},
    {&attribute_info<opa::SwitchCostRecord>, switch_cost_records<>},
    {&attribute_info<opa::SMInfoRecord>, sm_info_records<>},
    {&attribute_info<opa::FabricInfoRecord>, fabric_info<>},
    {&attribute_info<opa::CableInfoRecord>, nullptr, Stock::plain, added_cable_infos},
    {&attribute_info<R>}...};

template <class... R>
std::span<const Stock> stock(RecordList<R...> /*all*/) {
    return stock_of<R...>;
}

}  // namespace ibwire::fake::detail::omni_path
