// Subscribing to the SA's notices. They arrive at the handler of `Client::on_report`.
#pragma once

#include <ibwire/client/calls/sa.hpp>
#include <ibwire/core/detail/config.hpp>
#include <ibwire/ib/notice.hpp>

namespace ibwire::sa {

inline constexpr u16 any_trap = 0xFFFF;

/// Generic notices with one trap number, or with any, from every issuer. Set fields to narrow it.
constexpr Value<InformInfo> notices(u16 trap_number = any_trap) {
    return Value<InformInfo>{}
        .set(&InformInfo::lid_range_begin, Lid::permissive)
        .set(&InformInfo::is_generic, 1)
        .set(&InformInfo::type, NoticeType::any)
        .set(&InformInfo::trap_number, trap_number)
        .set(&InformInfo::qpn, 1)  // OpenSM stores the sender's, and compares it on unsubscribing.
        .set(&InformInfo::resp_time_value, 18)
        .set(&InformInfo::producer_type, 0xFF'FFFF);
}

/// Asks for the notices that `which` describes. They come as an `SaNotice`, on Omni-Path too.
IBWIRE_INLINE Call<InformInfo, Value<InformInfo>> subscribe(Value<InformInfo> which);

/// `which` is what `subscribe` was given.
IBWIRE_INLINE Call<InformInfo, void> unsubscribe(Value<InformInfo> which);

}  // namespace ibwire::sa

#ifndef IBWIRE_COMPILED
#include <ibwire/client/calls/detail/notices.ipp>
#endif
