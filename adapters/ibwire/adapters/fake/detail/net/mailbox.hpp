// The messages that are on their way to one client.
#pragma once

#include <ibwire/client/transport.hpp>
#include <ibwire/fabric/node.hpp>
#include <ibwire/mad/owned_message.hpp>

#include <algorithm>
#include <deque>

namespace ibwire::fake::detail {

/// What has been sent to one client, by the time at which it arrives on that client's own clock.
class Mailbox {
public:
    /// As in Linux, a client that has so many unread gets only word of timeouts.
    static constexpr std::size_t max_letters = 200'000;

    explicit Mailbox(const NodePort& at) : port{at} {}

    const NodePort& port;
    Duration now{};
    u32 mark = 0;  ///< See `Programs::mark_of`.

    /// A message to fill and post. It may have been used before, which spares an allocation.
    OwnedMessage blank() { return std::move(spare_); }

    void post(OwnedMessage message, Duration delay) {
        if (letters_.size() >= max_letters && !message.timed_out) return;
        const Duration due = now + std::clamp(delay, Duration{}, Duration::max() / 2 - now);
        letters_.push_back({due, std::move(message)});
        for (auto at = letters_.end() - 1; at != letters_.begin() && at[-1].due > due; --at) {
            std::swap(at[-1], *at);
        }
    }

    void post_copy(const Address& from, ByteSpan mad, Duration delay = {}, bool timed_out = false) {
        OwnedMessage message = blank();
        message.assign(from, mad, timed_out);
        post(std::move(message), delay);
    }

    /// A program's reply takes the place of the timeout of its request, whose TID it gets back. As
    /// in Linux, one that nobody awaits any longer is dropped.
    void answer(const Address& from, Mad reply, Duration delay) {
        for (auto letter = letters_.begin(); letter != letters_.end(); ++letter) {
            const auto request = Mad::over(letter->message.bytes);
            if (!letter->message.timed_out || !request ||
                request->mgmt_class() != reply.mgmt_class() ||
                static_cast<u32>(request->tid()) != static_cast<u32>(reply.tid()))
                continue;
            if (delay >= letter->due - now) return;
            OwnedMessage message = blank();
            message.assign(from, reply.bytes());
            view<MadHeader>(message.bytes)->set(&MadHeader::tid, request->tid());
            letters_.erase(letter);
            return post(std::move(message), delay);
        }
    }

    /// Until the next letter arrives. The longest of durations if there is none.
    Duration time_left() const {
        return letters_.empty() ? Duration::max() : letters_.front().due - now;
    }

    /// The next letter, whose bytes last until the next call.
    Received take() {
        spare_ = std::exchange(opened_, std::move(letters_.front().message));
        letters_.pop_front();
        return {opened_.peer, opened_.bytes, opened_.timed_out};
    }

private:
    struct Letter {
        Duration due;
        OwnedMessage message;
    };

    std::deque<Letter> letters_;
    OwnedMessage opened_;
    OwnedMessage spare_;
};

}  // namespace ibwire::fake::detail
