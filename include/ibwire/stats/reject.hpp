// Why a request was turned down although its status is good.
#pragma once

#include <ibwire/capture/consumer.hpp>
#include <ibwire/core/aging_map.hpp>

namespace ibwire {

/// The reason in a record that says no, such as a CM REJ, and that of the protocol above CM.
struct Reject {
    Name reason{0, {}};
    CmProtocol protocol = CmProtocol::unknown;  ///< Set only with `consumer_reason`.
    std::optional<Name> consumer_reason = std::nullopt;

    /// From `Dissection::refusal`, and the same message's `consumer_of`.
    static Reject of(Name reason, const Consumer& consumer) {
        const std::optional<Name> own = consumer.refusal();
        return {reason, own ? consumer.protocol : CmProtocol::unknown, own};
    }

    /// A code's words, or else its number.
    static std::string text_of(Name code) {
        return code.text.empty() ? to_hex(code.code, 2) : std::string{code.text};
    }

    /// "Invalid service ID", or "Consumer reject (NVMe-oF: Invalid queue ID)".
    friend std::string to_string(const Reject& reject) {
        if (!reject.consumer_reason) return text_of(reject.reason);
        return detail::join(text_of(reject.reason), " (", name_of(reject.protocol), ": ",
                            text_of(*reject.consumer_reason), ")");
    }

    u64 hash() const {
        return detail::hash_words(reason.code, static_cast<u8>(protocol), consumer_code());
    }
    bool operator==(const Reject& other) const {
        return reason.code == other.reason.code && protocol == other.protocol &&
               consumer_code() == other.consumer_code();
    }

private:
    u64 consumer_code() const { return consumer_reason ? consumer_reason->code : 0; }
};

}  // namespace ibwire
