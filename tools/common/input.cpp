#include "common/input.hpp"

#include <ibwire/adapters/capture_file.hpp>

#include <sys/stat.h>

#define ZLIB_CONST
#include <zlib.h>

namespace ibwire::tool {
namespace {

/// zlib's `inflate`, because `gzread` holds back a live pipe.
class Gunzip {
public:
    Gunzip() {
        constexpr int gzip_only = 16;
        if (inflateInit2(&stream_, MAX_WBITS + gzip_only) != Z_OK) throw std::bad_alloc{};
    }
    Gunzip(const Gunzip&) = delete;
    ~Gunzip() { inflateEnd(&stream_); }

    /// Returns false once `take` does, or the data is damaged.
    bool feed(ByteSpan compressed, const auto& take) {
        stream_.next_in = reinterpret_cast<const Bytef*>(compressed.data());
        stream_.avail_in = static_cast<uInt>(compressed.size());
        do {
            if (status_ == Z_STREAM_END) {  // Another member follows, as after `cat a.gz b.gz`.
                consumed_ += stream_.total_in;
                inflateReset(&stream_);
            }
            stream_.next_out = reinterpret_cast<Bytef*>(buffer_.data());
            stream_.avail_out = static_cast<uInt>(buffer_.size());
            status_ = inflate(&stream_, Z_SYNC_FLUSH);
            if (!take(ByteSpan{buffer_}.first(buffer_.size() - stream_.avail_out))) return false;
            if (is_damaged()) return false;
        } while (stream_.avail_in > 0 || (stream_.avail_out == 0 && status_ != Z_STREAM_END));
        return true;
    }

    Result<> finish(bool at_end) const {
        if (!is_damaged() && (status_ == Z_STREAM_END || !at_end)) return success();
        const std::string what =
            is_damaged() ? std::string{"damaged: "} +
                               (stream_.msg != nullptr ? stream_.msg : "no reason given")
                         : "cut off";
        const u64 offset = consumed_ + stream_.total_in;
        return Error::malformed(
            "the gzip data is " + what + " (at byte " + std::to_string(offset) + ")", offset);
    }

private:
    bool is_damaged() const {
        return status_ != Z_OK && status_ != Z_STREAM_END && status_ != Z_BUF_ERROR;
    }

    z_stream stream_{};
    int status_ = Z_OK;
    u64 consumed_ = 0;  // By earlier members.
    std::vector<std::byte> buffer_ = std::vector<std::byte>(std::size_t{256} << 10);
};

/// Zero unless the file is a regular one.
double size_of(int descriptor) {
    struct stat status{};
    return ::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)
               ? static_cast<double>(status.st_size)
               : 0;
}

}  // namespace

Result<> read_chunks(const std::string& path, const std::function<bool(const Chunk&)>& take) {
    Result<ChunkedFile> file = ChunkedFile::open(path);
    if (!file) return file.error();
    const double size = size_of(file->descriptor());
    double done = 0;
    const auto pass_on = [&](ByteSpan bytes) {
        return take({bytes, size > 0 ? std::optional{std::min(done / size, 1.0)} : std::nullopt});
    };

    std::optional<Gunzip> gunzip;
    while (true) {
        const Result<ByteSpan> chunk = file->read();
        if (!chunk) return chunk.error();
        // No capture, MAD or text starts with the first byte of gzip's magic number.
        if (done == 0 && !chunk->empty() && chunk->front() == std::byte{0x1F}) gunzip.emplace();
        done += static_cast<double>(chunk->size());
        if (chunk->empty() || !(gunzip ? gunzip->feed(*chunk, pass_on) : pass_on(*chunk))) {
            return gunzip ? gunzip->finish(chunk->empty()) : success();
        }
    }
}

Result<> read_messages(const std::string& path, CaptureReader& reader,
                       const std::function<void(const Message&)>& deliver) {
    Result<> read = read_chunks(
        path, [&](const Chunk& chunk) { return bool{reader.feed(chunk.bytes, deliver)}; });
    Result<> whole = reader.finish(deliver);
    return read ? whole : read;
}

}  // namespace ibwire::tool
