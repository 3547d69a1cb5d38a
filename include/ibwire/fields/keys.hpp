// Where the keys of a MAD lie, and zeroing them: captures and traces get attached to bug reports.
#pragma once

#include <ibwire/fields/record_view.hpp>
#include <ibwire/registry.hpp>

namespace ibwire {

/// Whether a `Secret` field lies in `layout`, or might in one of its overlays.
bool may_hold_key(const RecordInfo& layout);

/// For a MAD whose attribute `known` lacks: how many bytes at the start of its payload may be a
/// key. That is all of them if another version of the attribute holds one.
std::size_t secret_size(Mad mad, const Registry& known = registry);

/// Zeroes the `Secret` fields of the record at the start of `bytes`, which may end inside it.
void hide_keys(const RecordInfo& layout, MutableByteSpan bytes);

/// Zeroes every key in a whole message, even a damaged one: that of its class's header, and the
/// `Secret` fields of the records that `known` has for it.
void hide_keys(MutableByteSpan message, const Registry& known = registry);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fields/detail/keys.ipp>
#endif
