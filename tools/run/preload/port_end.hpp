// A program's end of an open port.
#pragma once

#include "run/rings.hpp"

#include <poll.h>
#include <sys/socket.h>

namespace ibwire::tool {

/// One thread at a time may write, and one may read; any may `wait`. A function that returns a bool
/// fails only once `ibwire run` has ended.
class PortEnd {
public:
    /// The socket is the program's, and is readable while a frame waits.
    PortEnd(int socket, Rings::Mapping rings) : socket_{socket}, rings_{std::move(rings)} {}

    bool write(ByteSpan bytes) {
        Ring& ring = rings_->to_fabric;
        while (!rings_->ended) {
            bytes = ring.write(bytes);
            if (ring.sleepers != 0 && ring.ring()) send(socket_, "", 1, MSG_NOSIGNAL);
            if (bytes.empty()) return true;
            if (!soon([&] { return ring.unread() < Ring::capacity; })) break;
        }
        return false;
    }

    /// Writes a frame that gets a verdict, and waits for that. `pending` is the failure.
    Verdict ask(ByteSpan bytes) {
        rings_->verdict = Verdict::pending;
        if (write(bytes)) soon([&] { return rings_->verdict != Verdict::pending; });
        return rings_->verdict;
    }

    bool has_frame() const { return rings_->to_program.unread() != 0; }
    bool has_ended() const { return ends_within({}); }

    /// As `poll` for the socket.
    int wait(int timeout_ms) {
        if (has_frame() || (timeout_ms != 0 && spinner().until([&] { return has_frame(); })))
            return 1;
        const Sleeper counted{rings_->to_program};
        pollfd readable{socket_, POLLIN, 0};
        return has_frame() ? 1 : poll(&readable, 1, timeout_ms);
    }

    /// Copies the start of a frame that has begun to arrive, and leaves it queued.
    bool peek(MutableByteSpan into) {
        if (!soon([&] { return rings_->to_program.unread() >= into.size(); })) return false;
        rings_->to_program.peek(into);
        return true;
    }

    /// Takes a frame, which may be longer than the ring.
    bool read(MutableByteSpan into) {
        Ring& ring = rings_->to_program;
        while (!into.empty()) {
            if (!soon([&] { return has_frame(); })) return false;
            const std::size_t size = std::min(into.size(), ring.unread());
            ring.peek(into.first(size));
            into = into.subspan(size);
            if (ring.consume(size)) take_bell();
        }
        return true;
    }

private:
    /// It also ends when its thread is cancelled in `poll`.
    class Sleeper {
    public:
        explicit Sleeper(Ring& ring) : ring_{ring} { ++ring_.sleepers; }
        Sleeper(const Sleeper&) = delete;
        ~Sleeper() { --ring_.sleepers; }

    private:
        Ring& ring_;
    };

    static Spinner& spinner() {
        thread_local Spinner own;
        return own;
    }

    bool ends_within(timespec time) const {
        pollfd ended{socket_, POLLRDHUP, 0};
        return ppoll(&ended, 1, &time, nullptr) > 0;
    }

    /// For what `ibwire run` is about to do without being asked.
    bool soon(auto&& is_ready) const {
        while (!spinner().until(is_ready)) {
            if (ends_within({0, 100'000})) return is_ready();
        }
        return true;
    }

    /// The byte may still be on its way, and the program may have made the socket non-blocking.
    void take_bell() const {
        char bell = 0;
        while (recv(socket_, &bell, 1, 0) < 0 && (errno == EAGAIN || errno == EINTR)) {
            pollfd readable{socket_, POLLIN, 0};
            poll(&readable, 1, -1);
        }
    }

    int socket_;
    Rings::Mapping rings_;
};

}  // namespace ibwire::tool
