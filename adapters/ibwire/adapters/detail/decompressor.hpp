// Undoing a file's compression.
#pragma once

#include <ibwire/adapters/descriptor.hpp>

#include <archive.h>
#include <zlib.h>

#include <cerrno>
#include <memory>
#include <vector>

namespace ibwire::detail {

/// zstd, xz, lz4 and bzip2, through libarchive. Any other bytes pass as they are, uncopied.
class ArchiveChunks {
public:
    ArchiveChunks(int descriptor, std::size_t chunk_size)
        : descriptor_{descriptor}, chunk_size_{chunk_size} {}

    Result<ByteSpan> read(const std::string& path) {
        if (archive_ == nullptr) start();
        const void* data = nullptr;
        std::size_t size = 0;
        la_int64_t offset = 0;
        if (status_ == ARCHIVE_OK)
            status_ = archive_read_data_block(archive_.get(), &data, &size, &offset);
        if (status_ == ARCHIVE_OK) return ByteSpan{static_cast<const std::byte*>(data), size};
        return status_ == ARCHIVE_EOF ? Result<ByteSpan>{ByteSpan{}} : failure(path);
    }

private:
    void start() {
        archive_.reset(archive_read_new());
        for (const auto support :
             {archive_read_support_filter_zstd, archive_read_support_filter_xz,
              archive_read_support_filter_lz4, archive_read_support_filter_bzip2,
              archive_read_support_format_raw, archive_read_support_format_empty}) {
            support(archive_.get());
        }
        archive_entry* entry = nullptr;
        status_ = archive_read_open_fd(archive_.get(), descriptor_, chunk_size_);
        if (status_ == ARCHIVE_OK) status_ = archive_read_next_header(archive_.get(), &entry);
    }

    Error failure(const std::string& path) const {
        // libarchive gives its own complaints no errno, or one of these two.
        const int cause = archive_errno(archive_.get());
        if (cause > 0 && cause != EILSEQ && cause != EINVAL)
            return os_error("cannot read " + path, cause);
        const char* const why = archive_error_string(archive_.get());
        return Error::malformed(std::string{"the compressed data is damaged or cut off"} +
                                (why != nullptr ? std::string{": "} + why : ""));
    }

    int descriptor_;
    std::size_t chunk_size_;
    std::unique_ptr<archive, int (*)(archive*)> archive_{nullptr, archive_read_free};
    int status_ = ARCHIVE_OK;
};

/// Those four, and gzip. That goes to zlib itself, because libarchive does not check its CRC, and
/// so would pass changed bytes as good ones; it also drops the last 64 KiB before a cut.
class Decompressor {
public:
    Decompressor(int descriptor, std::size_t chunk_size)
        : source_{descriptor, chunk_size}, chunk_size_{chunk_size} {}
    Decompressor(const Decompressor&) = delete;
    ~Decompressor() { inflateEnd(&gzip_); }

    Result<ByteSpan> read(const std::string& path) {
        while (is_whole()) {
            if (gzip_.avail_in == 0 && !has_more_output()) {
                Result<ByteSpan> chunk = source_.read(path);
                if (!chunk || !takes(*chunk)) return chunk;
                if (chunk->empty()) return status_ == Z_STREAM_END ? chunk : failure("cut off");
            }
            if (const ByteSpan plain = inflate_some(); !plain.empty()) return plain;
        }
        return failure(std::string{"damaged: "} +
                       (gzip_.msg != nullptr ? gzip_.msg : zError(status_)));
    }

private:
    bool is_whole() const {
        return status_ == Z_OK || status_ == Z_STREAM_END || status_ == Z_BUF_ERROR;
    }
    bool has_more_output() const {
        return !plain_.empty() && gzip_.avail_out == 0 && status_ != Z_STREAM_END;
    }

    /// Gives `chunk` to zlib, if the file is gzipped.
    bool takes(ByteSpan chunk) {
        if (std::exchange(at_start_, false) && chunk.size() >= 3 &&
            load_big<3>(chunk.data()) == 0x1F'8B08) {
            constexpr int gzip_only = 16;
            status_ = inflateInit2(&gzip_, MAX_WBITS + gzip_only);
            plain_.resize(chunk_size_);
        }
        if (plain_.empty()) return false;
        gzip_.next_in = const_cast<Bytef*>(reinterpret_cast<const Bytef*>(chunk.data()));
        gzip_.avail_in = static_cast<uInt>(chunk.size());
        return true;
    }

    ByteSpan inflate_some() {
        if (status_ == Z_STREAM_END) {  // Another member follows, as after `cat a.gz b.gz`.
            consumed_ += gzip_.total_in;
            inflateReset(&gzip_);
        }
        gzip_.next_out = reinterpret_cast<Bytef*>(plain_.data());
        gzip_.avail_out = static_cast<uInt>(plain_.size());
        status_ = inflate(&gzip_, Z_SYNC_FLUSH);
        return ByteSpan{plain_}.first(plain_.size() - gzip_.avail_out);
    }

    Error failure(const std::string& state) const {
        const u64 offset = consumed_ + gzip_.total_in;
        return Error::malformed(
            "the gzip data is " + state + " (at byte " + std::to_string(offset) + ")", offset);
    }

    ArchiveChunks source_;
    std::size_t chunk_size_;
    bool at_start_ = true;
    z_stream gzip_{};
    int status_ = Z_OK;
    u64 consumed_ = 0;              // By earlier members.
    std::vector<std::byte> plain_;  // Empty unless the file is gzipped.
};

}  // namespace ibwire::detail
