// The multicast groups that exist, their MLIDs and their members.
#pragma once

#include <ibwire/adapters/fake/detail/sa/bounds.hpp>
#include <ibwire/adapters/fake/detail/sa/opa_defaults.hpp>
#include <ibwire/ib/multicast.hpp>

#include <map>

namespace ibwire::fake::detail {

/// The states that keep a group alive.
inline constexpr auto full_states =
    Flags{JoinState::full_member} | JoinState::send_only_full_member;

constexpr MulticastScope scope_of(Gid mgid) {
    return static_cast<MulticastScope>(mgid.prefix >> 48 & 0xF);
}

/// The first half of a transient MGID.
constexpr u64 mgid_prefix(MulticastScope scope, u64 signature, u64 rest) {
    return u64{0xFF1} << 52 | u64{static_cast<u8>(scope)} << 48 | signature << 32 | rest;
}

inline constexpr u16 ipv4_signature = 0x401B;
inline constexpr u16 ipv6_signature = 0x601B;
inline constexpr u16 sa_signature = 0xA01B;

constexpr Gid broadcast_mgid(MulticastScope scope, u16 p_key) {
    return {mgid_prefix(scope, ipv4_signature, u64{p_key} << 16), Guid{0xFFFF'FFFF}};
}

struct Member {
    Gid port_gid;
    MulticastScope scope{};
    Flags<JoinState> state;
    bool by_proxy = false;
    u64 turn = 0;  ///< Higher for one that joined later.

    static Member in(View<MCMemberRecord> record) {
        using R = MCMemberRecord;
        return {record.get(&R::port_gid), record.get(&R::scope), record.get(&R::join_state),
                record.get(&R::proxy_join)};
    }

    /// `record`, with this member in it.
    Value<MCMemberRecord> row(Value<MCMemberRecord> record) const {
        using R = MCMemberRecord;
        set_checked(record, &R::scope, scope);
        set_checked(record, &R::join_state, state);
        mark_exact(record);
        return record.set(&R::port_gid, port_gid).set(&R::proxy_join, by_proxy);
    }
};

struct Group {
    Value<MCMemberRecord> record;  ///< As its creator sent it, with the SA's choices filled in.
    std::map<Guid, Member> members = {};
    std::size_t full_members = 0;
    bool is_permanent = false;
    /// opa-fm keeps the groups of its configuration alive with a full member that is no port.
    bool has_placeholder = false;
    mutable std::vector<const NodePort*> tree = {};  ///< Empty until `Groups::tree_of` needs it.

    Gid mgid() const { return record.get(&MCMemberRecord::mgid); }
    PKey p_key() const { return record.get(&MCMemberRecord::p_key); }

    const Member* member(Guid port) const {
        const auto found = members.find(port);
        return found != members.end() ? &found->second : nullptr;
    }
};

class Groups {
    using R = MCMemberRecord;

public:
    /// Starts with the groups that the real manager makes for IPoIB.
    explicit Groups(Subnet& subnet) : subnet_{subnet}, by_mlid_(mlid_count(subnet)) {
        if (subnet.is_omni_path()) add_opa_fm_groups();
        else add_broadcast_group();
    }

    Groups(const Groups&) = delete;
    Groups& operator=(const Groups&) = delete;

    std::optional<Capacity> trunk_capacity;  ///< opa-fm's limit on a group, until a link changes.

    const std::map<Gid, Group>& all() const { return groups_; }

    Group* find(Gid mgid) {
        const auto found = groups_.find(mgid);
        return found != groups_.end() ? &found->second : nullptr;
    }

    const Group* find(Lid mlid) const {
        const std::size_t slot = std::size_t{mlid.value()} - Lid::first_multicast.value();
        return slot < by_mlid_.size() ? by_mlid_[slot] : nullptr;
    }

    /// The ports on the routes from a group's members to the first of them, in the fabric's order.
    /// They are kept, since every switch's table needs them.
    std::span<const NodePort* const> tree_of(const Group& group) const {
        std::vector<const NodePort*>& tree = group.tree;
        if (!tree.empty()) return tree;
        const NodePort* root = nullptr;
        for (const auto& [guid, member] : group.members) {
            const NodePort* port = subnet_.port(guid);
            if (port == nullptr) continue;
            tree.push_back(port->number == 0 ? port : subnet_.fabric().peer_of(*port));
            if (root == nullptr) root = port;
            for (const Hop hop : subnet_.routes().hops(*port, *root))
                tree.insert(tree.end(), {hop.entry, hop.exit});
        }
        std::erase(tree, nullptr);
        std::sort(tree.begin(), tree.end());
        tree.erase(std::unique(tree.begin(), tree.end()), tree.end());
        return tree;
    }

    /// Drops what was worked out from the links.
    void forget_links() {
        trunk_capacity.reset();
        for (const auto& [mgid, group] : groups_) group.tree.clear();
    }

    /// Makes a group that outlives its members, and joins the port that `record` names, if any.
    /// Fails only when no MLID is free.
    bool adopt(View<R> record) {
        const Group* old = find(record.get(&R::mgid));
        Group group = old != nullptr ? erase(*old) : Group{};
        group.record = Value<R>{record};
        group.is_permanent = true;
        Group* placed = insert(std::move(group));
        if (placed != nullptr && !record.get(&R::port_gid).is_zero()) {
            enrol(*placed, Member::in(record));
        }
        return placed != nullptr;
    }

    /// With the MLID in its record if that is free, or else the lowest that is. Null if none is.
    Group* insert(Group group) {
        std::size_t slot = slot_of(group);
        if (slot >= by_mlid_.size() || by_mlid_[slot] != nullptr) {
            slot = static_cast<std::size_t>(std::find(by_mlid_.begin(), by_mlid_.end(), nullptr) -
                                            by_mlid_.begin());
        }
        if (slot == by_mlid_.size()) return nullptr;
        group.record.set(&R::mlid, Lid{static_cast<u16>(Lid::first_multicast.value() + slot)});
        const Gid mgid = group.mgid();
        return by_mlid_[slot] = &(groups_[mgid] = std::move(group));
    }

    /// After the scope and the SA's signature: 48 bits of the prefix, and a little-endian count.
    Gid unused_mgid(MulticastScope scope) {
        const u64 prefix = subnet_.settings().prefix;
        Gid mgid{mgid_prefix(scope, sa_signature, prefix >> 32), {}};
        do {
            mgid.guid = Guid{prefix >> 16 << 48 | swap_bytes(assigned_++, 4) << 16};
        } while (groups_.contains(mgid));
        return mgid;
    }

    /// Joins are not counted: a second one only adds its bits to the first.
    const Member& enrol(Group& group, const Member& joiner) {
        const auto [place, is_new] = group.members.try_emplace(joiner.port_gid.guid, joiner);
        Member& member = place->second;
        if (is_new) member.turn = ++joins_;
        group.tree.clear();
        const bool was_full = !is_new && (member.state & full_states).any();
        member.state = member.state | joiner.state;
        if (!was_full && (member.state & full_states).any() && ++group.full_members == 1) {
            subnet_.announce({trap::multicast_group_created, group.mgid(), nullptr, group.p_key()});
        }
        return member;
    }

    /// Returns the state that the member is left with. `group` may be gone afterwards.
    Flags<JoinState> withdraw(Group& group, Guid port, Flags<JoinState> leaving) {
        const Flags<JoinState> held = group.members[port].state;
        Flags<JoinState> left = held.without(leaving);
        const bool ceases = (held & full_states).any() && !(left & full_states).any();
        // As on OpenSM, what is left goes too if no other port is a FullMember.
        const std::size_t own = held.has(JoinState::full_member) ? 1 : 0;
        if (!(left & full_states).any() && group.full_members <= own) left = {};
        if (left.any()) group.members[port].state = left;
        else group.members.erase(port);
        group.tree.clear();
        if (ceases && --group.full_members == 0) {
            subnet_.announce({trap::multicast_group_deleted, group.mgid(), nullptr, group.p_key()});
            dissolve(group);
        }
        return left;
    }

    /// The members go, and the group too unless it is permanent.
    void dissolve(Group& group) {
        group.members.clear();
        group.tree.clear();
        group.full_members = group.has_placeholder ? 1 : 0;
        if (!group.is_permanent) erase(group);
    }

    void dissolve_all() {
        for (auto next = groups_.begin(); next != groups_.end();) dissolve((next++)->second);
    }

    void evict(Guid port) {
        for (auto next = groups_.begin(); next != groups_.end();) {
            Group& group = (next++)->second;
            if (const Member* member = group.member(port)) withdraw(group, port, member->state);
        }
    }

private:
    static Value<R> ipoib_group(Gid mgid, PKey p_key, Rate rate) {
        Value<R> record;
        record.set(&R::mgid, mgid)
            .set(&R::p_key, p_key)
            .set(&R::scope, MulticastScope::link_local)
            .set(&R::join_state, JoinState::full_member);
        set_capacity(record, {rank_of(Mtu::bytes_2048), rank_of(rate)});
        return record;
    }

    void add_broadcast_group() {
        const Gid mgid = broadcast_mgid(MulticastScope::link_local, PKey::default_full.value());
        Value<R> record = ipoib_group(mgid, PKey::default_full, Rate::gbps_10);
        adopt(record.set(&R::q_key, 0x0B1B).set(&R::packet_life_time, subnet_timeout));
    }

    /// Broadcast, all nodes, all routers, and those of multicast listeners and DNS.
    void add_opa_fm_groups() {
        const auto add = [&](u16 signature, u64 number) {
            const u64 partition = u64{opa_fm::application_key.value()} << 16;
            const Gid mgid{mgid_prefix(MulticastScope::link_local, signature, partition),
                           Guid{number}};
            Group* const group = insert({ipoib_group(mgid, opa_fm::application_key, Rate::gbps_25)
                                             .set(&R::packet_life_time, opa_fm::longest_lifetime)
                                             .set(&R::hop_limit, 0xFF)});
            if (group == nullptr) return;
            group->is_permanent = group->has_placeholder = true;
            group->full_members = 1;
        };
        for (const u64 number : {1U, 0x16U, 0xFBU, 0xFFFF'FFFFU}) add(ipv4_signature, number);
        for (const u64 number : {1U, 2U, 0x16U, 0xFBU}) add(ipv6_signature, number);
    }

    static std::size_t mlid_count(const Subnet& subnet) {
        constexpr unsigned most = Lid::permissive.value() - Lid::first_multicast.value();
        return std::min<unsigned>(subnet.settings().multicast_lids, most);
    }

    static std::size_t slot_of(const Group& group) {
        return std::size_t{group.record.get(&R::mlid).value()} - Lid::first_multicast.value();
    }

    Group erase(const Group& group) {
        by_mlid_[slot_of(group)] = nullptr;
        return std::move(groups_.extract(group.mgid()).mapped());
    }

    Subnet& subnet_;
    std::map<Gid, Group> groups_;
    std::vector<Group*> by_mlid_;  ///< Into `groups_`. Null where the MLID is free.
    u32 assigned_ = 0;
    u64 joins_ = 0;
};

}  // namespace ibwire::fake::detail
