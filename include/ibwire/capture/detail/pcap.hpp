// The pcap file format: either byte order, microseconds or nanoseconds.
#pragma once

#include <ibwire/capture/frame.hpp>

namespace ibwire::detail {

class PcapFormat {
public:
    static bool recognises(u32 magic) {
        return is_magic(magic) || is_magic(boost::endian::endian_reverse(magic));
    }

    Step read(ByteSpan bytes, Frame& frame, std::string& damage) {
        if (ns_per_tick_ == 0) [[unlikely]]
            return read_file_header(bytes);
        if (bytes.size() < record_header_size) return {record_header_size};
        const u32 captured = order_.load<4>(bytes, 8);
        frame.original_size = order_.load<4>(bytes, 12);
        if (captured > max_block_size || (captured | frame.original_size) == 0) [[unlikely]] {
            damage = captured == 0 ? "a frame header is blank" : too_large("frame", captured);
            return {};
        }
        const std::size_t size = record_header_size + captured;
        if (bytes.size() < size) return {size};
        frame.time_ns =
            order_.load<4>(bytes, 0) * ns_per_second + order_.load<4>(bytes, 4) * ns_per_tick_;
        frame.link = link_;
        frame.bytes = bytes.subspan(record_header_size, captured);
        return {size, true};
    }

private:
    static constexpr u32 microsecond_magic = 0xA1B2'C3D4;
    static constexpr u32 nanosecond_magic = 0xA1B2'3C4D;
    static constexpr std::size_t file_header_size = 24;
    static constexpr std::size_t record_header_size = 16;

    static bool is_magic(u32 word) { return word == microsecond_magic || word == nanosecond_magic; }

    Step read_file_header(ByteSpan bytes) {
        if (bytes.size() >= file_header_size) {
            order_.little = !is_magic(load_big<4>(bytes.data()));
            ns_per_tick_ = order_.load<4>(bytes, 0) == nanosecond_magic ? 1 : 1000;
            link_ = LinkType{static_cast<u16>(order_.load<4>(bytes, 20))};  // Above it, FCS flags.
        }
        return {file_header_size};
    }

    FileOrder order_;
    u64 ns_per_tick_ = 0;  // Zero until the file header is read.
    LinkType link_ = LinkType::none;
};

}  // namespace ibwire::detail
