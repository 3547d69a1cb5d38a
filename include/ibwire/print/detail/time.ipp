#pragma once

#include <ibwire/print/time.hpp>

#include <chrono>

namespace ibwire {

[[gnu::cold, gnu::noinline]] IBWIRE_INLINE void TimePrinter::spell(u64 second) {
    using namespace std::chrono;
    const year_month_day date{sys_days{days{static_cast<days::rep>(second / 86'400)}}};
    const auto of_day = static_cast<u32>(second % 86'400);
    const auto two = [](u32 number) { return ZeroPadded{number, 2}; };
    Output out;
    out << ZeroPadded{static_cast<u32>(int{date.year()}), 4} << '-' << two(unsigned{date.month()})
        << '-' << two(unsigned{date.day()}) << 'T' << two(of_day / 3600) << ':'
        << two(of_day / 60 % 60) << ':' << two(of_day % 60) << '.';
    out.text().copy(text_.data(), text_.size());
    second_ = second;
}

}  // namespace ibwire
