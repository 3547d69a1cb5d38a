// Times and durations, as people type them.
#pragma once

#include <ibwire/capture/frame.hpp>
#include <ibwire/fields/detail/value_test.hpp>

#include <chrono>

namespace ibwire::detail {

inline constexpr u64 ns_per_minute = 60 * ns_per_second;
inline constexpr u64 ns_per_day = u64{24} * 60 * ns_per_minute;

/// "10ms" or "1.5 s", in nanoseconds. Only zero needs no unit.
inline Result<u64> parse_duration(std::string_view text) {
    static constexpr std::pair<std::string_view, std::size_t> units[] = {
        {"ns", 0}, {"us", 3}, {"\xC2\xB5s", 3}, {"ms", 6}, {"s", 9}};
    if (text == "0") return u64{0};
    auto [number, typed_unit] = number_and_unit(text);
    take_prefix(typed_unit, " ");
    for (const auto& [unit, places] : units) {
        const auto ns = unit == typed_unit ? parse_decimal(number, places) : std::nullopt;
        if (ns) return *ns;
    }
    return Error::malformed("expected a number and one of ns, us, ms and s, such as 10ms");
}

/// A time stands for all that its digits leave open: "07:01" is a whole minute.
struct Moment {
    u64 start_ns = 0;
    u64 length_ns = ns_per_day;
    bool has_date = false;  ///< If not, it counts from the start of any day.
};

class MomentParser {
public:
    /// ISO 8601, in UTC unless it has an offset; or a time of day in UTC.
    static Result<Moment> parse(std::string_view text) {
        if (const auto moment = MomentParser{text}.read()) return *moment;
        return Error::malformed("expected a time in UTC, such as 2027-01-02T07:01:57.4Z, "
                                "2027-01-02 or 07:01:57");
    }

private:
    explicit MomentParser(std::string_view text) : rest_{text} {}

    std::optional<Moment> read() {
        moment_.has_date = rest_.find('-') == 4;
        if (moment_.has_date && !date()) return std::nullopt;
        if (moment_.has_date && rest_.empty()) return moment_;
        if (moment_.has_date && !take("T") && !take(" ")) return std::nullopt;
        return time_of_day() && zone() && rest_.empty() ? std::optional{moment_} : std::nullopt;
    }

    bool take(std::string_view sign) { return take_prefix(rest_, sign); }

    /// The number after `sign`, if it is below `limit`.
    std::optional<u32> part(std::string_view sign, u32 limit) {
        const auto number = take(sign) ? take_group<u32>(rest_, 10) : std::nullopt;
        return number && *number < limit ? number : std::nullopt;
    }

    bool date() {
        using namespace std::chrono;
        constexpr u32 end_year = 2500;  // Nanoseconds in 64 bits end soon after.
        const auto y = part("", end_year), m = part("-", 13), d = part("-", 32);
        if (!y || !m || !d || *y < 1970) return false;
        const year_month_day named{year{static_cast<int>(*y)}, month{*m}, day{*d}};
        if (!named.ok()) return false;
        moment_.start_ns =
            static_cast<u64>(sys_days{named}.time_since_epoch().count()) * ns_per_day;
        return true;
    }

    std::optional<u64> hours_and_minutes() {
        const auto hours = part("", 24), minutes = part(":", 60);
        if (!hours || !minutes) return std::nullopt;
        return (*hours * u64{60} + *minutes) * ns_per_minute;
    }

    bool time_of_day() {
        const auto start = hours_and_minutes();
        if (!start) return false;
        moment_.start_ns += *start;
        moment_.length_ns = ns_per_minute;
        if (!take(":")) return true;
        const auto [seconds, after] = number_and_unit(rest_);
        const auto ns = parse_decimal(seconds, 9);
        if (!ns || *ns >= ns_per_minute) return false;
        moment_.start_ns += *ns;
        moment_.length_ns = ns_per_second;
        const std::size_t point = std::min(seconds.find('.'), seconds.size());
        for (std::size_t digit = point + 1; digit < seconds.size(); ++digit)
            moment_.length_ns /= 10;
        rest_ = after;
        return true;
    }

    /// "01:30", "0130" or "01".
    std::optional<u64> offset() {
        if (rest_.find(':') != std::string_view::npos) return hours_and_minutes();
        const std::string_view digits = std::exchange(rest_, {});
        if (digits.size() != 2 && digits.size() != 4) return std::nullopt;
        return MomentParser{join(digits.substr(0, 2), ":0", digits.substr(2))}.hours_and_minutes();
    }

    bool zone() {
        if (rest_.empty() || take("Z")) return true;
        const bool east = take("+");
        const auto shift = moment_.has_date && (east || take("-")) ? offset() : std::nullopt;
        if (!shift || (east && *shift > moment_.start_ns)) return false;
        moment_.start_ns = east ? moment_.start_ns - *shift : moment_.start_ns + *shift;
        return true;
    }

    std::string_view rest_;
    Moment moment_;
};

}  // namespace ibwire::detail
