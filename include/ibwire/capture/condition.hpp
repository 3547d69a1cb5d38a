// A condition on a message, as `ibwire decode --where` takes it.
#pragma once

#include <ibwire/capture/field_options.hpp>
#include <ibwire/capture/transactions.hpp>
#include <ibwire/dissection.hpp>
#include <ibwire/fields/condition_limits.hpp>

#include <memory>

namespace ibwire {

/// Comparisons of what a message's JSON shows, joined by `and`, `or` and `not`. Its names and
/// values are looked up once. It never changes, so copies are cheap and threads may share it.
///
///     const auto down = MessageCondition::parse("port_state=Down");
///     if (down && down->holds(Dissection{message})) ...
class MessageCondition {
public:
    /// A field that no message has, or a value that does not suit its field, is an error with a
    /// suggestion. So is a key that is hidden.
    static Result<MessageCondition> parse(std::string_view text, const FieldOptions& options = {});

    /// Whether it holds for one of the message's records or, if that has none, for the message. A
    /// comparison is false if they lack its field. `pairing` has the latency and the request.
    bool holds(const Dissection& seen, const Pairing& pairing = {}) const;

    /// Whether it holds for the message's record at `index`.
    bool holds(const Dissection& seen, const Pairing& pairing, std::size_t index) const;

    /// Whether it names a field of the message's records, and so may hold for just some of them.
    bool tells_records_apart(const Dissection& seen) const;

private:
    class Compiled;

    explicit MessageCondition(std::shared_ptr<const Compiled> compiled)
        : compiled_{std::move(compiled)} {}

    std::shared_ptr<const Compiled> compiled_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/capture/detail/condition.ipp>
#endif
