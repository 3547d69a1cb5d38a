// Listing, creating, joining and leaving multicast groups, by the rules of opa-fm.
#pragma once

#include <ibwire/adapters/fake/detail/sa/opa_paths.hpp>

namespace ibwire::fake::detail::omni_path {

/// opa-fm knows no later one.
inline constexpr u8 last_rate_code = static_cast<u8>(Rate::gbps_300);

/// opa-fm compares a rate that Omni-Path lacks as if it were 25 Gb/s.
constexpr Rank standing(Rate rate) {
    for (const Rate own : {Rate::gbps_14, Rate::gbps_40, Rate::gbps_56, Rate::gbps_80,
                           Rate::gbps_100, Rate::gbps_200, Rate::gbps_300}) {
        if (rate == own) return rank_of(rate);
    }
    return rank_of(Rate::gbps_25);
}

/// What opa-fm gives a group that is to be slower than `rate`. Zero for the slowest.
constexpr Rate step_below(Rate rate) {
    switch (rate) {
    case Rate::gbps_2_5: return {};
    case Rate::gbps_5: return Rate::gbps_2_5;
    case Rate::gbps_14:
    case Rate::gbps_20: return Rate::gbps_10;
    case Rate::gbps_25:
    case Rate::gbps_30: return Rate::gbps_20;
    case Rate::gbps_40: return Rate::gbps_30;
    case Rate::gbps_56:
    case Rate::gbps_60: return Rate::gbps_40;
    case Rate::gbps_80: return Rate::gbps_56;
    case Rate::gbps_100:
    case Rate::gbps_112: return Rate::gbps_80;
    case Rate::gbps_168: return Rate::gbps_100;
    default: return Rate::gbps_5;
    }
}

/// One request with an MCMemberRecord.
template <class R = MCMemberRecord>
class MulticastRequest {
public:
    explicit MulticastRequest(Inquiry& inquiry)
        : inquiry_{inquiry}, subnet_{subnet_of(inquiry)}, groups_{registered(inquiry).groups},
          wanted_{inquiry.wanted<R>()} {}

    Status answer() {
        const Method method = inquiry_.mad.method();
        if (method != Method::set && method != Method::delete_) return list();
        const Gid gid = wanted_.get(&R::port_gid);
        if (gid.guid == Guid{} || gid.prefix != subnet_.settings().prefix)
            return sa_status::invalid_gid;
        const NodePort* port = subnet_.port(gid.guid);
        if (port == nullptr) return invalid;
        return method == Method::set ? join(*port) : leave(*port);
    }

private:
    static constexpr Status invalid = sa_status::invalid_request;
    static constexpr Status insufficient = sa_status::insufficient_components;
    static constexpr u64 mtu_bits = masks(&R::mtu_selector, &R::mtu);
    static constexpr u64 rate_bits = masks(&R::rate_selector, &R::rate);
    static constexpr u64 lifetime_bits = masks(&R::packet_life_time_selector, &R::packet_life_time);

    Status list() {
        inquiry_.ignore(mtu_bits | rate_bits | lifetime_bits);
        if (!inquiry_.selects(&R::mgid)) {
            for (const auto& [mgid, group] : groups_.all()) list(group, 1);
        } else if (const Group* group = groups_.find(wanted_.get(&R::mgid))) {
            list(*group, group->members.size() + 1);
        }
        return Status::success;
    }

    /// At most `rows` members, from the one that joined last.
    void list(const Group& group, std::size_t rows) {
        std::vector<Member> found;
        const auto consider = [&](const Member& member) {
            if (inquiry_.matches(row(group, member).bytes())) found.push_back(member);
        };
        if (group.has_placeholder) consider({{}, {}, JoinState::full_member});
        for (const auto& [guid, member] : group.members) consider(member);
        std::ranges::sort(found, std::greater{}, &Member::turn);
        for (const Member& member : std::span{found}.first(std::min(rows, found.size())))
            inquiry_.put(row(group, member).bytes());
    }

    /// Only the placeholder says that it joined by proxy.
    static Value<R> row(const Group& group, const Member& member) {
        return Member{member.port_gid, group.record.get(&R::scope), member.state,
                      member.port_gid.is_zero()}
            .row(group.record);
    }

