#pragma once

#include <ibwire/print/detail/message_json.hpp>
#include <ibwire/print/detail/message_listing.hpp>
#include <ibwire/print/detail/message_summary.hpp>

namespace ibwire {

IBWIRE_HOT_LOOP IBWIRE_INLINE void MessagePrinter::summary(MessagePrinter& self,
                                                           const Dissection& seen,
                                                           const Pairing& pairing,
                                                           const MessageExtras& extras) {
    detail::MessageSummary{{seen, pairing, extras, self.options_, self.time_, self.phrases_}}.print(
        self.out_);
}

IBWIRE_HOT_LOOP IBWIRE_INLINE void MessagePrinter::listing(MessagePrinter& self,
                                                           const Dissection& seen,
                                                           const Pairing& pairing,
                                                           const MessageExtras& extras) {
    summary(self, seen, pairing, extras);
    detail::MessageListing{{seen, pairing, extras, self.options_, self.time_, self.phrases_}}.print(
        self.out_);
}

IBWIRE_HOT_LOOP IBWIRE_INLINE void MessagePrinter::json(MessagePrinter& self,
                                                        const Dissection& seen,
                                                        const Pairing& pairing,
                                                        const MessageExtras& extras) {
    detail::MessageJson{{seen, pairing, extras, self.options_, self.time_, self.phrases_}}.print(
        self.out_);
}

}  // namespace ibwire
