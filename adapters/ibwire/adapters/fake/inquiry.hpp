// One request to the SA, and its reply as it grows.
#pragma once

#include <ibwire/adapters/fake/matcher.hpp>
#include <ibwire/adapters/fake/reply.hpp>
#include <ibwire/core/value.hpp>

#include <functional>

namespace ibwire::fake {

/// What a source of records is given. It `offer`s candidates, and the matcher does the rest.
class Inquiry {
public:
    /// The request is long enough for a record of `layout`. Records are appended to `reply`.
    Inquiry(Subnet& on, const Delivery& delivery, const RecordInfo& layout, Matcher& matcher,
            Buffer& reply)
        : subnet{on}, fabric{on.fabric()}, mad{delivery.mad}, requester{delivery.sender},
          from{delivery.from}, layout_{layout}, matcher_{matcher}, reply_{reply},
          mask_{mad.sa()->get(&SaHeader::component_mask)} {
        match_only(~u64{0});
    }

    Subnet& subnet;
    const Fabric& fabric;
    const Mad mad;
    const NodePort& requester;
    const Address from;

    bool is_trusted() const { return mad.sa()->get(&SaHeader::sm_key) != 0; }
    bool may_see(const NodePort& port) const { return subnet.sees(requester, port); }

    /// The record in the request.
    template <Record R>
    View<R> wanted() const {
        const auto record = view<R>(mad.payload());
        if (!record) std::abort();  // The source asked for a record that is not its own.
        return *record;
    }

    u64 component_mask() const { return mask_; }
    bool selects_all(u64 bits) const { return (mask_ & bits) == bits; }

    /// Takes a path to a field, as `mask` does.
    bool selects(auto... field) const { return (mask_ & mask(field...)) != 0; }

    /// The value of a field, if the request selects it.
    template <class R, class F>
    auto selected(F R::* field) const {
        return selects(field) ? std::optional{wanted<R>().get(field)} : std::nullopt;
    }

    /// Keeps from the matcher the components that the source judges itself, or that SAs ignore.
    void ignore(u64 bits) {
        matched_ &= ~bits;
        aimed_ = false;
    }

    void match_only(u64 bits) {
        // A trace request holds a path, so its mask says nothing about the records of the reply.
        matched_ = mad.method() == Method::get_trace_table ? 0 : mask_ & bits;
        aimed_ = false;
    }

    bool matches(ByteSpan record) {
        if (!std::exchange(aimed_, true)) matcher_.aim(layout_, mad.payload(), matched_);
        return matcher_(record);
    }

    /// Adds the record to the reply if it matches.
    template <Record R>
    void offer(const Value<R>& record) {
        if (matches(record.bytes())) put(record.bytes());
    }

    /// Adds the record to the reply.
    void put(ByteSpan record) {
        if (is_settled()) return;
        if (count_ == 1 && mad.method() == Method::get) return refuse(sa_status::too_many_records);
        if (!has_room_for(count_ + 1)) return refuse(sa_status::no_resources);
        ++count_;
        reply_.insert(reply_.end(), record.begin(), record.end());
        reply_.resize(reply_.size() + stride() - record.size());
    }

    std::size_t count() const { return count_; }
    std::size_t stride() const { return table_stride(layout_.size); }

    bool has_room_for(u64 records) const {
        return records * stride() <= subnet.settings().max_table_bytes;
    }

    /// The first refusal stands. Success is none.
    void refuse(Status status) {
        if (!is_settled()) status_ = status;
    }

    Status status() const { return status_; }

    /// Whether the reply is an error already, so that a long search may stop.
    bool is_settled() const { return !status_.is_ok(); }

    /// Calls `visit(port)` for each end port in service that the requester may see. `key` narrows
    /// them to one. It is a port GUID, an optional LID, or the record's LID field, which is then
    /// taken from the matcher. Any of a port's LIDs finds it.
    void for_each_end_port(auto key, auto&& visit) {
        for_each_candidate(key, [&](const NodePort& port) {
            if (may_see(port)) visit(port);
        });
    }

    /// The same for `visit(end_port, port)`, where `port` is also each of a switch's other ports.
    void for_each_port(auto key, auto&& visit) {
        for_each_candidate(key, [&](const NodePort& end_port) {
            for (const NodePort& port : end_port.number == 0
                                            ? fabric.ports_of(fabric.node_of(end_port))
                                            : std::span{&end_port, 1}) {
                if (may_see(port)) visit(end_port, port);
            }
        });
    }

private:
    void for_each_candidate(std::optional<Lid> lid, auto&& visit) {
        const auto consider = [&](const NodePort* port) {
            if (port != nullptr && port->is_end_port() && port->in_service) visit(*port);
        };
        if (lid) return consider(fabric.port(*lid));
        for (const Index index : fabric.listed_nodes()) {
            for (const NodePort& port : fabric.ports_of(fabric.nodes()[index])) consider(&port);
            if (is_settled()) return;
        }
    }

    void for_each_candidate(Guid guid, auto&& visit) {
        if (const NodePort* port = subnet.port(guid)) visit(*port);
    }

    /// An Omni-Path LID may be wider than any in the fabric.
    template <class R, class F>
    void for_each_candidate(F R::* lid_field, auto&& visit) {
        ignore(mask(lid_field));
        const auto lid = selected(lid_field);
        if (lid && lid->value() > Lid::last_unicast.value()) return;
        for_each_candidate(lid ? std::optional{Lid{static_cast<u16>(lid->value())}} : std::nullopt,
                           visit);
    }

    const RecordInfo& layout_;
    Matcher& matcher_;
    Buffer& reply_;
    u64 mask_;
    u64 matched_ = 0;
    bool aimed_ = false;
    std::size_t count_ = 0;
    Status status_;
};

/// Answers the Gets and GetTables of one attribute.
using Source = std::function<void(Inquiry&)>;

/// The component mask of several fields of one record.
constexpr u64 masks(auto... fields) { return (mask(fields) | ...); }

}  // namespace ibwire::fake