    /// A selector and its value go together, but that "best" needs no value.
    bool lacks_half(auto selector, auto value) const {
        if (inquiry_.selects(selector) == inquiry_.selects(value)) return false;
        return inquiry_.selects(value) || wanted_.get(selector) != Selector::best;
    }

    /// What every link between two switches can carry.
    Capacity trunk_capacity() {
        if (groups_.trunk_capacity) return *groups_.trunk_capacity;
        Capacity least = unlimited;
        for (const NodePort& port : subnet_.fabric().ports()) {
            const NodePort* peer = subnet_.cabling().across(port);
            if (peer != nullptr && !port.is_end_port() && !peer->is_end_port())
                least = least & capacity_of(subnet_, port);
        }
        return groups_.trunk_capacity.emplace(least);
    }

    /// What a new group would have: the most that `port` and every trunk carry, within the bounds.
    Status settle(const NodePort& port, Capacity& capacity) {
        const Capacity most = capacity_of(subnet_, port) & trunk_capacity();
        if (lacks_half(&R::mtu_selector, &R::mtu)) return insufficient;
        const auto mtu = mtu_bound().settle(most.mtu_rank);
        if (!mtu || *mtu == 0) return invalid;
        if (lacks_half(&R::rate_selector, &R::rate)) return insufficient;
        const auto rate = settle_rate(most.rate());
        if (!rate) return invalid;
        capacity = {*mtu, rank_of(*rate)};
        return lacks_half(&R::packet_life_time_selector, &R::packet_life_time) ? insufficient
                                                                               : Status::success;
    }

    Bound mtu_bound() const {
        if (!inquiry_.selects_all(mtu_bits)) return {};
        return {wanted_.get(&R::mtu_selector), static_cast<Rank>(wanted_.get(&R::mtu))};
    }

    std::optional<Rate> settle_rate(Rate most) const {
        if (!inquiry_.selects_all(rate_bits)) return most;
        const Rate wanted = wanted_.get(&R::rate);
        const Selector how = wanted_.get(&R::rate_selector);
        if (satisfies(standing(most), how, standing(wanted)) && how != Selector::exactly)
            return most;
        if (how == Selector::greater_than) return std::nullopt;
        const Rate rate = how == Selector::exactly ? wanted : step_below(wanted);
        const bool is_known = rank_of(rate) != 0 && static_cast<u8>(rate) <= last_rate_code;
        return is_known && standing(rate) <= standing(most) ? std::optional{rate} : std::nullopt;
    }

    Status join(const NodePort& port) {
        if (is_base_port0(subnet_.fabric(), port)) return invalid;
        Capacity capacity;
        if (const Status settled = settle(port, capacity); !settled.is_ok()) return settled;
        const auto p_key = inquiry_.selected(&R::p_key);
        if ((p_key && *p_key != p_key->as_full()) || !wanted_.get(&R::join_state).any())
            return invalid;
        const Gid mgid = inquiry_.selected(&R::mgid).value_or(Gid{});
        Group* const group = groups_.find(mgid);
        if (group == nullptr) return create(port, mgid, capacity);

        inquiry_.match_only(masks(&R::q_key, &R::p_key, &R::sl));
        const auto mtu = static_cast<Rank>(group->record.get(&R::mtu));
        const Rank rate = standing(group->record.get(&R::rate));
        const Capacity own = capacity_of(subnet_, port);
        const bool suits = mtu <= own.mtu_rank && rate <= own.rate_rank &&
                           allows(&R::mtu_selector, &R::mtu, capacity.mtu_rank, mtu) &&
                           allows(&R::rate_selector, &R::rate, standing(capacity.rate()), rate) &&
                           subnet_.is_in(inquiry_.requester, group->p_key());
        return suits && inquiry_.matches(group->record.bytes()) ? enrol(*group, port) : invalid;
    }

    /// opa-fm compares a group with what it would have `settled` on, and not with the request.
    bool allows(auto selector, auto value, Rank settled, Rank has) const {
        if (has == settled || !(inquiry_.selects(selector) || inquiry_.selects(value))) return true;
        const Selector how = wanted_.get(selector);
        if (has < settled) return how == Selector::less_than;
        return how == Selector::greater_than || how == Selector::best;
    }

