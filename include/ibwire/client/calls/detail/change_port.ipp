#pragma once

#include <ibwire/client/calls/change_port.hpp>
#include <ibwire/ib/node.hpp>

namespace ibwire::detail {

/// The record to send. An agent refuses a state that it is already in, and retrains a link whose
/// enabled widths or speeds are written, so these fields say "no change" unless they are to change.
inline Value<PortInfo> edited_port(const Value<PortInfo>& now, smp::PortChange& change) {
    using P = PortInfo;
    Value<P> next = now;
    next.set(&P::port_state, PortState::no_change);
    next.set(&P::port_physical_state, PhysicalState::no_change);
    next.set(&P::client_reregister, false);
    change(next.view());

    for (const FieldInfo& field :
         {field_info(&P::link_down_default_state), field_info(&P::link_width_enabled),
          field_info(&P::link_speed_enabled), field_info(&P::link_speed_ext_enabled),
          field_info(&P::link_speed_ext_enabled2)}) {
        if (field.read(next.bytes()) == field.read(now.bytes())) {
            write_bits(next.bytes(), field.offset, field.width, 0);
        }
    }
    return next;
}

/// Why an end port must not be given `next`. An agent applies a part of what it refuses.
inline Result<> check_end_port(const Value<PortInfo>& now, const Value<PortInfo>& next) {
    using P = PortInfo;
    if (now.get(&P::m_key_protect_bits) != 0 && now.get(&P::m_key) == 0 &&
        next.get(&P::m_key) == 0) {
        return Error::malformed("the port hides its M_Key, which a change would overwrite: give "
                                "the client that key");
    }
    if (!next.get(&P::lid).is_unicast() || !next.get(&P::master_sm_lid).is_unicast()) {
        return Error::malformed("an agent refuses a port without a LID and a subnet manager's "
                                "LID: set `lid` and `master_sm_lid` too");
    }
    return success();
}

}  // namespace ibwire::detail

namespace ibwire::smp {

IBWIRE_INLINE Result<Value<PortInfo>> change_port(Client& client, const Target& node, u64 port,
                                                  PortChange change) {
    // Without this bit, an agent ignores the fields of FDR and faster speeds.
    constexpr u32 knows_extended_speeds = 1U << 31;

    const Result<Value<NodeInfo>> about = client.call(get<NodeInfo>(node));
    if (!about) return about.error();
    if (port > about->get(&NodeInfo::num_ports)) {
        return Error::malformed("the node has no port " + std::to_string(port));
    }
    const auto number = static_cast<u32>(port);
    const bool is_end_port = number == 0 || about->get(&NodeInfo::node_type) != NodeType::switch_;

    const Result<Value<PortInfo>> now = client.call(get<PortInfo>(node, number));
    if (!now) return now.error();
    // A switch's capabilities are on its port 0.
    const Result<Value<PortInfo>> owner = is_end_port ? now : client.call(get<PortInfo>(node, 0));
    if (!owner) return owner.error();

    const Value<PortInfo> next = detail::edited_port(*now, change);
    if (is_end_port) {
        if (const Result<> fit = detail::check_end_port(*now, next); !fit) return fit.error();
    }
    const bool fast = owner->get(&PortInfo::capability_mask).has(PortCapability::extended_speeds);
    auto call = set(node, next, fast ? number | knows_extended_speeds : number);
    // A second copy would be refused, or would take the link down again.
    call.repeatable = next.get(&PortInfo::port_state) == PortState::no_change &&
                      next.get(&PortInfo::port_physical_state) == PhysicalState::no_change;
    return client.call(call);
}

}  // namespace ibwire::smp
