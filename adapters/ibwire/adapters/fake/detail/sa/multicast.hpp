// Listing, creating, joining and leaving multicast groups, by the rules of OpenSM.
#pragma once

#include <ibwire/adapters/fake/detail/sa/groups.hpp>

namespace ibwire::fake::detail {

/// One request with an MCMemberRecord.
class MulticastRequest {
    using R = MCMemberRecord;

public:
    MulticastRequest(Inquiry& inquiry, Groups& groups)
        : inquiry_{inquiry}, subnet_{subnet_of(inquiry)}, groups_{groups},
          wanted_{inquiry.wanted<R>()} {}

    Status answer() {
        const Method method = inquiry_.mad.method();
        const bool writes = method == Method::set || method == Method::delete_;
        if (writes && !inquiry_.selects_all(masks(&R::mgid, &R::port_gid, &R::join_state))) {
            return sa_status::insufficient_components;
        }
        if (!Bounds::of<R>(inquiry_).is_valid) return invalid;
        if (!writes) return list();
        if (!subnet_.is_local(wanted_.get(&R::port_gid))) return sa_status::invalid_gid;
        return method == Method::set ? join() : leave();
    }

private:
    static constexpr Status invalid = sa_status::invalid_request;
    static constexpr u64 settings =
        masks(&R::q_key, &R::t_class, &R::sl, &R::flow_label, &R::hop_limit);
    static constexpr u64 selectors = masks(&R::mtu_selector, &R::rate_selector);

    /// Whether the group has those of `components` that the request selects, and its partition.
    bool agrees(const Group& group, u64 components) {
        const auto p_key = inquiry_.selected(&R::p_key);
        inquiry_.match_only(components);
        return inquiry_.matches(group.record.bytes()) && (!p_key || p_key->admits(group.p_key()));
    }

    Status list() {
        if (!inquiry_.selects(&R::mgid)) {
            for (const auto& [mgid, group] : groups_.all()) list(group);
        } else if (const Group* group = groups_.find(wanted_.get(&R::mgid))) {
            list(*group);
        }
        return Status::success;
    }

    /// A trusted requester gets a row for each member, and any other one for the group.
    void list(const Group& group) {
        if (!subnet_.is_in(inquiry_.requester, group.p_key()) ||
            !agrees(group, settings | selectors | masks(&R::mlid, &R::proxy_join))) {
            return;
        }
        inquiry_.match_only(masks(&R::scope, &R::join_state));
        const auto offer = [&](const Member& member) {
            if (!inquiry_.matches(member.row(group.record).bytes())) return;
            const Member shown = inquiry_.is_trusted() ? member : Member{{}, member.scope, {}};
            inquiry_.put(shown.row(group.record).bytes());
        };
        if (const auto port_gid = inquiry_.selected(&R::port_gid)) {
            if (const Member* member = group.member(port_gid->guid)) offer(*member);
        } else if (inquiry_.is_trusted()) {
            for (const auto& [guid, member] : group.members) offer(member);
        } else {
            offer(Member::in(group.record));
        }
    }

    Status join() {
        const NodePort* port = subnet_.port(wanted_.get(&R::port_gid).guid);
        const auto p_key = inquiry_.selected(&R::p_key);
        if (port == nullptr || !inquiry_.may_see(*port) || (p_key && !p_key->is_valid())) {
            return invalid;
        }
        Group* group = groups_.find(wanted_.get(&R::mgid));
        if (group == nullptr) return create(*port);
        return agrees(*group, settings) ? join(*group, *port) : invalid;
    }

    Status join(Group& group, const NodePort& port) {
        Member asked = Member::in(wanted_);
        inquiry_.match_only(selectors);
        if (!inquiry_.matches(group.record.bytes()) || !suits(group, port) || !asked.state.any() ||
            !may_change(group, port.guid)) {
            return invalid;
        }
        const Member& member =
            groups_.enrol(group, {subnet_.gid_of(port), group.record.get(&R::scope), asked.state,
                                  &port != &inquiry_.requester});
        asked.scope = member.scope;
        asked.state = member.state;
        inquiry_.put(asked.row(group.record).bytes());
        return Status::success;
    }

    Status create(const NodePort& port) {
        if (!(wanted_.get(&R::join_state) & full_states).any()) return invalid;
        if (!inquiry_.selects_all(
                masks(&R::q_key, &R::p_key, &R::sl, &R::flow_label, &R::t_class))) {
            return sa_status::insufficient_components;
        }
        Value<R> record{wanted_};
        if (record.get(&R::mgid).is_zero()) {
            const auto scope = inquiry_.selected(&R::scope).value_or(MulticastScope::link_local);
            record.set(&R::mgid, groups_.unused_mgid(scope));
        } else if (!is_allowed(record.get(&R::mgid))) {
            return invalid;
        }
        const Bounds bounds = Bounds::of<R>(inquiry_);
        const auto mtu = bounds.mtu.settle(active_capacity(port).mtu_rank);
        const auto rate = bounds.rate.settle(active_capacity(port).rate_rank);
        if (!mtu || !rate) return invalid;
        set_capacity(record, {*mtu, *rate});

        Group* group = groups_.insert({record});
        if (group == nullptr) return sa_status::no_resources;
        const Status joined = join(*group, port);
        if (!joined.is_ok()) groups_.dissolve(*group);
        return joined;
    }

    Status leave() {
        Member asked = Member::in(wanted_);
        const Guid port = asked.port_gid.guid;
        Group* group = groups_.find(wanted_.get(&R::mgid));
        const Member* member = group != nullptr ? group->member(port) : nullptr;
        if (member == nullptr || !asked.state.any() || !member->state.has(asked.state) ||
            !may_change(*group, port)) {
            return invalid;
        }
        asked.scope = member->scope;
        asked.state = groups_.withdraw(*group, port, asked.state);
        inquiry_.put(asked.row(Value<R>{wanted_}).bytes());
        return Status::success;
    }

    bool suits(const Group& group, const NodePort& port) const {
        return rank_of(group.record.get(&R::mtu)) <= active_capacity(port).mtu_rank &&
               rank_of(group.record.get(&R::rate)) <= active_capacity(port).rate_rank &&
               subnet_.is_in(port, group.p_key());
    }

    /// A port's own membership is its alone. One made by proxy is the partition's.
    bool may_change(const Group& group, Guid port) const {
        const Member* member = group.member(port);
        if (member == nullptr) return true;
        return member->by_proxy ? subnet_.is_in(inquiry_.requester, group.p_key())
                                : inquiry_.requester.guid == port;
    }

    bool is_allowed(Gid mgid) {
        const u64 flags = mgid.prefix >> 52 & 0xF;
        const auto signature = static_cast<u16>(mgid.prefix >> 32);
        if (!mgid.is_multicast()) return false;
        if (signature != ipv4_signature && signature != ipv6_signature) {
            return flags <= 1 &&
                   (signature != sa_signature || scope_of(mgid) != MulticastScope::link_local);
        }
        // An IPoIB group takes after the broadcast group of its partition.
        const Gid broadcast = broadcast_mgid(scope_of(mgid), static_cast<u16>(mgid.prefix >> 16));
        const Group* model = groups_.find(broadcast);
        return mgid == broadcast || (model != nullptr && agrees(*model, settings));
    }

    Inquiry& inquiry_;
    const Subnet& subnet_;
    Groups& groups_;
    View<R> wanted_;
};

}  // namespace ibwire::fake::detail
