// The InfiniBand attributes that the SA serves, and the source of each.
#pragma once

#include <ibwire/adapters/fake/detail/sa/multicast.hpp>
#include <ibwire/adapters/fake/detail/sa/multipath.hpp>
#include <ibwire/adapters/fake/detail/sa/services.hpp>
#include <ibwire/adapters/fake/detail/sa/subscriptions.hpp>
#include <ibwire/adapters/fake/detail/sa/topology_records.hpp>

namespace ibwire::fake::detail {

/// What clients have told the SA.
struct Registrations {
    Groups groups;
    Services services;
    Subscriptions subscriptions;
};

inline Registrations& registered(const Inquiry& inquiry) {
    return search_of(inquiry).registrations;
}

inline Result<> adopt_group(Registrations& all, ByteSpan record) {
    if (all.groups.adopt(*view<MCMemberRecord>(record))) return success();
    return Error::remote("no multicast LID is free", sa_status::no_resources);
}

inline Result<> adopt_service(Registrations& all, ByteSpan record) {
    all.services.adopt(*view<ServiceRecord>(record));
    return success();
}

/// The blocks up to that of the highest group with members.
inline void multicast_forwarding_records(Inquiry& inquiry) {
    using R = MulticastForwardingTableRecord;
    unsigned blocks = 0;
    for (const auto& [mgid, group] : registered(inquiry).groups.all()) {
        const unsigned slot =
            group.record.get(&MCMemberRecord::mlid).value() - Lid::first_multicast.value() + 0U;
        if (!group.members.empty()) blocks = std::max(blocks, slot / mlids_per_block + 1);
    }
    inquiry.match_only(masks(&R::position, &R::block_num));
    inquiry.for_each_end_port(&R::lid, [&](const NodePort& port) {
        const unsigned positions =
            port.number == 0 ? inquiry.fabric.node_of(port).port_count / 16U + 1 : 0;
        for (unsigned i = 0; i < blocks * positions; ++i) {
            const auto block = MulticastBlock::of(i % positions, i / positions);
            Value<R> record;
            set_checked(record, &R::position, block.position());
            set_checked(record, &R::block_num, block.number());
            inquiry.offer(record.set(&R::lid, port.lid)
                              .set(&R::multicast_forwarding_table,
                                   subnet_of(inquiry).nodes().read<MulticastForwardingTable>(
                                       port, block.modifier)));
        }
    });
}

inline constexpr Stock infiniband_stock[] = {
    {&attribute_info<ClassPortInfo>, class_port_info, Stock::plain},
    {&attribute_info<MCMemberRecord>,
     [](Inquiry& each) { each.refuse(MulticastRequest{each, registered(each).groups}.answer()); },
     Stock::takes_writes, offer_each, adopt_group},
    {&attribute_info<ServiceRecord>, [](Inquiry& each) { registered(each).services.answer(each); },
     Stock::takes_writes, offer_each, adopt_service},
    {&attribute_info<InformInfo>, [](Inquiry& each) { registered(each).subscriptions.set(each); },
     Stock::takes_writes},
    {&attribute_info<InformInfoRecord>,
     [](Inquiry& each) { registered(each).subscriptions.list(each); }, Stock::plain},
    {&attribute_info<PathRecord>,
     [](Inquiry& each) { path_records(each, registered(each).groups); }, Stock::of_fabric,
     added_paths},
    {&attribute_info<MultiPathRecord>, multipath_records},
    {&attribute_info<NodeRecord>, node_records},
    {&attribute_info<PortInfoRecord>, port_info_records, Stock::of_fabric, added_port_infos},
    {&attribute_info<LinkRecord>, link_records},
    {&attribute_info<SwitchInfoRecord>, switch_info_records},
    {&attribute_info<SMInfoRecord>, sm_info_records},
    {&attribute_info<LinearForwardingTableRecord>, forwarding_records},
    {&attribute_info<MulticastForwardingTableRecord>, multicast_forwarding_records},
    {&attribute_info<GUIDInfoRecord>, guid_info_records},
    {&attribute_info<PKeyTableRecord>, p_key_records},
    {&attribute_info<SLtoVLMappingTableRecord>, sl_to_vl_records},
    {&attribute_info<VLArbitrationTableRecord>, vl_arbitration_records},
};

}  // namespace ibwire::fake::detail
