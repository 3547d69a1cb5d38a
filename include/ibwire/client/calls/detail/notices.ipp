#pragma once

#include <ibwire/client/calls/notices.hpp>

namespace ibwire::sa {

// Omni-Path's SA takes InfiniBand's form too, and then reports in that form and class version.
IBWIRE_INLINE Call<InformInfo, Value<InformInfo>> subscribe(Value<InformInfo> which) {
    which.set(&InformInfo::subscribe, 1);
    return set(Query<InformInfo>{which, 0});
}

IBWIRE_INLINE Call<InformInfo, void> unsubscribe(Value<InformInfo> which) {
    which.set(&InformInfo::subscribe, 0);
    return request(Method::set, Query<InformInfo>{which, 0},
                   read_removal<sa_status::invalid_request>);
}

}  // namespace ibwire::sa
