// Tells programs that their port has changed, as a driver's asynchronous events do.
#pragma once

#include "run/protocol.hpp"

#include <set>

namespace ibwire::tool {

/// The programs that watch one port.
class PortWatch {
public:
    /// `now` is what the program has just been told of the port.
    void add(int socket, const Greeting& now) {
        tell(now);
        sockets_.insert(socket);
    }

    void remove(int socket) { sockets_.erase(socket); }
    bool is_watched() const { return !sockets_.empty(); }

    /// Sends an event for each thing that differs from the last time.
    void tell(const Greeting& now) {
        constexpr unsigned active = 4;
        const umad_port_t& was = told_.port;
        const umad_port_t& is = now.port;
        if (is.gid_prefix != was.gid_prefix) send_all(PortEvent::gid);
        if (is.base_lid != was.base_lid || is.lmc != was.lmc) send_all(PortEvent::lid);
        if (is.sm_lid != was.sm_lid || is.sm_sl != was.sm_sl) send_all(PortEvent::manager);
        if (now.p_keys != told_.p_keys) send_all(PortEvent::p_keys);
        if ((is.state == active) != (was.state == active))
            send_all(is.state == active ? PortEvent::active : PortEvent::inactive);
        told_ = now;
    }

private:
    /// A program that reads none of its events loses the later ones.
    void send_all(PortEvent event) const {
        for (const int socket : sockets_)
            send(socket, &event, sizeof event, MSG_DONTWAIT | MSG_NOSIGNAL);
    }

    std::set<int> sockets_;
    Greeting told_{};
};

}  // namespace ibwire::tool
