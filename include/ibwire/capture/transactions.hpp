// Pairing requests with replies, in one pass and in bounded memory.
#pragma once

#include <ibwire/capture/party.hpp>
#include <ibwire/core/detail/config.hpp>
#include <ibwire/core/function_ref.hpp>
#include <ibwire/ib/cm_codes.hpp>
#include <ibwire/mad/mad.hpp>

namespace ibwire {

/// Past this, the oldest request counts as unanswered.
inline constexpr std::size_t max_open_requests = 65'535;

/// The first sending of a request.
struct Asked {
    u64 frame = 0;
    u64 time_ns = 0;
    u32 retries = 0;  ///< So far.
    u16 attribute_id = 0;
    MgmtClass mgmt_class{};
    Dialect dialect{};
    bool marked = false;                        ///< As given to `observe`.
    CmProtocol protocol = CmProtocol::unknown;  ///< Of the connection that a REQ or a REP sets up.
};

/// The part that a message plays.
struct Pairing {
    enum class Role : u8 {
        none,  ///< It neither wants nor gives an answer.
        request,
        retry,  ///< A request that is still open, sent again.
        reply,
        stray_reply,  ///< Its request is not in the capture, or was answered before.
        follow_up,    ///< Refers to a request without being its one reply: an MRA, an RTU,
                      ///< or the REJ by which its sender gives up.
    };

    Role role = Role::none;
    Asked request;        ///< Unset for `none` and `stray_reply`.
    u64 latency_ns = 0;   ///< Since the request was first sent.
    bool opens = false;   ///< A later message may refer to this one: a request, or in CM a REP.
    bool closes = false;  ///< No later message will refer to `request`.

    /// Whether `request` is an earlier message.
    bool refers_back() const {
        return role == Role::retry || role == Role::reply || role == Role::follow_up;
    }
};

/// A request that got no reply, with its two ends.
struct Unanswered {
    Asked request;
    Party requester;
    Party target;
};

namespace detail {

/// Who asks and who is asked, in a request or in the reply to it.
struct Ends {
    Party requester;
    Party target;

    static Ends of(const Message& message, Mad mad, bool is_reply) {
        if (const auto way = way_of(mad)) return along(*way);
        if (mad.mgmt_class() == MgmtClass::subn_directed) [[unlikely]]
            return of_shortened(mad);
        return {Party::host(is_reply ? message.destination : message.source),
                Party::service(is_reply ? message.source : message.destination)};
    }

    bool operator==(const Ends&) const = default;

    static Ends along(const Way& way) { return {Party::start_of(way), Party::end_of(way)}; }
    [[gnu::cold, gnu::noinline]] static Ends of_shortened(Mad mad) {
        return along(*captured_way_of(mad));
    }
};

}  // namespace detail

/// Pairs requests with replies. A request is known by both of its ends and its TID, or in
/// CM its communication id.
class Transactions {
public:
    /// Calls `unanswered(const Unanswered&)` for a request that `message` pushes out. If `message`
    /// is a request, `mark` comes back with whatever becomes of it.
    Pairing observe(const Message& message, Mad mad, auto&& unanswered, bool mark = false) {
        Pairing pairing;
        observe_into(pairing, message, mad, unanswered, mark);
        return pairing;
    }

    /// The same, but it fills in `pairing`, which is new. That is faster for one that is kept:
    /// a copy would have to wait for each of its small members to be stored.
    [[gnu::flatten]] void observe_into(Pairing& pairing, const Message& message, Mad mad,
                                       auto&& unanswered, bool mark = false) {
        mark_ = mark;
        if (mad.mgmt_class() == MgmtClass::cm && mad.method() == Method::send)
            return observe_cm(pairing, message, mad, unanswered);
        if (mad.method() == Method::send || is_rmpp_control(mad)) return;
        const bool is_reply = mad.is_response();
        Key key{Ends::of(message, mad, is_reply), mad.tid(), topic_of(mad)};
        if (!is_reply) return ask(pairing, key, message, mad, unanswered);
        auto* request = open_.find(key);
        // The copy lets `key` itself stay in registers.
        if (request == nullptr) request = find_loosely(Key{key}, mad.mgmt_class());
        answer(pairing, request, message);
    }

