// Bytes in rows, as Wireshark shows them.
#pragma once

#include <ibwire/print/output.hpp>

namespace ibwire {

/// Prints lines of an offset and 16 bytes, each after `indent` spaces. `PasteReader` reads them.
[[gnu::noinline]] inline void print_hex_dump(Output& out, ByteSpan bytes, unsigned indent = 0) {
    constexpr std::size_t per_line = 16;
    const std::size_t offset_size = bytes.size() > 0x1'0000 ? 4 : 2;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        if (at % per_line == 0) {
            std::array<std::byte, 4> offset{};
            store_big<4>(offset.data(), static_cast<u32>(at));
            out.spaces(indent) << ByteSpan{offset}.last(offset_size) << ' ';
        }
        out << ' ' << bytes.subspan(at, 1);
        if ((at + 1) % per_line == 0 || at + 1 == bytes.size()) out << '\n';
    }
}

}  // namespace ibwire
