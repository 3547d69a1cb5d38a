// Where the keys of a MAD lie, and zeroing them: captures and traces get attached to bug reports.
#pragma once

#include <ibwire/fields/secrets.hpp>
#include <ibwire/registry.hpp>

namespace ibwire {
namespace detail {

/// The layout by which a payload is shown and recorded, given the attribute that `mad` names. Null
/// for one that all classes share if the payload starts with a key: that layout would show it.
constexpr const AttributeInfo* safe_payload_of(Mad mad, const AttributeInfo* named) {
    const bool shared = named != nullptr && named->attribute.mgmt_class == MgmtClass::any;
    return shared && mad.facts().has_key_in_data() ? nullptr : Registry::payload_of(mad, named);
}

/// Whether it is an SMP that says in its data what it asks for, as no other does. Its payload then
/// means something in a Get and in a refusal too.
constexpr bool lists_parts(Mad mad, const AttributeInfo* named) {
    return named != nullptr && named->asked_by != nullptr && is_smp(mad.mgmt_class());
}

}  // namespace detail

/// For a MAD whose payload has no layout in `known`: how many bytes at its start may be a
/// key. That is all of them if another version of the attribute holds one.
std::size_t secret_size(Mad mad, const Registry& known = registry);

/// Zeroes every key in a whole message, even a damaged one: that of its class's header, and the
/// `Secret` fields of the records that `known` has for it.
void hide_keys(MutableByteSpan message, const Registry& known = registry);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fields/detail/keys.ipp>
#endif
