// Several SMA attributes in one SMP.
#pragma once

#include <ibwire/opa/sma.hpp>

namespace ibwire::opa {

/// The attribute id of a part, which prints as its name.
enum class PartAttribute : u16 {};

inline constexpr auto part_attribute_names = []<class... R>(RecordList<R...> /*list*/) {
    return std::array{Name{R::attribute.id, R::about.name}...};
}(SmaParts{});
constexpr Names names_of(PartAttribute /*tag*/) { return part_attribute_names; }

/// As a field's type: a hexadecimal `u16` that knows the names of those attributes.
struct PartAttributeId;

}  // namespace ibwire::opa

template <>
struct ibwire::Coding<ibwire::opa::PartAttributeId> : Coding<Hex<u16>> {
    static constexpr FieldInfo describe() {
        FieldInfo field = Coding<Hex<u16>>::describe();
        field.names = opa::part_attribute_names;
        return field;
    }
};

namespace ibwire::opa {

/// The attributes that a part may hold, by their ids. The others are null.
inline constexpr auto parts_by_id = []<class... R>(RecordList<R...> /*list*/) {
    std::array<const AttributeInfo*, 0x100> all{};
    ((all[R::attribute.id] = &attribute_info<R>), ...);
    return all;
}(SmaParts{});

/// Eight bytes of a part whose attribute has no layout.
struct UnknownPartWord : Layout<UnknownPartWord, 8> {
    static constexpr About about{"UnknownPartWord"};

    Field<Bytes, 0, 64> part_data{this, "part_data"};
};

/// One part of a Get of an `Aggregate`. Room for its answer follows it, and means nothing.
/// opa-fm sends no room after the last.
struct AggregateRequest : Layout<AggregateRequest, 8> {
    static constexpr About     about{"AggregateRequest"};
    static constexpr Attribute attribute = smp_attribute(0x0080);
    static constexpr Usage     usage{.methods = {Method::get}, .modifier = {.count_bits = 0xFF}};

    Field<PartAttributeId, 0, 16>        part_attribute_id{this, "part_attribute_id"};
    Field<Derived<PartAttribute>, 16, 0> part_attribute{this, "part_attribute", Summary::always};
    Field<bool, 16, 1>                   part_failed{this, "part_failed", Summary::if_nonzero};
    Reserved<17, 8>                      reserved_17{this};
    Field<u8, 25, 7>                     part_words{this, "part_words"};
    Field<Hex<u32>, 32, 32>              part_modifier{this, "part_modifier", Summary::if_nonzero};

    static constexpr PartAttribute derive(auto self) { return PartAttribute{self.get(&AggregateRequest::part_attribute_id)}; }
    static constexpr std::size_t   whole_size(auto self, u32 /*modifier*/) {
        return wire_size + 8 * std::size_t{self.get(&AggregateRequest::part_words)};
    }
};

/// One part. The SMP's modifier counts them, and `part_words` is the size of a part's data in 8-byte words.
/// That data is what an SMP with the part's attribute and modifier would carry: `whole<Aggregate>(bytes)->tail_of<PortInfo>()`.
struct Aggregate : Layout<Aggregate, 8> {
    static constexpr About about{
        "Aggregate", {}, "One part, of as many as the modifier counts. Its records have the layout of its own attribute."};
    static constexpr Attribute attribute = smp_attribute(0x0080);
    static constexpr Usage     usage{.modifier = {.count_bits = 0xFF}};
    using AskedBy = AggregateRequest;

    Field<PartAttributeId, 0, 16>            part_attribute_id{this, "part_attribute_id"};
    Field<Derived<PartAttribute>, 16, 0>     part_attribute{this, "part_attribute", Summary::always};
    Field<bool, 16, 1>                       part_failed{this, "part_failed", Summary::if_nonzero};
    Reserved<17, 8>                          reserved_17{this};
    Field<u8, 25, 7>                         part_words{this, "part_words"};
    Field<Hex<u32>, 32, 32>                  part_modifier{this, "part_modifier", Summary::if_nonzero};
    Field<Array<UnknownPartWord, 64>, 64, 0> part_records{this, "part_records", Summary::always};

    static constexpr std::size_t most_words = 0x7F;

    static constexpr auto holds = []<class... R>(RecordList<R...> /*list*/) {
        return std::array{&info<R>...};
    }(SmaParts{} + RecordList<PreemptionMatrix>{});

    static constexpr PartAttribute derive(auto self) { return PartAttribute{self.get(&Aggregate::part_attribute_id)}; }
    static constexpr std::size_t   whole_size(auto self, u32 /*modifier*/) {
        return wire_size + 8 * std::size_t{self.get(&Aggregate::part_words)};
    }

    static constexpr Tail tail(auto self, ByteSpan data) {
        const u16 id = self.get(&Aggregate::part_attribute_id);
        const u32 modifier = self.get(&Aggregate::part_modifier);
        // The data of a failed part is undefined, and no node takes a nested Aggregate. Either may hold a key.
        if (self.get(&Aggregate::part_failed) || id == attribute.id) return {};
        if (id >= parts_by_id.size() || parts_by_id[id] == nullptr) return {.count = self.get(&Aggregate::part_words)};
        const AttributeInfo& part = parts_by_id[id]->as_of(modifier);
        const bool           has_head = data.size() >= part.record->size;
        return {part.count_in(modifier), has_head ? part.extent(data.data(), modifier) : part.record->size, part.record};
    }
};

/// The attributes of an Omni-Path node, and the two that its classes share.
using SmaRecords = decltype(SmaParts{} + RecordList<Aggregate, InformInfo>{});

}  // namespace ibwire::opa
