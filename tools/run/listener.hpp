// A socket that the programs of one run connect to.
#pragma once

#include "run/protocol.hpp"

#include <ibwire/core/digits.hpp>

#include <fcntl.h>

#include <random>

namespace ibwire::tool {

class Listener {
public:
    /// Puts the socket's name in the environment, as `variable`.
    static Result<Listener> open(const char* variable) {
        std::random_device random;
        const std::string name = "ibwire-run-" + to_hex(u64{random()} << 32 | random(), 16);
        Descriptor socket = named_socket(name, bind);
        if (!socket || listen(*socket, SOMAXCONN) != 0 ||
            fcntl(*socket, F_SETFL, O_NONBLOCK) != 0) {
            return os_error("cannot make a socket", errno);
        }
        setenv(variable, name.c_str(), 1);
        return Listener{std::move(socket)};
    }

    int descriptor() const { return *socket_; }

    /// Nothing if nobody waits. A socket without a file has no permissions, so other users are
    /// turned away here.
    Descriptor accept() const {
        while (Descriptor peer{accept4(*socket_, nullptr, nullptr, SOCK_CLOEXEC)}) {
            ucred who{};
            socklen_t size = sizeof who;
            const bool known = getsockopt(*peer, SOL_SOCKET, SO_PEERCRED, &who, &size) == 0;
            if (known && (who.uid == geteuid() || who.uid == 0)) return peer;
        }
        return Descriptor{};
    }

private:
    explicit Listener(Descriptor socket) : socket_{std::move(socket)} {}

    Descriptor socket_;
};

}  // namespace ibwire::tool
