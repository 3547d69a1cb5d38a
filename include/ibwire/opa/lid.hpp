// Omni-Path's 32-bit local identifiers, and how a datagram is addressed to one.
#pragma once

#include <ibwire/core/coding.hpp>
#include <ibwire/mad/message.hpp>

namespace ibwire::opa {

/// Becomes a 16-bit `ibwire::Lid` only through `narrow`, which can refuse.
struct Lid : Strong<Lid, u32> {
    using Strong::Strong;

    static const Lid first_unicast, last_unicast, first_multicast, last_multicast, permissive;

    /// Multicast and permissive LIDs keep their meaning, and so change their number.
    constexpr explicit Lid(ibwire::Lid lid) : Lid{u32{lid.value()}} {
        if (lid.is_permissive()) *this = permissive;
        else if (lid.is_multicast()) *this = Lid{first_multicast.value() + (value() - ibwire::Lid::first_multicast.value())};
    }

    /// All 32 bits of the LID of an `Address` or a `Port`.
    constexpr explicit Lid(AnyLid lid) : Lid{lid.is_long() ? Lid{lid.value()} : Lid{ibwire::Lid{lid}}} {}

    constexpr bool is_unicast() const { return *this >= first_unicast && *this <= last_unicast; }
    constexpr bool is_multicast() const { return *this >= first_multicast && *this <= last_multicast; }
    constexpr bool is_permissive() const { return *this == permissive; }

    /// The 16-bit LID that means the same, if there is one.
    constexpr std::optional<ibwire::Lid> narrow() const {
        const u32         multicast_bits = is_multicast() ? ibwire::Lid::first_multicast.value() : 0U;
        const ibwire::Lid lid{static_cast<u16>(value() | multicast_bits)};
        return Lid{lid} == *this ? std::optional{lid} : std::nullopt;
    }

    friend std::string to_string(Lid lid) { return std::to_string(lid.value()); }
};

inline constexpr Lid Lid::first_unicast{0x0000'0001U};
inline constexpr Lid Lid::last_unicast{0xBFFF'FFFFU};
inline constexpr Lid Lid::first_multicast{0xF000'0000U};
inline constexpr Lid Lid::last_multicast{0xF000'3FFEU};
inline constexpr Lid Lid::permissive{0xFFFF'FFFFU};

/// Marks a GID whose low 32 bits are a LID.
inline constexpr u32 lid_gid_oui = 0x00066A;

/// Where a port whose LID is `from` sends to reach `to`. Linux takes only 16 bits of a LID, so when
/// either is above 0xBFFF the whole destination also travels in a GID. The umad adapter sees to that.
constexpr Address address_of(Lid to, Lid from, u64 prefix = Gid::link_local_prefix) {
    const auto extended = [](Lid lid) { return lid.value() > ibwire::Lid::last_unicast.value() && !lid.is_permissive(); };
    Address    address{to};
    if (extended(to) || extended(from)) address.gid = Gid{prefix, Guid{u64{lid_gid_oui} << 40 | to.value()}};
    return address;
}

/// Whether the address's GID only stands for a LID.
constexpr bool has_lid_in_gid(const Address& address) { return address.gid && address.gid->guid.value() >> 32 == u64{lid_gid_oui} << 8; }

/// The reverse of `address_of`.
constexpr Lid lid_of(const Address& address) {
    return has_lid_in_gid(address) ? Lid{static_cast<u32>(address.gid->guid.value())} : Lid{address.lid};
}

/// Puts the whole LID into an address that has it in its GID, and only the low 16 bits beside that.
constexpr void complete_lid(Address& address) {
    if (!has_lid_in_gid(address)) return;
    const Lid whole = lid_of(address);
    if (static_cast<u16>(whole.value()) == address.lid.value()) address.lid = whole;
}

}  // namespace ibwire::opa

template <>
struct ibwire::Coding<ibwire::opa::Lid> : detail::With<detail::NumberCoding<opa::Lid, Kind::number>, &FieldInfo::role, Role::lid> {};
