// One dialect's record, in the other's layout.
#pragma once

#include <ibwire/core/value.hpp>
#include <ibwire/fields/walk.hpp>
#include <ibwire/opa/lid.hpp>

#include <algorithm>

namespace ibwire::detail {

/// The LID that means the same in `to`, or zero.
inline u64 restated_lid(u64 lid, const FieldInfo& from, const FieldInfo& to) {
    if (from.width < to.width) return opa::Lid{Lid{static_cast<u16>(lid)}}.value();
    if (from.width == to.width) return lid;
    return opa::Lid{static_cast<u32>(lid)}.narrow().value_or(Lid{}).value();
}

/// Copies each field to the one of its name, where it fits. An overlay is left to the caller.
inline void restate(const RecordInfo& from, ByteSpan given, const RecordInfo& to,
                    MutableByteSpan made) {
    for_each_leaf(to, [&](const FieldInfo& field) {
        for_each_leaf(from, [&](const FieldInfo& same) {
            if (same.name != field.name || field.is_filler() || field.kind == Kind::overlay) return;
            if (field.is_number() && !field.is_array()) {
                const u64 number = same.read(given);
                static_cast<void>(field.write(
                    made, field.role == Role::lid ? restated_lid(number, same, field) : number));
            } else if (same.width == field.width) {
                std::copy_n(&given[same.offset / 8], field.width / 8, &made[field.offset / 8]);
            }
        });
    });
}

template <Record To, Record From>
Value<To> restated(const Value<From>& given) {
    Value<To> made;
    restate(info<From>, given.bytes(), info<To>, made.bytes());
    return made;
}

}  // namespace ibwire::detail
