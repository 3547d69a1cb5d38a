// Multicast groups: joining, creating, leaving and listing them.
#pragma once

#include <ibwire/client/calls/sa.hpp>
#include <ibwire/client/client.hpp>
#include <ibwire/ib/multicast.hpp>

#include <map>

namespace ibwire::multicast {

using Membership = Query<MCMemberRecord>;

/// The Q_Key of a new group, unless another is set: the one that librdmacm gives its own.
inline constexpr u32 default_q_key = 0x0123'4567;

/// A port in a group. Any field that is set later is something the group must have.
/// To `create`, a zero MGID means one that the SA assigns.
constexpr Membership membership(Gid mgid, Gid port_gid,
                                Flags<JoinState> state = JoinState::full_member) {
    Membership query;
    query.set(&MCMemberRecord::mgid, mgid).set(&MCMemberRecord::port_gid, port_gid);
    if (!query.try_set(&MCMemberRecord::join_state, state)) std::abort();  // No JoinState's bits.
    return query;
}

/// Joins a group that exists. Yields its record, with its MGID and MLID.
inline Call<MCMemberRecord, Value<MCMemberRecord>> join(const Membership& member) {
    auto call = sa::set(member);
    // Each request for an assigned MGID makes another group.
    call.repeatable = !member.record().get(&MCMemberRecord::mgid).is_zero();
    return call;
}

/// Creates and joins a group, with defaults for what a new one needs and `member` leaves out.
inline Call<MCMemberRecord, Value<MCMemberRecord>> create(Membership member) {
    using R = MCMemberRecord;
    if (!member.selects(&R::q_key)) member.set(&R::q_key, default_q_key);
    if (!member.selects(&R::p_key)) member.set(&R::p_key, PKey::default_full);
    if (!member.selects(&R::sl)) member.set(&R::sl, 0);
    if (!member.selects(&R::flow_label)) member.set(&R::flow_label, 0);
    if (!member.selects(&R::t_class)) member.set(&R::t_class, 0);
    return join(member);
}

/// Joins first, because a group that exists would refuse `create` where its defaults differ.
inline Result<Value<MCMemberRecord>> create_or_join(Client& client, const Membership& member) {
    if (!member.record().get(&MCMemberRecord::mgid).is_zero()) {
        Result<Value<MCMemberRecord>> joined = client.call(join(member));
        if (joined || joined.error().status != sa_status::insufficient_components) return joined;
    }
    return client.call(create(member));
}

/// The SA does not count joins, so this ends the membership for every process on the port.
inline Call<MCMemberRecord, void> leave(const Membership& member) {
    return sa::request(Method::delete_, member, read_removal<sa_status::invalid_request>);
}

/// The MLID of a group, or `sa_status::no_records`.
inline Call<MCMemberRecord, Lid> mlid_of(Gid mgid) {
    constexpr auto read = [](const Reply& reply) -> Result<Lid> {
        const Result<Table<MCMemberRecord>> rows = reply.mad.table<MCMemberRecord>();
        if (!rows) return rows.error();
        if (rows->empty()) return Error::remote("no such group", sa_status::no_records);
        return (*rows)[0].get(&MCMemberRecord::mlid);
    };
    const auto query = Membership{}.set(&MCMemberRecord::mgid, mgid);
    return sa::request(Method::get_table, query, +read).with_key(0);  // See `list`.
}

struct Member {
    Gid port_gid;
    Flags<JoinState> state;
};

struct Group {
    Value<MCMemberRecord> record;
    std::vector<Member> members;  ///< By GID. The SA names them only to a client with its SM_Key.
};

/// The groups that match, by MGID. With an SM_Key the SA gives a record for each member, and so
/// none for an empty group; without it, one for each group. So both are asked for.
inline Result<std::vector<Group>> list(Client& client, const Membership& filter = {}) {
    using R = MCMemberRecord;
    std::vector calls{sa::get_table(filter)};
    const bool by_member = filter.selects(&R::port_gid) || filter.selects(&R::join_state);
    if (client.options().sm_key != 0 && !by_member) calls.push_back(calls[0].with_key(0));

    std::map<Gid, std::pair<Value<R>, std::map<Gid, Flags<JoinState>>>> found;
    for (const Result<Records<R>>& rows : client.call_all(calls)) {
        if (!rows) return rows.error();
        for (const View<R> row : *rows) {
            auto& [record, members] = found[row.get(&R::mgid)];
            record = Value<R>{row};
            const Gid port_gid = row.get(&R::port_gid);
            if (!port_gid.is_zero()) members[port_gid] = row.get(&R::join_state);
        }
    }
    std::vector<Group> groups;
    for (auto& [mgid, each] : found) {
        each.first.set(&R::port_gid, Gid{}).set(&R::join_state, Flags<JoinState>{});
        groups.push_back({each.first.set(&R::proxy_join, false), {}});
        for (const auto& [gid, state] : each.second) groups.back().members.push_back({gid, state});
    }
    return groups;
}

}  // namespace ibwire::multicast
