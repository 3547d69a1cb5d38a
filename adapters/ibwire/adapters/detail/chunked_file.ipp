#pragma once

#include <ibwire/adapters/chunked_file.hpp>
#include <ibwire/adapters/descriptor.hpp>

#ifdef IBWIRE_DECOMPRESS
#include <ibwire/adapters/detail/decompressor.hpp>
#endif

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>

namespace ibwire {
namespace detail {

inline constexpr std::size_t file_chunk_size = std::size_t{128} << 10;  // Stays in the L2 cache.

#ifdef IBWIRE_DECOMPRESS
using FileChunks = Decompressor;
#else
class FileChunks {
public:
    FileChunks(int descriptor, std::size_t chunk_size)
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
#endif

}  // namespace detail

struct ChunkedFile::State {
    State(Descriptor opened, std::string its_path)
        : descriptor{std::move(opened)}, path{std::move(its_path)},
          chunks{*descriptor, detail::file_chunk_size} {
        struct stat status{};
        if (::fstat(*descriptor, &status) == 0 && S_ISREG(status.st_mode)) size = status.st_size;
    }

    Descriptor descriptor;
    std::string path;
    detail::FileChunks chunks;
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
    return ChunkedFile{std::make_unique<State>(std::move(file), path)};
}

IBWIRE_INLINE Result<ByteSpan> ChunkedFile::read() { return state_->chunks.read(state_->path); }

IBWIRE_INLINE std::optional<double> ChunkedFile::progress() const {
    if (state_->size == 0) return std::nullopt;
    const off_t done = std::min(::lseek(*state_->descriptor, 0, SEEK_CUR), state_->size);
    return static_cast<double>(done) / static_cast<double>(state_->size);
}

}  // namespace ibwire
