// Owning a file descriptor, and wording what the system refuses.
#pragma once

#include <ibwire/core/error.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace ibwire {

/// A transport error that reads "`what`: No such file or directory", for the errno `number`.
inline Error os_error(const std::string& what, int number) {
    return Error::transport(detail::join(what, ": ", std::generic_category().message(number)),
                            std::errc{number});
}

/// Owns a number that `Close` gives back. A negative one is none.
template <int (*Close)(int)>
class Handle {
public:
    explicit Handle(int number = -1) : number_{number} {}
    Handle(Handle&& other) noexcept : number_{std::exchange(other.number_, -1)} {}
    Handle& operator=(Handle&& other) noexcept { return std::swap(number_, other.number_), *this; }
    ~Handle() {
        if (*this) Close(number_);
    }

    explicit operator bool() const { return number_ >= 0; }
    int operator*() const { return number_; }

    /// Hands the number to the caller, who closes it.
    int release() { return std::exchange(number_, -1); }

private:
    int number_;
};

/// Owns a file descriptor.
using Descriptor = Handle<::close>;

/// Call this before making a descriptor. If standard input, output or error is closed, the new one
/// would get its number, and with it all that the program prints. This gives each such number to a
/// placeholder, which refuses reads and writes as a closed stream does, and is closed by `exec`.
inline void reserve_standard_streams() {
    while (true) {
        Descriptor lowest{::open("/", O_PATH | O_CLOEXEC)};
        if (!lowest || *lowest > STDERR_FILENO) return;
        lowest.release();
    }
}

/// As POSIX's `open`, but the descriptor is never a standard stream's, and `exec` closes it. After
/// a failure it is none, and `errno` has the cause.
inline Descriptor open_descriptor(const std::string& path, int flags, mode_t mode = 0) {
    reserve_standard_streams();
    return Descriptor{::open(path.c_str(), flags | O_CLOEXEC, mode)};
}

/// Lets a pipe hold 1 MiB, so that its two ends seldom wait for each other. It does nothing to
/// another file, or where the system refuses.
inline void widen_pipe(int descriptor) {
    constexpr int wide = 1 << 20;
    const int size = ::fcntl(descriptor, F_GETPIPE_SZ);
    if (size >= 0 && size < wide) ::fcntl(descriptor, F_SETPIPE_SZ, wide);
}

/// Writes all of `bytes`, through a function like POSIX's `write`. After a failure, `errno` has the
/// cause.
template <class Write = ssize_t (*)(int, const void*, std::size_t)>
bool write_all(int descriptor, ByteSpan bytes, const Write& write = ::write) {
    while (!bytes.empty()) {
        const ssize_t size = write(descriptor, bytes.data(), bytes.size());
        if (size >= 0) bytes = bytes.subspan(static_cast<std::size_t>(size));
        else if (errno != EINTR) return false;
    }
    return true;
}

}  // namespace ibwire
