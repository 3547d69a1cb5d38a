#pragma once

#include <ibwire/print/detail/message_json.hpp>
#include <ibwire/print/detail/message_listing.hpp>
#include <ibwire/print/detail/message_summary.hpp>

namespace ibwire {

IBWIRE_INLINE void MessagePrinter::print(const Dissection& seen, const Pairing& pairing) {
    const detail::Printing printing{seen, pairing, options_, time_};
    if (options_.style == Style::json) return detail::MessageJson{printing}.print(out_);
    detail::MessageSummary{printing}.print(out_);
    if (options_.style == Style::listing) detail::MessageListing{printing}.print(out_);
}

}  // namespace ibwire
