// Get and Set of any record, on the agent of its class. The general services interface (QP 1)
// carries every class but subnet management.
#pragma once

#include <ibwire/client/calls/call.hpp>

namespace ibwire::gsi {

/// A record of one class, which is therefore known.
template <class R>
concept OfOneClass = AttributeRecord<R> && R::attribute.mgmt_class != MgmtClass::any;

/// A record that every class has, such as ClassPortInfo.
template <class R>
concept OfEveryClass = AttributeRecord<R> && R::attribute.mgmt_class == MgmtClass::any;

/// Any method, on the agent of `mgmt_class` at `node`. Yields the record of the reply.
template <AttributeRecord R>
Call<R, Value<R>> request(MgmtClass mgmt_class, Method method, AnyLid node, const Value<R>& record,
                          u32 modifier = 0) {
    return make_call<R>(Recipient::at(node, mgmt_class), {method, record.bytes(), modifier},
                        read_record<R>);
}

/// Reads an attribute of a node: `gsi::get<CongestionInfo>(lid)`.
template <OfOneClass R>
Call<R, Value<R>> get(AnyLid node, u32 modifier = 0) {
    return request(R::attribute.mgmt_class, Method::get, node, Value<R>{}, modifier);
}

/// The same, of the class that is named: `gsi::get<ClassPortInfo>(MgmtClass::congestion, lid)`.
template <OfEveryClass R>
Call<R, Value<R>> get(MgmtClass mgmt_class, AnyLid node, u32 modifier = 0) {
    return request(mgmt_class, Method::get, node, Value<R>{}, modifier);
}

/// Yields the attribute as the node now has it.
template <OfOneClass R>
Call<R, Value<R>> set(AnyLid node, const Value<R>& record, u32 modifier = 0) {
    return request(R::attribute.mgmt_class, Method::set, node, record, modifier);
}

/// The same, of the class that is named.
template <OfEveryClass R>
Call<R, Value<R>> set(MgmtClass mgmt_class, AnyLid node, const Value<R>& record, u32 modifier = 0) {
    return request(mgmt_class, Method::set, node, record, modifier);
}

}  // namespace ibwire::gsi
