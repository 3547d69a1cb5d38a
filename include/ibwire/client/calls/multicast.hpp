// Multicast groups: joining, creating, leaving and listing them.
#pragma once

#include <ibwire/client/calls/sa.hpp>
#include <ibwire/client/client.hpp>
#include <ibwire/core/detail/config.hpp>
#include <ibwire/ib/multicast.hpp>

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
IBWIRE_INLINE Call<MCMemberRecord, Value<MCMemberRecord>> join(const Membership& member);

/// Creates and joins a group, with defaults for what a new one needs and `member` leaves out.
IBWIRE_INLINE Call<MCMemberRecord, Value<MCMemberRecord>> create(Membership member);

/// Joins first, because a group that exists would refuse `create` where its defaults differ.
/// On Omni-Path a new group is in the port's first partition other than that of management, unless
/// `member` names one. Only this call takes a zero MGID there, and chooses one itself.
IBWIRE_INLINE Result<Value<MCMemberRecord>> create_or_join(Client& client,
                                                           const Membership& member);

/// Gives up the join state that `member` names. The SA does not count joins, so it does so for
/// every process on the port.
IBWIRE_INLINE Call<MCMemberRecord, void> leave(const Membership& member);

/// Gives up every join state that the port holds, whichever `member` names.
IBWIRE_INLINE Result<> leave_wholly(Client& client, Membership member);

/// The MLID of a group, or `sa_status::no_records`.
IBWIRE_INLINE Call<MCMemberRecord, Lid> mlid_of(Gid mgid);

/// A port that has joined a group.
struct Member {
    Gid port_gid;
    Flags<JoinState> state;
};

/// A group, as `list` gives it.
struct Group {
    Value<MCMemberRecord> record;
    std::vector<Member> members;  ///< By GID. OpenSM names them only to a client with its SM_Key.
};

/// The groups that match, by MGID, empty ones too.
IBWIRE_INLINE Result<std::vector<Group>> list(Client& client, const Membership& filter = {});

}  // namespace ibwire::multicast

#ifndef IBWIRE_COMPILED
#include <ibwire/client/calls/detail/multicast.ipp>
#endif