    /// The same, for a caller that does not ask what goes unanswered.
    Pairing observe(const Message& message, Mad mad) {
        return observe(message, mad, [](const Unanswered&) {});
    }

    /// Gives up on every open request, oldest first.
    void finish(auto&& unanswered) {
        while (auto* oldest = open_.oldest()) give_up(*oldest, unanswered);
    }

private:
    using Role = Pairing::Role;
    using Ends = detail::Ends;
    using Lost = FunctionRef<void(const Unanswered&)>;

    struct Key {
        Ends ends;
        u64 id = 0;
        u64 topic = 0;

        u64 hash() const {
            return detail::hash_words((id << 32) + topic,
                                      (ends.requester.digest() << 16) + ends.target.digest());
        }
        bool operator==(const Key&) const = default;
    };

    struct alignas(16) Open {  // An entry then has 128 bytes.
        Asked asked;
        u32 modifier = 0;
        Method method{};
        bool needs_answer = true;
    };

    using OpenMap = detail::AgingMap<Key, Open>;

    /// Later than this, the same TID is a new request. CM retries the longest, for minutes.
    static constexpr u64 retry_horizon_ns = u64{30} * 60 * 1'000'000'000;

    /// A STOP or ABORT whose transfer was not seen.
    static bool is_rmpp_control(Mad mad) {
        const auto rmpp = mad.rmpp();
        return rmpp && rmpp->get(&RmppHeader::rmpp_type) > RmppType::data;
    }

    /// Two hosts can share a route and a TID, so for an SMP the attribute counts as well.
    /// Elsewhere a reply may name another attribute than its request did.
    static u64 topic_of(Mad mad) {
        const u64 mgmt_class = static_cast<u8>(mad.mgmt_class());
        if (!is_smp(mad.mgmt_class())) return mgmt_class;
        return u64{mad.modifier()} << 32 | u64{mad.attribute_id()} << 8 | mgmt_class;
    }

    void ask(Pairing& pairing, const Key& key, const Message& message, Mad mad, auto& unanswered,
             bool needs_answer = true, CmProtocol protocol = CmProtocol::unknown) {
        if (auto* earlier = open_.find(key)) {
            Open& open = earlier->value;
            const bool same = open.asked.attribute_id == mad.attribute_id() &&
                              open.modifier == mad.modifier() && open.method == mad.method();
            if (same && message.time_ns - open.asked.time_ns <= retry_horizon_ns) {
                ++open.asked.retries;
                return refer(pairing, Role::retry, open, message);
            }
            give_up(*earlier, unanswered);
        }
        if (open_.size() == max_open_requests) give_up(*open_.oldest(), unanswered);
        Open& open = open_.insert(key, {{}, mad.modifier(), mad.method(), needs_answer}).value;
        // Each is filled in: a copy would have to wait for the small members to be stored.
        for (Asked* const asked : {&open.asked, &pairing.request}) {
            asked->frame = message.frame;
            asked->time_ns = message.time_ns;
            asked->attribute_id = mad.attribute_id();
            asked->mgmt_class = mad.mgmt_class();
            asked->dialect = mad.dialect();
            asked->marked = mark_;
            asked->protocol = protocol;
        }
        pairing.role = Role::request;
        pairing.opens = true;
    }

    void answer(Pairing& pairing, OpenMap::Entry* entry, const Message& message) {
        pairing.role = Role::stray_reply;
        if (entry == nullptr) return;
        const Open& open = entry->value;
        refer(pairing, open.needs_answer ? Role::reply : Role::follow_up, open, message);
        pairing.closes = true;
        open_.erase(*entry);
    }

    static void refer(Pairing& pairing, Role role, const Open& open, const Message& message) {
        pairing.role = role;
        pairing.request = open.asked;
        pairing.latency_ns = message.time_ns - std::min(message.time_ns, open.asked.time_ns);
    }

    OpenMap::Entry* find_loosely(const Key& key, MgmtClass mgmt_class);
    void give_up(OpenMap::Entry& entry, Lost unanswered);
    void observe_cm(Pairing& pairing, const Message& message, Mad mad, Lost unanswered);

    OpenMap open_;
    bool mark_ = false;  // Of the message being observed.
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/capture/detail/transactions.ipp>
#endif
