// Chunks of a pcap, pcapng or ERF file in, frames out.
#pragma once

#include <ibwire/capture/detail/erf.hpp>
#include <ibwire/capture/detail/pcap.hpp>
#include <ibwire/capture/detail/pcapng.hpp>

namespace ibwire {

/// How many bytes `is_capture` needs to know every format.
inline constexpr std::size_t capture_magic_size = detail::ErfFormat::header_size;

namespace detail {

enum class FileFormat : u8 { unknown, pcap, pcapng, erf };

inline FileFormat format_of(ByteSpan start) {
    if (start.size() < 4) return FileFormat::unknown;
    const u32 magic = load_big<4>(start.data());
    return PcapFormat::recognises(magic)       ? FileFormat::pcap
           : pcapng::Format::recognises(magic) ? FileFormat::pcapng
           : ErfFormat::recognises(start)      ? FileFormat::erf
                                               : FileFormat::unknown;
}

}  // namespace detail

/// Whether `start`, the first bytes of a file, are those of a pcap, pcapng or ERF file.
inline bool is_capture(ByteSpan start) {
    return detail::format_of(start) != detail::FileFormat::unknown;
}

/// Cuts a capture file into its frames. Chunks may be cut anywhere. Only a frame that
/// straddles two of them is copied.
class FrameReader {
public:
    /// Calls `deliver(const Frame&)` for each frame that `chunk` completes. After an error, which
    /// comes after every frame before the damage, it reads nothing more.
    Result<> feed(ByteSpan chunk, auto&& deliver) {
        while (!chunk.empty() && damage_.empty()) {
            const bool resuming = !held_.empty();
            const ByteSpan part =
                resuming ? chunk.first(std::min(needed_ - held_.size(), chunk.size())) : chunk;
            chunk = chunk.subspan(part.size());
            if (resuming) hold(part);
            if (resuming && held_.size() < needed_) break;
            const ByteSpan rest = read_all(resuming ? ByteSpan{held_} : part, deliver);
            if (!resuming && damage_.empty()) hold(rest);
            else if (rest.empty()) held_.clear();
        }
        return state();
    }

    /// An error if the file is damaged, empty, or ends inside a frame.
    Result<> finish() {
        if (damage_.empty() && offset_ == 0 && held_.size() >= 4 && !is_capture(held_)) {
            damage_ = not_a_capture;
        }
        if (damage_.empty() && !held_.empty()) {
            damage_ = detail::join("the file is cut off: ", held_.size(), " of the next ", needed_,
                                   " bytes are there");
        }
        if (damage_.empty() && offset_ == 0) damage_ = "the file is empty";
        return state();
    }

    /// Goes on with another file, whose first frame is the one after `last_frame`.
    void start_file(u64 last_frame) {
        *this = FrameReader{};
        frames_ = last_frame;
    }

    /// How many frames have been read.
    u64 frames() const { return frames_; }

    /// What a pcapng file says of the interface of the latest frame.
    std::string_view interface_description() const { return pcapng_.description(); }

    /// The first comment that a pcapng file has on the frame that is being delivered.
    std::string_view comment() const { return pcapng_.comment(); }

private:
    using Format = detail::FileFormat;

    static constexpr std::string_view not_a_capture = "this is not a pcap or pcapng file";

    /// Reads the whole records in `bytes`, and returns what is left.
    ByteSpan read_all(ByteSpan bytes, auto& deliver) {
        if (format_ == Format::unknown && !read_magic(bytes)) return bytes;
        while (!bytes.empty()) {
            prefetch(bytes);
            Frame frame;
            const detail::Step step = format_ == Format::pcap ? pcap_.read(bytes, frame, damage_)
                                      : format_ == Format::pcapng
                                          ? pcapng_.read(bytes, frame, damage_)
                                          : detail::ErfFormat::read(bytes, frame, damage_);
            needed_ = step.size;
            if (step.size == 0 || step.size > bytes.size()) break;
            if (step.is_frame) {
                frame.number = ++frames_;
                deliver(std::as_const(frame));
            }
            offset_ += step.size;
            bytes = bytes.subspan(step.size);
        }
        pcapng_.forget_frame();
        return bytes;
    }

    /// Each record's place follows from the one before, so the processor cannot run ahead by
    /// itself.
    static void prefetch(ByteSpan bytes) {
        constexpr std::size_t from = 640, to = 1024, cache_line = 64;
        if (bytes.size() < to) return;
        for (std::size_t at = from; at < to; at += cache_line) __builtin_prefetch(&bytes[at]);
    }

    [[gnu::noinline]] void hold(ByteSpan bytes) {
        held_.insert(held_.end(), bytes.begin(), bytes.end());
    }

    [[gnu::noinline]] bool read_magic(ByteSpan bytes) {
        if (bytes.size() < capture_magic_size) return false;
        format_ = detail::format_of(bytes);
        if (format_ == Format::unknown) damage_ = not_a_capture;
        return format_ != Format::unknown;
    }

    [[gnu::noinline]] Result<> state() const {
        if (damage_.empty()) return success();
        if (format_ == Format::unknown) return Error::malformed(damage_);
        return Error::malformed(
            detail::join(damage_, " (at byte ", offset_, ", after frame ", frames(), ")"), offset_);
    }

    Format format_ = Format::unknown;
    detail::PcapFormat pcap_;
    detail::pcapng::Format pcapng_;
    u64 frames_ = 0;
    std::vector<std::byte> held_;  // The start of a record that a later chunk completes.
    std::size_t needed_ = capture_magic_size;
    u64 offset_ = 0;  // In the file, of the first byte that is not yet read.
    std::string damage_;
};

}  // namespace ibwire
