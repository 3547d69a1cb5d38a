// Bytes in rows, as Wireshark shows them.
#pragma once

#include <ibwire/print/output.hpp>

namespace ibwire {

/// Prints lines of an offset and 16 bytes, each after `indent` spaces. `PasteReader` reads them.
[[gnu::noinline]] inline void print_hex_dump(Output& out, ByteSpan bytes, unsigned indent = 0) {
    constexpr std::size_t per_line = 16;
    const std::size_t offset_size = bytes.size() > 0x1'0000 ? 4 : 2;
    detail::ShortText line;  // Its spaces stay, and only its digits change.
    line.characters.fill(' ');
    char* const columns = &line.characters[2 * offset_size + 2];
    for (std::size_t at = 0; at < bytes.size(); at += per_line) {
        if (offset_size == 2) detail::put_hex<2>(line.characters.data(), u64{at} << 48);
        else detail::put_hex<4>(line.characters.data(), u64{at} << 32);
        const std::size_t count = std::min(per_line, bytes.size() - at);
        for (std::size_t i = 0; i < count; ++i)
            detail::put_hex_byte(columns + 3 * i, static_cast<u8>(bytes[at + i]));
        line.size = 2 * offset_size + 1 + 3 * count;
        out.spaces(indent) << line << '\n';
    }
}

}  // namespace ibwire
