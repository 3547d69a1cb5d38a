// A condition on the fields of a record, as `ibwire sa --where` takes it.
#pragma once

#include <ibwire/core/detail/config.hpp>
#include <ibwire/fields/condition_limits.hpp>
#include <ibwire/fields/record_view.hpp>

#include <memory>
#include <vector>

namespace ibwire {

/// Comparisons of a record's fields, joined by `and`, `or` and `not`. Its names and values are
/// looked up once. It never changes, so copies are cheap and threads may share it.
///
///     Result<Condition> slow = Condition::parse(info<PortInfoRecord>, "link_speed<EDR");
///     if (slow && slow->holds(record)) ...
class Condition {
public:
    /// A field that `layout` lacks, or a value that does not suit its field, is an error with a
    /// suggestion. So is a key, unless `show_keys`.
    static Result<Condition> parse(const RecordInfo& layout, std::string_view text,
                                   bool show_keys = false);

    /// A comparison is false if `record` lacks its field.
    bool holds(RecordView record) const;

    /// The fields that it compares, as they were typed.
    std::vector<std::string> names() const;

private:
    struct Compiled;

    explicit Condition(std::shared_ptr<const Compiled> compiled) : compiled_{std::move(compiled)} {}

    std::shared_ptr<const Compiled> compiled_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fields/detail/condition.ipp>
#endif
