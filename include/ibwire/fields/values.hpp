// Values as people type them, for any field.
#pragma once

#include <ibwire/fields/lookup.hpp>

namespace ibwire {

/// One of `names` by its text, by that text's first word ("2048" for "2048 bytes"), or as a number.
Result<u64> parse_code(Names names, std::string_view text);

/// The number that `text` spells for a field that `is_number`. It may be too wide for the field.
Result<u64> parse_field_number(const FieldInfo& field, std::string_view text);

/// Fills `bytes` with the GID, the text or the hexadecimal digits that `text` spells, whichever
/// `field` holds. They are the size of one of its values.
Result<> parse_field_bytes(const FieldInfo& field, std::string_view text, MutableByteSpan bytes);

/// Writes the value that `text` spells, and gives the component mask that selects it. For an array
/// `text` lists the first entries. `record` holds the whole record, and stays as it is on an error.
Result<u64> parse_value(const NamedField& named, std::string_view text, MutableByteSpan record);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fields/detail/values.ipp>
#endif
