#pragma once

#include <ibwire/ib/cm.hpp>
#include <ibwire/stats/connections.hpp>

#include <algorithm>

namespace ibwire {
namespace detail {

/// Fills in the IP addresses and ports, if RDMA CM made the request.
inline void read_sockets(View<CmReq> request, Connection& connection) {
    constexpr std::size_t size = field_info(&CmReq::private_data).width / 8;
    using V4 = RdmaCmIpv4<size>;
    using V6 = RdmaCmIpv6<size>;
    const RecordInfo* const header = CmReq::overlay(request);
    if (header == nullptr) return;
    const View<V4> v4{request.get(&CmReq::private_data)};
    const View<V6> v6{request.get(&CmReq::private_data)};
    const bool is_v4 = header == &info<V4>;
    connection.client.ip = is_v4 ? Gid::from_ipv4(v4.get(&V4::source_ip)) : v6.get(&V6::source_ip);
    connection.server.ip =
        is_v4 ? Gid::from_ipv4(v4.get(&V4::destination_ip)) : v6.get(&V6::destination_ip);
    connection.client.port = v4.get(&V4::source_port);
    connection.server.port = request.get(&CmReq::destination_port);
}

constexpr bool awaits_reply(Fate fate) {
    return fate == Fate::requested || fate == Fate::req_unanswered;
}
constexpr bool awaits_rtu(Fate fate) {
    return fate == Fate::accepted || fate == Fate::rep_unanswered;
}
constexpr bool has_ended(Fate fate) {
    return fate == Fate::rejected || fate == Fate::given_up || fate == Fate::closed;
}

}  // namespace detail

IBWIRE_INLINE Connections::Key Connections::key_of(const Message& message, bool from_client,
                                                   u32 number) {
    const Party sender = Party::service(message.source);
    const Party receiver = Party::service(message.destination);
    return from_client ? Key{sender, receiver, number} : Key{receiver, sender, number};
}

IBWIRE_HOT_LOOP [[gnu::noinline]] IBWIRE_INLINE void Connections::observe(const Dissection& seen,
                                                                          bool selected) {
    if (seen.records().empty() || seen.mad()->mgmt_class() != MgmtClass::cm ||
        seen.mad()->method() != Method::send || seen.mad()->payload().size() < CmReq::wire_size) {
        return;
    }
    Entry* const entry = step(seen.message(), *seen.mad());
    if (entry == nullptr) return;
    entry->value.selected = entry->value.selected || selected;
    open_.make_newest(*entry);
}

IBWIRE_INLINE Connections::Entry* Connections::step(const Message& message, Mad mad) {
    if (mad.carries(CmReq::attribute)) return request(message, mad);
    if (mad.carries(CmRep::attribute)) return reply(message, mad);
    if (mad.carries(CmRej::attribute)) return reject(message, mad);

    // The others start as an RTU does.
    const View<CmRtu> ids = *view<CmRtu>(mad.payload());
    bool from_client = mad.carries(CmRtu::attribute) || mad.carries(CmDreq::attribute);
    Entry* const entry = either_way(message, ids.get(&CmRtu::local_comm_id),
                                    ids.get(&CmRtu::remote_comm_id), from_client);
    if (entry == nullptr || detail::has_ended(entry->value.fate)) return nullptr;
    Followed& connection = entry->value;
    if (mad.carries(CmRtu::attribute)) {
        if (from_client) establish(*entry, message);
    } else if (mad.carries(CmDreq::attribute) || mad.carries(CmDrep::attribute)) {
        connection.ended_by_client = from_client == mad.carries(CmDreq::attribute);
        settle(*entry, Fate::closed, message);
    } else if (mad.carries(CmMra::attribute)) {
        // The other end is there, and asks for patience.
        if (connection.fate == Fate::req_unanswered && !from_client)
            connection.fate = Fate::requested;
        if (connection.fate == Fate::rep_unanswered && from_client)
            connection.fate = Fate::accepted;
    } else {
        return nullptr;
    }
    return entry;
}

IBWIRE_INLINE Connections::Entry* Connections::request(const Message& message, Mad mad) {
    const View<CmReq> sent = *view<CmReq>(mad.payload());
    const u32 id = sent.get(&CmReq::local_comm_id);
    const u32 qpn = sent.get(&CmReq::local_qpn);
    // The capture may have begun with an answer to an earlier sending, and so without the QPN.
    Entry* const earlier = open_.find(key_of(message, true, id));
    if (earlier != nullptr &&
        (earlier->value.tid != mad.tid() || earlier->value.client.qpn.value_or(qpn) != qpn ||
         earlier->value.fate == Fate::closed)) {
        retire(*earlier);
    }
    Entry& entry = open(message, mad, true, id);
    Followed& connection = entry.value;
    if (connection.client.qpn) {
        ++connection.client.resent;
        if (detail::awaits_reply(connection.fate)) settle(entry, Fate::req_unanswered, message);
        return &entry;
    }
    connection.began_with_request = connection.fate == Fate::requested;
    connection.service_id = sent.get(&CmReq::service_id);
    connection.protocol = consumer_of(mad).protocol;
    connection.client.qpn = qpn;
    detail::read_sockets(sent, connection);
    return &entry;
}

IBWIRE_INLINE Connections::Entry* Connections::reply(const Message& message, Mad mad) {
    const View<CmRep> sent = *view<CmRep>(mad.payload());
    Entry& entry = open(message, mad, false, sent.get(&CmRep::remote_comm_id));
    Followed& connection = entry.value;
    if (connection.server.qpn) {
        ++connection.server.resent;
        if (detail::awaits_rtu(connection.fate)) settle(entry, Fate::rep_unanswered, message);
        return &entry;
    }
    connection.server.qpn = sent.get(&CmRep::local_qpn);
    connection.server.comm_id = sent.get(&CmRep::local_comm_id);
    if (connection.protocol == CmProtocol::unknown) connection.protocol = consumer_of(mad).protocol;
    if (!detail::awaits_reply(connection.fate)) return &entry;
    settle(entry, Fate::accepted, message);
    const Key by_qpn = key_of(message, false, *connection.server.qpn);
    if (auto* const reused = awaiting_data_.find(by_qpn)) awaiting_data_.erase(*reused);
    awaiting_data_.insert(by_qpn, entry.key);
    return &entry;
}

IBWIRE_INLINE Connections::Entry* Connections::reject(const Message& message, Mad mad) {
    const View<CmRej> sent = *view<CmRej>(mad.payload());
    const u32 other_id = sent.get(&CmRej::remote_comm_id);
    bool from_client = false;
    Entry* entry = either_way(message, sent.get(&CmRej::local_comm_id), other_id, from_client);
    if (entry == nullptr && sent.get(&CmRej::message_rejected) == RejectedMessage::req) {
        entry = &open(message, mad, from_client = false, other_id);
    }
    if (entry == nullptr || detail::has_ended(entry->value.fate)) return entry;

    Followed& connection = entry->value;
    const RejectReason reason = sent.get(&CmRej::reason);
    connection.reject =
        Reject::of({reason, name_of(reason)}, consumer_of(mad, connection.protocol));
    connection.ended_by_client = from_client;
    const bool was_waiting = from_client == detail::awaits_reply(connection.fate);
    settle(*entry, was_waiting ? Fate::given_up : Fate::rejected, message);
    return entry;
}

IBWIRE_INLINE Connections::Entry& Connections::open(const Message& message, Mad mad,
                                                    bool from_client, u32 client_id) {
    const Key key = key_of(message, from_client, client_id);
    if (Entry* const known = open_.find(key)) return *known;
    if (open_.size() == max_open_connections) retire(*open_.oldest());
    Entry& entry = open_.insert(key);
    Followed& connection = entry.value;
    connection.client.address = from_client ? message.source : message.destination;
    connection.server.address = from_client ? message.destination : message.source;
    connection.client.comm_id = client_id;
    connection.tid = mad.tid();
    connection.frame = connection.last_frame = message.frame;
    connection.time_ns = message.time_ns;
    return entry;
}

IBWIRE_INLINE Connections::Entry* Connections::either_way(const Message& message, u32 own_id,
                                                          u32 other_id, bool& from_client) {
    // Two hosts may connect to each other under the same ids, so the server's must fit as well.
    // If both connections fit, `from_client` says on entry which is meant. A REJ may have zero for
    // an id that its sender never gave or learnt.
    for (const bool client : {from_client, !from_client}) {
        Entry* const entry = open_.find(key_of(message, client, client ? own_id : other_id));
        const u32 server_id = client ? other_id : own_id;
        if (entry == nullptr ||
            (server_id != 0 && entry->value.server.comm_id.value_or(server_id) != server_id))
            continue;
        from_client = client;
        return entry;
    }
    return nullptr;
}

IBWIRE_INLINE void Connections::settle(Entry& entry, Fate fate, const Message& message) {
    if (!detail::awaits_rtu(fate)) stop_awaiting(entry);
    entry.value.fate = fate;
    entry.value.last_frame = message.frame;
}

IBWIRE_INLINE void Connections::establish(Entry& entry, const Message& message) {
    Followed& connection = entry.value;
    if (connection.fate == Fate::established) return;
    if (connection.began_with_request && connection.time_ns != 0 &&
        message.time_ns >= connection.time_ns) {
        connection.setup_ns = message.time_ns - connection.time_ns;
    }
    settle(entry, Fate::established, message);
}

IBWIRE_INLINE void Connections::stop_awaiting(const Entry& entry) {
    if (!detail::awaits_rtu(entry.value.fate)) return;
    auto* const waiting = awaiting_data_.find(
        {entry.key.client, entry.key.server, entry.value.server.qpn.value_or(0)});
    if (waiting != nullptr && waiting->value == entry.key) awaiting_data_.erase(*waiting);
}

IBWIRE_INLINE void Connections::observe_data(const Message& packet) {
    if (awaiting_data_.size() == 0) return;
    const auto* const waiting = awaiting_data_.find(key_of(packet, true, packet.destination.qp));
    if (Entry* const entry = waiting != nullptr ? open_.find(waiting->value) : nullptr)
        establish(*entry, packet);
}

IBWIRE_INLINE void Connections::retire(Entry& entry) {
    const Followed& connection = entry.value;
    if (connection.selected) {
        ++retired_[static_cast<std::size_t>(connection.fate)];
        if (is_failure(connection.fate) && failures_.size() < max_kept_failures)
            failures_.push_back(connection);
    }
    stop_awaiting(entry);
    open_.erase(entry);
}

IBWIRE_INLINE u64 Connections::count(Fate fate) const {
    u64 total = retired_[static_cast<std::size_t>(fate)];
    open_.for_each([&](const Key&, const Followed& each) {
        total += each.selected && each.fate == fate ? 1 : 0;
    });
    return total;
}

IBWIRE_INLINE std::vector<const Connection*> Connections::list() const {
    std::vector<const Connection*> all;
    all.reserve(failures_.size() + open_.size());
    for (const Connection& failure : failures_) all.push_back(&failure);
    open_.for_each([&](const Key&, const Followed& each) {
        if (each.selected) all.push_back(&each);
    });
    std::ranges::sort(all, {}, [](const Connection* each) {
        return std::pair{!is_failure(each->fate), each->frame};
    });
    return all;
}

}  // namespace ibwire
