// Preloaded by `ibwire run --fake` and `--replay`: keeps the real devices shut to a program that
// gets round the other calls, as through `dlsym` or libibverbs.
#include "run/preload/next.hpp"

#include <fcntl.h>

#include <cerrno>
#include <string_view>

using ibwire::tool::next;

// Under other names, because <fcntl.h> redirects the usual ones according to build flags. Linux's
// calling conventions pass the optional mode as they would a declared one.
extern "C" {
int guarded_open(const char* path, int flags, mode_t mode) asm("open");
int guarded_open64(const char* path, int flags, mode_t mode) asm("open64");
}

namespace {

using Open = int(const char*, int, ...);

int open_unless_device(Open* real, const char* path, int flags, mode_t mode) {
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
