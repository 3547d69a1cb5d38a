// Calls to the subnet administrator, for any record of either dialect.
#pragma once

#include <ibwire/client/calls/call.hpp>
#include <ibwire/client/calls/detail/answers.hpp>
#include <ibwire/client/calls/query.hpp>

namespace ibwire::detail {

/// Leaves the components that opa-fm gets wrong to the reader of `call`, which sifts its records.
template <AttributeRecord R, class T>
Call<R, T> sifting(Call<R, T> call) {
    call.for_omni_path.withheld = attribute_info<R>.usage.miscompared;
    return call;
}

}  // namespace ibwire::detail

namespace ibwire::sa {

/// An SA record, or an attribute that every class has.
template <class R>
concept Served = AttributeRecord<R> && (R::attribute.mgmt_class == MgmtClass::subn_adm ||
                                        R::attribute.mgmt_class == MgmtClass::any);

/// Reads the records that answer a query. Unlike `read_table`, it leaves out those that contradict
/// the query, and repairs OpenSM's P_Key block numbers.
template <Served R>
Result<Records<R>> read_matches(const Reply& reply) {
    const Result<Table<R>> table = reply.mad.table<R>();
    if (!table) return table.error();
    return Records<R>{detail::answers(info<R>, table->raw(), reply), table->raw().stride()};
}

/// The same for a Get, which finds one record or fails.
template <Served R>
Result<Value<R>> read_match(const Reply& reply) {
    const Result<Records<R>> found = read_matches<R>(reply);
    if (!found) return found.error();
    if (found->size() == 1) return Value<R>{(*found)[0]};
    const Status status = found->empty() ? sa_status::no_records : sa_status::too_many_records;
    return Error::remote(status_text(status, MgmtClass::subn_adm), status);
}

/// Any method, with any reading of its reply.
template <Served R, class T>
Call<R, T> request(Method method, const Query<R>& query, Result<T> (*read)(const Reply&)) {
    constexpr u64 capabilities = detail::mask_of(info<R>, Role::capabilities);
    const u64 mask = query.component_mask();
    Call<R, T> call = make_call<R>(
        {}, {method, query.record().bytes(), detail::query_modifier(mask, capabilities), mask},
        read);
    if (!query.refusal().empty()) call.refusal = query.refusal();
    return call;
}

/// The one record that matches. None is `sa_status::no_records`, several `too_many_records`.
template <Served R>
Call<R, Value<R>> get(const Query<R>& query = {}) {
    return detail::sifting(request(Method::get, query, read_match<R>));
}

/// Every record that matches, which may be none.
template <Served R>
Call<R, Records<R>> get_table(const Query<R>& query = {}) {
    return detail::sifting(request(Method::get_table, query, read_matches<R>));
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
