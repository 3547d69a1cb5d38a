// Get and Set of any record, on the agent of its class. The general services interface (QP 1)
// carries every class but subnet management.
#pragma once

#include <ibwire/client/calls/call.hpp>

namespace ibwire::detail {

/// Stands for `R` in a request, if `R` needs more than one MAD.
template <AttributeRecord R>
struct HeadersOf : Layout<HeadersOf<R>, 0> {
    static constexpr About about = R::about;
    static constexpr Attribute attribute = R::attribute;
};

template <AttributeRecord R>
inline constexpr bool fits_one_mad =
    R::attribute.offset_in(R::attribute.mgmt_class) + R::wire_size <=
    mad_size(R::attribute.dialect);

/// What a request for an `R` is built around.
template <AttributeRecord R>
using Carrier = std::conditional_t<fits_one_mad<R>, R, HeadersOf<R>>;

}  // namespace ibwire::detail

namespace ibwire::gsi {

/// A call about an `R`. One that is too long for a MAD can be read, where its class has RMPP. A
/// request that would carry it fails, and sends nothing.
template <AttributeRecord R>
using CallFor = Call<detail::Carrier<R>, Value<R>>;

/// A record of one class, which is therefore known.
template <class R>
concept OfOneClass = AttributeRecord<R> && R::attribute.mgmt_class != MgmtClass::any;

/// A record that every class has, such as ClassPortInfo.
template <class R>
concept OfEveryClass = AttributeRecord<R> && R::attribute.mgmt_class == MgmtClass::any;

/// Any method, on the agent of `mgmt_class` at `node`. Yields the record of the reply.
template <AttributeRecord R>
CallFor<R> request(MgmtClass mgmt_class, Method method, AnyLid node, const Value<R>& record,
                   u32 modifier = 0) {
    return make_call<detail::Carrier<R>>(Recipient::at(node, mgmt_class),
                                         {method, record.bytes(), modifier}, read_record<R>);
}

/// Reads an attribute of a node: `gsi::get<CongestionInfo>(lid)`.
template <OfOneClass R>
CallFor<R> get(AnyLid node, u32 modifier = 0) {
    return make_call<detail::Carrier<R>>(Recipient::at(node, R::attribute.mgmt_class),
                                         {.modifier = modifier}, read_record<R>);
}

/// The same, of the class that is named: `gsi::get<ClassPortInfo>(MgmtClass::congestion, lid)`.
template <OfEveryClass R>
CallFor<R> get(MgmtClass mgmt_class, AnyLid node, u32 modifier = 0) {
    return make_call<detail::Carrier<R>>(Recipient::at(node, mgmt_class), {.modifier = modifier},
                                         read_record<R>);
}

/// Yields the attribute as the node now has it.
template <OfOneClass R>
CallFor<R> set(AnyLid node, const Value<R>& record, u32 modifier = 0) {
    return request(R::attribute.mgmt_class, Method::set, node, record, modifier);
}

/// The same, of the class that is named.
template <OfEveryClass R>
CallFor<R> set(MgmtClass mgmt_class, AnyLid node, const Value<R>& record, u32 modifier = 0) {
    return request(mgmt_class, Method::set, node, record, modifier);
}

}  // namespace ibwire::gsi
