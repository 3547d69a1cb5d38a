// Calls to the performance agent of a node.
#pragma once

#include <ibwire/client/calls/gsi.hpp>

namespace ibwire::perf {

/// A PerfMgt attribute, or one that every class has.
template <class R>
concept Served = AttributeRecord<R> && (R::attribute.mgmt_class == MgmtClass::perf ||
                                        R::attribute.mgmt_class == MgmtClass::any);

template <Served R>
Call<R, Value<R>> request(Method method, Lid node, const Value<R>& record) {
    return gsi::request(MgmtClass::perf, method, node, record);
}

/// The counters of one port of a node.
template <Served R>
    requires requires { &R::port_select; }
Call<R, Value<R>> get(Lid node, u8 port) {
    return request(Method::get, node, Value<R>{}.set(&R::port_select, port));
}

/// An attribute that is not of one port, such as ClassPortInfo.
template <Served R>
    requires(!requires { &R::port_select; })
Call<R, Value<R>> get(Lid node) {
    return request(Method::get, node, Value<R>{});
}

/// For counters: clears those that `counter_select` names, and yields them all.
template <Served R>
Call<R, Value<R>> set(Lid node, const Value<R>& record) {
    return request(Method::set, node, record);
}

}  // namespace ibwire::perf
