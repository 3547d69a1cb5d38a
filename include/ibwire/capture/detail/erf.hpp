// Endace's own file format: ERF records end to end, with no file header.
#pragma once

#include <ibwire/capture/frame.hpp>

namespace ibwire::detail {

class ErfFormat {
public:
    static constexpr std::size_t header_size = 16;

    /// There is no magic number, so the first record must make sense. Text has no zero byte, and
    /// where ERF has its seconds a MAD has its status and hop count.
    static bool recognises(ByteSpan start) {
        if (start.size() < header_size) return false;
        constexpr u32 year_1987 = u32{1} << 29;
        const u32 seconds = FileOrder{}.load<4>(start, 4);
        const bool timed = seconds >= year_1987 || load_big<8>(start.data()) == 0;
        const bool known = type_of(start) != 0 && type_of(start) <= padding;
        return timed && known && load_big<1>(&start[12]) == 0 && size_of(start) > header_size;
    }

    static Step read(ByteSpan bytes, Frame& frame, std::string& damage) {
        if (bytes.size() < header_size) return {header_size};
        const std::size_t size = size_of(bytes);
        if (size < header_size || type_of(bytes) > padding) [[unlikely]] {
            damage = "an ERF record has an impossible length or type";
            return {};
        }
        if (bytes.size() < size) return {size};
        frame.link = LinkType::erf;
        frame.bytes = bytes.first(size);
        frame.original_size = size;
        return {size, type_of(bytes) != padding};
    }

private:
    static constexpr u8 padding = 48;  // The highest type. Wireshark gives it no number.

    static u8 type_of(ByteSpan record) { return load_big<1>(&record[8]) & 0x7F; }
    static std::size_t size_of(ByteSpan record) { return load_big<2>(&record[10]); }
};

}  // namespace ibwire::detail
