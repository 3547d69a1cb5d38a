// The buffer that every printer writes to. The tricks that make printing fast stay in here.
#pragma once

#include <ibwire/core/gid.hpp>
#include <ibwire/print/detail/characters.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <utility>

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

/// An IPv4 address to print as `192.0.2.1`.
struct DottedQuad {
    u32 address;
};

namespace detail {

/// Text that is copied with its padding, and so without a branch.
struct ShortText {
    std::size_t size = 0;
    std::array<char, 64> characters{};
};

}  // namespace detail

/// A growing buffer of text, which `<<` appends to. Integers print in decimal.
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

    std::string_view text() const {
        return {buffer_.get(), static_cast<std::size_t>(cursor_ - buffer_.get())};
    }
    void clear() {
        cleared_ = count();
        cursor_ = buffer_.get();
    }

    void flush() {
        if (!drain_ || text().empty()) return;
        drain_(text());
        clear();
    }

    /// Appends a long text. Where there is a `drain`, that takes it at once, without a copy.
    void pass_through(std::string_view long_text) {
        if (!drain_) return void(*this << long_text);
        flush();
        drain_(long_text);
        cleared_ += long_text.size();
    }

    /// How many characters were ever appended.
    u64 count() const { return cleared_ + text().size(); }

    /// Copies what was appended since `count()` was `start`, if it is still here and fits.
    bool copy_since(u64 start, detail::ShortText& copy) const {
        if (start < cleared_ || count() - start > copy.characters.size()) return false;
        copy.size = text().copy(copy.characters.data(), count() - start, start - cleared_);
        return true;
    }

    Output& operator<<(std::same_as<char> auto c) {
        char* const at = room(1);
        *at = c;
        return advance_to(at + 1);
    }

    /// A literal, or an array up to its first NUL. It has a constant size, and so is copied without
    /// a branch.
    template <std::size_t N>
    Output& operator<<(const char (&text)[N]) {
        const char* const end = std::char_traits<char>::find(text, N, '\0');
        return fixed<N>(text, end != nullptr ? static_cast<std::size_t>(end - text) : N);
    }

    template <std::size_t N>
    Output& operator<<(std::span<const char, N> characters) {
        return fixed<N>(characters.data(), N);
    }

    Output& operator<<(std::string_view text) {
        char* const at = room(text.size());
        detail::put_text(at, text);
        return advance_to(at + text.size());
    }

    Output& operator<<(const detail::ShortText& text) {
        return fixed<sizeof text.characters>(text.characters.data(), text.size);
    }

    template <std::integral T>
        requires(!std::same_as<T, char>)
    Output& operator<<(T number) {
        auto size = static_cast<u64>(number);  // NOLINT(bugprone-signed-char-misuse)
        if constexpr (std::is_signed_v<T>) {
            if (number < 0) *this << '-', size = 0 - size;
        }
        return advance_to(detail::put_decimal(room(20), size));
    }

    Output& operator<<(ZeroPadded padded) {
        char* const at = room(8);
        detail::put_eight(at, detail::eight_digits(padded.number) << (64 - 8 * padded.digits));
        return advance_to(at + padded.digits);
    }

    Output& operator<<(HexDigits hex) {
        char* const at = room(18);
        const u64 aligned = hex.number << (64 - 4 * hex.digits);
        at[0] = '0';
        at[1] = 'x';
        detail::put_hex<2>(at + 2, aligned);
        if (hex.digits > 4) detail::put_hex<2>(at + 6, aligned << 16);
        if (hex.digits > 8) detail::put_hex<4>(at + 10, aligned << 32);
        return advance_to(at + 2 + hex.digits);
    }

    Output& operator<<(DottedQuad ip) {
        *this << (ip.address >> 24);
        for (int shift = 16; shift >= 0; shift -= 8) *this << '.' << (ip.address >> shift & 0xFF);
        return *this;
    }

    Output& operator<<(Gid gid) { return advance_to(gid.write(room(Gid::max_text_size))); }

    /// Two hexadecimal digits for each byte.
    Output& operator<<(ByteSpan bytes) {
        char* at = room(2 * bytes.size());
        for (const std::byte each : bytes)
            detail::put_hex_byte(std::exchange(at, at + 2), static_cast<u8>(each));
        return advance_to(at);
    }

    /// Each byte as a decimal number, with `separator` before it.
    Output& separated(char separator, ByteSpan numbers) {
        char* at = room(4 * numbers.size() + 1);
        for (const std::byte each : numbers) {
            *at = separator;
            at = detail::put_small_decimal(at + 1, static_cast<u8>(each));
        }
        return advance_to(at);
    }

    Output& spaces(std::size_t count) { return advance_to(blank(count) + count); }

    /// `indent` spaces, `text`, then spaces up to column `width`, and at least one.
    Output& label(std::size_t indent, std::string_view text, std::size_t width) {
        const std::size_t size = std::max(indent + text.size() + 1, width);
        char* const at = blank(size);
        detail::put_text(at + indent, text);
        return advance_to(at + size);
    }

    /// A `label` of the form `text[index]`.
    Output& indexed_label(std::size_t indent, std::string_view text, u64 index, std::size_t width) {
        const u64 start = count();
        spaces(indent) << text << '[' << index << "] ";
        return spaces(width - std::min<std::size_t>(width, count() - start));
    }

    /// `"text":`, for text that needs no escaping.
    Output& json_key(std::string_view text) {
        char* const at = room(text.size() + 3);
        at[0] = '"';
        detail::put_text(at + 1, text);
        at[text.size() + 1] = '"';
        at[text.size() + 2] = ':';
        return advance_to(at + text.size() + 3);
    }

    /// `number`, with spaces before it to fill `width` columns.
    Output& right_aligned(u64 number, unsigned width) {
        if (number >= detail::nine_digits) [[unlikely]] {
            return spaces(width - std::min<std::size_t>(width, std::to_string(number).size()))
                   << number;
        }
        const auto narrow = static_cast<u32>(number);
        char* const at = blank(width) + (width - std::min(width, detail::count_digits(narrow)));
        return advance_to(detail::put_short_decimal(at, narrow));
    }