    Status create(const NodePort& port, Gid mgid, Capacity capacity) {
        if (!mgid.is_zero() && !is_allowed(mgid)) return sa_status::invalid_gid;
        if (!inquiry_.selects_all(masks(&R::port_gid, &R::q_key, &R::p_key, &R::sl, &R::t_class)))
            return !mgid.is_zero() && inquiry_.selects(&R::port_gid) ? invalid : insufficient;
        const PKey p_key = wanted_.get(&R::p_key);
        const bool has_virtual_fabric = p_key.is_valid() && !opa_fm::is_admin(p_key) &&
                                        wanted_.get(&R::sl) == 0 && subnet_.is_in(port, p_key) &&
                                        subnet_.is_in(inquiry_.requester, p_key);
        if (!wanted_.get(&R::join_state).has(JoinState::full_member) || !has_virtual_fabric)
            return invalid;

        const auto scope = inquiry_.selected(&R::scope).value_or(MulticastScope::link_local);
        const u8 hop_limit = inquiry_.selected(&R::hop_limit).value_or(0xFF);
        Value<R> record{wanted_};
        record.set(&R::mgid, mgid.is_zero() ? groups_.unused_mgid(scope) : mgid)
            .set(&R::mlid, Lid{})
            .set(&R::flow_label, 0)
            .set(&R::hop_limit, hop_limit);
        set_checked(record, &R::scope, scope);
        set_checked(record, &R::packet_life_time, lifetime(opa_fm::lifetime_over(hop_limit)));
        set_capacity(record, capacity);
        Group* const group = groups_.insert({record});
        return group != nullptr ? enrol(*group, port) : sa_status::no_resources;
    }

    /// A creator may ask for a longer one than `usual`.
    u8 lifetime(u8 usual) const {
        const Bound bound = Bounds::of<R>(inquiry_).lifetime;
        if (bound.selector == Selector::exactly) return std::max(usual, bound.wanted);
        if (bound.selector != Selector::greater_than) return usual;
        return std::clamp<u8>(static_cast<u8>(bound.wanted + 1), usual, all_ones(6));
    }

    Status enrol(Group& group, const NodePort& port) {
        const Member joiner{subnet_.gid_of(port), group.record.get(&R::scope),
                            wanted_.get(&R::join_state), &port != &inquiry_.requester};
        groups_.enrol(group, joiner);
        Member& member = group.members[port.guid];
        member.by_proxy = joiner.by_proxy;
        inquiry_.put(row(group, member).bytes());
        return Status::success;
    }

    /// The reply is the request, and so does not tell which states are left.
    Status leave(const NodePort& port) {
        Group* const group = groups_.find(wanted_.get(&R::mgid));
        const Member* const member = group != nullptr ? group->member(port.guid) : nullptr;
        if (member == nullptr) return sa_status::invalid_gid;
        const Flags<JoinState> leaving = wanted_.get(&R::join_state);
        const bool may = member->by_proxy ? inquiry_.selected(&R::p_key).value_or(group->p_key()) ==
                                                group->p_key()
                                          : &port == &inquiry_.requester;
        if (!leaving.any() || !member->state.has(leaving) || !may) return invalid;
        groups_.withdraw(*group, port.guid, leaving);
        inquiry_.put(wanted_.bytes());
        return Status::success;
    }

    static bool is_allowed(Gid mgid) {
        const bool is_reserved = static_cast<u16>(mgid.prefix >> 32) == sa_signature &&
                                 scope_of(mgid) == MulticastScope::link_local;
        return mgid.is_multicast() && (mgid.prefix >> 52 & 0xF) <= 1 &&
               !name_of(scope_of(mgid)).empty() && !is_reserved;
    }

    Inquiry& inquiry_;
    Subnet& subnet_;
    Groups& groups_;
    View<R> wanted_;
};

template <class R = MCMemberRecord>
void multicast_records(Inquiry& inquiry) {
    inquiry.refuse(MulticastRequest<R>{inquiry}.answer());
}

}  // namespace ibwire::fake::detail::omni_path
