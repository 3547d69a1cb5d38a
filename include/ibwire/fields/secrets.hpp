// The `Secret` fields of one record. `keys.hpp` does whole messages, and needs the registry for it.
#pragma once

#include <ibwire/fields/record_view.hpp>

namespace ibwire {

/// Whether a `Secret` field lies in `layout`, or might in one of its overlays.
bool may_hold_key(const RecordInfo& layout);

/// Zeroes the `Secret` fields of the record at the start of `bytes`, which may end inside it.
void hide_keys(const RecordInfo& layout, MutableByteSpan bytes);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fields/detail/secrets.ipp>
#endif
