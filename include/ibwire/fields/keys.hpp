// Where the keys of a MAD lie, and zeroing them: captures and traces get attached to bug reports.
#pragma once

#include <ibwire/fields/secrets.hpp>
#include <ibwire/registry.hpp>

namespace ibwire {

/// For a MAD whose attribute `known` lacks: how many bytes at the start of its payload may be a
/// key. That is all of them if another version of the attribute holds one.
std::size_t secret_size(Mad mad, const Registry& known = registry);

/// Zeroes every key in a whole message, even a damaged one: that of its class's header, and the
/// `Secret` fields of the records that `known` has for it.
void hide_keys(MutableByteSpan message, const Registry& known = registry);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fields/detail/keys.ipp>
#endif
