// What the targets assert. A failure aborts, which libFuzzer reports with its input.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace ibwire::fuzz {

void require(bool holds, std::string_view what);

/// Each line is JSON, and the whole is harmless text.
void require_json_lines(std::string_view text);

/// Valid UTF-8 with no control character but the newline.
void require_harmless_text(std::string_view text);

inline std::span<const std::byte> bytes_of(const std::uint8_t* data, std::size_t size) {
    return std::as_bytes(std::span{data, size});
}

/// Calls `take` with `bytes` in chunks of `size`, until it returns false.
void in_chunks(std::span<const std::byte> bytes, std::size_t size, auto take) {
    for (std::size_t at = 0; at < bytes.size(); at += size) {
        if (!take(bytes.subspan(at, size < bytes.size() - at ? size : bytes.size() - at))) return;
    }
}

}  // namespace ibwire::fuzz
