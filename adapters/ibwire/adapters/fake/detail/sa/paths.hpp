// PathRecords, worked out when they are asked for.
#pragma once

#include <ibwire/adapters/fake/detail/sa/groups.hpp>
#include <ibwire/adapters/fake/detail/sa/shelf.hpp>
#include <ibwire/ib/path.hpp>

namespace ibwire::fake::detail {

/// The paths between two ports that meet the terms of a PathRecord or a MultiPathRecord.
class PathTerms {
    using R = PathRecord;

public:
    template <Record Request>
    PathTerms(const Inquiry& inquiry, std::type_identity<Request> /*tag*/)
        : subnet_{subnet_of(inquiry)}, requester_{inquiry.requester},
          bounds_{Bounds::of<Request>(inquiry)}, p_key_{inquiry.selected(&Request::p_key)},
          sl_{inquiry.selected(&Request::sl).value_or(0)},
          is_raw_{inquiry.selected(&Request::raw_traffic).value_or(false)},
          must_reverse_{inquiry.selected(&Request::reversible).value_or(false)} {}

    /// All but the LIDs and the preference. Every LID of a port has the same route.
    std::optional<Value<R>> path(const NodePort& source, const NodePort& destination) const {
        if (!subnet_.sees(requester_, source) || !subnet_.sees(requester_, destination) ||
            !subnet_.sees(source, destination)) {
            return std::nullopt;
        }
        const auto capacity = settle(source, destination);
        const auto lifetime = bounds_.lifetime.settle(&source == &destination ? 0 : subnet_timeout);
        const auto p_key = subnet_.shared_key(source, destination, p_key_);
        if (!capacity || !lifetime || (!p_key && !is_raw_)) return std::nullopt;
        // The way back exists, so only a bound can rule it out.
        const bool is_bounded = bounds_.mtu.wanted != 0 || bounds_.rate.wanted != 0;
        const bool reversible = !is_bounded || settle(destination, source);
        if (must_reverse_ && !reversible) return std::nullopt;

        Value<R> record;
        record.set(&R::dgid, subnet_.gid_of(destination))
            .set(&R::sgid, subnet_.gid_of(source))
            .set(&R::reversible, reversible)
            .set(&R::p_key, is_raw_ ? PKey{} : p_key_.value_or(*p_key));
        set_checked(record, &R::sl, sl_);
        set_checked(record, &R::packet_life_time, *lifetime);
        set_capacity(record, *capacity);
        return record;
    }

private:
    std::optional<Capacity> settle(const NodePort& from, const NodePort& to) const {
        const std::optional<Capacity> offered = subnet_.routes().capacity(from, to);
        if (!offered) return std::nullopt;
        const auto mtu = bounds_.mtu.settle(offered->mtu_rank);
        const auto rate = bounds_.rate.settle(offered->rate_rank);
        // OpenSM lowers an MTU to meet "exactly", but not a rate.
        const bool is_lowered =
            bounds_.rate.selector == Selector::exactly && rate != offered->rate_rank;
        return mtu && rate && !is_lowered ? std::optional{Capacity{*mtu, *rate}} : std::nullopt;
    }

    Subnet& subnet_;
    const NodePort& requester_;
    Bounds bounds_;
    std::optional<PKey> p_key_;
    u8 sl_;
    bool is_raw_;
    bool must_reverse_;
};

/// One end of the paths that are wanted.
struct PathEnd {
    const NodePort* port = nullptr;  ///< Null for any port, and for one that does not exist.
    std::optional<Lid> lid;
    bool exists = true;
    bool is_contradictory = false;

    PathEnd(const Subnet& subnet, std::optional<Gid> gid, std::optional<Lid> stated) : lid{stated} {
        const NodePort* by_gid = gid && subnet.is_local(*gid) ? subnet.port(gid->guid) : nullptr;
        const NodePort* by_lid = lid ? subnet.port(*lid) : nullptr;
        port = gid ? by_gid : by_lid;
        exists = (!gid || by_gid != nullptr) && (!lid || by_lid != nullptr);
        is_contradictory = gid && lid && by_gid != by_lid;
    }

