// A progress bar on standard error.
#pragma once

#include "common/standard_output.hpp"

#include <chrono>
#include <utility>

namespace ibwire::tool {

/// Appears only on a terminal, and only once the work has taken a noticeable time.
class ProgressBar {
public:
    explicit ProgressBar(bool wanted) : wanted_{wanted && is_terminal(STDERR_FILENO)} {}

    void show(double fraction) {
        using namespace std::chrono_literals;
        if (!wanted_ || Clock::now() - drawn_at_ < (visible_ ? 100ms : 400ms)) return;
        constexpr std::size_t width = 40;
        std::string bar(static_cast<std::size_t>(fraction * width), '#');
        bar.resize(width, '.');
        std::fprintf(stderr, "\r[%s] %3.0f%%", bar.c_str(), 100 * fraction);
        drawn_at_ = Clock::now();
        visible_ = true;
    }

    void clear() {
        if (std::exchange(visible_, false)) std::fputs("\r\x1B[K", stderr);
    }

private:
    using Clock = std::chrono::steady_clock;

    bool wanted_;
    bool visible_ = false;
    Clock::time_point drawn_at_ = Clock::now();
};

}  // namespace ibwire::tool
