// What a path offers: its MTU, rate and packet lifetime, and how a query bounds them.
#pragma once

#include <ibwire/core/names.hpp>

namespace ibwire {

/// The last two exist only on Omni-Path, whose paths and groups are InfiniBand records.
enum class Mtu : u8 { bytes_256 = 1, bytes_512 = 2, bytes_1024 = 3, bytes_2048 = 4, bytes_4096 = 5, bytes_8192 = 6, bytes_10240 = 7 };

inline constexpr Name mtu_names[] = {
    {Mtu::bytes_256, "256 bytes"},   {Mtu::bytes_512, "512 bytes"},   {Mtu::bytes_1024, "1024 bytes"},   {Mtu::bytes_2048, "2048 bytes"},
    {Mtu::bytes_4096, "4096 bytes"}, {Mtu::bytes_8192, "8192 bytes"}, {Mtu::bytes_10240, "10240 bytes"},
};
constexpr Names names_of(Mtu /*tag*/) { return mtu_names; }

/// Zero for an unknown code.
constexpr unsigned mtu_bytes(Mtu mtu) {
    if (mtu == Mtu::bytes_10240) return 10240;
    return name_of(mtu).empty() ? 0 : 128U << static_cast<u8>(mtu);
}

/// A nominal rate. The codes are not in order of speed, but `<` and its kin are.
enum class Rate : u8 {
    gbps_2_5 = 2,
    gbps_5 = 5,
    gbps_10 = 3,
    gbps_14 = 11,
    gbps_20 = 6,
    gbps_25 = 15,
    gbps_28 = 19,
    gbps_30 = 4,
    gbps_40 = 7,
    gbps_50 = 20,
    gbps_56 = 12,
    gbps_60 = 8,
    gbps_80 = 9,
    gbps_100 = 16,
    gbps_112 = 13,
    gbps_120 = 10,
    gbps_168 = 14,
    gbps_200 = 17,
    gbps_300 = 18,
    gbps_400 = 21,
    gbps_600 = 22,
    gbps_800 = 23,
    gbps_1200 = 24,
    gbps_1600 = 25,
};

inline constexpr Name rate_names[] = {
    {Rate::gbps_2_5, "2.5 Gb/s"}, {Rate::gbps_5, "5 Gb/s"},     {Rate::gbps_10, "10 Gb/s"},     {Rate::gbps_14, "14 Gb/s"},
    {Rate::gbps_20, "20 Gb/s"},   {Rate::gbps_25, "25 Gb/s"},   {Rate::gbps_28, "28 Gb/s"},     {Rate::gbps_30, "30 Gb/s"},
    {Rate::gbps_40, "40 Gb/s"},   {Rate::gbps_50, "50 Gb/s"},   {Rate::gbps_56, "56 Gb/s"},     {Rate::gbps_60, "60 Gb/s"},
    {Rate::gbps_80, "80 Gb/s"},   {Rate::gbps_100, "100 Gb/s"}, {Rate::gbps_112, "112 Gb/s"},   {Rate::gbps_120, "120 Gb/s"},
    {Rate::gbps_168, "168 Gb/s"}, {Rate::gbps_200, "200 Gb/s"}, {Rate::gbps_300, "300 Gb/s"},   {Rate::gbps_400, "400 Gb/s"},
    {Rate::gbps_600, "600 Gb/s"}, {Rate::gbps_800, "800 Gb/s"}, {Rate::gbps_1200, "1200 Gb/s"}, {Rate::gbps_1600, "1600 Gb/s"},
};
constexpr Names names_of(Rate /*tag*/) { return rate_names; }

/// Zero for an unknown code.
constexpr double gbps(Rate rate) {
    constexpr double by_code[] = {0,   0,   2.5, 10,  30,  5,   20, 40, 60,  80,  120, 14,   56,
                                  112, 168, 25,  100, 200, 300, 28, 50, 400, 600, 800, 1200, 1600};
    const auto       code = static_cast<u8>(rate);
    return code < std::size(by_code) ? by_code[code] : 0;
}

/// The rate of exactly that many Gb/s, if there is a code for it.
constexpr std::optional<Rate> rate_from_gbps(double wanted) {
    for (const Name& name : rate_names) {
        if (gbps(static_cast<Rate>(name.code)) == wanted) return static_cast<Rate>(name.code);
    }
    return std::nullopt;
}

/// What is left for data: SDR, DDR and QDR links send ten bits for every eight.
constexpr double data_gbps(Rate rate) {
    const bool eight_in_ten = static_cast<u8>(rate) <= static_cast<u8>(Rate::gbps_120);
    return eight_in_ten ? gbps(rate) * 0.8 : gbps(rate);
}

/// By `data_gbps`, as OpenSM has it: 25 Gb/s beats 30. Unknown codes come first, in numerical order.
constexpr std::strong_ordering operator<=>(Rate a, Rate b) {
    if (data_gbps(a) == data_gbps(b)) return static_cast<u8>(a) <=> static_cast<u8>(b);
    return data_gbps(a) < data_gbps(b) ? std::strong_ordering::less : std::strong_ordering::greater;
}

// An enumeration's built-in comparisons would win over ones rewritten from `<=>`.
constexpr bool operator<(Rate a, Rate b) { return std::is_lt(a <=> b); }
constexpr bool operator>(Rate a, Rate b) { return b < a; }
constexpr bool operator<=(Rate a, Rate b) { return !(b < a); }
constexpr bool operator>=(Rate a, Rate b) { return !(a < b); }

/// The time that a `Timeout` field stands for, 4.096 us * 2^`exponent`. It saturates past 2^64 ns.
constexpr u64 timeout_ns(u8 exponent) { return exponent < 52 ? u64{4096} << exponent : ~u64{0}; }

/// How a query's MTU, rate or lifetime bounds the answer's. `best` is the largest, or the shortest lifetime.
enum class Selector : u8 { greater_than = 0, less_than = 1, exactly = 2, best = 3 };

inline constexpr Name selector_names[] = {
    {Selector::greater_than, "Greater than"},
    {Selector::less_than, "Less than"},
    {Selector::exactly, "Exactly"},
    {Selector::best, "Best available"},
};
constexpr Names names_of(Selector /*tag*/) { return selector_names; }

/// Whether `offered` meets a query for `selector` `wanted`. For an `Mtu`, a `Rate` or a lifetime.
template <class T>
constexpr bool satisfies(T offered, Selector selector, T wanted) {
    switch (selector) {
    case Selector::greater_than: return offered > wanted;
    case Selector::less_than: return offered < wanted;
    case Selector::exactly: return offered == wanted;
    default: return true;
    }
}

}  // namespace ibwire
