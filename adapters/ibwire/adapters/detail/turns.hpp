// Taking turns: each thread draws a ticket, and passes each gate in the order of the tickets.
#pragma once

#include <ibwire/core/bits.hpp>

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace ibwire::detail {

using TurnClock = std::chrono::steady_clock;

/// Admits ticket 0, then 1, and so on. What one holder wrote, the next one sees.
class alignas(64) Gate {
public:
    bool admits(u64 ticket) const { return admitted_ == ticket; }
    bool has_sleepers() const { return sleepers_ != 0; }

    /// Most turns come sooner than a sleeping thread would wake, so it stays awake at first.
    void wait(u64 ticket, TurnClock::time_point now) {
        for (const auto bedtime = now + awake; now < bedtime && !stalled_; now = TurnClock::now()) {
            if (admits(ticket)) return;
            std::this_thread::yield();
        }
        std::unique_lock lock{mutex_};
        ++sleepers_;
        bell_.wait(lock, [&] { return admits(ticket); });
        --sleepers_;
    }

    /// The holder will be long, so the others sleep at once.
    void stall() { stalled_ = true; }

    void admit_next() {
        stalled_.store(false, std::memory_order_relaxed);
        ++admitted_;
        if (!has_sleepers()) return;
        const std::scoped_lock lock{mutex_};
        bell_.notify_all();
    }

private:
    static constexpr std::chrono::microseconds awake{500};

    std::atomic<u64> admitted_ = 0;
    std::atomic<unsigned> sleepers_ = 0;
    std::atomic<bool> stalled_ = false;
    std::mutex mutex_;
    std::condition_variable bell_;
};

/// The stages of a pipeline that need order.
enum class Turn : u8 { read, feed, observe, write };

struct Gates {
    std::array<Gate, 4> of_turn;
    std::atomic<u64> drawn = 0;
};

/// A place in the queue at every gate. It is given up at each, whatever becomes of its holder.
class TurnTicket {
public:
    /// The time that it waits is added to `waited`.
    TurnTicket(Gates& gates, TurnClock::duration& waited)
        : gates_{gates.of_turn}, number_{gates.drawn++}, waited_{waited} {}
    TurnTicket(const TurnTicket&) = delete;
    ~TurnTicket() { leave(Turn::write); }

    /// Returns when every earlier ticket has left `turn`.
    void reach(Turn turn) { reach(gates_[static_cast<std::size_t>(turn)]); }

    /// During `turn`: says that it will last long.
    void stall(Turn turn) { gates_[static_cast<std::size_t>(turn)].stall(); }

    /// Leaves `turn`, and those before it.
    void leave(Turn turn) {
        for (; left_ <= static_cast<std::size_t>(turn); ++left_) {
            reach(gates_[left_]);
            gates_[left_].admit_next();
        }
    }

private:
    void reach(Gate& gate) {
        if (gate.admits(number_)) return;
        const auto start = TurnClock::now();
        gate.wait(number_, start);
        waited_ += TurnClock::now() - start;
    }

    std::span<Gate> gates_;
    u64 number_;
    TurnClock::duration& waited_;
    std::size_t left_ = 0;
};

}  // namespace ibwire::detail
