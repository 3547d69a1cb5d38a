// Gathers a burst of MADs into few writes, in memory that outlives a program that is killed.
#pragma once

#include <ibwire/adapters/descriptor.hpp>

#include <pthread.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <mutex>

namespace ibwire::tool {

/// Shared by `ibwire run` and its programs, each of which has its own descriptor of the trace.
/// Light traffic is written at once. What a burst leaves here, `ibwire run` writes soon after.
/// Functions that return a bool leave the cause of a failure in `errno`.
class Spool {
public:
    static constexpr int linger_ms = 50;

    /// Null if the trace is no regular file, or the system has no shared memory.
    static Spool* create(int trace) {
        const struct stat facts = facts_of(trace);
        const int id = S_ISREG(facts.st_mode) ? shmget(IPC_PRIVATE, sizeof(Spool), 0600) : -1;
        void* const memory = map(id);
        shmctl(id, IPC_RMID, nullptr);  // On Linux it can still be attached, until nobody uses it.
        return memory != nullptr ? new (memory) Spool{id, facts.st_ino} : nullptr;
    }

    /// Null if there is none for this trace, as after `ibwire run` has ended.
    static Spool* attach(int id, const char* trace) {
        struct stat facts{};
        auto* const spool = static_cast<Spool*>(stat(trace, &facts) == 0 ? map(id) : nullptr);
        return spool != nullptr && spool->file_ == facts.st_ino ? spool : nullptr;
    }

    int id() const { return id_; }

    bool add(int trace, ByteSpan blocks) {
        const std::scoped_lock lock{mutex_};
        const auto now = std::chrono::steady_clock::now();
        if (now - window_start_ > window) window_start_ = now, in_window_ = 0;
        const bool bursts = ++in_window_ > direct_writes && tended_;
        if (!bursts || blocks.size() > bytes_.size() - used_) {
            return empty_into(trace) && write_all(trace, blocks);
        }
        std::ranges::copy(blocks, bytes_.data() + used_);
        used_.store(used_ + blocks.size(), std::memory_order_release);
        return true;
    }

    bool flush(int trace) {
        const std::scoped_lock lock{mutex_};
        return empty_into(trace);
    }

    /// Does not wait for a program that was stopped while it held the lock.
    bool try_flush(int trace) {
        const std::unique_lock lock{mutex_, std::try_to_lock};
        return !lock || empty_into(trace);
    }

    /// Programs that outlive `ibwire run` then write every MAD at once.
    bool abandon(int trace) {
        tended_ = false;
        return flush(trace);
    }

private:
    /// The first so many MADs of each window are not a burst.
    static constexpr unsigned direct_writes = 32;
    static constexpr std::chrono::milliseconds window{10};

    /// Works across processes, and passes on when its holder dies.
    class Mutex {
    public:
        Mutex() {
            pthread_mutexattr_t kind;
            pthread_mutexattr_init(&kind);
            pthread_mutexattr_setpshared(&kind, PTHREAD_PROCESS_SHARED);
            pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
            pthread_mutex_init(&raw_, &kind);
        }

        void lock() { took(pthread_mutex_lock(&raw_)); }
        bool try_lock() { return took(pthread_mutex_trylock(&raw_)); }
        void unlock() { pthread_mutex_unlock(&raw_); }

    private:
        bool took(int result) {
            return (result == EOWNERDEAD ? pthread_mutex_consistent(&raw_) : result) == 0;
        }

        pthread_mutex_t raw_{};
    };

    Spool(int id, ino_t file) : id_{id}, file_{file} {}

    static struct stat facts_of(int trace) {
        struct stat facts{};
        fstat(trace, &facts);
        return facts;
    }

    static void* map(int id) {
        shmid_ds segment{};
        if (shmctl(id, IPC_STAT, &segment) != 0 || segment.shm_segsz != sizeof(Spool))
            return nullptr;
        void* const memory = shmat(id, nullptr, 0);
        return reinterpret_cast<std::intptr_t>(memory) != -1 ? memory : nullptr;
    }

    /// If the last writer was killed in here, the file's size shows how far it got.
    bool empty_into(int trace) {
        bool written = true;
        if (used_ != 0) {
            const off_t size = facts_of(trace).st_size;
            if (emptying_from_ < 0) emptying_from_ = size;
            const auto done =
                std::min(static_cast<std::size_t>(size - emptying_from_), used_.load());
            written = write_all(trace, ByteSpan{bytes_}.subspan(done, used_ - done));
            used_ = 0;
        }
        emptying_from_ = -1;
        return written;
    }

    int id_;
    ino_t file_;
    Mutex mutex_;
    std::atomic<bool> tended_ = true;
    std::chrono::steady_clock::time_point window_start_;
    unsigned in_window_ = 0;
    std::atomic<std::size_t> used_ = 0;
    std::atomic<off_t> emptying_from_ = -1;
    std::array<std::byte, 128 << 10> bytes_{};
};

}  // namespace ibwire::tool
