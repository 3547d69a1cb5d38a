// Which counters a node has, and all of one port's together, each from its widest attribute.
#pragma once

#include <ibwire/core/detail/config.hpp>
#include <ibwire/core/value.hpp>
#include <ibwire/ib/class_port_info.hpp>
#include <ibwire/ib/counters.hpp>

namespace ibwire {

/// What the performance agent of a node says that it has. By default, only what every agent has.
struct PerfCapabilities {
    Flags<PerfCapability>  mask = {};
    Flags<PerfCapability2> mask2 = {};

    /// From the agent's ClassPortInfo.
    static PerfCapabilities of(ViewArgument<ClassPortInfo> agent);

    /// Whether `field` of `attribute` means anything. A counter that a node lacks reads as zero.
    bool has(const Attribute& attribute, const FieldInfo& field) const;

    /// Whether `has` can be false for any field of `attribute`.
    static bool matter_to(const Attribute& attribute);
};

/// One counter of a port.
struct Count {
    std::string_view   name;               ///< That of its field.
    Role               role;               ///< One for which `is_counter` holds.
    std::optional<u64> value;              ///< Nothing if the node lacks it. Data is counted in words or flits.
    bool               saturated = false;  ///< It has stopped at its largest value, so the truth is at least `value`.
    bool               cleared = false;    ///< Of an increase: it was cleared meanwhile, and `value` counts from then.

    /// Of a data counter. Nothing for another, and for more bytes than a `u64` holds.
    constexpr std::optional<u64> bytes() const {
        const unsigned size = bytes_per_count(role);
        if (size == 0 || !value || *value > ~u64{0} / size) return std::nullopt;
        return *value * size;
    }
};

/// Every counter of a port, as a range of `Count`: the 22 of PortCountersExtended, or on Omni-Path the 27 of PortStatus.
class Counters {
public:
    /// Has no counter.
    Counters() = default;

    /// Ready for `add`, which must then be given each attribute that `needs` names.
    explicit Counters(PerfCapabilities node);

    /// The counters of a record that has them all, as Omni-Path's PortStatus does.
    template <Record R>
    static Counters in(View<R> record) {
        Counters counters = lacking(info<R>);
        counters.take_all(record.bytes());
        return counters;
    }

    /// Has the names of the counters of `layout`, and no values.
    static Counters lacking(const RecordInfo& layout);

    /// Whether some counter is best read from this attribute.
    bool needs(const Attribute& attribute) const;

    /// Takes the counters that are best read from this attribute.
    void add(ViewArgument<PortCounters> narrow);
    void add(ViewArgument<PortCountersExtended> wide);

    /// By its field in any attribute: `get(&PortCounters::port_xmit_data)` serves Omni-Path too. It has no value if the
    /// dialect has no counter of that name.
    template <class R, class T, unsigned Offset, unsigned Width>
    Count get(Field<T, Offset, Width> R::* field) const {
        static_assert(is_counter(field_info(decltype(field){}).role), "this field is no counter");
        return namesake_of(field_info(field));
    }

    std::size_t size() const { return fields().size(); }

    /// An index out of range is the caller's bug, and aborts.
    Count operator[](std::size_t index) const;

    auto begin() const { return IndexIterator<Counters>{*this, 0}; }
    auto end() const { return IndexIterator<Counters>{*this, size()}; }

    /// Whether an `error_counter` is not zero or, in an increase, is saturated.
    bool has_errors() const;

    /// How much each counter has grown. One that is smaller than before was cleared.
    Counters since(const Counters& earlier) const;

private:
    static constexpr std::size_t most = 27;

    std::span<const FieldInfo> fields() const;
    Count                      namesake_of(const FieldInfo& field) const;
    void                       take_all(ByteSpan record);
    void                       take(std::size_t index, const FieldInfo& field, ByteSpan record);

    std::span<const FieldInfo> fields_;  // Empty for those of InfiniBand.
    std::array<u64, most>      values_{};
    // A bit for each counter. Those that are in neither of the first two are not supported.
    u32 narrow_ = 0;
    u32 wide_ = 0;
    u32 saturated_ = 0;
    u32 cleared_ = 0;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/ib/detail/counter_set.ipp>
#endif
