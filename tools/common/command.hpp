// What every command shares: its exit statuses and its way to complain.
#pragma once

#include <cstdio>
#include <functional>
#include <string>
#include <string_view>

namespace ibwire::tool {

enum Exit : int {
    exit_done = 0,
    exit_failed = 1,  ///< Damaged input or a failed request, after printing all that could be read.
    exit_usage = 2,   ///< Wrong usage, or a file that cannot be read.
};

/// The command that the arguments chose, ready to run. Returns the exit status.
using Command = std::function<int()>;

/// Writes one line to standard error.
inline void warn(std::string_view message) {
    std::fputs(("ibwire: " + std::string{message} + "\n").c_str(), stderr);
}

inline int fail(Exit status, std::string_view message) {
    warn(message);
    return status;
}

}  // namespace ibwire::tool
