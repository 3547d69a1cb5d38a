// Preloaded by `ibwire run --fake` and `--replay`: keeps the real devices shut to a program that
// gets round the other calls, as through `dlsym` or libibverbs. Opens the issm file.
#include "run/preload/connection.hpp"
#include "run/preload/next.hpp"

#include <fcntl.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <string_view>

using namespace ibwire::tool;

// Under other names, because <fcntl.h> redirects the usual ones according to build flags. Linux's
// calling conventions pass the optional mode as they would a declared one.
extern "C" {
int guarded_open(const char* path, int flags, mode_t mode) asm("open");
int guarded_open64(const char* path, int flags, mode_t mode) asm("open64");
FILE* guarded_fopen(const char* path, const char* mode) asm("fopen");
FILE* guarded_fopen64(const char* path, const char* mode) asm("fopen64");
}

namespace {

using Open = int(const char*, int, ...);
using OpenStream = FILE*(const char*, const char*);

bool is_issm(const char* path) { return path != nullptr && std::string_view{path} == issm_path; }

bool names_device(std::string_view path) {
    return path.starts_with("/dev/infiniband/") || path.starts_with("/dev/hfi1");
}

/// Where libibverbs and librdmacm cannot open a device, they try udev's link to it in /dev/char.
bool is_device(const char* path) {
    if (path == nullptr) return false;
    if (!std::string_view{path}.starts_with("/dev/char/")) return names_device(path);
    char target[PATH_MAX];
    return realpath(path, target) != nullptr && names_device(target);
}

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
    if (is_issm(path)) return open_issm(flags);
    return is_device(path) ? (errno = EACCES, -1) : real(path, flags, mode);
}

/// The C library's `fopen` does not call `open`. opa-fm uses it for the issm file.
FILE* open_unless_device(OpenStream* real, const char* path, const char* mode) {
    if (!is_issm(path)) return is_device(path) ? (errno = EACCES, nullptr) : real(path, mode);
    const int opened = open_issm(0);
    return opened >= 0 ? fdopen(opened, mode) : nullptr;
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

FILE* guarded_fopen(const char* path, const char* mode) {
    static auto* const real = next<OpenStream>("fopen");
    return open_unless_device(real, path, mode);
}

FILE* guarded_fopen64(const char* path, const char* mode) {
    static auto* const real = next<OpenStream>("fopen64");
    return open_unless_device(real, path, mode);
}
