// A whole message as one line, as a listing or as JSON.
#pragma once

#include <ibwire/capture/transactions.hpp>
#include <ibwire/dissection.hpp>
#include <ibwire/print/record.hpp>

namespace ibwire {

/// How a `MessagePrinter` prints.
struct MessageOptions {
    Style style = Style::summary;
    bool show_keys = false;
    bool colour = false;  ///< Terminal colours, outside JSON.
};

/// Prints messages as `ibwire decode` does.
class MessagePrinter {
public:
    /// Prints a line for each message. Only that style is then compiled.
    explicit MessagePrinter(Output& out IBWIRE_LIFETIMEBOUND) : out_{out}, print_{summary} {}

    /// Prints in any style.
    MessagePrinter(Output& out IBWIRE_LIFETIMEBOUND, MessageOptions options)
        : out_{out}, options_{options}, print_{options.style == Style::summary ? summary
                                               : options.style == Style::json  ? json
                                                                               : listing} {}

    /// Ends with a newline. `pairing` adds the request's frame and the latency.
    void print(const Dissection& seen, const Pairing& pairing = {}) {
        print_(*this, seen, pairing);
    }

    /// The same, for a message of the built-in attributes.
    void print(const Message& message) { print(Dissection{message}); }

private:
    using Print = void(MessagePrinter& self, const Dissection& seen, const Pairing& pairing);
    static Print summary, listing, json;

    Output& out_;
    MessageOptions options_;
    Print* print_;
    TimePrinter time_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/print/detail/message.ipp>
#endif
