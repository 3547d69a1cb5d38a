// A transport on a virtual clock, whose peer is a function of the test.
#pragma once

#include <ibwire/client.hpp>

#include <functional>
#include <map>

#include "support/bytes.hpp"

namespace ibwire::test {

using namespace std::chrono_literals;

struct Sent {
    Address to;
    Buffer bytes;
    Duration timeout;
    Duration time;

    Mad mad() const { return *Mad::over(bytes); }

    /// The request turned into its reply, with the upper half of its TID changed, as by Linux.
    Buffer echo(Status status = Status::success) const {
        Buffer reply = bytes;
        const auto header = *view<MadHeader>(reply);
        header.set(&MadHeader::method, response_to(mad().method()));
        header.set(&MadHeader::status, status);
        header.set(&MadHeader::tid, mad().tid() | u64{0xABC} << 32);
        return reply;
    }
};

class Scripted {
public:
    std::function<void(const Sent&)> peer = [this](const Sent& request) { reply(request); };
    Port local{.lid = Lid{7}, .guid = Guid{0x77}, .sm_lid = Lid{1}};
    std::vector<Sent> sent;
    std::optional<Error> send_failure;
    std::optional<Error> receive_failure;

    void deliver(const Address& from, Buffer bytes, Duration delay = {}, bool timed_out = false) {
        inbox_.emplace(clock_ + delay, Queued{from, std::move(bytes), timed_out});
    }

    void reply(const Sent& request, Status status = Status::success, Duration delay = {}) {
        deliver(request.to, request.echo(status), delay);
    }

    void sleep(Duration time) { clock_ += time; }

    Result<> send(const Address& to, ByteSpan mad, Duration timeout) {
        if (send_failure) return *send_failure;
        sent.push_back({to, {mad.begin(), mad.end()}, timeout, clock_});
        if (timeout != Duration::zero()) peer(sent.back());
        return success();
    }

    Result<std::optional<Received>> receive(Duration timeout) {
        if (receive_failure) return *receive_failure;
        if (inbox_.empty() || inbox_.begin()->first - clock_ > timeout) {
            clock_ += timeout;
            return std::nullopt;
        }
        clock_ = std::max(clock_, inbox_.begin()->first);
        current_ = std::move(inbox_.extract(inbox_.begin()).mapped());
        return Received{current_.from, current_.bytes, current_.timed_out};
    }

    Result<Port> port() const { return local; }
    Duration now() const { return clock_; }

private:
    struct Queued {
        Address from;
        Buffer bytes;
        bool timed_out = false;
    };

    std::multimap<Duration, Queued> inbox_;
    Queued current_;
    Duration clock_{};
};

}  // namespace ibwire::test
