// Multicast groups and their members, by the rules of OpenSM.
#pragma once

#include <ibwire/adapters/fake/bounds.hpp>
#include <ibwire/ib/multicast.hpp>

#include <map>

namespace ibwire::fake {

constexpr MulticastScope scope_of(Gid mgid) {
    return static_cast<MulticastScope>(mgid.prefix >> 48 & 0xF);
}

class Groups {
    using R = MCMemberRecord;

public:
    struct Member {
        Gid port_gid;
        MulticastScope scope{};
        Flags<JoinState> state;
        bool by_proxy = false;
    };

    struct Group {
        Value<R> record;
        std::map<Guid, Member> members = {};
        std::size_t full_members = 0;
        bool is_permanent = false;
    };

    /// Starts with the IPoIB broadcast group of the default partition.
    explicit Groups(Subnet& subnet) : subnet_{subnet}, mlid_taken_(mlid_count(subnet)) {
        Value<R> broadcast;
        broadcast
            .set(&R::mgid, broadcast_mgid(MulticastScope::link_local, PKey::default_full.value()))
            .set(&R::q_key, 0x0B1B)
            .set(&R::p_key, PKey::default_full)
            .set(&R::packet_life_time, subnet_timeout)
            .set(&R::scope, MulticastScope::link_local)
            .set(&R::join_state, JoinState::full_member);
        set_capacity(broadcast, {rank_of(Mtu::bytes_2048), rank_of(Rate::gbps_10)});
        adopt(broadcast);
    }

    const Group* find(Gid mgid) const {
        const auto found = groups_.find(mgid);
        return found != groups_.end() ? &found->second : nullptr;
    }

    /// Makes a group that outlives its members, and joins the port that `record` names, if any.
    /// Fails only when no MLID is free.
    bool adopt(View<R> record) {
        const Gid mgid = record.get(&R::mgid);
        Group group;
        if (const auto old = groups_.find(mgid); old != groups_.end()) group = erase(old);
        group.record = Value<R>{record};
        group.is_permanent = true;
        Group* placed = insert(std::move(group));
        if (placed != nullptr && !record.get(&R::port_gid).is_zero()) {
            enrol(*placed, member_of(record, record.get(&R::proxy_join)));
        }
        return placed != nullptr;
    }

    void answer(Inquiry& inquiry) {
        const Method method = inquiry.mad.method();
        const bool writes = method == Method::set || method == Method::delete_;
        if (writes && !inquiry.selects_all(masks(&R::mgid, &R::port_gid, &R::join_state))) {
            return inquiry.refuse(sa_status::insufficient_components);
        }
        if (!Bounds::of<R>(inquiry).is_valid) return inquiry.refuse(sa_status::invalid_request);
        if (!writes) return list(inquiry);
        const Gid port_gid = inquiry.wanted<R>().get(&R::port_gid);
        if (!subnet_.is_local(port_gid)) return inquiry.refuse(sa_status::invalid_gid);
        inquiry.refuse(method == Method::set ? join(inquiry) : leave(inquiry));
    }

    /// Takes a port out of every group; without one, all ports.
    void evict(const NodePort* port = nullptr) {
        for (auto next = groups_.begin(); next != groups_.end();) {
            Group& group = (next++)->second;
            if (port == nullptr) {
                group.full_members = 0;
                tidy(group);
            } else if (const auto at = group.members.find(port->guid); at != group.members.end()) {
                withdraw(group, at->first, at->second.state);
            }
        }
    }

private:
    static constexpr Flags<JoinState> full =
        Flags{JoinState::full_member} | JoinState::send_only_full_member;
    /// What a joiner must agree with, if it selects it. The P_Key has a rule of its own.
    static constexpr u64 settings =
        masks(&R::q_key, &R::t_class, &R::sl, &R::flow_label, &R::hop_limit);
    static constexpr u64 selectors = masks(&R::mtu_selector, &R::rate_selector);

    static std::size_t mlid_count(const Subnet& subnet) {
        constexpr unsigned most = Lid::permissive.value() - Lid::first_multicast.value();
        return std::min<unsigned>(subnet.settings().multicast_lids, most);
    }

