// Finding a layout's fields by name, and reading their bits one at a time.
#pragma once

#include "support/bytes.hpp"

#include <ibwire/ibwire.hpp>
#include <ibwire/print/diagram.hpp>

#include <iterator>
#include <random>
#include <sstream>

namespace ibwire::test {

inline std::vector<std::string> words(const std::string& text) {
    std::istringstream stream{text};
    return {std::istream_iterator<std::string>{stream}, {}};
}

/// What `pairs`, a list of `theirs=ours`, gives for `theirs`; or else `theirs` itself.
inline std::string translated(const std::string& theirs, const std::string& pairs) {
    for (const std::string& pair : words(pairs)) {
        if (pair.starts_with(theirs + '=')) return pair.substr(theirs.size() + 1);
    }
    return theirs;
}

/// The first field, however deeply nested, whose name or path is `name` but for case and
/// underscores.
inline std::optional<FieldInfo> field_named(const RecordInfo& record, std::string_view name) {
    for (const NamedField& each : named_fields(record, Fields::all)) {
        if (same_name(each.field.name, name) || same_name(each.path, name)) return each.field;
    }
    return std::nullopt;
}

inline void flip_bits(Buffer& bytes, std::size_t offset, std::size_t width) {
    for (std::size_t bit = offset; bit < offset + width; ++bit) {
        bytes.at(bit / 8) ^= std::byte{0x80} >> bit % 8;
    }
}

inline Buffer random_bytes(std::size_t size, std::mt19937& random) {
    Buffer bytes(size);
    randomise(bytes, random);
    return bytes;
}

}  // namespace ibwire::test
