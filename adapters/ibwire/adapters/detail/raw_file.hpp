// The bytes of a file or a pipe, as they are stored.
#pragma once

#include <ibwire/adapters/descriptor.hpp>
#include <ibwire/core/function_ref.hpp>

#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <memory>

namespace ibwire::detail {

class RawFile {
public:
    static constexpr std::size_t chunk_size = std::size_t{128} << 10;  // Stays in the L2 cache.

    RawFile(Descriptor descriptor, std::string path)
        : descriptor_{std::move(descriptor)}, path_{std::move(path)} {
        struct stat status{};
        if (::fstat(*descriptor_, &status) == 0 && S_ISREG(status.st_mode)) {
            size_ = static_cast<u64>(status.st_size);
            position_ = static_cast<u64>(::lseek(*descriptor_, 0, SEEK_CUR));
        } else {
            widen_pipe(*descriptor_);
        }
    }

    bool is_regular() const { return size_ != 0; }

    std::optional<double> progress() const {
        if (!is_regular()) return std::nullopt;
        return static_cast<double>(std::min<u64>(position_, size_)) / static_cast<double>(size_);
    }

    /// What there is, up to a chunk. It lasts until the next call.
    Result<ByteSpan> read() { return read({buffer_.get(), chunk_size}); }

    Result<ByteSpan> read(MutableByteSpan into) {
        if (is_regular()) {
            Result<ByteSpan> chunk = read_at(position_, into);
            if (chunk) position_ += chunk->size();
            return chunk;
        }
        for (int wait_ms = 0; may_wait && !is_ready(wait_ms); wait_ms = ask_every_ms) {
            if (!(*may_wait)()) return ByteSpan{};
        }
        while (true) {
            const ssize_t size = ::read(*descriptor_, into.data(), into.size());
            if (size >= 0) return ByteSpan{into.first(static_cast<std::size_t>(size))};
            if (errno != EINTR) return failure();
        }
    }

    u64 skip(std::size_t size) { return position_.fetch_add(size); }

    Result<ByteSpan> read_at(u64 offset, MutableByteSpan into) const {
        std::size_t done = 0;
        while (done < into.size()) {
            const ssize_t size = ::pread(*descriptor_, &into[done], into.size() - done,
                                         static_cast<off_t>(offset + done));
            if (size == 0) break;
            if (size > 0) done += static_cast<std::size_t>(size);
            else if (errno != EINTR) return failure();
        }
        return ByteSpan{into.first(done)};
    }

    /// Is asked before a read that would wait, and again while it does. If it says no, the file
    /// ends there.
    std::optional<FunctionRef<bool()>> may_wait;

private:
    static constexpr int ask_every_ms = 100;

    bool is_ready(int wait_ms) const {
        pollfd wanted{*descriptor_, POLLIN, 0};
        return ::poll(&wanted, 1, wait_ms) > 0;
    }

    Error failure() const {
        const int cause = errno;
        return os_error(join("cannot read ", path_), cause);
    }

    Descriptor descriptor_;
    std::string path_;
    u64 size_ = 0;                   // Zero unless the file is a regular one.
    std::atomic<u64> position_ = 0;  // `progress` may be asked while another thread reads.
    std::unique_ptr<std::byte[]> buffer_{new std::byte[chunk_size]};
};

/// Reads a `RawFile` that may be compressed.
class Unpacker {
public:
    virtual ~Unpacker() = default;

    /// The next chunk, which lasts until the next call. Empty at the end.
    virtual Result<ByteSpan> read() = 0;

    /// False once the file has proved to be plain, and all that was read of it is handed on.
    virtual bool is_needed() const = 0;

    /// Whether the file has proved to be compressed, and `read` itself does the unpacking.
    virtual bool has_work_ahead() const = 0;
};

}  // namespace ibwire::detail
