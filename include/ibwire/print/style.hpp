// The three forms in which anything is printed.
#pragma once

#include <ibwire/core/bits.hpp>

namespace ibwire {

/// How much is printed, and for whom.
enum class Style : u8 {
    summary,  ///< ` name=value` for each key field, on the current line.
    listing,  ///< A line for each field, with its meaning.
    json,     ///< One object.
};

}  // namespace ibwire
