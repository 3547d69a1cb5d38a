// Preloaded by `ibwire run --fake` and `--replay`: keeps the real devices shut to a program that
// gets round the other calls, as through `dlsym` or libibverbs. Opens the issm file.
#include "run/preload/connection.hpp"
#include "run/preload/next.hpp"

#include <fcntl.h>

#include <cerrno>
#include <string_view>

using namespace ibwire::tool;

// Under other names, because <fcntl.h> redirects the usual ones according to build flags. Linux's
// calling conventions pass the optional mode as they would a declared one.
extern "C" {
int guarded_open(const char* path, int flags, mode_t mode) asm("open");
int guarded_open64(const char* path, int flags, mode_t mode) asm("open64");
}

namespace {

using Open = int(const char*, int, ...);

/// As in Linux, a second subnet manager on a port waits for the first to end, unless told not to.
int open_issm(int flags) {
    while (true) {
        Visit fabric = visit(Purpose::be_sm);
        if (fabric) return fabric.socket.release();
        if (fabric.greeting.cause != EAGAIN || (flags & O_NONBLOCK) != 0)
            return errno = fabric.greeting.cause, -1;
        usleep(10'000);
    }
}

int open_unless_device(Open* real, const char* path, int flags, mode_t mode) {
    if (path != nullptr && std::string_view{path} == issm_path) return open_issm(flags);
    const bool is_device =
        path != nullptr && std::string_view{path}.starts_with("/dev/infiniband/");
    return is_device ? (errno = EACCES, -1) : real(path, flags, mode);
}

}  // namespace

int guarded_open(const char* path, int flags, mode_t mode) {
    static auto* const real = next<Open>("open");
    return open_unless_device(real, path, flags, mode);
}

int guarded_open64(const char* path, int flags, mode_t mode) {
    static auto* const real = next<Open>("open64");
    return open_unless_device(real, path, flags, mode);
}
