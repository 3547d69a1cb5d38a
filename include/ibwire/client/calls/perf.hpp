// Calls to the performance agent of a node, for one attribute at a time.
#pragma once

#include <ibwire/client/calls/gsi.hpp>

namespace ibwire::detail {
inline constexpr std::string_view no_such_port = "a port's number is from 0 to 255";
}

namespace ibwire::perf {

/// A PerfMgt attribute, or one that every class has.
template <class R>
concept Served = AttributeRecord<R> && (R::attribute.mgmt_class == MgmtClass::perf ||
                                        R::attribute.mgmt_class == MgmtClass::any);

/// One of those that has a field to name a port.
template <class R>
concept OfOnePort = Served<R> && requires { &R::port_select; };

/// Any method. Yields the record of the reply.
template <Served R>
Call<R, Value<R>> request(Method method, AnyLid node, const Value<R>& record) {
    return gsi::request(MgmtClass::perf, method, node, record);
}

/// The counters of one port of a node. A number that no port can have fails, and sends nothing.
template <OfOnePort R>
Call<R, Value<R>> get(AnyLid node, std::integral auto port) {
    Value<R> record;
    const bool fits = record.try_set(&R::port_select, port);
    Call<R, Value<R>> call = request(Method::get, node, record);
    if (!fits) call.refusal = detail::no_such_port;
    return call;
}

/// An attribute that is not of one port, such as ClassPortInfo.
template <Served R>
    requires(!OfOnePort<R>)
Call<R, Value<R>> get(AnyLid node) {
    return request(Method::get, node, Value<R>{});
}

/// For counters: clears those that `counter_select` names, and yields them all.
template <Served R>
Call<R, Value<R>> set(AnyLid node, const Value<R>& record) {
    return request(Method::set, node, record);
}

}  // namespace ibwire::perf
