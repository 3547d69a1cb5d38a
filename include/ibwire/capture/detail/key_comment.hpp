// Whether a request had a key in its header, which a capture tells without holding the key.
#pragma once

#include <ibwire/mad/mad.hpp>

namespace ibwire::detail {

/// The packet comment of a request whose key was zeroed.
inline constexpr std::string_view hidden_key_comment = "ibwire: key hidden";

inline bool is_keyed_request(Mad mad) {
    const std::size_t at = mad.facts().key_offset;
    return at != 0 && at + 8 <= mad.bytes().size() && !mad.is_response() &&
           load_big<8>(&mad.bytes()[at]) != 0;
}

}  // namespace ibwire::detail
