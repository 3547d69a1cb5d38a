// Text fields.
#pragma once

#include <ibwire/core/escape.hpp>

#include <iosfwd>

namespace ibwire {

/// The characters of a text field, up to its first NUL. Not a `string_view`, because bytes cannot
/// be read as characters in a constant expression; it converts to one.
template <ByteLike Byte>
class TextView {
public:
    constexpr explicit TextView(std::span<const Byte> field) {
        std::size_t size = 0;
        while (size < field.size() && field[size] != Byte{0}) ++size;
        bytes_ = field.first(size);
    }

    constexpr std::size_t size() const { return bytes_.size(); }
    constexpr bool empty() const { return bytes_.empty(); }
    std::string str() const { return std::string{std::string_view{*this}}; }

    operator std::string_view() const {
        return {reinterpret_cast<const char*>(bytes_.data()), size()};
    }

    constexpr bool operator==(std::string_view text) const {
        if (size() != text.size()) return false;
        for (std::size_t i = 0; i < size(); ++i) {
            if (static_cast<char>(bytes_[i]) != text[i]) return false;
        }
        return true;
    }

    /// These two escape what could steer a terminal; `str()` is the text as it is.
    friend std::string to_string(TextView text) { return printable(text); }

    template <class Traits>
    friend auto& operator<<(std::basic_ostream<char, Traits>& out, TextView text) {
        return out << to_string(text);
    }

private:
    std::span<const Byte> bytes_;
};

}  // namespace ibwire
