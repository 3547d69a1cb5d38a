#pragma once

#include <ibwire/client/faulty.hpp>
#include <ibwire/mad/owned_message.hpp>

#include <map>
#include <random>

namespace ibwire {
namespace detail {

/// Throws the dice, and holds the messages that have arrived until their release.
class Disturbance {
public:
    explicit Disturbance(const Faults& faults) : faults_{faults}, random_{faults.seed} {}

    const FaultCounts& counts() const { return counts_; }
    bool loses_sent() { return strikes(faults_.drop_sent, counts_.dropped_sent); }

    /// From `now` until the next release. The longest of durations if nothing is held.
    Duration time_left(Duration now) const {
        return held_.empty() ? Duration::max() : std::max(held_.begin()->first - now, Duration{});
    }

    void take(const Received& message, Duration arrival) {
        if (strikes(faults_.drop_received, counts_.dropped_received)) return;
        const auto hold = [&](Duration delay) {
            const auto copy = held_.emplace(arrival + delay, OwnedMessage{});
            copy->second.assign(message.from, message.mad);
            return copy;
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
        return {current_.peer, current_.bytes};
    }

private:
    using Queue = std::multimap<Duration, OwnedMessage>;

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

    Faults faults_;
    FaultCounts counts_;
    std::mt19937_64 random_;
    Queue held_;                                // By the time of release.
    std::optional<Queue::iterator> overtaken_;  // Waits for the next message to pass it.
    OwnedMessage current_;
};

}  // namespace detail

IBWIRE_INLINE FaultyTransport::FaultyTransport(AnyTransport inner, const Faults& faults)
    : inner_{std::move(inner)}, disturbance_{std::make_unique<detail::Disturbance>(faults)} {}

IBWIRE_INLINE FaultyTransport::FaultyTransport(FaultyTransport&& other) noexcept = default;
IBWIRE_INLINE FaultyTransport& FaultyTransport::operator=(FaultyTransport&&) noexcept = default;
IBWIRE_INLINE FaultyTransport::~FaultyTransport() = default;

IBWIRE_INLINE const FaultCounts& FaultyTransport::injected() const {
    return disturbance_->counts();
}

IBWIRE_INLINE Result<> FaultyTransport::send(const Address& to, ByteSpan mad, Duration timeout) {
    return disturbance_->loses_sent() ? success() : inner_.send(to, mad, timeout);
}

IBWIRE_INLINE Result<std::optional<Received>> FaultyTransport::receive(Duration timeout) {
    const Duration start = now();
    for (bool asked = false;; asked = true) {
        const Duration time = now();
        const Duration next = disturbance_->time_left(time);
        if (next == Duration::zero()) return disturbance_->release();
        const Duration left = std::max(timeout - (time - start), Duration{});
        if (asked && left == Duration::zero()) return std::nullopt;

        auto received = inner_.receive(std::min(next, left));
        if (!received || (*received && (*received)->timed_out)) return received;
        if (*received) disturbance_->take(**received, now());
        else if (now() == time) return received;  // A virtual clock refuses an endless wait.
    }
}

IBWIRE_INLINE Duration FaultyTransport::sleep_limit() {
    return std::min(inner_.sleep_limit(), disturbance_->time_left(now()));
}

}  // namespace ibwire
