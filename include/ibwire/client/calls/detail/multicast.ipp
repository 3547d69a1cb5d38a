#pragma once

#include <ibwire/client/calls/multicast.hpp>

#include <algorithm>
#include <set>

namespace ibwire::detail {

/// How an SA refuses to end a membership that does not exist: OpenSM's way, and opa-fm's.
constexpr bool means_no_member(Status status) {
    return status == sa_status::invalid_request || status == sa_status::invalid_gid;
}

inline Result<> read_leaving(const Reply& reply) {
    const Result<> left = read_removal<sa_status::invalid_request>(reply);
    return left ? left : read_removal<sa_status::invalid_gid>(reply);
}

/// Omni-Path's default partition is for management, and has no groups. So a new one goes into the
/// first other partition of the port, if there is one.
inline PKey partition_for_groups(const Port& port) {
    const auto found = std::ranges::find_if(port.p_keys, [](PKey held) {
        return held.is_valid() && held.as_full() != PKey::default_full;
    });
    return found != port.p_keys.end() ? found->as_full() : PKey::default_full;
}

/// With what opa-fm does not choose by itself: a partition and, if it is zero, an MGID. That has
/// the P_Key, the first number that no group has, and the port's GUID. It has no signature, since
/// that of assigned MGIDs is the SA's alone.
inline Result<multicast::Membership> creator_on_omni_path(Client& client,
                                                          multicast::Membership member) {
    using R = MCMemberRecord;
    const Result<Port> port = client.port();
    if (!port) return port.error();
    if (!member.selects(&R::p_key)) member.set(&R::p_key, partition_for_groups(*port));
    if (!member.record().get(&R::mgid).is_zero()) return member;

    const Result<Records<R>> groups = client.call(sa::get_table<R>());
    if (!groups) return groups.error();
    std::set<Gid> taken;
    for (const View<R> group : *groups) taken.insert(group.get(&R::mgid));
    const u64 scope =
        member.selects(&R::scope) ? static_cast<u8>(member.record().get(&R::scope)) : 2;
    const u64 p_key = member.record().get(&R::p_key).value();
    Gid mgid{(0xFF10 | scope) << 48 | p_key << 16, port->guid};
    while (taken.contains(mgid)) ++mgid.prefix;
    return member.set(&R::mgid, mgid);
}

/// Leaves, and yields the join states that the SA says the port still has.
inline Result<Flags<JoinState>> read_states_left(const Reply& reply) {
    if (const Result<> left = read_leaving(reply); !left) return left.error();
    // A refusal, which may be that of a second attempt, holds the request's own record.
    const auto record = view<MCMemberRecord>(reply.mad.payload());
    return record ? record->get(&MCMemberRecord::join_state) : JoinState::full_member;
}

/// `rows` are the records of groups and of their members, in any order and perhaps repeated.
inline std::vector<multicast::Group> groups_of(std::vector<Value<MCMemberRecord>> rows) {
    using R = MCMemberRecord;
    std::sort(rows.begin(), rows.end(), [](const Value<R>& a, const Value<R>& b) {
        return std::pair{a.get(&R::mgid), a.get(&R::port_gid)} <
               std::pair{b.get(&R::mgid), b.get(&R::port_gid)};
    });
    std::vector<multicast::Group> groups;
    for (Value<R>& row : rows) {
        const multicast::Member member{row.get(&R::port_gid), row.get(&R::join_state)};
        if (groups.empty() || groups.back().record.get(&R::mgid) != row.get(&R::mgid)) {
            row.set(&R::port_gid, Gid{}).set(&R::join_state, Flags<JoinState>{});
            groups.push_back({row.set(&R::proxy_join, false), {}});
        }
        std::vector<multicast::Member>& members = groups.back().members;
        const Gid last = members.empty() ? Gid{} : members.back().port_gid;
        if (member.port_gid != last) members.push_back(member);
    }
    return groups;
}

}  // namespace ibwire::detail

