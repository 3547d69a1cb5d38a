// Putting RMPP transfers together again, as an onlooker who sends no ACKs (IBA 13.6).
#pragma once

#include <ibwire/core/aging_map.hpp>
#include <ibwire/core/detail/config.hpp>
#include <ibwire/core/function_ref.hpp>
#include <ibwire/mad/detail/rmpp_transfer.hpp>
#include <ibwire/mad/message.hpp>

namespace ibwire {

/// Where a reader delivers messages: any function that takes a `const Message&`.
using MessageSink = FunctionRef<void(const Message&)>;

/// Past either limit, the transfer that has waited longest is reported and dropped.
struct RmppLimits {
    std::size_t open_transfers = 16'384;
    /// The largest table of a 48,000-node fabric, its forwarding tables, is about 210 MB.
    std::size_t memory = std::size_t{256} << 20;
};

/// Turns the datagrams on a link into messages. A transfer becomes one message, with an `error` if
/// it cannot be completed; an ACK becomes none; any other MAD passes through.
class RmppReassembler {
public:
    explicit RmppReassembler(RmppLimits limits = {}) : limits_{limits} {}

    /// Calls `deliver(const Message&)` for each message that `datagram` ends.
    void push(const Message& datagram, MessageSink deliver) {
        const auto header = view<MadHeader>(datagram.bytes);
        const bool has_rmpp = header && uses_rmpp(header->get(&MadHeader::mgmt_class));
        if (const auto mad = has_rmpp ? Mad::over(datagram.bytes) : std::nullopt)
            push_rmpp(datagram, *mad, deliver);
        else deliver(datagram);
    }

    /// Reports the transfers that are still open.
    void finish(MessageSink deliver);

private:
    struct Key {
        u64 tid = 0;
        Gid from_gid, to_gid;
        AnyLid from, to;
        MgmtClass mgmt_class{};
        bool response = false;

        /// The transfer that a MAD going the other way acknowledges, stops or asks for.
        Key opposite() const { return {tid, to_gid, from_gid, to, from, mgmt_class, !response}; }

        u64 hash() const {
            return detail::hash_words(tid, from_gid.guid.value(), to_gid.guid.value(),
                                      from_gid.prefix + 3 * to_gid.prefix,
                                      u64{from.value()} << 32 | to.value());
        }
        bool operator==(const Key&) const = default;
    };

    struct Open {
        detail::RmppTransfer transfer;
        Message latest;
        u64 fingerprint = 0;
    };

    /// Remembered so that a segment resent for a lost ACK starts no new transfer.
    struct Finished {
        u64 time_ns = 0;
        u64 fingerprint = 0;
    };

    using OpenMap = detail::AgingMap<Key, Open>;

    static constexpr std::size_t most_finished = 1024;
    static constexpr u64 finished_lifetime_ns = 10'000'000'000;  // As in Linux.

    static Key key_of(const Message& datagram, Mad mad);
    static u64 fingerprint_of(Mad first);
    static void report(Message message, ByteSpan bytes, std::string_view error,
                       MessageSink deliver);
    void push_rmpp(const Message& datagram, Mad mad, MessageSink deliver);
    void take_segment(const Key& key, const Message& datagram, Mad mad, MessageSink deliver);
    void extend(OpenMap::Entry& entry, const Message& datagram, Mad mad, MessageSink deliver);
    void end_early(const Key& key, const Message& datagram, Mad mad, MessageSink deliver);
    void abandon(OpenMap::Entry& entry, const std::string& fate, MessageSink deliver);
    void close(OpenMap::Entry& entry, std::string_view error, MessageSink deliver);
    void remember(const Key& key, Finished finished);
    bool repeats_finished(const Key& key, u64 time_ns, u64 fingerprint);
    std::string memory_limit() const;

    RmppLimits limits_;
    OpenMap open_;
    detail::AgingMap<Key, Finished> finished_;
    std::size_t memory_ = 0;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/mad/detail/rmpp_reassembler.ipp>
#endif