private:
    static constexpr std::size_t blanks = 48;
    static constexpr std::size_t margin = 128;

    Output& advance_to(char* end) { return cursor_ = end, *this; }

    template <std::size_t N>
    Output& fixed(const char* characters, std::size_t used) {
        char* const at = room(N);
        std::memcpy(at, characters, N);
        return advance_to(at + used);
    }

    /// The cursor, with at least `count` spaces after it.
    char* blank(std::size_t count) {
        char* const at = room(count + blanks);
        std::memset(at, ' ', blanks);
        if (count > blanks) [[unlikely]]
            std::memset(at, ' ', count);
        return at;
    }

    char* room(std::size_t count) {
        if (!has_room(count)) [[unlikely]]
            make_room(count);
        return cursor_;
    }

    /// Most counts are small constants, for which this is one comparison.
    bool has_room(std::size_t count) const {
        return cursor_ < limit_ &&
               (count <= margin || count - margin <= static_cast<std::size_t>(limit_ - cursor_));
    }

    [[gnu::noinline, gnu::cold]] void make_room(std::size_t count) {
        flush();
        if (!has_room(count)) resize(2 * (text().size() + count) + 1024);
    }

    void resize(std::size_t capacity) {
        const std::string_view old = text();
        std::unique_ptr<char[]> larger{new char[capacity + margin]};
        cursor_ = std::copy(old.begin(), old.end(), larger.get());
        limit_ = larger.get() + capacity;
        buffer_ = std::move(larger);
    }

    char* cursor_ = nullptr;
    char* limit_ = nullptr;  // The buffer goes on for `margin` more.
    u64 cleared_ = 0;
    std::unique_ptr<char[]> buffer_;
    std::function<void(std::string_view)> drain_;
};

}  // namespace ibwire
