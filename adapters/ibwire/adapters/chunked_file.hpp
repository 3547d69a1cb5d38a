// Reading a file or a pipe, a chunk at a time.
#pragma once

#include <ibwire/core/detail/config.hpp>
#include <ibwire/core/error.hpp>
#include <ibwire/core/function_ref.hpp>

#include <memory>

namespace ibwire {

/// The bytes of a file. An uncompressed pipe gives what it has, without waiting for more.
///
/// With ibwire-compiled it undoes gzip, zstd, xz, lz4 and bzip2. A header-only program gets that
/// by defining IBWIRE_DECOMPRESS in all its sources, and linking with libarchive and zlib.
class ChunkedFile {
public:
    /// The path "-" is standard input.
    static Result<ChunkedFile> open(const std::string& path);

    ChunkedFile(ChunkedFile&& other) noexcept;
    ChunkedFile& operator=(ChunkedFile&& other) noexcept;
    ~ChunkedFile();

    /// The next chunk, which lasts until the next call. Empty at the end. An error is of kind
    /// `transport` if the file cannot be read, and `malformed` if its compression is damaged.
    Result<ByteSpan> read();

    /// The same, but before it waits for a pipe, and ten times a second while it does, it asks
    /// `may_wait`. If that says no, the file ends there.
    Result<ByteSpan> read(FunctionRef<bool()> may_wait);

    /// As that, but the chunk is the start of `buffer`.
    Result<ByteSpan> read(MutableByteSpan buffer, FunctionRef<bool()> may_wait);

    /// Skips `size` bytes, and returns their offset for `read_at`. If they can only be read in
    /// order, as those of a pipe or of a file that may yet prove compressed, it does neither.
    std::optional<u64> set_aside(std::size_t size);

    /// Fills `buffer` with bytes that were set aside, or with fewer where the file ends. Any thread
    /// may call this at any time.
    Result<ByteSpan> read_at(u64 offset, MutableByteSpan buffer) const;

    /// From now on a compressed file is unpacked on a thread of its own, up to 5 MiB ahead. This
    /// does nothing to a plain file or a pipe, or before the first `read`.
    void unpack_ahead();

    /// How much of the file has been read, from 0 to 1. Nothing for a pipe, which may be live.
    std::optional<double> progress() const;

private:
    struct State;

    explicit ChunkedFile(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/adapters/detail/chunked_file.ipp>
#endif
