// How large a condition may be.
#pragma once

#include <cstddef>

namespace ibwire {

/// The most bytes in the text of a condition.
inline constexpr std::size_t max_condition_size = 16'384;

/// The most comparisons in a condition.
inline constexpr std::size_t max_comparisons = 256;

/// How deep brackets and `not` may nest.
inline constexpr unsigned max_condition_depth = 32;

}  // namespace ibwire
