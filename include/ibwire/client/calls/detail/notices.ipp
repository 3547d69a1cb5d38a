#pragma once

#include <ibwire/client/calls/notices.hpp>
#include <ibwire/client/detail/opa_reports.hpp>
#include <ibwire/opa/fabric.hpp>

namespace ibwire::detail {

/// opa-fm accepts a subscription in InfiniBand's form, but then fails to send its Reports.
inline void subscribe_on_omni_path(std::vector<std::byte>& request) {
    const Mad mad = *Mad::over(request);
    if (mad.dialect() == Dialect::omni_path) return;
    request = carrying(mad, restated<opa::InformInfo>(Value{*view<InformInfo>(mad.payload())}));
}

inline Result<Value<InformInfo>> read_subscription(const Reply& reply) {
    if (reply.mad.dialect() == Dialect::infiniband) return read_record<InformInfo>(reply);
    const Result<Value<opa::InformInfo>> own = read_record<opa::InformInfo>(reply);
    if (!own) return own.error();
    return restated<InformInfo>(*own);
}

/// OpenSM and opa-fm each have their status for a subscription that they do not know.
inline Result<> read_unsubscription(const Reply& reply) {
    const Result<> ended = read_removal<sa_status::invalid_request>(reply);
    return ended ? ended : read_removal<sa_status::no_records>(reply);
}

template <class T>
Call<InformInfo, T> inform(const Value<InformInfo>& which, Result<T> (*read)(const Reply&)) {
    Call<InformInfo, T> call = sa::request(Method::set, Query<InformInfo>{which, 0}, read);
    call.for_omni_path.rewrite = subscribe_on_omni_path;
    return call;
}

}  // namespace ibwire::detail

namespace ibwire::sa {

IBWIRE_INLINE Call<InformInfo, Value<InformInfo>> subscribe(Value<InformInfo> which) {
    return detail::inform(which.set(&InformInfo::subscribe, 1), detail::read_subscription);
}

IBWIRE_INLINE Call<InformInfo, void> unsubscribe(Value<InformInfo> which) {
    return detail::inform(which.set(&InformInfo::subscribe, 0), detail::read_unsubscription);
}

}  // namespace ibwire::sa
