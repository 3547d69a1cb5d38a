// Text and arrays that were read from a temporary, and so keep their own bytes.
#pragma once

#include <ibwire/core/view.hpp>

namespace ibwire {

/// The text of a field of `Size` bytes. It is used like a `TextView`, but converts to a
/// `string_view` only once it has a name.
template <std::size_t Size>
class OwnedText {
public:
    constexpr explicit OwnedText(const std::array<std::byte, Size>& field) : bytes_{field} {}

    constexpr std::size_t size() const { return view().size(); }
    constexpr bool empty() const { return view().empty(); }
    std::string str() const { return view().str(); }
    constexpr bool operator==(std::string_view text) const { return view() == text; }

    operator std::string_view() const& { return view(); }
    operator std::string_view() const&& = delete;  ///< It would dangle: use `str()`.

    friend std::string to_string(const OwnedText& text) { return to_string(text.view()); }

    template <class Traits>
    friend auto& operator<<(std::basic_ostream<char, Traits>& out, const OwnedText& text) {
        return out << text.view();
    }

private:
    constexpr TextView<std::byte> view() const { return TextView<std::byte>{bytes_}; }

    std::array<std::byte, Size> bytes_;
};

namespace detail {

template <class T, unsigned Width>
constexpr auto copy_at(const std::byte* first);

}  // namespace detail

/// The entries of an array of `Size` bytes. It is read like an `ArrayView`.
template <class T, unsigned EntryWidth, std::size_t Size>
class OwnedArray {
    using Entries = ArrayView<T, EntryWidth, const std::byte>;

public:
    constexpr explicit OwnedArray(const std::array<std::byte, Size>& field) : bytes_{field} {}

    constexpr std::size_t size() const { return Size * 8 / EntryWidth; }
    constexpr auto begin() const& { return Entries{bytes_}.begin(); }
    constexpr auto end() const& { return Entries{bytes_}.end(); }
    constexpr ByteSpan bytes() const& { return bytes_; }
    void begin() const&& = delete;
    void bytes() const&& = delete;

    /// A copy of one entry. An index out of range is the caller's bug, and aborts.
    constexpr auto operator[](std::size_t index) const {
        const auto entry = Entries{bytes_}[index];
        if constexpr (NumberCoded<T> || std::same_as<T, Gid>) return entry;
        else return detail::copy_at<T, EntryWidth>(&bytes_[index * EntryWidth / 8]);
    }

private:
    std::array<std::byte, Size> bytes_;
};

template <Record R>
class Value;

/// As `read_at`, but what would be a view is a copy.
template <class T, unsigned Width>
constexpr auto detail::copy_at(const std::byte* first) {
    std::array<std::byte, Width / 8> bytes{};
    write_at<Width>(bytes.data(), ByteSpan{first, Width / 8});
    if constexpr (requires { typename Coding<T>::Entry; }) {
        constexpr unsigned entry_width = Coding<T>::describe().entry_width;
        return OwnedArray<typename Coding<T>::Entry, entry_width, Width / 8>{bytes};
    } else if constexpr (Record<T>) {
        return Value<T>{view_at<T>(first)};
    } else if constexpr (kind_of<T> == Kind::text) {
        return OwnedText<Width / 8>{bytes};
    } else {
        return bytes;
    }
}

}  // namespace ibwire
