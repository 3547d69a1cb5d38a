// How the preloaded libraries talk to `ibwire run`: through the environment, and over sockets in
// Linux's abstract namespace, which leave no file behind.
#pragma once

#include <ibwire/adapters/descriptor.hpp>
#include <ibwire/core/bits.hpp>

#include <infiniband/umad.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <vector>

namespace ibwire::tool {

inline constexpr const char* trace_variable = "IBWIRE_RUN_TRACE";
inline constexpr const char* spool_variable = "IBWIRE_RUN_SPOOL";
inline constexpr const char* show_keys_variable = "IBWIRE_RUN_SHOW_KEYS";
/// Names the socket that takes a line of text for the user, whose program may be silenced.
inline constexpr const char* complaints_variable = "IBWIRE_RUN_COMPLAINTS";
/// Names the socket of the fabric. Each connection to it is one open port.
inline constexpr const char* fabric_variable = "IBWIRE_RUN_FABRIC";

/// What the fabric says first on every connection. Its pointers are null.
struct Greeting {
    static constexpr std::size_t max_p_keys = 256;

    umad_ca_t device;
    umad_port_t port;
    std::array<u16, max_p_keys> p_keys;
};

/// After the greeting, frames go both ways. Each is a umad header, whose `length` counts the whole
/// frame, and a MAD. Towards the fabric the header's `status` is one of these.
enum class Verb : u32 {
    send,
    claim,    ///< The agent takes others' requests of the MAD's class, version, OUI and method.
    release,  ///< The agent is gone.
};

inline constexpr std::size_t frame_header_size = sizeof(ib_user_mad_t);
inline constexpr std::size_t max_sent_size = 64 << 20;

inline void append_frame(std::vector<std::byte>& out, const ib_user_mad_t& header, ByteSpan mad) {
    std::array<std::byte, frame_header_size> head{};
    const auto length = static_cast<u32>(head.size() + mad.size());
    std::memcpy(head.data(), &header, head.size());
    std::memcpy(&head[offsetof(ib_user_mad_t, length)], &length, sizeof length);
    for (const ByteSpan part : {ByteSpan{head}, mad})
        out.insert(out.end(), part.begin(), part.end());
}

/// A new socket, on which `action` (`bind` or `connect`) was done for `name`.
inline Descriptor named_socket(std::string_view name, decltype(connect) action) {
    sockaddr_un address{AF_UNIX, {}};
    const std::size_t size = name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
    const auto length = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 + size);
    reserve_standard_streams();
    Descriptor made{socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    if (made && action(*made, reinterpret_cast<sockaddr*>(&address), length) == 0) return made;
    return Descriptor{};
}

inline Descriptor connect_to(const char* variable) {
    const char* const name = std::getenv(variable);
    return name != nullptr ? named_socket(name, connect) : Descriptor{};
}

}  // namespace ibwire::tool
