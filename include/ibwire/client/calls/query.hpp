// The record of an SA request, with a component mask that follows from the fields that are set.
#pragma once

#include <ibwire/core/entries.hpp>
#include <ibwire/core/value.hpp>
#include <ibwire/ib/rate.hpp>

namespace ibwire {
namespace detail {

/// The field that says how an SA compares `field`; of width zero if there is none.
constexpr FieldInfo selector_of(const RecordInfo& layout, const FieldInfo& field) {
    for (const FieldInfo& each : layout.fields) {
        if (each.role == Role::selector && each.offset + each.width == field.offset) return each;
    }
    return {};
}

/// An SA ignores a value that has no selector, so one that is not yet chosen becomes "exactly".
constexpr void select_exactly(const FieldInfo& selector, MutableByteSpan record, u64& mask) {
    if ((mask & selector.mask()) != 0) return;
    if (selector.write(record, static_cast<u8>(Selector::exactly))) mask |= selector.mask();
}

}  // namespace detail

/// `set` and `try_set` are those of `Value`, and also select the field.
///
///     Query<NodeRecord>{}.set(&NodeRecord::node_info, &NodeInfo::node_guid, guid)
template <Record R>
class Query {
public:
    using record_type = R;

    /// Selects nothing, and so matches every record.
    constexpr Query() = default;

    /// Selects just what `component_mask` does.
    constexpr Query(ViewArgument<R> record, u64 component_mask)
        : record_{View<R>{record}}, mask_{component_mask} {}

    /// The values to look for. A temporary gives a copy.
    constexpr View<R> record() const& IBWIRE_LIFETIMEBOUND { return record_.view(); }
    constexpr Value<R> record() const&& { return record_; }

    constexpr u64 component_mask() const { return mask_; }

    /// If not empty, a call with this query sends nothing, and this is its error.
    constexpr std::string_view refusal() const { return refusal_; }

    /// For a question that the record cannot hold. `why` must outlast every call with the query.
    constexpr void refuse(std::string_view why) { refusal_ = why; }

    /// Whether the field, or the field of a nested record, has been set.
    constexpr bool selects(auto... path) const { return (mask_ & mask(path...)) != 0; }

    /// An MTU, rate or lifetime means "exactly", unless its selector is set too.
    template <class Owner, class T, unsigned Offset, unsigned Width>
    constexpr Query& set(Field<T, Offset, Width> Owner::* field,
                         std::type_identity_t<Fitting<T, Width>> value) & {
        record_.set(field, value);
        select(field);
        return *this;
    }

    template <class Outer, class Inner, class T, unsigned Offset, unsigned Width>
    constexpr Query& set(Outer R::* outer, Field<T, Offset, Width> Inner::* field,
                         std::type_identity_t<Fitting<T, Width>> value) & {
        record_.get(outer).set(field, value);
        mask_ |= mask(outer, field);
        return *this;
    }

    // A temporary is given back by value, so that a reference to the result keeps it alive.
    template <class Owner, class T, unsigned Offset, unsigned Width>
    constexpr Query set(Field<T, Offset, Width> Owner::* field,
                        std::type_identity_t<Fitting<T, Width>> value) && {
        return set(field, value);
    }

    template <class Outer, class Inner, class T, unsigned Offset, unsigned Width>
    constexpr Query set(Outer R::* outer, Field<T, Offset, Width> Inner::* field,
                        std::type_identity_t<Fitting<T, Width>> value) && {
        return set(outer, field, value);
    }

    [[nodiscard]] constexpr bool try_set(auto field, const auto& value) {
        if (!record_.try_set(field, value)) return false;
        select(field);
        return true;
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

    constexpr Query& copy(auto field, const auto& source, auto source_field) & {
        record_.copy(field, source, source_field);
        select(field);
        return *this;
    }

    constexpr Query copy(auto field, const auto& source, auto source_field) && {
        return copy(field, source, source_field);
    }

    friend constexpr bool operator==(const Query&, const Query&) = default;

private:
    template <class Member>
    constexpr void select(Member /*field*/) {
        constexpr FieldInfo field = field_info(Member{});
        constexpr FieldInfo selector = detail::selector_of(info<R>, field);
        mask_ |= field.mask();
        if constexpr (selector.width != 0) detail::select_exactly(selector, record_.bytes(), mask_);
    }

    constexpr bool select_if(bool written, u64 bits) {
        if (written) mask_ |= bits;
        return written;
    }

    Value<R> record_;
    u64 mask_ = 0;
    std::string_view refusal_;
};

}  // namespace ibwire
