#pragma once

#include <ibwire/adapters/chunked_file.hpp>
#include <ibwire/adapters/detail/raw_file.hpp>

#ifdef IBWIRE_DECOMPRESS
#include <ibwire/adapters/detail/decompressor.hpp>
#include <ibwire/adapters/detail/unpacker_thread.hpp>
#endif

namespace ibwire {

// The same with and without IBWIRE_DECOMPRESS, since one program may have both forms in it.
struct ChunkedFile::State {
    State(Descriptor file, const std::string& path) : raw{std::move(file), path} {}

    detail::RawFile raw;
    std::unique_ptr<detail::Unpacker> unpacker;
    ByteSpan unread;  // Of the unpacker's latest chunk.

    bool is_plain() const { return unread.empty() && !(unpacker && unpacker->is_needed()); }

    Result<ByteSpan> unpack() {
        if (unread.empty()) return unpacker->read();
        return std::exchange(unread, {});
    }

    Result<ByteSpan> unpack(MutableByteSpan buffer) {
        Result<ByteSpan> chunk = unpack();
        if (!chunk) return chunk;
        const std::size_t size = std::min(chunk->size(), buffer.size());
        std::copy_n(chunk->begin(), size, buffer.begin());
        unread = chunk->subspan(size);
        return ByteSpan{buffer.first(size)};
    }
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
    auto state = std::make_unique<State>(std::move(file), path);
#ifdef IBWIRE_DECOMPRESS
    state->unpacker = std::make_unique<detail::Decompressor>(state->raw);
#endif
    return ChunkedFile{std::move(state)};
}

IBWIRE_INLINE Result<ByteSpan> ChunkedFile::read() {
    return state_->is_plain() ? state_->raw.read() : state_->unpack();
}

IBWIRE_INLINE Result<ByteSpan> ChunkedFile::read(FunctionRef<bool()> may_wait) {
    state_->raw.may_wait = may_wait;
    Result<ByteSpan> chunk = read();
    state_->raw.may_wait.reset();
    return chunk;
}

IBWIRE_INLINE Result<ByteSpan> ChunkedFile::read(MutableByteSpan buffer,
                                                 FunctionRef<bool()> may_wait) {
    state_->raw.may_wait = may_wait;
    Result<ByteSpan> chunk = state_->is_plain() ? state_->raw.read(buffer) : state_->unpack(buffer);
    state_->raw.may_wait.reset();
    return chunk;
}

IBWIRE_INLINE std::optional<u64> ChunkedFile::set_aside(std::size_t size) {
    if (!state_->raw.is_regular() || !state_->is_plain()) return std::nullopt;
    return state_->raw.skip(size);
}

IBWIRE_INLINE Result<ByteSpan> ChunkedFile::read_at(u64 offset, MutableByteSpan buffer) const {
    return state_->raw.read_at(offset, buffer);
}

IBWIRE_INLINE void ChunkedFile::unpack_ahead() {
#ifdef IBWIRE_DECOMPRESS
    auto& [raw, unpacker, unread] = *state_;
    if (!raw.is_regular() || !unpacker || !unpacker->has_work_ahead()) return;
    unpacker = std::make_unique<detail::UnpackerThread>(raw, std::move(unpacker),
                                                        std::exchange(unread, {}));
#endif
}

IBWIRE_INLINE std::optional<double> ChunkedFile::progress() const { return state_->raw.progress(); }

}  // namespace ibwire
