// What the SA's own sources of records have beyond a user's.
#pragma once

#include <ibwire/adapters/fake/detail/sa/search.hpp>
#include <ibwire/adapters/fake/inquiry.hpp>

namespace ibwire::fake::detail {

inline Subnet& subnet_of(const Inquiry& inquiry) { return search_of(inquiry).subnet; }

}  // namespace ibwire::fake::detail