    u64 candidates(const Fabric& fabric) const {
        return port != nullptr ? 1 : fabric.listed_end_ports().size();
    }
    unsigned lid_count(const NodePort& of) const { return lid ? 1 : of.lid_count(); }

    Lid lid_at(const NodePort& of, unsigned offset) const {
        return lid.value_or(Lid{static_cast<u16>(of.lid.value() + offset)});
    }

    /// Until `visit` returns false, which is then the result.
    bool for_each(const Subnet& subnet, auto&& visit) const {
        const Fabric& fabric = subnet.fabric();
        if (port != nullptr) return visit(*port);
        const auto all = fabric.listed_end_ports();
        return std::all_of(all.begin(), all.end(), [&](Index index) {
            return !subnet.in_service(fabric.ports()[index]) || visit(fabric.ports()[index]);
        });
    }
};

/// Calls `visit(record)` for at most `limit` pairs of LIDs: first those at equal offsets.
inline void for_each_lid_pair(Value<PathRecord> record, const PathEnd& from, const NodePort& source,
                              const PathEnd& to, const NodePort& destination, std::size_t limit,
                              auto&& visit) {
    const auto emit = [&](unsigned s, unsigned d, u8 preference) {
        --limit;
        visit(record.set(&PathRecord::slid, from.lid_at(source, s))
                  .set(&PathRecord::dlid, to.lid_at(destination, d))
                  .set(&PathRecord::preference, preference));
    };
    const unsigned sources = from.lid_count(source);
    const unsigned destinations = to.lid_count(destination);
    for (unsigned i = 0; i < std::min(sources, destinations) && limit != 0; ++i) emit(i, i, 0);
    for (unsigned s = 0; s < sources && limit != 0; ++s) {
        for (unsigned d = 0; d < destinations && limit != 0; ++d) {
            if (s != d) emit(s, d, 2);
        }
    }
}

/// Refuses a request for paths that breaks the rules, and says whether it did. The ServiceID has
/// two bits in the component mask, which go together.
template <Record Request>
bool refuse_if_malformed(Inquiry& inquiry, u64 service_id) {
    if (!Bounds::of<Request>(inquiry).is_valid) {
        inquiry.refuse(sa_status::invalid_request);
    } else if ((inquiry.component_mask() & service_id) != 0 && !inquiry.selects_all(service_id)) {
        inquiry.refuse(sa_status::insufficient_components);
    }
    return inquiry.is_settled();
}

/// Calls `visit(source, destination, record)` for each unicast path that the PathRecord in the
/// request asks for; for a Get, only for the first.
inline void for_each_path(Inquiry& inquiry, auto&& visit) {
    using R = PathRecord;
    if (refuse_if_malformed<R>(inquiry, mask(&R::service_id))) return;
    const PathEnd from{subnet_of(inquiry), inquiry.selected(&R::sgid), inquiry.selected(&R::slid)};
    const PathEnd to{subnet_of(inquiry), inquiry.selected(&R::dgid), inquiry.selected(&R::dlid)};
    if (!from.exists || !to.exists) return;
    if (from.is_contradictory || to.is_contradictory) {
        return inquiry.refuse(sa_status::invalid_request);
    }

    const bool just_one = inquiry.mad.method() == Method::get;
    const auto numb_path = inquiry.selected(&R::numb_path);
    const std::size_t limit = just_one ? 1 : numb_path ? *numb_path : ~std::size_t{0};
    if (!just_one &&
        !inquiry.has_room_for(from.candidates(inquiry.fabric) * to.candidates(inquiry.fabric))) {
        return inquiry.refuse(sa_status::no_resources);
    }
    const PathTerms terms{inquiry, std::type_identity<R>{}};
    u64 tried = 0;
    to.for_each(subnet_of(inquiry), [&](const NodePort& destination) {
        return from.for_each(subnet_of(inquiry), [&](const NodePort& source) {
            // A Get that no path meets would otherwise try every pair.
            if (!inquiry.has_room_for(++tried)) {
                return inquiry.refuse(sa_status::no_resources), false;
            }

            std::optional<Value<R>> path = terms.path(source, destination);
            if (!path) return true;
            if (const auto sgid = inquiry.selected(&R::sgid)) path->set(&R::sgid, *sgid);
            for_each_lid_pair(*path, from, source, to, destination, limit,
                              [&](const Value<R>& record) { visit(source, destination, record); });
            return !just_one && !inquiry.is_settled();
        });
    });
}

/// The request, with the parameters of the group that its DGID names.
inline void multicast_path(Inquiry& inquiry, Groups& groups) {
    using R = PathRecord;
    using M = MCMemberRecord;
    const Group* group = groups.find(inquiry.wanted<R>().get(&R::dgid));
    if (refuse_if_malformed<R>(inquiry, mask(&R::service_id)) || group == nullptr) return;
    if (const auto sgid = inquiry.selected(&R::sgid);
        sgid && !group->members.contains(sgid->guid)) {
        return;
    }
    if (const auto slid = inquiry.selected(&R::slid)) {
        const NodePort* source = subnet_of(inquiry).port(*slid);
        if (source == nullptr || !group->members.contains(source->guid)) return;
    }
    if (inquiry.mad.method() != Method::get && inquiry.selected(&R::numb_path) == 0) return;

    const View<M> from = group->record;
    Value<R> path{inquiry.wanted<R>()};
    path.copy(&R::dlid, from, &M::mlid)
        .copy(&R::p_key, from, &M::p_key)
        .copy(&R::sl, from, &M::sl)
        .copy(&R::flow_label, from, &M::flow_label)
        .copy(&R::hop_limit, from, &M::hop_limit)
        .copy(&R::t_class, from, &M::t_class)
        .copy(&R::mtu, from, &M::mtu)
        .copy(&R::rate, from, &M::rate)
        .copy(&R::packet_life_time, from, &M::packet_life_time);
    inquiry.match_only(
        masks(&R::dlid, &R::p_key, &R::sl, &R::flow_label, &R::hop_limit, &R::t_class));
    if (!inquiry.matches(path.bytes())) return;
    mark_exact(path);
    path.set(&R::raw_traffic, false)
        .set(&R::reversible, false)
        .set(&R::numb_path, 1)
        .set(&R::qos_class, 0);
    if (scope_of(from.get(&M::mgid)) != MulticastScope::link_local) path.set(&R::hop_limit, 0xFF);
    inquiry.put(path.bytes());
}

/// A path that was added is matched by some components only. The others of a request are wishes,
/// which no reply repeats.
inline void added_paths(Inquiry& inquiry, Added paths) {
    using R = PathRecord;
    u64 components = masks(&R::dgid, &R::sgid, &R::dlid, &R::slid, &R::p_key, &R::sl);
    for (const u64 bound : {masks(&R::mtu_selector, &R::mtu), masks(&R::rate_selector, &R::rate),
                            masks(&R::packet_life_time_selector, &R::packet_life_time)}) {
        if (inquiry.selects_all(bound)) components |= bound;
    }
    if (inquiry.wanted<R>().get(&R::reversible)) components |= mask(&R::reversible);
    inquiry.match_only(components);
    for (const ByteSpan path : paths) {
        if (inquiry.mad.method() == Method::get && inquiry.count() != 0) return;
        if (inquiry.matches(path)) inquiry.put(path);
    }
}

inline void path_records(Inquiry& inquiry, Groups& groups) {
    const auto dgid = inquiry.selected(&PathRecord::dgid);
    if (dgid && dgid->is_multicast()) return multicast_path(inquiry, groups);
    for_each_path(inquiry, [&](auto& /*source*/, auto& /*destination*/,
                               const Value<PathRecord>& path) { inquiry.put(path.bytes()); });
}

}  // namespace ibwire::fake::detail
