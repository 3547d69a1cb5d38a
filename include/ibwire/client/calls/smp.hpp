// Calls to the subnet management agent of a node, by LID or by directed route.
#pragma once

#include <ibwire/client/calls/call.hpp>

namespace ibwire::smp {

/// A node, by LID or by route.
struct Target : Recipient {
    constexpr Target(Lid lid) : Target{AnyLid{lid}} {}
    constexpr Target(WideLid auto lid) : Target{AnyLid{lid}} {}
    constexpr Target(AnyLid lid) : Recipient{at(lid, MgmtClass::subn)} {}
    constexpr Target(const Route& way) : Recipient{at(way)} {}
};

/// An attribute of subnet management.
template <class R>
concept Served = AttributeRecord<R> && R::attribute.mgmt_class == MgmtClass::subn;

/// `modifier` is the port of a PortInfo, or the block of a table.
template <Served R>
Call<R, Value<R>> get(const Target& node, u32 modifier = 0) {
    return make_call<R>(node, {.modifier = modifier}, read_record<R>);
}

/// Sends `record` as it is, and yields the attribute as the node now has it. For a PortInfo, use
/// `change_port`.
template <Served R>
Call<R, Value<R>> set(const Target& node, const Value<R>& record, u32 modifier = 0) {
    return make_call<R>(node, {Method::set, record.bytes(), modifier}, read_record<R>);
}

}  // namespace ibwire::smp
