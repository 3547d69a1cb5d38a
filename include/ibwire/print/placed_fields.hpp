// A record's fields by their paths, with nested records flattened.
#pragma once

#include <ibwire/core/record_info.hpp>

#include <vector>

namespace ibwire {

/// A field whose offset and mask bit count from the start of the outermost record. It is in the
/// summary only if the fields that hold it are too.
struct PlacedField : FieldInfo {
    std::string path;                   ///< Such as `node_info.node_guid`. Empty for reserved bits.
    const RecordInfo* owner = nullptr;  ///< The innermost record, which computes a derived field.
    std::size_t owner_at = 0;           ///< In bytes.
};

/// Every field, in wire order.
inline std::vector<PlacedField> placed_fields(const RecordInfo& record) {
    std::vector<PlacedField> placed;
    for (const FieldInfo& field : record.fields) {
        if (field.kind != Kind::record || field.is_array()) {
            placed.push_back({field, std::string{field.name}, &record});
            continue;
        }
        for (PlacedField& inner : placed_fields(*field.record)) {
            inner.offset = static_cast<u16>(inner.offset + field.offset);
            inner.mask_bit = static_cast<u16>(inner.mask_bit + field.mask_bit);
            inner.owner_at += field.offset / 8U;
            if (field.summary == Summary::never) inner.summary = Summary::never;
            if (!inner.is_filler()) inner.path = std::string{field.name} + '.' + inner.path;
            placed.push_back(std::move(inner));
        }
    }
    return placed;
}

}  // namespace ibwire
