// Which of our types the formatting libraries print: each as its `to_string`.
#pragma once

#include <ibwire/core/error.hpp>
#include <ibwire/mad/any_lid.hpp>
#include <ibwire/print/record.hpp>

namespace ibwire {

template <class T>
concept Printable = StrongNumber<T> || NamedEnum<T> || RecordHolder<T> || std::same_as<T, Gid> ||
                    std::same_as<T, AnyLid> || std::same_as<T, Error> ||
                    std::same_as<T, TextView<std::byte>> || std::same_as<T, TextView<u8>>;

namespace detail {

/// `Text` is a library's formatter of `string_view`, whose width and alignment options then apply.
template <class Text>
struct FormatAsText : Text {
    auto format(const Printable auto& value, auto& context) const {
        return Text::format(to_string(value), context);
    }
};

}  // namespace detail
}  // namespace ibwire
