// Which port or block each record is of, in an Omni-Path SMP that carries several.
#pragma once

#include <ibwire/dissection.hpp>
#include <ibwire/fields/modifier.hpp>
#include <ibwire/opa/aggregate.hpp>

#include <algorithm>

namespace ibwire::detail {

/// What the modifier would name if it asked for just the record at `index`, but for the count.
constexpr ModifierParts place_in(const AttributeInfo& attribute, u32 modifier, std::size_t index) {
    using ScToSc = opa::SCtoSCMappingTable;
    ModifierParts parts = modifier_parts(&attribute, modifier);
    const bool of_inputs =
        attribute.record == &info<ScToSc> && (modifier & ScToSc::all_output_ports) != 0;
    const bool of_blocks = parts.block && attribute.usage.modifier != opa::arbitration_modifier;
    std::optional<u32>& counted = of_inputs   ? parts.input_port
                                  : of_blocks ? parts.block
                                              : parts.port;
    if (counted && attribute.repeats()) *counted += static_cast<u32>(index);
    return parts;
}

/// Whether its records may differ in their ports or blocks.
inline bool has_places(const Dissection& seen) {
    return !seen.records().empty() && seen.attribute()->repeats();
}

/// The attribute in a part of an Aggregate, or in one of its Get, which has the same head. Null for
/// any other record, and if it is unknown.
inline const AttributeInfo* attribute_in_part(RecordView record) {
    const RecordInfo* const layout = &record.layout();
    if (layout != &info<opa::Aggregate> && layout != &info<opa::AggregateRequest>) return nullptr;
    const u16 id = view<opa::Aggregate>(record.bytes())->get(&opa::Aggregate::part_attribute_id);
    return id < opa::parts_by_id.size() ? opa::parts_by_id[id] : nullptr;
}

/// Of the message's record at `index`. For a part of an Aggregate, of the `entry` in that.
inline ModifierParts place_of(const Dissection& seen, std::size_t index, std::size_t entry = 0) {
    const RecordView record = seen.record(index);
    const AttributeInfo* const inner = attribute_in_part(record);
    if (inner == nullptr) return place_in(*seen.attribute(), seen.mad()->modifier(), index);
    const u32 modifier = view<opa::Aggregate>(record.bytes())->get(&opa::Aggregate::part_modifier);
    return place_in(*inner, modifier, entry);
}

/// Calls `test(RecordView, const ModifierParts&)` for each place of the record at `index`, until
/// one passes. A part of an Aggregate comes once for each of its records, with only that one in it.
inline bool any_place(const Dissection& seen, std::size_t index, auto&& test) {
    using opa::Aggregate;
    const RecordView record = seen.record(index);
    const bool has_records =
        &record.layout() == &info<Aggregate> && attribute_in_part(record) != nullptr;
    const FieldInfo tail = field_info(&Aggregate::part_records);
    const std::size_t count = has_records ? record.entries(tail) : 0;
    if (count < 2) return test(record, place_of(seen, index));

    std::array<std::byte, Aggregate::wire_size + 8 * Aggregate::most_words> bytes{};
    std::copy_n(record.bytes().begin(), Aggregate::wire_size, bytes.begin());
    for (std::size_t entry = 0; entry < count; ++entry) {
        const ByteSpan own = record.inner(tail, entry)->bytes();
        std::ranges::copy(own, &bytes[Aggregate::wire_size]);
        const ByteSpan part{bytes.data(), Aggregate::wire_size + own.size()};
        if (test(*RecordView::over(record.layout(), part), place_of(seen, index, entry)))
            return true;
    }
    return false;
}

}  // namespace ibwire::detail
