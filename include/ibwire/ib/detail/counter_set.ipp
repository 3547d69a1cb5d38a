#pragma once

#include <ibwire/ib/counter_set.hpp>

namespace ibwire {
namespace detail {

/// A run of fields that a node has only with one of some capabilities. A field may be in several.
struct OptionalCounters {
    Attribute        attribute;
    u32              first_bit;
    u32              last_bit;
    PerfCapabilities any_of;

    template <class R, class First, class Last>
    constexpr OptionalCounters(First R::* first, Last R::* last, PerfCapabilities needed)
        : attribute{R::attribute}, first_bit{field_info(first).offset}, last_bit{field_info(last).offset}, any_of{needed} {}
};

using WideCounters = PortCountersExtended;

inline constexpr OptionalCounters optional_counters[] = {
    {&PortCounters::qp1_dropped, &PortCounters::qp1_dropped, {PerfCapability::qp1_dropped}},
    {&PortCounters::port_xmit_wait, &PortCounters::port_xmit_wait, {PerfCapability::port_xmit_wait}},
    {&WideCounters::port_xmit_data,
     &WideCounters::qp1_dropped,
     {Flags{PerfCapability::extended_width} | PerfCapability::extended_width_no_ietf}},
    {&WideCounters::port_unicast_xmit_pkts, &WideCounters::port_multicast_rcv_pkts, {PerfCapability::extended_width}},
    {&WideCounters::symbol_error_counter, &WideCounters::qp1_dropped, {{}, PerfCapability2::additional_port_counters_extended}},
    {&WideCounters::port_xmit_wait, &WideCounters::port_xmit_wait, {PerfCapability::port_xmit_wait}},
    {&WideCounters::qp1_dropped, &WideCounters::qp1_dropped, {PerfCapability::qp1_dropped}},
    {&PortExtendedSpeedsCounters::port_fec_correctable_block_counter,
     &PortExtendedSpeedsCounters::port_fec_corrected_symbol_counter,
     {PerfCapability::rs_fec_counters}},
};

/// The counters of a layout, which follow each other.
constexpr std::span<const FieldInfo> counters_of(const RecordInfo& layout) {
    std::span<const FieldInfo> run = layout.fields;
    while (!run.empty() && !is_counter(run.front().role)) run = run.subspan(1);
    std::size_t count = 0;
    while (count < run.size() && is_counter(run[count].role)) ++count;
    return run.first(count);
}

inline constexpr std::span<const FieldInfo> wide_counters = counters_of(info<WideCounters>);

/// A counter in both attributes, where it has the same name.
struct CounterFields {
    const FieldInfo* wide = nullptr;
    const FieldInfo* narrow = nullptr;  ///< Null if PortCounters lacks it.
};

inline constexpr auto counter_fields = [] {
    std::array<CounterFields, wide_counters.size()> all{};
    std::size_t                                     found = 0;
    for (const FieldInfo& wide : wide_counters) {
        for (const FieldInfo& narrow : info<PortCounters>.fields) {
            if (narrow.name == wide.name) all[found].narrow = &narrow;
        }
        all[found++].wide = &wide;
    }
    return all;
}();

constexpr bool has_bit(u32 bits, std::size_t index) { return (bits >> index & 1U) != 0; }

}  // namespace detail

IBWIRE_INLINE PerfCapabilities PerfCapabilities::of(ViewArgument<ClassPortInfo> agent) {
    return {Flags<PerfCapability>{agent.get(&ClassPortInfo::capability_mask)},
            Flags<PerfCapability2>{agent.get(&ClassPortInfo::capability_mask2)}};
}

IBWIRE_INLINE bool PerfCapabilities::has(const Attribute& attribute, const FieldInfo& field) const {
    for (const detail::OptionalCounters& run : detail::optional_counters) {
        if (run.attribute != attribute || field.offset < run.first_bit || field.offset > run.last_bit) continue;
        if (!(mask & run.any_of.mask).any() && !(mask2 & run.any_of.mask2).any()) return false;
    }
    return true;
}

IBWIRE_INLINE bool PerfCapabilities::matter_to(const Attribute& attribute) {
    for (const detail::OptionalCounters& run : detail::optional_counters) {
        if (run.attribute == attribute) return true;
    }
    return false;
}

IBWIRE_INLINE Counters::Counters(PerfCapabilities node) {
    for (std::size_t i = 0; i < size(); ++i) {
        const auto [wide, narrow] = detail::counter_fields[i];
        if (node.has(PortCountersExtended::attribute, *wide)) wide_ |= 1U << i;
        else if (narrow != nullptr && node.has(PortCounters::attribute, *narrow)) narrow_ |= 1U << i;
    }
}

IBWIRE_INLINE Counters Counters::lacking(const RecordInfo& layout) {
    Counters counters;
    counters.fields_ = detail::counters_of(layout);
    if (counters.fields_.empty() || counters.fields_.size() > most) detail::caller_bug("this layout is not that of a port's counters");
    return counters;
}

IBWIRE_INLINE std::span<const FieldInfo> Counters::fields() const { return fields_.empty() ? detail::wide_counters : fields_; }

IBWIRE_INLINE void Counters::take_all(ByteSpan record) {
    wide_ = static_cast<u32>(all_ones(static_cast<unsigned>(size())));
    for (std::size_t i = 0; i < size(); ++i) take(i, fields_[i], record);
}

IBWIRE_INLINE bool Counters::needs(const Attribute& attribute) const {
    if (!fields_.empty()) return false;
    return (attribute == PortCounters::attribute && narrow_ != 0) || (attribute == PortCountersExtended::attribute && wide_ != 0);
}

IBWIRE_INLINE void Counters::add(ViewArgument<PortCounters> narrow) {
    for (std::size_t i = 0; i < size() && needs(PortCounters::attribute); ++i) {
        if (detail::has_bit(narrow_, i)) take(i, *detail::counter_fields[i].narrow, narrow.bytes());
    }
}

IBWIRE_INLINE void Counters::add(ViewArgument<PortCountersExtended> wide) {
    for (std::size_t i = 0; i < size() && needs(PortCountersExtended::attribute); ++i) {
        if (detail::has_bit(wide_, i)) take(i, *detail::counter_fields[i].wide, wide.bytes());
    }
}

IBWIRE_INLINE void Counters::take(std::size_t index, const FieldInfo& field, ByteSpan record) {
    values_[index] = field.read(record);
    saturated_ &= ~(1U << index);
    if (values_[index] == all_ones(field.width)) saturated_ |= 1U << index;
}

IBWIRE_INLINE Count Counters::operator[](std::size_t index) const {
    if (index >= size()) std::abort();
    const FieldInfo& field = fields()[index];
    if (!detail::has_bit(narrow_ | wide_, index)) return {field.name, field.role, std::nullopt};
    return {field.name, field.role, values_[index], detail::has_bit(saturated_, index), detail::has_bit(cleared_, index)};
}

IBWIRE_INLINE Count Counters::namesake_of(const FieldInfo& field) const {
    for (std::size_t index = 0; index < size(); ++index) {
        if (fields()[index].name == field.name) return (*this)[index];
    }
    return {field.name, field.role, std::nullopt};
}

IBWIRE_INLINE bool Counters::has_errors() const {
    for (const Count each : *this) {
        if (each.role == Role::error_counter && (each.value.value_or(0) != 0 || each.saturated)) return true;
    }
    return false;
}

IBWIRE_INLINE Counters Counters::since(const Counters& earlier) const {
    Counters increase = *this;
    // A counter that came from another attribute then cannot be compared.
    increase.narrow_ &= earlier.narrow_;
    increase.wide_ &= fields_.data() == earlier.fields_.data() ? earlier.wide_ : 0;
    for (std::size_t i = 0; i < size(); ++i) {
        if (values_[i] >= earlier.values_[i]) increase.values_[i] -= earlier.values_[i];
        else increase.cleared_ |= 1U << i;
    }
    return increase;
}

}  // namespace ibwire
