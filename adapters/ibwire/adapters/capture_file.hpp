// Reading the messages of a capture file.
#pragma once

#include <ibwire/capture/reader.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <memory>

namespace ibwire {

/// The bytes of a file, a chunk at a time. A pipe gives what it has, without waiting for more.
class ChunkedFile {
public:
    /// The path "-" is standard input.
    static Result<ChunkedFile> open(const std::string& path) {
        const int descriptor = path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                           : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
        if (descriptor < 0) return failure(path);
        return ChunkedFile{descriptor, path};
    }

    ChunkedFile(ChunkedFile&& other) noexcept
        : descriptor_{std::exchange(other.descriptor_, -1)}, path_{std::move(other.path_)},
          buffer_{std::move(other.buffer_)} {}
    ChunkedFile& operator=(ChunkedFile&&) = delete;
    ~ChunkedFile() {
        if (descriptor_ >= 0) ::close(descriptor_);
    }

    int descriptor() const { return descriptor_; }

    /// The next chunk, which lasts until the next call. Empty at the end.
    Result<ByteSpan> read() {
        while (true) {
            const ssize_t size = ::read(descriptor_, buffer_.get(), chunk_size);
            if (size >= 0) return ByteSpan{buffer_.get(), static_cast<std::size_t>(size)};
            if (errno != EINTR) return failure(path_);
        }
    }

private:
    static constexpr std::size_t chunk_size = std::size_t{128} << 10;  // Stays in the L2 cache.

    ChunkedFile(int descriptor, std::string path)
        : descriptor_{descriptor}, path_{std::move(path)}, buffer_{new std::byte[chunk_size]} {}

    static Error failure(const std::string& path) {
        const std::errc cause{errno};
        return Error::transport(
            "cannot read " + path + ": " + std::make_error_code(cause).message(), cause);
    }

    int descriptor_;
    std::string path_;
    std::unique_ptr<std::byte[]> buffer_;
};

/// Calls `deliver(const Message&)` for each message of an uncompressed pcap or pcapng file.
/// An error comes after every message before the damage.
inline Result<> read_capture(const std::string& path, auto&& deliver, CaptureReader& reader) {
    Result<ChunkedFile> file = ChunkedFile::open(path);
    if (!file) return file.error();
    while (true) {
        const Result<ByteSpan> chunk = file->read();
        if (!chunk) return chunk.error();
        if (chunk->empty() || !reader.feed(*chunk, deliver)) return reader.finish(deliver);
    }
}

inline Result<> read_capture(const std::string& path, auto&& deliver) {
    CaptureReader reader;
    return read_capture(path, deliver, reader);
}

}  // namespace ibwire
