// Undoing a file's compression.
#pragma once

#include <ibwire/adapters/detail/raw_file.hpp>

#include <archive.h>
#include <zlib.h>

#include <memory>
#include <vector>

namespace ibwire::detail {

/// Offsets count unpacked bytes, as do those of the damage that a reader finds.
inline Error unpacking_error(const std::string& what, u64 offset, std::string_view advice = "") {
    return Error::malformed(join(what, " (at byte ", offset, " of the unpacked data)", advice),
                            offset);
}

/// zstd, xz, lz4 and bzip2, through libarchive. Any other bytes pass as they are, uncopied.
class ArchiveChunks {
public:
    explicit ArchiveChunks(RawFile& file) : file_{file} {}

    Result<ByteSpan> read() {
        if (archive_ == nullptr) start();
        const void* data = nullptr;
        std::size_t size = 0;
        la_int64_t offset = 0;
        if (status_ == ARCHIVE_OK)
            status_ = archive_read_data_block(archive_.get(), &data, &size, &offset);
        given_ += size;
        if (status_ == ARCHIVE_OK) return ByteSpan{static_cast<const std::byte*>(data), size};
        return status_ == ARCHIVE_EOF ? Result<ByteSpan>{ByteSpan{}} : failure();
    }

    bool is_compressed() const { return given_ != 0 && archive_filter_count(archive_.get()) > 1; }
    bool is_needed() const { return given_ == 0 || given_ != taken_ || is_compressed(); }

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
        status_ = archive_read_open(archive_.get(), this, nullptr, take, nullptr);
        if (status_ == ARCHIVE_OK) status_ = archive_read_next_header(archive_.get(), &entry);
    }

    static la_ssize_t take(archive* /*reader*/, void* owner, const void** data) {
        ArchiveChunks& self = *static_cast<ArchiveChunks*>(owner);
        const Result<ByteSpan> chunk = self.file_.read();
        if (!chunk) return self.unreadable_ = chunk.error(), ARCHIVE_FATAL;
        self.taken_ += chunk->size();
        *data = chunk->data();
        return std::ssize(*chunk);
    }

    Error failure() const {
        if (unreadable_) return *unreadable_;
        const char* const said = archive_error_string(archive_.get());
        const std::string why = said != nullptr ? join(": ", said) : "";
        // libarchive has no way to raise libzstd's default, and passes on only its words.
        if (why.find("requires too much memory") != std::string::npos)
            return Error::malformed("its zstd window is past the limit of 128 MiB: "
                                    "unpack it with zstd -dc --long=31",
                                    given_);
        return unpacking_error("the compressed data is damaged or cut off" + why, given_,
                               "; unpacking it by hand may give a little more");
    }

    RawFile& file_;
    u64 taken_ = 0, given_ = 0;
    std::optional<Error> unreadable_;
    std::unique_ptr<archive, int (*)(archive*)> archive_{nullptr, archive_read_free};
    int status_ = ARCHIVE_OK;
};

/// Those four, and gzip. That goes to zlib itself, because libarchive does not check its CRC, and
/// so would pass changed bytes as good ones; it also drops the last 64 KiB before a cut.
class Decompressor final : public Unpacker {
public:
    explicit Decompressor(RawFile& file) : source_{file} {}
    Decompressor(const Decompressor&) = delete;
    ~Decompressor() override { inflateEnd(&gzip_); }

    bool is_needed() const override { return !plain_.empty() || source_.is_needed(); }
    bool has_work_ahead() const override { return !plain_.empty() || source_.is_compressed(); }

    Result<ByteSpan> read() override {
        while (is_whole()) {
            if (gzip_.avail_in == 0 && !has_more_output()) {
                Result<ByteSpan> chunk = source_.read();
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
            plain_.resize(RawFile::chunk_size);
        }
        if (plain_.empty()) return false;
        gzip_.next_in = const_cast<Bytef*>(reinterpret_cast<const Bytef*>(chunk.data()));
        gzip_.avail_in = static_cast<uInt>(chunk.size());
        return true;
    }

    ByteSpan inflate_some() {
        if (status_ == Z_STREAM_END) {  // Another member follows, as after `cat a.gz b.gz`.
            earlier_ += gzip_.total_out;
            inflateReset(&gzip_);
        }
        gzip_.next_out = reinterpret_cast<Bytef*>(plain_.data());
        gzip_.avail_out = static_cast<uInt>(plain_.size());
        status_ = inflate(&gzip_, Z_SYNC_FLUSH);
        return ByteSpan{plain_}.first(plain_.size() - gzip_.avail_out);
    }

    Error failure(const std::string& state) const {
        return unpacking_error("the gzip data is " + state, earlier_ + gzip_.total_out);
    }

    ArchiveChunks source_;
    bool at_start_ = true;
    z_stream gzip_{};
    int status_ = Z_OK;
    u64 earlier_ = 0;               // What earlier members gave.
    std::vector<std::byte> plain_;  // Empty unless the file is gzipped.
};

}  // namespace ibwire::detail
