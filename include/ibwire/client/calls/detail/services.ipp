#pragma once

#include <ibwire/client/calls/services.hpp>

namespace ibwire::sa {

IBWIRE_INLINE Call<ServiceRecord, Value<ServiceRecord>>
register_service(Query<ServiceRecord> record) {
    if (!record.selects(&ServiceRecord::service_lease)) {
        record.set(&ServiceRecord::service_lease, ServiceRecord::indefinite_lease);
    }
    return set(record);
}

IBWIRE_INLINE Call<ServiceRecord, void> delete_service(const Query<ServiceRecord>& record) {
    return request(Method::delete_, record, read_removal<sa_status::no_records>);
}

}  // namespace ibwire::sa
