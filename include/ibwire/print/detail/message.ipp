#pragma once

#include <ibwire/print/detail/message_json.hpp>
#include <ibwire/print/detail/message_listing.hpp>
#include <ibwire/print/detail/message_summary.hpp>

namespace ibwire {

IBWIRE_HOT_LOOP IBWIRE_INLINE void
MessagePrinter::summary(MessagePrinter& self, const Dissection& seen, const Pairing& pairing) {
    detail::MessageSummary{{seen, pairing, self.options_, self.time_}}.print(self.out_);
}

IBWIRE_HOT_LOOP IBWIRE_INLINE void
MessagePrinter::listing(MessagePrinter& self, const Dissection& seen, const Pairing& pairing) {
    summary(self, seen, pairing);
    detail::MessageListing{{seen, pairing, self.options_, self.time_}}.print(self.out_);
}

IBWIRE_HOT_LOOP IBWIRE_INLINE void
MessagePrinter::json(MessagePrinter& self, const Dissection& seen, const Pairing& pairing) {
    detail::MessageJson{{seen, pairing, self.options_, self.time_}}.print(self.out_);
}

}  // namespace ibwire
