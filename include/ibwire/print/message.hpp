// A whole message as one line, as a listing or as JSON.
#pragma once

#include <ibwire/print/message_json.hpp>
#include <ibwire/print/message_listing.hpp>
#include <ibwire/print/message_summary.hpp>

namespace ibwire {

class MessagePrinter {
public:
    explicit MessagePrinter(Output& out, MessageOptions options = {})
        : out_{out}, options_{options} {}

    /// Ends with a newline. `pairing` adds the request's frame and the latency.
    void print(const Dissection& seen, const Pairing& pairing = {}) {
        const detail::Printing printing{seen, pairing, options_, time_};
        if (options_.style == Style::json) return detail::MessageJson{printing}.print(out_);
        detail::MessageSummary{printing}.print(out_);
        if (options_.style == Style::listing) detail::MessageListing{printing}.print(out_);
    }

    void print(const Message& message) { print(Dissection{message}); }

private:
    Output& out_;
    MessageOptions options_;
    TimePrinter time_;
};

}  // namespace ibwire
