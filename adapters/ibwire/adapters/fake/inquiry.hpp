// One request to the SA, as a source of records sees it.
#pragma once

#include <ibwire/adapters/fake/fabric.hpp>
#include <ibwire/core/value.hpp>
#include <ibwire/mad/mad.hpp>
#include <ibwire/mad/message.hpp>

#include <functional>

namespace ibwire::fake {
namespace detail {
struct Search;
}

/// What a source of records is given. It `offer`s candidates, and the matcher does the rest.
/// A source that uses a record of another size than it serves gets its request refused as invalid.
class Inquiry {
public:
    /// Only the SA makes one.
    explicit Inquiry(detail::Search& state);

    const Fabric& fabric;
    const Mad mad;
    const NodePort& requester;
    const Address from;

    /// Whether the request has the SA's key. An Omni-Path SA has none, and trusts every request.
    bool is_trusted() const;

    /// Whether the requester shares a partition with `port`.
    bool may_see(const NodePort& port) const;

    /// The record in the request, as far as the request holds it.
    template <Record R>
    View<R> wanted() const {
        static constexpr std::array<std::byte, R::wire_size> zeros{};
        return *view<R>(payload_.size() >= R::wire_size ? payload_ : ByteSpan{zeros});
    }

    /// The request's.
    u64 component_mask() const { return mask_; }

    /// Whether the request's component mask has all of `bits`.
    bool selects_all(u64 bits) const { return (mask_ & bits) == bits; }

    /// Whether the request selects a field. Takes a path to it, as `mask` does.
    bool selects(auto... field) const { return (mask_ & mask(field...)) != 0; }

    /// The value of a field, if the request selects it.
    template <class R, class F>
    auto selected(F R::* field) const {
        return selects(field) ? std::optional{wanted<R>().get(field)} : std::nullopt;
    }

    /// Keeps from the matcher the components that the source judges itself, or that SAs ignore.
    void ignore(u64 bits);

    /// Has the matcher compare only these of the selected components.
    void match_only(u64 bits);

    /// Whether a record meets the request.
    bool matches(ByteSpan record);

    /// Adds the record to the reply if it matches.
    template <Record R>
    void offer(const Value<R>& record) {
        if (matches(record.bytes())) put(record.bytes());
    }

    /// Adds the record to the reply.
    void put(ByteSpan record);

    /// The records in the reply so far.
    std::size_t count() const { return count_; }

    /// Whether a reply may hold this many records.
    bool has_room_for(u64 records) const;

    /// Makes the reply an error. The first refusal stands, and success is none.
    void refuse(Status status) {
        if (!is_settled()) status_ = status;
    }

    /// The reply's, so far.
    Status status() const { return status_; }

    /// Whether the reply is an error already, so that a long search may stop.
    bool is_settled() const { return !status_.is_ok(); }

    /// Calls `visit(port)` for each end port in service that the requester may see. `key` narrows
    /// them to one. It is a port GUID, an optional LID, or the record's LID field, which is then
    /// taken from the matcher. Any of a port's LIDs finds it.
    void for_each_end_port(auto key, auto&& visit) {
        for (Cursor at{key_of(key)}; advance(at, false);) visit(*at.port);
    }

    /// The same for `visit(end_port, port)`, where `port` is also each of a switch's other ports.
    void for_each_port(auto key, auto&& visit) {
        for (Cursor at{key_of(key)}; advance(at, true);) visit(*at.end_port, *at.port);
    }

    /// The SA's own sources reach the subnet through this.
    friend detail::Search& search_of(const Inquiry& inquiry) { return inquiry.search_; }

private:
    /// The one end port that is meant, which is null if there is none; or nothing for all.
    using Key = std::optional<const NodePort*>;

    struct Cursor {
        Key key;
        std::size_t nodes_done = 0;
        std::span<const NodePort> left = {};  ///< Of the present node.
        const NodePort* end_port = nullptr;
        const NodePort* port = nullptr;
    };

    Key key_of(Guid guid) const { return fabric.port(guid); }
    Key key_of(std::optional<Lid> lid) const { return lid ? Key{fabric.port(*lid)} : std::nullopt; }

    /// An Omni-Path LID may be wider than any in the fabric.
    template <class R, class F>
    Key key_of(F R::* lid_field) {
        ignore(mask(lid_field));
        const auto lid = selected(lid_field);
        if (!lid) return std::nullopt;
        const bool fits = lid->value() <= Lid::last_unicast.value();
        return fits ? fabric.port(Lid{static_cast<u16>(lid->value())}) : nullptr;
    }

    bool advance(Cursor& cursor, bool with_switch_ports) const;
    bool take_node(Cursor& cursor) const;
    bool fits(ByteSpan record);

    detail::Search& search_;
    ByteSpan payload_;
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

#ifndef IBWIRE_COMPILED
#include <ibwire/adapters/fake/detail/inquiry.ipp>
#endif
