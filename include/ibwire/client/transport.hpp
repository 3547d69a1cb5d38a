// What the client needs from whatever carries its MADs.
#pragma once

#include <ibwire/core/error.hpp>
#include <ibwire/mad/codes.hpp>
#include <ibwire/mad/message.hpp>

#include <chrono>
#include <vector>

namespace ibwire {

/// A span of time, or a time on a transport's clock.
using Duration = std::chrono::nanoseconds;

/// The local end of a transport, as it is now.
struct Port {
    AnyLid lid;
    Guid guid;
    u64 prefix = Gid::link_local_prefix;
    AnyLid sm_lid;  ///< Zero while there is no subnet manager.
    u8 sm_sl = 0;
    std::vector<PKey> p_keys{PKey::default_full};
    Dialect dialect = Dialect::infiniband;
    std::optional<Gid> sm_gid = std::nullopt;  ///< Only where the SA must be addressed by a GRH.
    Guid node_guid{};
    unsigned number = 1;  ///< From 1, but 0 on a switch.
    unsigned lmc = 0;

    Gid gid() const { return {prefix, guid}; }
};

/// A whole message. `mad` lasts until the next `receive`.
struct Received {
    Address from;
    ByteSpan mad;
    /// The transport gave up on a request: `mad` is at least that request's common header, and
    /// `from` is where it was sent.
    bool timed_out = false;
};

/// Carries whole messages, however long. Retries, matching and pipelining are the client's.
///
/// - `send`: `timeout` is how long a reply is awaited, and zero if none is. The upper half of a
///   request's TID may be overwritten, and a TID that still awaits its reply may be refused with
///   `std::errc::invalid_argument`, as Linux does.
/// - `receive`: waits at most `timeout`, and gives nothing if nothing came.
/// - `port`: read afresh, so that it shows a new subnet manager.
/// - `now`: a steady clock, which may be virtual and advance only inside `receive`.
template <class T>
concept Transport = requires(T& transport, const Address& to, ByteSpan mad, Duration timeout) {
    { transport.send(to, mad, timeout) } -> std::same_as<Result<>>;
    { transport.receive(timeout) } -> std::same_as<Result<std::optional<Received>>>;
    { transport.port() } -> std::same_as<Result<Port>>;
    { transport.now() } -> std::convertible_to<Duration>;
};

/// A transport that delivers others' requests, such as Reports, only once it is asked to.
template <class T>
concept Listening = Transport<T> && requires(T& transport, MgmtClass mgmt_class, Method method) {
    { transport.listen(mgmt_class, method) } -> std::same_as<Result<>>;
};

/// A kind of request that a program wants from other ports. Linux gives each to one program.
struct Claim {
    MgmtClass mgmt_class;
    Method method;
    u8 version = 0;  ///< Of the class. Zero stands for InfiniBand's usual one.
    u32 oui = 0;     ///< The vendor, in the classes 0x30 to 0x4F.

    friend constexpr bool operator==(const Claim&, const Claim&) = default;
};

/// As `Listening`, for a transport that also tells class versions and vendors apart.
template <class T>
concept Claiming = Transport<T> && requires(T& transport, const Claim& claim) {
    { transport.listen(claim) } -> std::same_as<Result<>>;
};

/// A transport with a file descriptor that `poll` finds readable when `receive` has something.
template <class T>
concept Pollable = Transport<T> && requires(T& transport) {
    { transport.descriptor() } -> std::same_as<int>;
};

/// A transport that counts TIDs for all its clients, so that no two of them use the same one.
/// `next_tid` gives another number each time. Zero leaves the choice to the client.
template <class T>
concept Numbering = Transport<T> && requires(T& transport) {
    { transport.next_tid() } -> std::same_as<u32>;
};

/// A transport that limits how long a poll loop may sleep, because it can have a message that no
/// descriptor announces. A `sleep_limit` of zero promises that the next `receive` takes no real
/// time, whatever its timeout. So a transport on a virtual clock always gives zero.
template <class T>
concept Waking = Transport<T> && requires(T& transport) {
    { transport.sleep_limit() } -> std::convertible_to<Duration>;
};

}  // namespace ibwire
