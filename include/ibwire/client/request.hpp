// A request and its reply as bytes, and the patience that the client has with them.
#pragma once

#include <ibwire/client/detail/callback.hpp>
#include <ibwire/client/transport.hpp>
#include <ibwire/mad/mad.hpp>

#include <memory>

namespace ibwire {

/// What the client does about a request if the SA is an Omni-Path fabric's.
struct ForOmniPath {
    /// Changes its bytes in place. It may be given what it has changed already.
    void (*rewrite)(std::vector<std::byte>& request) = nullptr;
    /// Bits of its component mask that are not sent. `Reply::request` still has them. A Get that
    /// has any goes as a GetTable.
    u64 withheld = 0;
    /// If not empty, nothing is sent, and this is the error. It must outlast the request.
    std::string_view refusal{};
};

/// A request of raw bytes. The client copies `mad`, and fills in its TID.
struct Request {
    ByteSpan mad;
    std::optional<Address> to = std::nullopt;  ///< Nothing means the SA, wherever it is by then.
    bool repeatable = true;  ///< False if doing it twice does harm. It is then never resent.
    bool has_key = false;    ///< Keeps the SM_Key or M_Key in `mad`, even if the client has one.
    std::string_view refusal{};  ///< If not empty, nothing is sent, and this is the error.
    /// Keeps `mad` alive, in the request of a temporary call.
    std::shared_ptr<const void> owner{};
    ForOmniPath for_omni_path{};
};

/// The answer to a request, whose status may be an error. Its bytes last until the callback that
/// is given it returns. Those from `Client::call` last until the client is next driven.
struct Reply {
    Mad mad;
    Address from;
    bool resent = false;  ///< An earlier attempt went unanswered, and may have taken effect.
    ByteSpan request{};   ///< As it was sent.
};

/// Anything that can be called with a `const Result<Reply>&`, even if it can only be moved. It is
/// called exactly once for a request. It may use the client, and must not throw.
using Completion = detail::Callback<const Result<Reply>&>;

/// Anything that can be called with a Report, whose record is an SaNotice, and its sender. The
/// Report's bytes last until it returns.
using ReportHandler = detail::Callback<Mad, const Address&>;

/// How patient a client is, how much it has on its way at once, and its keys.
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

    std::size_t smp_window = 4;  ///< Of `window`, the SMPs, which have no flow control.
    /// A request gives up its place in the window after this long, or after four times what nodes
    /// have lately taken to answer, if that is longer. Its reply is still awaited.
    Duration overdue = std::chrono::milliseconds{20};
};

/// Names a submitted request, for the `cancel` of the client that gave it. The default names none.
struct Ticket {
    std::size_t slot = 0;
    u64 serial = 0;
};

}  // namespace ibwire
