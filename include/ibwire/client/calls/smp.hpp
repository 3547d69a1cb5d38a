// Calls to the subnet management agent of a node, by LID or by directed route.
#pragma once

#include <ibwire/client/calls/call.hpp>

namespace ibwire {

/// The port by which an SMP leaves each node on its way. With none, it stays at the local node.
class Route {
public:
    static constexpr std::size_t most_hops = 63;

    /// As infiniband-diags write it: "0,1,3", where the 0 stands for the local node.
    static std::optional<Route> parse(std::string_view text) {
        std::string ports;
        const auto take = [&](u8 port) { ports += static_cast<char>(port); };
        if (!detail::parse_byte_list(text, ",", take) || ports[0] != 0) return std::nullopt;
        std::optional route = Route{};
        for (std::size_t hop = 1; route && hop < ports.size(); ++hop) {
            route = route->then(static_cast<u8>(ports[hop]));
        }
        return route;
    }

    /// One hop further. Nothing if an SMP has no room for it.
    constexpr std::optional<Route> then(u8 port) const {
        if (hops_ == most_hops) return std::nullopt;
        Route longer = *this;
        longer.ports_[longer.hops_++] = port;
        return longer;
    }

    constexpr std::span<const u8> ports() const { return std::span{ports_}.first(hops_); }

    friend constexpr bool operator==(const Route&, const Route&) = default;

private:
    std::array<u8, most_hops> ports_{};
    u8 hops_ = 0;
};

namespace smp {

/// A node, by LID or by route.
class Target {
public:
    constexpr Target(Lid lid) : lid_{lid} {}
    constexpr Target(const Route& route) : lid_{Lid::permissive}, route_{route} {}

    constexpr Address address() const { return {.lid = lid_, .qp = 0}; }
    constexpr MgmtClass mgmt_class() const {
        return route_ ? MgmtClass::subn_directed : MgmtClass::subn;
    }

    constexpr void write_route(MutableView<DirectedRouteHeader> header) const {
        if (!route_) return;
        header.set(&DirectedRouteHeader::dr_slid, Lid::permissive);
        header.set(&DirectedRouteHeader::dr_dlid, Lid::permissive);
        u8 hop = 0;
        for (const u8 port : route_->ports()) {
            header.get(&DirectedRouteHeader::initial_path).set(++hop, port);
        }
        header.set(&DirectedRouteHeader::hop_count, hop);
    }

private:
    Lid lid_;
    std::optional<Route> route_;
};

template <class R>
concept Served = AttributeRecord<R> && R::attribute.mgmt_class == MgmtClass::subn;

/// `modifier` is the port of a PortInfo, or the block of a table.
template <Served R>
Call<R, Value<R>> get(const Target& node, u32 modifier = 0) {
    Call<R, Value<R>> call{{node.mgmt_class(), Method::get, 0}, read_record<R>, node.address()};
    call.mad.header().set(&MadHeader::attribute_modifier, modifier);
    node.write_route(call.mad.template header<DirectedRouteHeader>());
    return call;
}

/// Yields the attribute as the node now has it.
template <Served R>
Call<R, Value<R>> set(const Target& node, const Value<R>& record, u32 modifier = 0) {
    Call<R, Value<R>> call = get<R>(node, modifier);
    call.mad.header().set(&MadHeader::method, Method::set);
    call.carry(record);
    return call;
}

}  // namespace smp
}  // namespace ibwire
