#pragma once

#include <ibwire/client/calls/multicast.hpp>

#include <algorithm>

namespace ibwire::detail {

/// Leaves, and yields the join states that the SA says the port still has.
inline Result<Flags<JoinState>> read_states_left(const Reply& reply) {
    if (const Result<> left = read_removal<sa_status::invalid_request>(reply); !left) {
        return left.error();
    }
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
    // Each request for an assigned MGID makes another group.
    call.repeatable = !member.record().get(&MCMemberRecord::mgid).is_zero();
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
    if (!member.record().get(&MCMemberRecord::mgid).is_zero()) {
        Result<Value<MCMemberRecord>> joined = client.call(join(member));
        if (joined || joined.error().status != sa_status::insufficient_components) return joined;
    }
    return client.call(create(member));
}

IBWIRE_INLINE Call<MCMemberRecord, void> leave(const Membership& member) {
    return sa::request(Method::delete_, member, read_removal<sa_status::invalid_request>);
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
        else if (left.error().status == sa_status::invalid_request) outcome = left.error();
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
// one for each group. So both are asked for.
IBWIRE_INLINE Result<std::vector<Group>> list(Client& client, const Membership& filter) {
    using R = MCMemberRecord;
    const bool by_member = filter.selects(&R::port_gid) || filter.selects(&R::join_state);
    const int tables = client.options().sm_key != 0 && !by_member ? 2 : 1;
    const auto call = sa::get_table(filter);
    std::vector<Value<R>> rows;
    for (int turn = 0; turn < tables; ++turn) {
        const Result<Records<R>> table = client.call(turn == 0 ? call : call.with_key(0));
        if (!table) return table.error();
        for (const View<R> row : *table) rows.emplace_back(row);
    }
    return detail::groups_of(std::move(rows));
}

}  // namespace ibwire::multicast
