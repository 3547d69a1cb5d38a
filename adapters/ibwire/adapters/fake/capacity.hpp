// What a link or a route can carry, compared as OpenSM compares it.
#pragma once

#include <ibwire/ib/link.hpp>

#include <algorithm>
#include <array>

namespace ibwire::fake {

/// From slowest to fastest in OpenSM's eyes: it puts 30, 60 and 120 Gb/s below 25, 50 and 100.
inline constexpr std::array opensm_rates{
    Rate::gbps_2_5, Rate::gbps_5,   Rate::gbps_10,  Rate::gbps_14,  Rate::gbps_20,  Rate::gbps_30,
    Rate::gbps_25,  Rate::gbps_28,  Rate::gbps_40,  Rate::gbps_60,  Rate::gbps_50,  Rate::gbps_56,
    Rate::gbps_80,  Rate::gbps_120, Rate::gbps_100, Rate::gbps_112, Rate::gbps_168, Rate::gbps_200,
    Rate::gbps_300, Rate::gbps_400, Rate::gbps_600, Rate::gbps_800, Rate::gbps_1200};

/// A place in an order of MTUs, rates or lifetimes, counted from 1. Zero is an unknown code.
using Rank = u8;

inline constexpr auto rate_ranks = [] {
    std::array<Rank, 256> ranks{};
    Rank next = 1;
    for (const Rate rate : opensm_rates) ranks[static_cast<u8>(rate)] = next++;
    return ranks;
}();

constexpr Rank rank_of(Rate rate) { return rate_ranks[static_cast<u8>(rate)]; }
constexpr Rank rank_of(Mtu mtu) { return mtu <= Mtu::bytes_4096 ? static_cast<Rank>(mtu) : 0; }

struct Capacity {
    Rank mtu_rank = rank_of(Mtu::bytes_4096);
    Rank rate_rank = rank_of(opensm_rates.back());

    constexpr Mtu mtu() const { return Mtu{mtu_rank}; }
    constexpr Rate rate() const { return opensm_rates[rate_rank - 1U]; }

    /// Of one stretch followed by another.
    friend constexpr Capacity operator&(Capacity a, Capacity b) {
        return {std::min(a.mtu_rank, b.mtu_rank), std::min(a.rate_rank, b.rate_rank)};
    }
    friend constexpr bool operator==(Capacity, Capacity) = default;
};

struct Link {
    LinkWidth width = LinkWidth::x4;
    LinkSpeed speed = LinkSpeed::edr;
    Mtu mtu = Mtu::bytes_4096;

    constexpr bool is_valid() const { return gbps(width, speed) != 0 && rank_of(mtu) != 0; }

    /// A link that is faster than every rate code has the fastest.
    constexpr Capacity capacity() const {
        return {rank_of(mtu), rank_of(rate_of(width, speed).value_or(opensm_rates.back()))};
    }

    friend constexpr bool operator==(const Link&, const Link&) = default;
};

}  // namespace ibwire::fake
