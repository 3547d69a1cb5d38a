#pragma once

#include <ibwire/adapters/chunked_file.hpp>
#include <ibwire/adapters/descriptor.hpp>

#ifdef IBWIRE_DECOMPRESS
#include <ibwire/adapters/detail/decompressor.hpp>
#endif

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <functional>

namespace ibwire {
namespace detail {

inline constexpr std::size_t file_chunk_size = std::size_t{128} << 10;  // Stays in the L2 cache.

class PlainChunks {
public:
    PlainChunks(int descriptor, std::size_t chunk_size)
        : descriptor_{descriptor}, size_{chunk_size}, buffer_{new std::byte[chunk_size]} {}

    Result<ByteSpan> read(const std::string& path) {
        while (true) {
            const ssize_t size = ::read(descriptor_, buffer_.get(), size_);
            if (size >= 0) return ByteSpan{buffer_.get(), static_cast<std::size_t>(size)};
            if (const int cause = errno; cause != EINTR)
                return os_error(detail::join("cannot read ", path), cause);
        }
    }

private:
    int descriptor_;
    std::size_t size_;
    std::unique_ptr<std::byte[]> buffer_;
};

using ChunkSource = std::function<Result<ByteSpan>(const std::string& path)>;

template <class Chunks>
ChunkSource chunks_of(int descriptor) {
    return [chunks = std::make_shared<Chunks>(descriptor, file_chunk_size)](
               const std::string& path) { return chunks->read(path); };
}

}  // namespace detail

// The same with and without IBWIRE_DECOMPRESS, since one program may have both forms in it.
struct ChunkedFile::State {
    Descriptor descriptor;
    std::string path;
    detail::ChunkSource read;
    off_t size = 0;  // Zero unless the file is a regular one.
};

IBWIRE_INLINE ChunkedFile::ChunkedFile(std::unique_ptr<State> state) : state_{std::move(state)} {}
IBWIRE_INLINE ChunkedFile::ChunkedFile(ChunkedFile&& other) noexcept = default;
IBWIRE_INLINE ChunkedFile& ChunkedFile::operator=(ChunkedFile&& other) noexcept = default;
IBWIRE_INLINE ChunkedFile::~ChunkedFile() = default;

IBWIRE_INLINE Result<ChunkedFile> ChunkedFile::open(const std::string& path) {
    Descriptor file = path == "-"
                          ? Descriptor{::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)}
                          : open_descriptor(path, O_RDONLY);
    if (const int cause = errno; !file) return os_error(detail::join("cannot read ", path), cause);
#ifdef IBWIRE_DECOMPRESS
    detail::ChunkSource source = detail::chunks_of<detail::Decompressor>(*file);
#else
    detail::ChunkSource source = detail::chunks_of<detail::PlainChunks>(*file);
#endif
    struct stat status{};
    const bool regular = ::fstat(*file, &status) == 0 && S_ISREG(status.st_mode);
    return ChunkedFile{std::make_unique<State>(
        State{std::move(file), path, std::move(source), regular ? status.st_size : 0})};
}

IBWIRE_INLINE Result<ByteSpan> ChunkedFile::read() { return state_->read(state_->path); }

IBWIRE_INLINE std::optional<double> ChunkedFile::progress() const {
    if (state_->size == 0) return std::nullopt;
    const off_t done = std::min(::lseek(*state_->descriptor, 0, SEEK_CUR), state_->size);
    return static_cast<double>(done) / static_cast<double>(state_->size);
}

}  // namespace ibwire
