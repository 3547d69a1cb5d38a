// What opa-fm's own configuration file sets, as far as its SA shows it.
#pragma once

#include <ibwire/core/gid.hpp>
#include <ibwire/mad/message.hpp>

#include <algorithm>

namespace ibwire::fake::detail::opa_fm {

/// Of the virtual fabric "Default", which takes every service and group but the next.
inline constexpr PKey application_key{0x8001};
/// The performance administrator's, which belongs to the virtual fabric "Admin".
inline constexpr u64 admin_service_id = 0x1100'D03C'3484'5555;

constexpr bool is_admin(PKey key) { return key.as_full() == PKey::default_full; }

inline constexpr u8 longest_lifetime = 17;

/// The PacketLifeTime of a way through this many switches.
constexpr u8 lifetime_over(std::size_t switches) {
    constexpr u8 by_count[] = {0, 14, 15, 15, 16, 16, 16, 16, longest_lifetime};
    return by_count[std::min(switches, std::size(by_count) - 1)];
}

}  // namespace ibwire::fake::detail::opa_fm
