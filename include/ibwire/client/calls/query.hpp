// The record of an SA request, with a component mask that follows from the fields that are set.
#pragma once

#include <ibwire/core/entries.hpp>
#include <ibwire/core/value.hpp>

namespace ibwire {

/// `set` and `try_set` are those of `Value`, and also select the field.
///
///     Query<NodeRecord>{}.set(&NodeRecord::node_info, &NodeInfo::node_guid, guid)
template <Record R>
class Query {
public:
    using record_type = R;

    /// Selects nothing, and so matches every record.
    constexpr Query() = default;

    constexpr Query(View<R> record, u64 component_mask) : record_{record}, mask_{component_mask} {}

    constexpr View<R> record() const { return record_.view(); }
    constexpr u64 component_mask() const { return mask_; }

    /// Whether the field, or the field of a nested record, has been set.
    constexpr bool selects(auto... path) const { return (mask_ & mask(path...)) != 0; }

    template <class Owner, class T, unsigned Offset, unsigned Width>
    constexpr Query& set(Field<T, Offset, Width> Owner::* field,
                         std::type_identity_t<Fitting<T, Width>> value) {
        record_.set(field, value);
        mask_ |= mask(field);
        return *this;
    }

    template <class Outer, class Inner, class T, unsigned Offset, unsigned Width>
    constexpr Query& set(Outer R::* outer, Field<T, Offset, Width> Inner::* field,
                         std::type_identity_t<Fitting<T, Width>> value) {
        record_.get(outer).set(field, value);
        mask_ |= mask(outer, field);
        return *this;
    }

    [[nodiscard]] constexpr bool try_set(auto field, const auto& value) {
        return select_if(record_.try_set(field, value), mask(field));
    }

    [[nodiscard]] constexpr bool try_set(auto outer, auto field, const auto& value) {
        return select_if(record_.get(outer).try_set(field, value), mask(outer, field));
    }

    /// One entry of an array. It alone is selected where each has a bit, as in a ServiceRecord.
    [[nodiscard]] constexpr bool try_set_entry(auto field, std::size_t index, const auto& value) {
        const auto entries = record_.get(field);
        return index < entries.size() &&
               select_if(entries.try_set(index, value), entry_of(field_info(field), index).mask());
    }

    constexpr Query& copy(auto field, const auto& source, auto source_field) {
        record_.copy(field, source, source_field);
        mask_ |= mask(field);
        return *this;
    }

    friend constexpr bool operator==(const Query&, const Query&) = default;

private:
    constexpr bool select_if(bool written, u64 bits) {
        if (written) mask_ |= bits;
        return written;
    }

    Value<R> record_;
    u64 mask_ = 0;
};

}  // namespace ibwire
