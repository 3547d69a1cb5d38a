// How the preloaded libraries talk to `ibwire run`: through the environment, over sockets in
// Linux's abstract namespace, which leave no file behind, and through the memory of rings.hpp.
#pragma once

#include "run/sim.hpp"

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

/// Names the socket that takes a line of text for the user, whose program may be silenced.
inline constexpr const char* complaints_variable = "IBWIRE_RUN_COMPLAINTS";
/// Names the socket of the fabric. A connection to it has one `Hello`, and one `Greeting` back.
inline constexpr const char* fabric_variable = "IBWIRE_RUN_FABRIC";
/// The user's choice of the node that a program runs on: the first that is set. The second is
/// ibsim's.
inline constexpr const char* node_variables[] = {"IBWIRE_NODE", "SIM_HOST"};
/// The file that a subnet manager holds open. Only the preload knows it.
inline constexpr const char* issm_path = "/dev/ibwire/issm";

/// Cuts `text` to fit a field that starts as zeros. False if it did not fit.
template <std::size_t Size>
bool set_text(char (&field)[Size], std::string_view text) {
    return text.copy(field, Size - 1) == text.size();
}

template <std::size_t Size>
std::string_view text_of(const char (&field)[Size]) {
    return {field, strnlen(field, Size)};
}

enum class Purpose : u32 {
    describe,
    open_port,
    be_sm,  ///< For as long as the connection lasts.
    change_fabric,
    watch_port,  ///< After the greeting, the connection carries a `PortEvent` for each change.
};

enum class PortEvent : u8 { active, inactive, lid, p_keys, manager, gid };

/// What `ibwire sim` asks for.
struct Change {
    SimOptions::Action action;
    int port;  ///< Negative for the whole node.
    double chance;
    char mgmt_class[64];
    char counters[2048];  ///< A line for each FIELD=VALUE.
};

struct Hello {
    Purpose purpose;
    char node[256];
    Change change;
    pid_t process = getpid();
    bool is_sim_host = false;  ///< Which of `node_variables` names the node.

    /// From the node that the user chose for this program.
    static Hello of_own_node(Purpose purpose) {
        Hello hello{purpose, {}, {}};
        for (const bool second : {false, true}) {
            const char* const name = std::getenv(node_variables[second ? 1 : 0]);
            if (name == nullptr || *name == '\0') continue;
            set_text(hello.node, name);
            hello.is_sim_host = second;
            break;
        }
        return hello;
    }

    std::string node_variable() const { return node_variables[is_sim_host ? 1 : 0]; }
};

/// Its pointers are null.
struct Greeting {
    static constexpr std::size_t max_p_keys = 256;

    int cause;  ///< Zero, or the errno that goes with `refusal`.
    char refusal[1024];
    int rings;  ///< The id of an open port's `Rings`.
    umad_ca_t device;
    umad_port_t port;
    std::array<u16, max_p_keys> p_keys;
};

/// Frames go both ways through the rings of an open port. Each is a umad header, whose `length`
/// counts the whole frame, and a MAD. Towards the fabric the header's `status` is one of these.
enum class Verb : u32 {
    send,
    claim,     ///< The agent asks for the requests of a `Registration`.
    own_rmpp,  ///< The agent sends, receives and acknowledges segments itself.
    release,   ///< The agent is gone.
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

/// A connection to the fabric, and what it answered.
struct Visit {
    Greeting greeting{};
    Descriptor socket;

    /// Once `ibwire run` has ended the cause is ENODEV, so a program sees its device as removed.
    explicit Visit(const Hello& hello) : socket{connect_to(fabric_variable)} {
        const bool greeted =
            socket && send(*socket, &hello, sizeof hello, MSG_NOSIGNAL) == sizeof hello &&
            TEMP_FAILURE_RETRY(recv(*socket, &greeting, sizeof greeting, MSG_WAITALL)) ==
                sizeof greeting;
        if (!greeted) greeting.cause = ENODEV;
    }

    explicit operator bool() const { return greeting.cause == 0; }
};

}  // namespace ibwire::tool
