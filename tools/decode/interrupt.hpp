// Ctrl-C, for a command that prints only when its input ends.
#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <span>
#include <string>

namespace ibwire::tool {

/// Set by the Ctrl-C that was outlasted.
inline std::atomic<bool> was_interrupted = false;

/// Ctrl-C reaches every program of a pipeline. The first is left to end the one that feeds us, so
/// that what we hold back is not lost.
inline void outlast_one_interrupt(std::span<const std::string> inputs) {
    struct stat input{};
    struct sigaction action{};
    if (std::ranges::count(inputs, "-") == 0) return;
    if (::fstat(STDIN_FILENO, &input) != 0 || !S_ISFIFO(input.st_mode)) return;
    if (::sigaction(SIGINT, nullptr, &action) != 0 || action.sa_handler == SIG_IGN) return;
    action.sa_handler = [](int) { was_interrupted = true; };
    action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
    ::sigaction(SIGINT, &action, nullptr);
}

}  // namespace ibwire::tool
