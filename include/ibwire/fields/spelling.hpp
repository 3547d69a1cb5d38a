// Names as people type them: in any case, with any separators, and sometimes wrong.
#pragma once

#include <ibwire/core/detail/join.hpp>
#include <ibwire/core/escape.hpp>

#include <vector>

namespace ibwire {
namespace detail {

/// Lower-case letters, digits and dots.
std::string folded(std::string_view name);

}  // namespace detail

/// Whether two names differ only in case and separators, as `PortGID` and `port_gid` do.
bool same_name(std::string_view a, std::string_view b);

/// The parts of `text` between any of `separators`. There is at least one.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// "a, b, c"
std::string comma_separated(std::span<const std::string> names);

/// The one of `names` that is most like `typed`, or null if none is close.
const std::string* nearest_name(std::string_view typed, std::span<const std::string> names);

/// "did you mean x?" if one of `names` is close to `typed`, or else all of them.
std::string suggestion(std::string_view typed, std::span<const std::string> names);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fields/detail/spelling.ipp>
#endif
