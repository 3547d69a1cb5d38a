// A request and its reply as bytes, and the patience that the client has with them.
#pragma once

#include <ibwire/client/transport.hpp>
#include <ibwire/mad/mad.hpp>

#include <functional>

namespace ibwire {

/// The client copies `mad`, and fills in its TID.
struct Request {
    ByteSpan mad;
    std::optional<Address> to = std::nullopt;  ///< Nothing means the SA, wherever it is by then.
    bool repeatable = true;  ///< False if doing it twice does harm. It is then never resent.
    bool has_key = false;    ///< Keeps the SM_Key or M_Key in `mad`, even if the client has one.
};

/// `mad` lasts until the client is next driven. Its status may be an error.
struct Reply {
    Mad mad;
    Address from;
    bool resent = false;  ///< An earlier attempt went unanswered, and may have taken effect.
};

/// Called exactly once for a request. It may use the client, and must not throw.
using Completion = std::function<void(const Result<Reply>&)>;

struct ClientOptions {
    Duration timeout = std::chrono::seconds{1};  ///< Of one attempt.
    /// Of one attempt at a table, which must arrive whole, or at what is not repeatable.
    Duration long_timeout = std::chrono::seconds{4};
    unsigned retries = 3;  ///< Attempts after the first, while nothing answers.

    Duration busy_delay = std::chrono::milliseconds{10};  ///< Doubles with each busy reply.
    unsigned busy_retries = 8;
    unsigned redirects = 4;  ///< A move to a new subnet manager counts as one.

    std::size_t window = 16;      ///< Requests on their way at once.
    std::size_t node_window = 4;  ///< Of those, to one node. The SA may have them all.

    u64 sm_key = 0;
    u64 m_key = 0;
};

/// The half of a TID that is the sender's own. Linux overwrites the other.
constexpr u32 own_half(u64 tid) { return static_cast<u32>(tid); }

/// The ports by which a directed-route SMP leaves each node. Empty for any other MAD.
inline ByteSpan hops_of(Mad mad) {
    const auto route = mad.route();
    if (!route) return {};
    const ByteSpan path = route->get(&DirectedRouteHeader::initial_path).bytes().subspan(1);
    const std::size_t count = route->get(&DirectedRouteHeader::hop_count);
    return count < path.size() ? path.first(count) : path;
}

/// "LID 5" or "route 0,1,3".
inline std::string destination_text(const Address& to, Mad mad) {
    if (!mad.route()) return "LID " + to_string(to.lid);
    std::string text = "route 0";
    for (const std::byte port : hops_of(mad)) {
        text.append(",").append(std::to_string(static_cast<unsigned>(port)));
    }
    return text;
}

}  // namespace ibwire
