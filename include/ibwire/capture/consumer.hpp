// Which protocol a CM message serves, and what that protocol says in it.
#pragma once

#include <ibwire/core/detail/config.hpp>
#include <ibwire/fields/record_view.hpp>
#include <ibwire/ib/cm_codes.hpp>
#include <ibwire/mad/mad.hpp>

namespace ibwire {

/// The protocol above CM, such as NVMe over Fabrics.
struct Consumer {
    CmProtocol protocol = CmProtocol::unknown;
    /// Its private data, if that has a layout of `ib/private_data.hpp`. It points into the MAD.
    std::optional<RecordView> record = std::nullopt;

    /// The protocol's own reason for a reject, if it gives one.
    std::optional<Name> refusal() const {
        if (!record || record->layout().refusal == nullptr) return std::nullopt;
        return record->layout().refusal(record->bytes().data());
    }
};

/// Of a REQ, a REP or a REJ; any other MAD has none. A REQ shows its protocol by its port or its
/// data. An answer seldom does, so give `asked`, which `Pairing::request` has.
Consumer consumer_of(Mad mad, CmProtocol asked = CmProtocol::unknown);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/capture/detail/consumer.ipp>
#endif
