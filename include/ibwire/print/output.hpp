// The buffer that every printer writes to. The tricks that make printing fast stay in here.
#pragma once

#include <ibwire/core/gid.hpp>

#include <algorithm>
#include <cstring>
#include <functional>
#include <memory>

namespace ibwire {

/// A number to print as `0x` and exactly `digits` hexadecimal digits, from 1 to 16.
struct HexDigits {
    u64 number;
    unsigned digits;
};

/// A number below 10^8 to print as exactly `digits` decimal digits, from 1 to 8.
struct ZeroPadded {
    u32 number;
    unsigned digits;
};

struct DottedQuad {
    u32 address;
};

class Output {
public:
    /// Collects text, for `text()`.
    Output() = default;

    /// Hands text to `drain` whenever about `capacity` characters have gathered, and on `flush`.
    explicit Output(std::function<void(std::string_view)> drain, std::size_t capacity = 1 << 16)
        : drain_{std::move(drain)} {
        resize(capacity);
    }

    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;

    std::string_view text() const { return {buffer_.get(), size()}; }
    void clear() { cursor_ = buffer_.get(); }

    void flush() {
        if (!drain_ || size() == 0) return;
        drain_(text());
        clear();
    }

    Output& operator<<(char c) { return *room(1) = c, advance(1); }

    /// A literal has a constant size, and so is copied without a branch.
    template <std::size_t N>
    Output& operator<<(const char (&literal)[N]) {
        std::memcpy(room(N - 1), literal, N - 1);
        return advance(N - 1);
    }

    Output& operator<<(std::string_view text) {
        copy(room(text.size()), text);
        return advance(text.size());
    }

    template <std::unsigned_integral T>
    Output& operator<<(T number) {
        cursor_ = decimal(room(24), number);
        return *this;
    }

    Output& operator<<(ZeroPadded padded) {
        store_big<8>(as_bytes(room(8)), eight_digits(padded.number) << (64 - 8 * padded.digits));
        return advance(padded.digits);
    }

