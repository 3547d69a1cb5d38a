// A program's end of a connection to the fabric of `ibwire run`.
#pragma once

#include "run/protocol.hpp"

#include <poll.h>

namespace ibwire::tool {

/// Moves `size` bytes with `send` or `recv`, even if the program made the socket non-blocking.
template <class Byte>
bool transfer(auto move, int socket, Byte* bytes, std::size_t size) {
    while (size > 0) {
        const ssize_t moved = move(socket, bytes, size, MSG_NOSIGNAL);
        if (moved > 0) {
            bytes += moved;
            size -= static_cast<std::size_t>(moved);
        } else if (moved == 0 || (errno != EAGAIN && errno != EINTR)) {
            return false;
        } else {
            pollfd ready{socket, std::is_const_v<Byte> ? short{POLLOUT} : short{POLLIN}, 0};
            poll(&ready, 1, -1);
        }
    }
    return true;
}

/// Fails once `ibwire run` has ended, which a program sees as the removal of its device.
inline Descriptor connect_to_fabric(Greeting& greeting) {
    Descriptor socket = connect_to(fabric_variable);
    const bool greeted =
        socket && transfer(recv, *socket, reinterpret_cast<char*>(&greeting), sizeof greeting);
    return greeted ? std::move(socket) : Descriptor{};
}

/// The port answers to any device name, so that a command line from another machine works.
inline bool is_port(const Greeting& greeting, int number) {
    return number == UMAD_ANY_PORT || number == greeting.port.portnum;
}

/// As most of libibumad fails.
inline int failure(int cause) { return -(errno = cause); }

}  // namespace ibwire::tool