namespace ibwire::multicast {

IBWIRE_INLINE Call<MCMemberRecord, Value<MCMemberRecord>> join(const Membership& member) {
    auto call = sa::set(member);
    if (!member.record().get(&MCMemberRecord::mgid).is_zero()) return call;
    // Each request for an assigned MGID makes another group.
    call.repeatable = false;
    // opa-fm makes a group whose MGID stays zero, and aborts on it in a later sweep.
    call.for_omni_path.refusal =
        "an Omni-Path SA assigns no MGID: name one, or let create_or_join choose it";
    return call;
}

IBWIRE_INLINE Call<MCMemberRecord, Value<MCMemberRecord>> create(Membership member) {
    using R = MCMemberRecord;
    if (!member.selects(&R::q_key)) member.set(&R::q_key, default_q_key);
    if (!member.selects(&R::p_key)) member.set(&R::p_key, PKey::default_full);
    if (!member.selects(&R::sl)) member.set(&R::sl, 0);
    if (!member.selects(&R::flow_label)) member.set(&R::flow_label, 0);
    if (!member.selects(&R::t_class)) member.set(&R::t_class, 0);
    return join(member);
}

IBWIRE_INLINE Result<Value<MCMemberRecord>> create_or_join(Client& client,
                                                           const Membership& member) {
    using R = MCMemberRecord;
    const bool omni_path = client.dialect() == Dialect::omni_path;
    if (!member.record().get(&R::mgid).is_zero()) {
        // opa-fm has no status of its own for a group that is missing.
        const Status missing =
            omni_path ? sa_status::invalid_request : sa_status::insufficient_components;
        Result<Value<R>> joined = client.call(join(member));
        if (joined || joined.error().status != missing) return joined;
    }
    if (!omni_path) return client.call(create(member));
    const Result<Membership> creator = detail::creator_on_omni_path(client, member);
    if (!creator) return creator.error();
    return client.call(create(*creator));
}

IBWIRE_INLINE Call<MCMemberRecord, void> leave(const Membership& member) {
    return sa::request(Method::delete_, member, detail::read_leaving);
}

// The SA refuses a state that the port lacks, and tells its states only to a trusted client. So
// each is tried, until a reply says that none is left.
IBWIRE_INLINE Result<> leave_wholly(Client& client, Membership member) {
    Result<> outcome = success();
    bool has_left = false;
    for (const Name& state : names_of(JoinState{})) {
        if (!member.try_set(&MCMemberRecord::join_state, static_cast<JoinState>(state.code))) break;
        const auto left =
            client.call(sa::request(Method::delete_, member, detail::read_states_left));
        if (left && !left->any()) return success();
        if (left) has_left = true;
        else if (detail::means_no_member(left.error().status)) outcome = left.error();
        else return left.error();
    }
    return has_left ? success() : outcome;
}

IBWIRE_INLINE Call<MCMemberRecord, Lid> mlid_of(Gid mgid) {
    constexpr auto read = [](const Reply& reply) -> Result<Lid> {
        const Result<Table<MCMemberRecord>> rows = reply.mad.table<MCMemberRecord>();
        if (!rows) return rows.error();
        if (rows->empty()) return Error::remote("no such group", sa_status::no_records);
        return (*rows)[0].get(&MCMemberRecord::mlid);
    };
    const auto query = Membership{}.set(&MCMemberRecord::mgid, mgid);
    return sa::request(Method::get_table, query, +read).with_key(0);  // See `list`.
}

// With an SM_Key the SA gives a record for each member, and so none for an empty group; without it,
// one for each group. So both are asked for. opa-fm names one member of each group, and all only
// when it is asked for that group.
IBWIRE_INLINE Result<std::vector<Group>> list(Client& client, const Membership& filter) {
    using R = MCMemberRecord;
    const bool by_member = filter.selects(&R::port_gid) || filter.selects(&R::join_state);
    const bool omni_path = client.dialect() == Dialect::omni_path;
    std::vector<Value<R>> rows;
    const auto add = [&](const Call<R, Records<R>>& call) -> Result<> {
        const Result<Records<R>> table = client.call(call);
        if (!table) return table.error();
        for (const View<R> row : *table) rows.emplace_back(row);
        return success();
    };
    const auto call = sa::get_table(filter);
    Result<> added = add(call);
    if (added && client.options().sm_key != 0 && !omni_path && !by_member)
        added = add(call.with_key(0));
    const bool by_group = omni_path && !filter.selects(&R::mgid);
    for (std::size_t i = 0, groups = by_group ? rows.size() : 0; added && i < groups; ++i)
        added = add(sa::get_table(Membership{filter}.set(&R::mgid, rows[i].get(&R::mgid))));
    if (!added) return added.error();
    return detail::groups_of(std::move(rows));
}

}  // namespace ibwire::multicast
