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
    Role               role;               ///< `counter`, `data_counter` or `error_counter`.
    std::optional<u64> value;              ///< Nothing if the node lacks it. Data is counted in 4-byte words.
    bool               saturated = false;  ///< It has stopped at its largest value, so the truth is at least `value`.
    bool               cleared = false;    ///< Of an increase: it was cleared meanwhile, and `value` counts from then.

    /// Of a data counter. Nothing for another, and for more bytes than a `u64` holds.
    constexpr std::optional<u64> bytes() const {
        if (role != Role::data_counter || !value || *value > ~u64{0} / 4) return std::nullopt;
        return *value * 4;
    }
};

/// Every counter that PortCounters or PortCountersExtended has: a range of `Count`, in the order of the latter.
class Counters {
public:
    /// Has no counter.
    Counters() = default;

    /// Ready for `add`, which must then be given each attribute that `needs` names.
    explicit Counters(PerfCapabilities node);

    /// Whether some counter is best read from this attribute.
    bool needs(const Attribute& attribute) const;

    /// Takes the counters that are best read from this attribute.
    void add(ViewArgument<PortCounters> narrow);
    void add(ViewArgument<PortCountersExtended> wide);

    /// By its field in either attribute: `get(&PortCounters::symbol_error_counter)`.
    template <class R, class T, unsigned Offset, unsigned Width>
        requires std::same_as<R, PortCounters> || std::same_as<R, PortCountersExtended>
    Count get(Field<T, Offset, Width> R::* field) const {
        static_assert(is_counter(field_info(decltype(field){}).role), "this field is no counter");
        return (*this)[index_of(field_info(field).name)];
    }

    static constexpr std::size_t size() { return count; }

    /// An index out of range is the caller's bug, and aborts.
    Count operator[](std::size_t index) const;

    auto begin() const { return IndexIterator<Counters>{*this, 0}; }
    auto end() const { return IndexIterator<Counters>{*this, size()}; }

    /// Whether an `error_counter` is not zero or, in an increase, is saturated.
    bool has_errors() const;

    /// How much each counter has grown. One that is smaller than before was cleared.
    Counters since(const Counters& earlier) const;

private:
    static constexpr std::size_t count = 22;

    static std::size_t index_of(std::string_view name);
    void               take(std::size_t index, const FieldInfo& field, ByteSpan record);

    std::array<u64, count> values_{};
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
