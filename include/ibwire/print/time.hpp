// Times and durations.
#pragma once

#include <ibwire/print/output.hpp>

namespace ibwire {

/// Three or more digits and a unit: "512 ns", "47.0 us", "1.07 s". Cut, not rounded.
inline void print_duration(Output& out, u64 ns) {
    if (ns < 1000) return void(out << ns << " ns");
    const char prefix = ns < 1'000'000 ? 'u' : ns < 1'000'000'000 ? 'm' : '\0';
    const u64 hundredths = prefix == 'u' ? ns / 10 : prefix == 'm' ? ns / 10'000 : ns / 10'000'000;
    const auto fraction = static_cast<u32>(hundredths % 100);
    out << hundredths / 100;
    if (hundredths < 10'000) out << '.' << static_cast<char>('0' + fraction / 10);
    if (hundredths < 1000) out << static_cast<char>('0' + fraction % 10);
    out << ' ';
    if (prefix != '\0') out << prefix;
    out << 's';
}

/// Prints times in UTC. It keeps the text of the latest second, which most frames share.
class TimePrinter {
public:
    /// "19:52:09.074960"
    void time_of_day(Output& out, u64 time_ns) {
        out << second_of(time_ns).last<9>() << ZeroPadded{fraction_of(time_ns) / 1000, 6};
    }

    /// "2008-05-14T19:52:09.074960053Z"
    void iso_8601(Output& out, u64 time_ns) {
        const u32 fraction = fraction_of(time_ns);
        out << second_of(time_ns) << ZeroPadded{fraction / 10, 8} << fraction % 10 << 'Z';
    }

private:
    static constexpr u64 giga = 1'000'000'000;

    static u32 fraction_of(u64 time_ns) { return static_cast<u32>(time_ns % giga); }

    std::span<const char, 20> second_of(u64 time_ns) {
        if (time_ns / giga != second_) [[unlikely]]
            spell(time_ns / giga);
        return text_;
    }

    void spell(u64 second);

    u64 second_ = ~u64{0};
    std::array<char, 20> text_{};
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/print/detail/time.ipp>
#endif
