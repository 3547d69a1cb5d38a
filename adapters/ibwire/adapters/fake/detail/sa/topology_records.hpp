// The SA's records of nodes, ports, links and their tables. Each source narrows the search where
// an index can, and says which components OpenSM compares.
#pragma once

#include <ibwire/adapters/fake/detail/sa/shelf.hpp>
#include <ibwire/ib/class_port_info.hpp>

namespace ibwire::fake::detail {

inline constexpr u32 well_known_q_key = 0x8001'0000;

inline void class_port_info(Inquiry& inquiry) {
    using R = ClassPortInfo;
    inquiry.put(Value<R>{}
                    .set(&R::base_version, 1)
                    .set(&R::class_version, 2)
                    .set(&R::capability_mask, 0x2602)  // OpenSM 3.3.23's, like the next.
                    .set(&R::capability_mask2, 0xB5E8)
                    .set(&R::resp_time_value, 16)
                    .set(&R::redirect_qp, 1)
                    .set(&R::redirect_q_key, well_known_q_key)
                    .set(&R::trap_q_key, well_known_q_key)
                    .bytes());
}

inline void node_records(Inquiry& inquiry) {
    using R = NodeRecord;
    const Fabric& fabric = inquiry.fabric;
    const auto offer = [&](const NodePort& port) {
        Value<R> record;
        record.set(&R::lid, port.lid).set(&R::node_info, node_info(fabric, port));
        set_checked(record, &R::node_description, description_of(fabric.node_of(port)));
        inquiry.offer(record);
    };
    const auto wanted = inquiry.wanted<R>().get(&R::node_info);
    const bool by_lid = inquiry.selects(&R::lid);
    if (!by_lid && inquiry.selects(&R::node_info, &NodeInfo::port_guid)) {
        inquiry.for_each_end_port(wanted.get(&NodeInfo::port_guid), offer);
    } else if (!by_lid && inquiry.selects(&R::node_info, &NodeInfo::node_guid)) {
        const Node* node = fabric.node(wanted.get(&NodeInfo::node_guid));
        if (node == nullptr) return;
        for (const NodePort& port : fabric.ports_of(*node)) {
            if (port.is_end_port()) inquiry.for_each_end_port(port.guid, offer);
        }
    } else {
        inquiry.for_each_end_port(&R::lid, offer);
    }
}

/// With the top bit of the modifier, a port must have the capabilities asked for, and may have
/// more.
class CapabilityFilter {
public:
    explicit CapabilityFilter(Inquiry& inquiry) {
        using R = PortInfoRecord;
        if (inquiry.mad.modifier() >> 31 == 0) return;
        const auto wanted = inquiry.wanted<R>().get(&R::port_info);
        const auto take = [&](auto& needed, auto field) {
            if (inquiry.selects(&R::port_info, field)) needed = wanted.get(field);
            inquiry.ignore(mask(&R::port_info, field));
        };
        take(needed_, &PortInfo::capability_mask);
        take(needed2_, &PortInfo::capability_mask2);
    }

