// Undoing a file's compression on a thread of its own, ahead of whoever reads it.
#pragma once

#include <ibwire/adapters/detail/raw_file.hpp>

#include <array>
#include <condition_variable>
#include <future>
#include <mutex>

namespace ibwire::detail {

/// Copies what another `Unpacker` gives into a ring. That one's tables, which may be megabytes,
/// then stay in one core's cache. The file is a regular one, so the thread never waits for input.
class UnpackerThread final : public Unpacker {
public:
    /// `unread` is the rest of the latest chunk of `source`.
    UnpackerThread(const RawFile& file, std::unique_ptr<Unpacker> source, ByteSpan unread)
        : file_{file}, source_{std::move(source)}, unread_{unread},
          thread_{std::async([this]() noexcept { fill_all(); })},
          has_thread_{thread_.wait_for(std::chrono::seconds{0}) != std::future_status::deferred} {}
    UnpackerThread(const UnpackerThread&) = delete;
    ~UnpackerThread() override {
        announce([this] { unwanted_ = true; });
    }

    bool is_needed() const override { return true; }
    bool has_work_ahead() const override { return false; }

    Result<ByteSpan> read() override {
        if (!has_thread_) return next();  // The system refused one.
        announce([this] { freed_ = taken_; });
        if (filled_ == taken_ && file_.may_wait && !(*file_.may_wait)()) return ByteSpan{};
        await([this] { return filled_ != taken_ || ended_; });
        return filled_ != taken_ ? slots_[taken_++ % slot_count] : end_;
    }

private:
    // lz4 gives 4 MiB at once, and can start on its next block only when all that is copied.
    static constexpr std::size_t slot_size = std::size_t{512} << 10, slot_count = 10;

    Result<ByteSpan> next() {
        return unread_.empty() ? source_->read() : std::exchange(unread_, {});
    }

    void fill_all() {
        for (bool goes_on = true; goes_on;) {
            await([this] { return filled_ - freed_ < slot_count || unwanted_; });
            if (unwanted_) return;
            const std::size_t index = filled_ % slot_count;
            slots_[index] = fill({&ring_[index * slot_size], slot_size});
            goes_on = slots_[index].size() == slot_size;
            if (!slots_[index].empty()) announce([this] { ++filled_; });
        }
        announce([this] { ended_ = true; });
    }

    /// All of `slot`, or less at the end of the file, which `end_` then tells.
    ByteSpan fill(MutableByteSpan slot) {
        std::size_t size = 0;
        while (size < slot.size()) {
            const Result<ByteSpan> chunk = next();
            if (!chunk) end_ = chunk;
            if (!chunk || chunk->empty()) break;
            const std::size_t part = std::min(chunk->size(), slot.size() - size);
            std::copy_n(chunk->begin(), part, &slot[size]);
            unread_ = chunk->subspan(part);
            size += part;
        }
        return slot.first(size);
    }

    void announce(auto change) {
        {
            const std::scoped_lock lock{mutex_};
            change();
        }
        bell_.notify_one();
    }

    void await(auto holds) {
        std::unique_lock lock{mutex_};
        bell_.wait(lock, holds);
    }

    const RawFile& file_;
    std::unique_ptr<Unpacker> source_;
    ByteSpan unread_;
    std::unique_ptr<std::byte[]> ring_{new std::byte[slot_count * slot_size]};
    std::array<ByteSpan, slot_count> slots_;
    Result<ByteSpan> end_ = ByteSpan{};

    std::mutex mutex_;
    std::condition_variable bell_;
    std::atomic<u64> filled_ = 0;  // Counts of slots, as the next two are.
    u64 taken_ = 0, freed_ = 0;
    std::atomic<bool> unwanted_ = false;
    bool ended_ = false;

    std::future<void> thread_;  // It waits for the thread before the members above are destroyed.
    bool has_thread_;
};

}  // namespace ibwire::detail
