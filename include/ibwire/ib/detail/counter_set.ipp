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

/// A counter in both attributes, where it has the same name.
struct CounterFields {
    const FieldInfo* wide = nullptr;
    const FieldInfo* narrow = nullptr;  ///< Null if PortCounters lacks it.
};

inline constexpr auto counter_fields = [] {
    std::array<CounterFields, Counters::size()> all{};
    std::size_t                                 found = 0;
    for (const FieldInfo& wide : info<WideCounters>.fields) {
        if (!is_counter(wide.role)) continue;
        for (const FieldInfo& narrow : info<PortCounters>.fields) {
            if (narrow.name == wide.name) all[found].narrow = &narrow;
        }
        all[found++].wide = &wide;
    }
    if (found != all.size()) std::abort();  // Stops compilation.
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

IBWIRE_INLINE bool Counters::needs(const Attribute& attribute) const {
    return (attribute == PortCounters::attribute && narrow_ != 0) || (attribute == PortCountersExtended::attribute && wide_ != 0);
}

IBWIRE_INLINE void Counters::add(ViewArgument<PortCounters> narrow) {
    for (std::size_t i = 0; i < size(); ++i) {
        if (detail::has_bit(narrow_, i)) take(i, *detail::counter_fields[i].narrow, narrow.bytes());
    }
}

IBWIRE_INLINE void Counters::add(ViewArgument<PortCountersExtended> wide) {
    for (std::size_t i = 0; i < size(); ++i) {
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
    const FieldInfo& field = *detail::counter_fields[index].wide;
    if (!detail::has_bit(narrow_ | wide_, index)) return {field.name, field.role, std::nullopt};
    return {field.name, field.role, values_[index], detail::has_bit(saturated_, index), detail::has_bit(cleared_, index)};
}

IBWIRE_INLINE std::size_t Counters::index_of(std::string_view name) {
    std::size_t index = 0;
    while (index < size() && detail::counter_fields[index].wide->name != name) ++index;
    return index;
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
    increase.wide_ &= earlier.wide_;
    for (std::size_t i = 0; i < size(); ++i) {
        if (values_[i] >= earlier.values_[i]) increase.values_[i] -= earlier.values_[i];
        else increase.cleared_ |= 1U << i;
    }
    return increase;
}

}  // namespace ibwire
