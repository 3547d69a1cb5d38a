// A transport that loses, delays, repeats and reorders what another carries.
#pragma once

#include <ibwire/client/any_transport.hpp>

#include <algorithm>
#include <map>
#include <random>

namespace ibwire {

/// Each number is the chance, from 0 to 1, that one message suffers that fault.
struct Faults {
    u64 seed = 1;
    double drop_sent = 0;
    double drop_received = 0;
    double repeat = 0;   ///< A received message comes again, up to `longest_delay` later.
    double delay = 0;    ///< A received message is held for up to `longest_delay`.
    double reorder = 0;  ///< A received message is held until the next, or for `longest_delay`.
    Duration longest_delay = std::chrono::milliseconds{50};
};

struct FaultCounts {
    u64 dropped_sent = 0;
    u64 dropped_received = 0;
    u64 repeated = 0;
    u64 delayed = 0;
    u64 reordered = 0;
};

/// One seed gives the same faults on every platform, given the same messages in the same order.
class FaultyTransport {
public:
    FaultyTransport(AnyTransport inner, const Faults& faults)
        : inner_{std::move(inner)}, faults_{faults}, random_{faults.seed} {}

    const FaultCounts& injected() const { return counts_; }

    Result<> send(const Address& to, ByteSpan mad, Duration timeout) {
        if (strikes(faults_.drop_sent, counts_.dropped_sent)) return success();
        return inner_.send(to, mad, timeout);
    }

    Result<std::optional<Received>> receive(Duration timeout) {
        const Duration start = now();
        for (bool asked = false;; asked = true) {
            const Duration waited = now() - start;
            const Duration next = held_.empty() ? Duration::max() : held_.begin()->first - start;
            if (next <= waited) return release();
            if (asked && waited >= timeout) return std::nullopt;

            auto received = inner_.receive(std::max(std::min(next, timeout) - waited, Duration{}));
            if (!received || (*received && (*received)->timed_out)) return received;
            if (*received) disturb(**received);
        }
    }

    Result<Port> port() { return inner_.port(); }
    Duration now() { return inner_.now(); }
    Result<> listen(MgmtClass mgmt_class, Method method) {
        return inner_.listen(mgmt_class, method);
    }

private:
    struct Held {
        Address from;
        std::vector<std::byte> mad;
    };
    using Queue = std::multimap<Duration, Held>;

    /// The standard's distributions differ between libraries; its engines do not.
    double uniform() { return static_cast<double>(random_() >> 11) * 0x1p-53; }

    bool strikes(double chance, u64& count) {
        const bool struck = uniform() < chance;
        count += struck ? 1 : 0;
        return struck;
    }

    Duration some_delay() {
        return std::chrono::duration_cast<Duration>(faults_.longest_delay * uniform());
    }

    void disturb(const Received& message) {
        if (strikes(faults_.drop_received, counts_.dropped_received)) return;
        const Duration arrival = now();
        const auto hold = [&](Duration delay) {
            const Held copy{message.from, {message.mad.begin(), message.mad.end()}};
            return held_.emplace(arrival + delay, copy);
        };
        if (strikes(faults_.repeat, counts_.repeated)) hold(some_delay());
        if (strikes(faults_.delay, counts_.delayed)) {
            hold(some_delay());
        } else if (overtaken_) {
            hold({});
            Queue::node_type earlier = held_.extract(*std::exchange(overtaken_, std::nullopt));
            earlier.key() = arrival;
            held_.insert(std::move(earlier));
        } else if (strikes(faults_.reorder, counts_.reordered)) {
            overtaken_ = hold(faults_.longest_delay);
        } else {
            hold({});
        }
    }

    Received release() {
        if (overtaken_ == held_.begin()) overtaken_.reset();
        current_ = std::move(held_.extract(held_.begin()).mapped());
        return {current_.from, current_.mad};
    }

    AnyTransport inner_;
    Faults faults_;
    FaultCounts counts_;
    std::mt19937_64 random_;
    Queue held_;                                // By the time of release.
    std::optional<Queue::iterator> overtaken_;  // Waits for the next message to pass it.
    Held current_;
};

}  // namespace ibwire