    static constexpr Gid broadcast_mgid(MulticastScope scope, u64 p_key) {
        return {0xFF10'401B'0000'0000 | u64{static_cast<u8>(scope)} << 48 | p_key << 16,
                Guid{0xFFFF'FFFF}};
    }

    static Member member_of(View<R> record, bool by_proxy) {
        return {record.get(&R::port_gid), record.get(&R::scope), record.get(&R::join_state),
                by_proxy};
    }

    static Value<R> with_state(Value<R> record, MulticastScope scope, Flags<JoinState> state) {
        set_checked(record, &R::scope, scope);
        set_checked(record, &R::join_state, state);
        mark_exact(record);
        return record;
    }

    static Value<R> row(const Group& group, const Member& member) {
        return with_state(group.record, member.scope, member.state)
            .set(&R::port_gid, member.port_gid)
            .set(&R::proxy_join, member.by_proxy);
    }

    static bool agrees(Inquiry& inquiry, View<R> record, u64 components) {
        const auto p_key = inquiry.selected(&R::p_key);
        inquiry.match_only(components);
        return inquiry.matches(record.bytes()) && (!p_key || p_key->admits(record.get(&R::p_key)));
    }

    void list(Inquiry& inquiry) const {
        if (const auto mgid = inquiry.selected(&R::mgid)) {
            if (const Group* group = find(*mgid)) list(inquiry, *group);
            return;
        }
        for (const auto& [mgid, group] : groups_) list(inquiry, group);
    }

    void list(Inquiry& inquiry, const Group& group) const {
        if (!subnet_.is_in(inquiry.requester, group.record.get(&R::p_key)) ||
            !agrees(inquiry, group.record,
                    settings | selectors | masks(&R::mlid, &R::proxy_join))) {
            return;
        }
        inquiry.match_only(masks(&R::scope, &R::join_state));
        const auto offer = [&](const Member& member) {
            if (!inquiry.matches(row(group, member).bytes())) return;
            const Member anonymous{{}, member.scope, {}};
            inquiry.put(row(group, inquiry.is_trusted() ? member : anonymous).bytes());
        };
        if (const auto port_gid = inquiry.selected(&R::port_gid)) {
            const auto found = group.members.find(port_gid->guid);
            if (found != group.members.end()) offer(found->second);
        } else if (inquiry.is_trusted()) {
            for (const auto& [guid, member] : group.members) offer(member);
        } else {
            offer(member_of(group.record, false));
        }
    }

    Status join(Inquiry& inquiry) {
        const View<R> wanted = inquiry.wanted<R>();
        const NodePort* port = subnet_.port(wanted.get(&R::port_gid).guid);
        const auto p_key = inquiry.selected(&R::p_key);
        if (port == nullptr || !inquiry.may_see(*port) || (p_key && !p_key->is_valid())) {
            return sa_status::invalid_request;
        }
        const auto found = groups_.find(wanted.get(&R::mgid));
        Group* group = found != groups_.end() ? &found->second : nullptr;
        const bool is_new = group == nullptr;
        if (is_new) {
            const Result<Group*> created = create(inquiry, *port);
            if (!created) return created.error().status;
            group = *created;
        }
        if (!agrees(inquiry, group->record, settings | selectors) || !suits(*group, *port) ||
            !wanted.get(&R::join_state).any() || !may_change(inquiry, *group, port->guid)) {
            if (is_new) tidy(*group);
            return sa_status::invalid_request;
        }
        Member joiner = member_of(wanted, port != &inquiry.requester);
        joiner.port_gid = subnet_.gid_of(*port);
        joiner.scope = group->record.get(&R::scope);
        Member shown = enrol(*group, joiner);
        shown.port_gid = wanted.get(&R::port_gid);
        shown.by_proxy = wanted.get(&R::proxy_join);
        inquiry.put(row(*group, shown).bytes());
        return Status::success;
    }

    Status leave(Inquiry& inquiry) {
        const View<R> wanted = inquiry.wanted<R>();
        const Guid guid = wanted.get(&R::port_gid).guid;
        const Flags<JoinState> leaving = wanted.get(&R::join_state);
        const auto group = groups_.find(wanted.get(&R::mgid));
        if (group == groups_.end()) return sa_status::invalid_request;
        const auto member = group->second.members.find(guid);
        if (member == group->second.members.end() || !leaving.any() ||
            !member->second.state.has(leaving) || !may_change(inquiry, group->second, guid)) {
            return sa_status::invalid_request;
        }
        const MulticastScope scope = member->second.scope;
        inquiry.put(
            with_state(Value<R>{wanted}, scope, withdraw(group->second, guid, leaving)).bytes());
        return Status::success;
    }

    bool suits(const Group& group, const NodePort& port) const {
        return rank_of(group.record.get(&R::mtu)) <= port.capacity.mtu_rank &&
               rank_of(group.record.get(&R::rate)) <= port.capacity.rate_rank &&
               subnet_.is_in(port, group.record.get(&R::p_key));
    }

    /// A port's own membership is its alone. One made by proxy is the partition's.
    bool may_change(const Inquiry& inquiry, const Group& group, Guid guid) const {
        const auto member = group.members.find(guid);
        if (member == group.members.end()) return true;
        return member->second.by_proxy
                   ? subnet_.is_in(inquiry.requester, group.record.get(&R::p_key))
                   : inquiry.requester.guid == guid;
    }

    Result<Group*> create(Inquiry& inquiry, const NodePort& port) {
        const auto refusal = [](Status status) { return Error::remote({}, status); };
        Value<R> record{inquiry.wanted<R>()};
        if (!(record.get(&R::join_state) & full).any()) return refusal(sa_status::invalid_request);
        if (!inquiry.selects_all(
                masks(&R::q_key, &R::p_key, &R::sl, &R::flow_label, &R::t_class))) {
            return refusal(sa_status::insufficient_components);
        }
        if (record.get(&R::mgid).is_zero()) record.set(&R::mgid, assign_mgid(inquiry));
        else if (!is_allowed(inquiry, record.get(&R::mgid)))
            return refusal(sa_status::invalid_request);

        const Bounds bounds = Bounds::of<R>(inquiry);
        const auto mtu = bounds.mtu.settle(port.capacity.mtu_rank);
        const auto rate = bounds.rate.settle(port.capacity.rate_rank);
        if (!mtu || !rate) return refusal(sa_status::invalid_request);
        set_capacity(record, {*mtu, *rate});
        if (Group* group = insert({record})) return group;
        return refusal(sa_status::no_resources);
    }

    /// The scope, the SA's signature, 48 bits of the prefix and a little-endian count.
    Gid assign_mgid(const Inquiry& inquiry) {
        const auto scope = inquiry.selected(&R::scope).value_or(MulticastScope::link_local);
        const u64 prefix = subnet_.settings().prefix;
        Gid mgid{0xFF10'A01B'0000'0000 | u64{static_cast<u8>(scope)} << 48 | prefix >> 32, {}};
        do {
            mgid.guid = Guid{prefix >> 16 << 48 | swap_bytes(assigned_++, 4) << 16};
        } while (groups_.contains(mgid));
        return mgid;
    }

    bool is_allowed(Inquiry& inquiry, Gid mgid) const {
        const u64 flags = mgid.prefix >> 52 & 0xF;
        const MulticastScope scope = scope_of(mgid);
        const u64 signature = mgid.prefix >> 32 & 0xFFFF;
        if (!mgid.is_multicast()) return false;
        if (signature != 0x401B && signature != 0x601B) {
            return flags <= 1 && (signature != 0xA01B || scope != MulticastScope::link_local);
        }
        // An IPoIB group takes after the broadcast group of its partition.
        const Gid broadcast = broadcast_mgid(scope, mgid.prefix >> 16 & 0xFFFF);
        const Group* model = find(broadcast);
        return mgid == broadcast || (model != nullptr && agrees(inquiry, model->record, settings));
    }

    static std::size_t slot_of(const Group& group) {
        return std::size_t{group.record.get(&R::mlid).value()} - Lid::first_multicast.value();
    }

    /// With the MLID in its record if that is free, or else the lowest that is.
    Group* insert(Group group) {
        std::size_t slot = slot_of(group);
        if (slot >= mlid_taken_.size() || mlid_taken_[slot] != 0) {
            slot = static_cast<std::size_t>(std::find(mlid_taken_.begin(), mlid_taken_.end(), 0) -
                                            mlid_taken_.begin());
        }
        if (slot == mlid_taken_.size()) return nullptr;
        mlid_taken_[slot] = 1;
        group.record.set(&R::mlid, Lid{static_cast<u16>(Lid::first_multicast.value() + slot)});
        const Gid mgid = group.record.get(&R::mgid);
        return &(groups_[mgid] = std::move(group));
    }

    Group erase(std::map<Gid, Group>::iterator place) {
        mlid_taken_[slot_of(place->second)] = 0;
        return std::move(groups_.extract(place).mapped());
    }

    /// For a group with no full member: the others go, and the group too unless it is permanent.
    void tidy(Group& group) {
        group.members.clear();
        if (!group.is_permanent) erase(groups_.find(group.record.get(&R::mgid)));
    }

    void announce(u16 trap_number, const Group& group) {
        subnet_.announce(
            {trap_number, group.record.get(&R::mgid), nullptr, group.record.get(&R::p_key)});
    }

    /// Joins are not counted: a second one only adds its bits to the first.
    const Member& enrol(Group& group, const Member& joiner) {
        const auto [place, is_new] = group.members.try_emplace(joiner.port_gid.guid, joiner);
        Member& member = place->second;
        const bool was_full = !is_new && (member.state & full).any();
        member.state = member.state | joiner.state;
        if (!was_full && (member.state & full).any() && ++group.full_members == 1) {
            announce(trap::multicast_group_created, group);
        }
        return member;
    }

    /// Returns the state that is left. `group` may be gone afterwards.
    Flags<JoinState> withdraw(Group& group, Guid guid, Flags<JoinState> leaving) {
        const Flags<JoinState> held = group.members[guid].state;
        Flags<JoinState> left = held.without(leaving);
        const bool ceases = (held & full).any() && !(left & full).any();
        // OpenSM's test for the last full member overlooks those that only send.
        const std::size_t own = held.has(JoinState::full_member) ? 1 : 0;
        if (!left.has(JoinState::full_member) && group.full_members <= own) left = {};
        if (left.any()) group.members[guid].state = left;
        else group.members.erase(guid);
        if (ceases && --group.full_members == 0) {
            announce(trap::multicast_group_deleted, group);
            tidy(group);
        }
        return left;
    }

    Subnet& subnet_;
    std::map<Gid, Group> groups_;
    std::vector<u8> mlid_taken_;
    u32 assigned_ = 0;
};

}  // namespace ibwire::fake
