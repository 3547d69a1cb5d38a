// A Fabric Executive on loopback: the TCP service through which libopamgt reaches an SA out of
// band.
#pragma once

#include "support/bytes.hpp"

#include <ibwire/adapters/fake_sa.hpp>

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <functional>
#include <mutex>
#include <thread>

namespace ibwire::test {

class FabricExecutive {
    struct Frame : Layout<Frame, 24> {
        static constexpr About about{"Frame"};
        Field<u32, 0, 32> magic{this, "magic"};
        Field<u32, 32, 32> frame_size{this, "frame_size"};
        Field<u32, 64, 32> version{this, "version"};
        Field<u32, 96, 32> mad_size{this, "mad_size"};
        Reserved<128, 64> reserved_128{this};
    };

public:
    /// Passes each request on to a fake SA.
    explicit FabricExecutive(const FakeSa& sa)
        : FabricExecutive{[port = std::make_shared<FakePort>(sa.connect())](Buffer mad) {
              return ask(*port, std::move(mad));
          }} {}

    /// Listens on a port that the system picks. `reply_to` gives no bytes to end the connection.
    explicit FabricExecutive(std::function<Buffer(Buffer)> reply_to)
        : reply_to_{std::move(reply_to)} {
        auto* const name = reinterpret_cast<sockaddr*>(&address_);
        socklen_t size = sizeof address_;
        address_.sin_family = AF_INET;
        address_.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        if (::bind(listener_, name, size) != 0 || ::listen(listener_, 4) != 0 ||
            ::getsockname(listener_, name, &size) != 0) {
            std::perror("the Fabric Executive cannot listen");
            std::abort();
        }
        thread_ = std::thread{[this] { serve(); }};
    }

    /// Every client must have closed its connection.
    ~FabricExecutive() {
        ::shutdown(listener_, SHUT_RDWR);
        thread_.join();
        ::close(listener_);
    }

    u16 port() const { return ntohs(address_.sin_port); }

    /// The MAD that came last, as it came.
    Buffer take_request() {
        const std::scoped_lock lock{mutex_};
        return std::exchange(request_, {});
    }

private:
    void serve() {
        for (int peer = 0; (peer = ::accept(listener_, nullptr, nullptr)) >= 0; ::close(peer)) {
            while (answer(peer)) {
            }
        }
    }

    static bool receive(int peer, MutableByteSpan bytes) {
        return ::recv(peer, bytes.data(), bytes.size(), MSG_WAITALL) == std::ssize(bytes);
    }

    static Buffer ask(FakePort& port, Buffer mad) {
        constexpr Duration timeout = std::chrono::seconds{1};
        if (!port.send({port.port()->sm_lid}, mad, timeout)) return {};
        const auto reply = port.receive(timeout);
        if (!reply || !*reply || (*reply)->timed_out) return {};
        return {(*reply)->mad.begin(), (*reply)->mad.end()};
    }

    bool answer(int peer) {
        Value<Frame> frame;
        if (!receive(peer, frame.bytes())) return false;
        Buffer mad(frame.get(&Frame::frame_size) - Frame::wire_size);
        if (!receive(peer, mad)) return false;
        mad.resize(frame.get(&Frame::mad_size));
        {
            const std::scoped_lock lock{mutex_};
            request_ = mad;
        }
        const Buffer reply = reply_to_(mad);
        if (reply.empty()) return false;

        const auto size = static_cast<u32>(reply.size());
        frame.set(&Frame::mad_size, size).set(&Frame::frame_size, size + u32{Frame::wire_size});
        Buffer bytes{frame.bytes().begin(), frame.bytes().end()};
        bytes.insert(bytes.end(), reply.begin(), reply.end());
        return ::send(peer, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
    }

    std::function<Buffer(Buffer)> reply_to_;
    int listener_ = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    sockaddr_in address_{};
    std::mutex mutex_;
    Buffer request_;
    std::thread thread_;
};

}  // namespace ibwire::test
