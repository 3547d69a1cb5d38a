// Calls to the subnet administrator, for any record of either dialect.
#pragma once

#include <ibwire/client/calls/call.hpp>
#include <ibwire/client/calls/query.hpp>

namespace ibwire::sa {

/// An SA record, or an attribute that every class has.
template <class R>
concept Served = AttributeRecord<R> && (R::attribute.mgmt_class == MgmtClass::subn_adm ||
                                        R::attribute.mgmt_class == MgmtClass::any);

/// Any method, with any reading of its reply.
template <Served R, class T>
Call<R, T> request(Method method, const Query<R>& query, Result<T> (*read)(const Reply&)) {
    return make_call<R>({}, {method, query.record().bytes(), 0, query.component_mask()}, read);
}

/// The one record that matches. None is `sa_status::no_records`, several `too_many_records`.
template <Served R>
Call<R, Value<R>> get(const Query<R>& query = {}) {
    return request(Method::get, query, read_record<R>);
}

/// Every record that matches, which may be none.
template <Served R>
Call<R, Records<R>> get_table(const Query<R>& query = {}) {
    return request(Method::get_table, query, read_table<R>);
}

/// Yields the record as the SA now has it.
template <Served R>
Call<R, Value<R>> set(const Query<R>& query) {
    return request(Method::set, query, read_record<R>);
}

/// Delete. Yields the record that the SA sends back.
template <Served R>
Call<R, Value<R>> remove(const Query<R>& query) {
    return request(Method::delete_, query, read_record<R>);
}

}  // namespace ibwire::sa
