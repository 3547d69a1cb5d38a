// From the names and numbers that users type to a `Filter`.
#pragma once

#include "decode/options.hpp"

#include <ibwire/capture/filter.hpp>

namespace ibwire::tool {

Result<Filter> parse_filter(const FilterOptions& options);

}  // namespace ibwire::tool