    Output& operator<<(HexDigits hex) {
        char* const at = room(18);
        const u64 aligned = hex.number << (64 - 4 * hex.digits);
        at[0] = '0';
        at[1] = 'x';
        store_big<8>(as_bytes(at + 2), eight_nibbles(aligned >> 32));
        if (hex.digits > 8) store_big<8>(as_bytes(at + 10), eight_nibbles(aligned & 0xFFFF'FFFF));
        return advance(2 + hex.digits);
    }

    Output& operator<<(DottedQuad ip) {
        const u32 bits = ip.address;
        return *this << (bits >> 24) << '.' << (bits >> 16 & 0xFF) << '.' << (bits >> 8 & 0xFF)
                     << '.' << (bits & 0xFF);
    }

    Output& operator<<(Gid gid) {
        cursor_ = gid.write(room(Gid::max_text_size));
        return *this;
    }

    /// Two hexadecimal digits for each byte.
    Output& operator<<(ByteSpan bytes) {
        char* at = room(2 * bytes.size() + 8);
        for (std::size_t i = 0; i < bytes.size(); i += 4, at += 8) {
            store_big<8>(as_bytes(at), eight_nibbles(read_bits(bytes, 8 * i, 32)));
        }
        return advance(2 * bytes.size());
    }

    /// `indent` spaces, `text`, then spaces up to column `width`, and at least one.
    Output& label(std::size_t indent, std::string_view text, std::size_t width) {
        const std::size_t size = std::max(indent + text.size() + 1, width);
        char* const at = room(size + blanks);
        std::memset(at, ' ', blanks);
        if (size > blanks) [[unlikely]]
            std::memset(at, ' ', size);
        copy(at + indent, text);
        return advance(size);
    }

    /// A `label` of the form `text[index]`.
    Output& indexed_label(std::size_t indent, std::string_view text, u64 index, std::size_t width) {
        room(indent + text.size() +
             2 * blanks);  // So that nothing is drained while the size is measured.
        const char* const start = cursor_;
        spaces(indent) << text << '[' << index << "] ";
        return spaces(width - std::min(width, static_cast<std::size_t>(cursor_ - start)));
    }

    Output& spaces(std::size_t count) {
        std::memset(room(count + blanks), ' ', blanks);
        if (count > blanks) [[unlikely]]
            std::memset(cursor_, ' ', count);
        return advance(count);
    }

    /// `"text":`, for text that needs no escaping.
    Output& json_key(std::string_view text) {
        char* const at = room(text.size() + 3);
        at[0] = '"';
        copy(at + 1, text);
        std::memcpy(at + 1 + text.size(), "\":", 2);  // NOLINT(bugprone-not-null-terminated-result)
        return advance(text.size() + 3);
    }

    /// `number`, with spaces before it to fill `width` columns, at most 16.
    Output& right_aligned(u64 number, unsigned width) {
        std::array<char, 48> field{};
        std::memset(field.data(), ' ', 16);
        const char* const end = decimal(field.data() + 16, number);
        const char* const start = std::min<const char*>(end - width, field.data() + 16);
        return *this << std::string_view{start, end};
    }

private:
    static constexpr std::size_t blanks = 48;

    static u8* as_bytes(char* text) { return reinterpret_cast<u8*>(text); }

    /// Names are short, and two overlapping moves beat a call to memcpy.
    static void copy(char* to, std::string_view text) {
        const std::size_t size = text.size();
        const char* const from = text.data();
        const auto ends = [&]<std::size_t N>(std::integral_constant<std::size_t, N>) {
            std::memcpy(to, from, N);
            std::memcpy(to + size - N, from + size - N, N);
        };
        if (size > 32) std::memcpy(to, from, size);
        else if (size >= 16) ends(std::integral_constant<std::size_t, 16>{});
        else if (size >= 8) ends(std::integral_constant<std::size_t, 8>{});
        else if (size >= 4) ends(std::integral_constant<std::size_t, 4>{});
        else if (size >= 2) ends(std::integral_constant<std::size_t, 2>{});
        else if (size == 1) *to = *from;
    }

    /// The characters of a number below 10^8, the first in the top byte. Each step splits every
    /// part in two, side by side in one word.
    static constexpr u64 eight_digits(u64 number) {
        const u64 fours = number / 10'000 << 32 | number % 10'000;
        const u64 hundreds = fours * 10'486 >> 20 & 0x7F'0000'007F;
        const u64 twos = hundreds << 16 | (fours - hundreds * 100);
        const u64 tens = twos * 103 >> 10 & 0x000F'000F'000F'000F;
        return (tens << 8 | (twos - tens * 10)) + 0x3030'3030'3030'3030;
    }

    /// The hexadecimal characters of 32 bits, the first in the top byte.
    static constexpr u64 eight_nibbles(u64 number) {
        number = (number | number << 16) & 0x0000'FFFF'0000'FFFF;
        number = (number | number << 8) & 0x00FF'00FF'00FF'00FF;
        number = (number | number << 4) & 0x0F0F'0F0F'0F0F'0F0F;
        const u64 letters = (number + 0x0606'0606'0606'0606) >> 4 & 0x0101'0101'0101'0101;
        return number + 0x3030'3030'3030'3030 + letters * ('a' - '0' - 10);
    }

    /// Needs room for 20 characters.
    static char* decimal(char* at, u64 number) {
        if (number < 10) return *at = static_cast<char>('0' + number), at + 1;
        if (number >= 100'000'000) [[unlikely]]
            return std::to_chars(at, at + 20, number).ptr;
        const u64 digits = eight_digits(number);
        const int zeros = std::countl_zero(digits & 0x0F0F'0F0F'0F0F'0F0F) / 8;
        store_big<8>(as_bytes(at), digits << 8 * zeros);
        return at + 8 - zeros;
    }

    std::size_t size() const { return static_cast<std::size_t>(cursor_ - buffer_.get()); }
    Output& advance(std::size_t count) { return cursor_ += count, *this; }

    /// The cursor, with at least `count` characters free after it.
    char* room(std::size_t count) {
        if (count > static_cast<std::size_t>(end_ - cursor_)) [[unlikely]]
            make_room(count);
        return cursor_;
    }

    [[gnu::noinline]] void make_room(std::size_t count) {
        flush();
        if (count > static_cast<std::size_t>(end_ - cursor_)) resize(2 * (size() + count) + 1024);
    }

    void resize(std::size_t capacity) {
        const std::string_view old = text();
        std::unique_ptr<char[]> larger{new char[capacity]};
        cursor_ = std::copy(old.begin(), old.end(), larger.get());
        end_ = larger.get() + capacity;
        buffer_ = std::move(larger);
    }

    char* cursor_ = nullptr;
    char* end_ = nullptr;
    std::unique_ptr<char[]> buffer_;
    std::function<void(std::string_view)> drain_;
};

}  // namespace ibwire
