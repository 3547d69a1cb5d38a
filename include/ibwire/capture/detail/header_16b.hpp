// Omni-Path's 16B packets, which have 24-bit LIDs.
#pragma once

#include <ibwire/core/view.hpp>
#include <ibwire/opa/lid.hpp>

namespace ibwire::detail::packet {

/// Four little-endian words, over which each LID is split, so it is no `Layout`.
struct Header16B {
    static constexpr std::size_t wire_size = 16;
    static constexpr u8 tail_size = 1;  // After the ICRC. A packet is whole 8-byte flits.
    static constexpr u8 qps_follow = 0x08, bth_follows = 0x09, grh_follows = 0x0A;
    static constexpr u8 smp_sc = 15, last_sc = 31;

    AnyLid slid, dlid;
    u16 packet_size = 0;
    PKey p_key;
    u8 sc = 0;
    u8 l4 = 0;

    /// The packet has no SL. Its service class is the nearest thing, but for the one of SMPs.
    constexpr u8 sl() const { return sc == smp_sc ? 0 : sc; }

    /// Whether `lid` has a form of 24 bits.
    static constexpr bool holds(AnyLid lid) { return widened(shortened(lid)) == lid; }

    /// Nothing if `bytes` start a packet of another format.
    static constexpr std::optional<Header16B> load(const std::byte* bytes) {
        const u32 first = word(bytes), second = word(bytes + 4), third = word(bytes + 8);
        if ((second >> 29 & 3) != l2_type) return std::nullopt;
        return Header16B{.slid = widened((first & low_bits) | (third >> 8 & 15) << 20),
                         .dlid = widened((second & low_bits) | (third >> 12 & 15) << 20),
                         .packet_size = static_cast<u16>((first >> 20 & 0x7FF) * 8),
                         .p_key = PKey{static_cast<u16>(third >> 16)},
                         .sc = static_cast<u8>(second >> 20 & last_sc),
                         .l4 = static_cast<u8>(third)};
    }

    constexpr std::array<std::byte, wire_size> bytes() const {
        const u32 from = shortened(slid), to = shortened(dlid);
        const u32 words[] = {packet_size / 8U << 20 | (from & low_bits),
                             l2_type << 29 | u32{sc} << 20 | (to & low_bits),
                             u32{p_key.value()} << 16 | to >> 20 << 12 | from >> 20 << 8 | l4, 0};
        std::array<std::byte, wire_size> all{};
        for (unsigned at = 0; at < wire_size; ++at)
            all[at] = static_cast<std::byte>(words[at / 4] >> at % 4 * 8);
        return all;
    }

private:
    static constexpr u32 l2_type = 2;
    static constexpr u32 low_bits = 0xF'FFFF, first_multicast = 0xF0'0000, permissive = 0xFF'FFFF;

    static constexpr u32 word(const std::byte* bytes) {
        u32 number = 0;
        for (unsigned at = 0; at < 4; ++at) number |= static_cast<u32>(bytes[at]) << 8 * at;
        return number;
    }

    static constexpr AnyLid widened(u32 lid) {
        if (lid == permissive) return Lid::permissive;
        if (lid < first_multicast) return opa::Lid{lid};
        return opa::Lid{opa::Lid::first_multicast.value() + (lid - first_multicast)};
    }

    static constexpr u32 shortened(AnyLid lid) {
        const u32 wide = opa::Lid{lid}.value();
        return (wide >= opa::Lid::first_multicast.value() ? first_multicast | wide : wide) &
               permissive;
    }
};

/// Stands in for the BTH and DETH in a 16B management packet.
struct ManagementQps : Layout<ManagementQps, 8> {
    static constexpr About about{"ManagementQps"};
    Reserved<0, 8> reserved_0{this};
    Field<u32, 8, 24> destination_qp{this, "destination_qp"};
    Reserved<32, 8> reserved_32{this};
    Field<u32, 40, 24> source_qp{this, "source_qp"};

    static constexpr u8 pad_count = 3;
};

}  // namespace ibwire::detail::packet
