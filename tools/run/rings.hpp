// The memory that one open port shares with `ibwire run`, so that a MAD takes no system call.
#pragma once

#include <ibwire/core/bits.hpp>

#include <sys/shm.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <memory>
#include <span>

namespace ibwire::tool {

/// A stream of bytes from one process to another, and the state of its bell: one byte on the
/// port's socket, which wakes a reader that sleeps. The bell rings only while bytes are unread.
class Ring {
public:
    static constexpr std::size_t capacity = 256 << 10;

    std::size_t unread() const { return std::min<std::size_t>(state_ & ~ringing, capacity); }

    /// Takes what fits, and returns the rest.
    ByteSpan write(ByteSpan bytes) {
        const ByteSpan taken = bytes.first(std::min(bytes.size(), capacity - unread()));
        const std::size_t at = write_at_ % capacity, first = std::min(taken.size(), capacity - at);
        std::ranges::copy(taken.first(first), &bytes_[at]);
        std::ranges::copy(taken.subspan(first), bytes_.data());
        write_at_ += static_cast<u32>(taken.size());
        state_ += static_cast<u32>(taken.size());
        return bytes.subspan(taken.size());
    }

    /// Fills `into`, which is no longer than `unread()`. The bytes stay until `consume`.
    void peek(MutableByteSpan into) const {
        const std::size_t at = read_at_ % capacity, first = std::min(into.size(), capacity - at);
        std::copy_n(bytes_.data(), into.size() - first,
                    std::copy_n(&bytes_[at], first, into.data()));
    }

    /// True if that ends the ringing, and so the reader must take the byte from the socket.
    bool consume(std::size_t size) {
        read_at_ += static_cast<u32>(size);
        u32 left = state_ -= static_cast<u32>(size);
        return left == ringing && state_.compare_exchange_strong(left, 0);
    }

    /// True if that starts the ringing, and so the writer must put the byte on the socket.
    bool ring() {
        for (u32 seen = state_; seen != 0 && (seen & ringing) == 0;) {
            if (state_.compare_exchange_weak(seen, seen | ringing)) return true;
        }
        return false;
    }

    /// A reader counts itself before it looks for the last time, and a writer asks after writing.
    std::atomic<u32> sleepers;

private:
    static constexpr u32 ringing = u32{1} << 31;
    static constexpr std::size_t cache_line = 64;

    std::atomic<u32> state_;  ///< The number of unread bytes, and `ringing`.
    alignas(cache_line) u32 write_at_;
    alignas(cache_line) u32 read_at_;
    alignas(cache_line) std::array<std::byte, capacity> bytes_;
};

/// What became of the last claim or release, for which the program waits.
enum class Verdict : u8 { pending, granted, refused };

/// It starts as zeros, and its pages take memory only once they are used. It is System V memory,
/// since a limit on the size of files would apply to a memfd.
struct Rings {
    Ring to_fabric;
    Ring to_program;
    std::atomic<Verdict> verdict;
    std::atomic<bool> ended;

    struct Detach {
        void operator()(Rings* rings) const { shmdt(rings); }
    };
    using Mapping = std::unique_ptr<Rings, Detach>;

    /// Null after a failure, whose cause is in `errno`.
    static Mapping attach(int id) {
        void* const at = shmat(id, nullptr, 0);
        return Mapping{reinterpret_cast<std::intptr_t>(at) != -1 ? static_cast<Rings*>(at)
                                                                 : nullptr};
    }

    /// As `attach`, for new rings. They end with their last mapping.
    static Mapping create(int& id) {
        id = shmget(IPC_PRIVATE, sizeof(Rings), SHM_NORESERVE | 0600);
        if (id < 0) return nullptr;
        Mapping mapping = attach(id);
        shmctl(id, IPC_RMID, nullptr);
        return mapping;
    }
};

/// Waits without sleeping, which pays while the other end runs on another core. Where it does not,
/// as on a busy machine, it tries less and less often.
class Spinner {
public:
    bool until(auto&& is_ready) {
        if (is_ready()) return true;
        if (skips_ > 0) return --skips_, false;
        const auto end = std::chrono::steady_clock::now() + longest;
        while (std::chrono::steady_clock::now() < end) {
            if (is_ready()) return penalty_ /= 2, true;
        }
        skips_ = penalty_ = std::min(2 * penalty_ + 1, most_skips);
        return false;
    }

private:
    static constexpr std::chrono::microseconds longest{50};
    static constexpr unsigned most_skips = 255;

    unsigned skips_ = 0;
    unsigned penalty_ = 0;
};

}  // namespace ibwire::tool
