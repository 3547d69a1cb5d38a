// Registering a service with the SA, and deleting it.
#pragma once

#include <ibwire/client/calls/sa.hpp>
#include <ibwire/core/detail/config.hpp>
#include <ibwire/ib/service.hpp>

namespace ibwire::sa {

/// What identifies a service. Set its name, lease and data before registering it.
constexpr Query<ServiceRecord> service(u64 id, Gid gid, PKey p_key = PKey::default_full) {
    // Unless the P_Key is selected, OpenSM stores one and echoes another.
    return Query<ServiceRecord>{}
        .set(&ServiceRecord::service_id, id)
        .set(&ServiceRecord::service_gid, gid)
        .set(&ServiceRecord::service_p_key, p_key);
}

/// Replaces any record of the same service. Without a lease it lasts until it is deleted.
IBWIRE_INLINE Call<ServiceRecord, Value<ServiceRecord>>
register_service(Query<ServiceRecord> record);

/// `record` is what `service` gave.
IBWIRE_INLINE Call<ServiceRecord, void> delete_service(const Query<ServiceRecord>& record);

}  // namespace ibwire::sa

#ifndef IBWIRE_COMPILED
#include <ibwire/client/calls/detail/services.ipp>
#endif
