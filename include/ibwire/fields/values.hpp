// Values as people type them, for any field.
#pragma once

#include <ibwire/fields/lookup.hpp>

namespace ibwire {

/// One of `names` by its text, by that text's first word ("2048" for "2048 bytes"), or as a number.
Result<u64> parse_code(Names names, std::string_view text);

/// Writes the value that `text` spells, and gives the component mask that selects it. For an array
/// `text` lists the first entries. `record` holds the whole record, and stays as it is on an error.
Result<u64> parse_value(const NamedField& named, std::string_view text, MutableByteSpan record);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fields/detail/values.ipp>
#endif