    bool admits(View<PortInfo> info) const {
        return info.get(&PortInfo::capability_mask).has(needed_) &&
               info.get(&PortInfo::capability_mask2).has(needed2_);
    }

private:
    Flags<PortCapability> needed_;
    Flags<PortCapability2> needed2_;
};

inline void added_port_infos(Inquiry& inquiry, Added records) {
    const CapabilityFilter filter{inquiry};
    for (const ByteSpan record : records) {
        const View<PortInfo> info = view<PortInfoRecord>(record)->get(&PortInfoRecord::port_info);
        if (filter.admits(info) && inquiry.matches(record)) inquiry.put(record);
    }
}

inline void port_info_records(Inquiry& inquiry) {
    using R = PortInfoRecord;
    using P = PortInfo;
    constexpr auto inner = [](auto... fields) { return (mask(&R::port_info, fields) | ...); };
    inquiry.ignore(mask(&R::options) | inner(&P::init_type_reply, &P::client_reregister,
                                             &P::multicast_p_key_trap_suppression_enabled,
                                             &P::max_credit_hint, &P::link_round_trip_latency));
    const CapabilityFilter filter{inquiry};
    Subnet& subnet = subnet_of(inquiry);
    inquiry.for_each_port(&R::endport_lid, [&](const NodePort& end_port, const NodePort& port) {
        // The manager reads a switch through the port that faces it, and skips uncabled ports.
        u8 entry = end_port.number;
        if (entry == 0 && (port.is_end_port() || port.peer != nowhere)) {
            entry = subnet.routes().capacity(subnet.sm(), end_port)
                        ? subnet.routes().entry(subnet.sm(), end_port)->number
                        : 0;
        }
        Value<PortInfo> info;
        info.set(&P::port_state, PortState::down)
            .set(&P::port_physical_state, PhysicalState::polling);
        if (port.is_end_port() || port.peer != nowhere)
            info = subnet.nodes().port_info(port, entry);
        if (!filter.admits(info)) return;
        inquiry.offer(Value<R>{}
                          .set(&R::endport_lid, end_port.lid)
                          .set(&R::port_num, port.number)
                          .set(&R::options, inquiry.selected(&R::options).value_or(0))
                          .set(&R::port_info, info));
    });
}

/// Calls `visit(near_end_port, near, far_end_port, far)` for each direction of each link that the
/// requester may see, and whose ends have the LIDs that are given.
inline void for_each_link(Inquiry& inquiry, std::optional<Lid> from, std::optional<Lid> to,
                          auto&& visit) {
    const Fabric& fabric = inquiry.fabric;
    const bool backwards = to && !from;  // So that the search starts at the end that is known.
    inquiry.for_each_port(backwards ? to : from, [&](const NodePort& owner, const NodePort& port) {
        const NodePort* peer = subnet_of(inquiry).cabling().across(port);
        if (peer == nullptr) return;
        const NodePort& peer_owner = fabric.end_port_of(*peer);
        if (!inquiry.may_see(*peer) || !subnet_of(inquiry).sees(port, *peer)) return;
        if (backwards) visit(peer_owner, *peer, owner, port);
        else if (!to || fabric.port(*to) == &peer_owner) visit(owner, port, peer_owner, *peer);
    });
}

inline void link_records(Inquiry& inquiry) {
    using R = LinkRecord;
    inquiry.ignore(masks(&R::from_lid, &R::to_lid));
    const auto offer = [&](auto& near_owner, auto& near, auto& far_owner, auto& far) {
        inquiry.offer(Value<R>{}
                          .set(&R::from_lid, near_owner.lid)
                          .set(&R::from_port, near.number)
                          .set(&R::to_port, far.number)
                          .set(&R::to_lid, far_owner.lid));
    };
    for_each_link(inquiry, inquiry.selected(&R::from_lid), inquiry.selected(&R::to_lid), offer);
}

inline void switch_info_records(Inquiry& inquiry) {
    using R = SwitchInfoRecord;
    inquiry.match_only(0);
    inquiry.for_each_end_port(&R::lid, [&](const NodePort& port) {
        if (port.number != 0) return;
        const Value<SwitchInfo> info = subnet_of(inquiry).nodes().read<SwitchInfo>(port);
        inquiry.offer(Value<R>{}.set(&R::lid, port.lid).set(&R::switch_info, info));
    });
}

inline void sm_info_records(Inquiry& inquiry) {
    using R = SMInfoRecord;
    const NodePort& sm = subnet_of(inquiry).sm();
    const auto lid = inquiry.selected(&R::lid);
    if (!inquiry.may_see(sm) || (lid && inquiry.fabric.port(*lid) != &sm)) return;
    inquiry.match_only(mask(&R::sm_info, &SMInfo::guid) | mask(&R::sm_info, &SMInfo::priority) |
                       mask(&R::sm_info, &SMInfo::sm_state));
    inquiry.offer(Value<R>{}.set(&R::lid, sm.lid).set(&R::sm_info, sm_info(subnet_of(inquiry))));
}

inline void forwarding_records(Inquiry& inquiry) {
    using R = LinearForwardingTableRecord;
    const auto only = inquiry.selected(&R::block_num);
    const auto top = static_cast<u16>(inquiry.fabric.highest_lid().value() / lids_per_block);
    const u16 last = std::min(only.value_or(top), top);
    const auto nodes = inquiry.fabric.nodes();
    const u64 rows = only ? 1U : last + 1U;
    if (!inquiry.selects(&R::lid) &&
        !inquiry.has_room_for(
            rows * static_cast<u64>(std::count_if(nodes.begin(), nodes.end(), [](const Node& node) {
                return node.is_switch();
            })))) {
        return inquiry.refuse(sa_status::no_resources);
    }
    inquiry.match_only(0);
    inquiry.for_each_end_port(&R::lid, [&](const NodePort& port) {
        for (u16 block = only.value_or(0); port.number == 0 && block <= last; ++block) {
            const auto table = subnet_of(inquiry).nodes().read<LinearForwardingTable>(port, block);
            inquiry.offer(Value<R>{}
                              .set(&R::lid, port.lid)
                              .set(&R::block_num, block)
                              .set(&R::linear_forwarding_table, table));
        }
    });
}

inline void guid_info_records(Inquiry& inquiry) {
    using R = GUIDInfoRecord;
    inquiry.for_each_end_port(&R::lid, [&](const NodePort& port) {
        for (u8 block = 0; block * guids_per_block < guid_cap(port); ++block) {
            inquiry.offer(
                Value<R>{}
                    .set(&R::lid, port.lid)
                    .set(&R::block_num, block)
                    .set(&R::guid_info, subnet_of(inquiry).nodes().read<GUIDInfo>(port, block)));
        }
    });
}

/// A port number in a request selects among a switch's ports. A host's port has its own LID.
inline bool is_wanted(const NodePort& end_port, const NodePort& port, std::optional<u8> number) {
    return end_port.number != 0 || number.value_or(port.number) == port.number;
}

inline void p_key_records(Inquiry& inquiry) {
    using R = PKeyTableRecord;
    if (!inquiry.is_trusted()) return inquiry.refuse(sa_status::invalid_request);
    inquiry.match_only(0);
    const auto only = inquiry.selected(&R::block_num);  // Served whether it exists or not.
    inquiry.for_each_port(&R::lid, [&](const NodePort& end_port, const NodePort& port) {
        if (!is_wanted(end_port, port, inquiry.selected(&R::port_num))) return;
        const bool was_read = port.is_end_port() || port.peer != nowhere;
        const unsigned blocks = was_read ? (partition_cap(port) - 1U) / p_keys_per_block + 1 : 0;
        for (unsigned i = 0; i < (only ? 1 : blocks); ++i) {
            const u16 block = only.value_or(static_cast<u16>(i));
            inquiry.offer(Value<R>{}
                              .set(&R::lid, end_port.lid)
                              .set(&R::block_num, block)
                              .set(&R::port_num, port.number)
                              .set(&R::p_key_table,
                                   was_read
                                       ? subnet_of(inquiry).nodes().read<PKeyTable>(port, block)
                                       : Value<PKeyTable>{}));
        }
    });
}

// Without QoS, OpenSM neither sets nor reads the next two tables, and serves them as zeros.

inline void sl_to_vl_records(Inquiry& inquiry) {
    using R = SLtoVLMappingTableRecord;
    inquiry.match_only(0);
    inquiry.for_each_port(&R::lid, [&](const NodePort& end_port, const NodePort& output) {
        Value<R> record = Value<R>{}.set(&R::lid, end_port.lid);
        if (end_port.number != 0) return inquiry.offer(record);
        if (!is_wanted(end_port, output, inquiry.selected(&R::output_port_num))) return;
        for (const NodePort& input : inquiry.fabric.ports_of(inquiry.fabric.node_of(output))) {
            if (!is_wanted(end_port, input, inquiry.selected(&R::input_port_num))) continue;
            inquiry.offer(record.set(&R::input_port_num, input.number)
                              .set(&R::output_port_num, output.number));
        }
    });
}

inline void vl_arbitration_records(Inquiry& inquiry) {
    using R = VLArbitrationTableRecord;
    inquiry.match_only(mask(&R::block_num));
    inquiry.for_each_port(&R::lid, [&](const NodePort& end_port, const NodePort& port) {
        if (!is_wanted(end_port, port, inquiry.selected(&R::output_port_num))) return;
        for (u8 block = 1; block <= 4; ++block) {
            inquiry.offer(Value<R>{}
                              .set(&R::lid, end_port.lid)
                              .set(&R::output_port_num, port.number)
                              .set(&R::block_num, block));
        }
    });
}

}  // namespace ibwire::fake::detail
