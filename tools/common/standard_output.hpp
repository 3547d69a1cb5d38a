// Standard output, buffered, with its failures noticed.
#pragma once

#include "common/command.hpp"

#include <ibwire/print/output.hpp>

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>

namespace ibwire::tool {

/// Whether to use colour, or draw progress, on `descriptor`.
inline bool is_terminal(int descriptor) {
    const char* const kind = std::getenv("TERM");
    return ::isatty(descriptor) != 0 && (kind == nullptr || std::string_view{kind} != "dumb");
}

/// Whether `descriptor` is a pipe or a socket that nobody reads any more.
inline bool has_lost_reader(int descriptor) {
    pollfd end{descriptor, 0, 0};
    return ::poll(&end, 1, 0) > 0 && (end.revents & (POLLERR | POLLHUP)) != 0;
}

class StandardOutput : public Output {
public:
    StandardOutput() : Output{[this](std::string_view text) { write(text); }} {
        std::signal(SIGPIPE, SIG_IGN);
    }

    /// False once there is no point in printing more.
    bool is_open() const { return error_ == 0; }

    /// The same, but it notices a reader that has left even if nothing was written since.
    bool is_read() {
        if (error_ == 0 && has_lost_reader(STDOUT_FILENO)) error_ = EPIPE;
        return is_open();
    }

    /// Writes `text` at once, without copying it, and says whether it `is_open` still.
    bool pass_on(std::string_view text) {
        flush();
        write(text);
        return is_open();
    }

    /// Flushes, and returns `status` unless a write failed. A reader that left is no failure.
    int close(int status) {
        flush();
        if (error_ == 0 || error_ == EPIPE) return status;
        return fail(exit_failed,
                    "cannot write the output: " + std::generic_category().message(error_));
    }

private:
    void write(std::string_view text) {
        while (!text.empty() && error_ == 0) {
            const ssize_t written = ::write(STDOUT_FILENO, text.data(), text.size());
            if (written >= 0) text.remove_prefix(static_cast<std::size_t>(written));
            else if (errno != EINTR) error_ = errno;
        }
    }

    int error_ = 0;
};

}  // namespace ibwire::tool
