// How many threads can run at once.
#pragma once

#include <sched.h>

#include <thread>

namespace ibwire::detail {

inline unsigned usable_cores() {
    cpu_set_t allowed{};
    if (::sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return std::thread::hardware_concurrency();
    return static_cast<unsigned>(CPU_COUNT(&allowed));
}

}  // namespace ibwire::detail
