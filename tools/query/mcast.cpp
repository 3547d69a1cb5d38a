#include "common/command.hpp"
#include "query/link.hpp"
#include "query/results.hpp"

#include <ibwire/client/calls/multicast.hpp>
#include <ibwire/client/untyped.hpp>
#include <ibwire/core/escape.hpp>

#include <deque>

namespace ibwire::tool {
namespace {

using R = MCMemberRecord;
using multicast::Membership;

constexpr u64 group_columns = mask(&R::mlid) | mask(&R::q_key) | mask(&R::p_key) | mask(&R::mtu) |
                              mask(&R::rate) | mask(&R::sl);

using Work = std::function<int(Client&, const Membership&, const Results&)>;

/// Reads the fields, and the MGID if there is one, and gives `work` the query that they make.
int run(const McastOptions& options, const std::optional<std::string>& mgid, const Work& work) {
    std::vector<std::string> assignments = options.assignments;
    if (mgid) assignments.push_back("mgid=" + *mgid);
    const Result<UntypedQuery> parsed = parse_query(info<R>, assignments);
    if (!parsed) return fail(exit_usage, parsed.error().message);
    Result<Results> results = Results::of(info<R>, options);
    if (!results) return fail(exit_usage, results.error().message);
    results->also_show(group_columns);

    Membership query{*view<R>(parsed->record), parsed->component_mask};
    if (const Gid group = view<R>(parsed->record)->get(&R::mgid);
        mgid && group != Gid{} && !group.is_multicast())
        return fail(exit_usage,
                    in_quotes(*mgid) + " is no MGID: one starts with ff, as in ff12::7");

    Link link{options, Dialect::infiniband, true};
    if (mgid && !query.selects(&R::port_gid)) query.set(&R::port_gid, link.port().gid());
    return link.run([&](Client& client) { return work(client, query, *results); });
}

std::string members_in_json(const multicast::Group& group) {
    Output out;
    out << R"("members":[)";
    for (const multicast::Member& member : group.members) {
        if (&member != group.members.data()) out << ',';
        out << R"({"port_gid":")" << member.port_gid << R"(","join_state":")"
            << HexDigits{member.state.value(), 1} << "\"}";
    }
    return std::string{(out << ']').text()};
}

/// Whether a group without members is known to be empty. An opa-fm that has an SmKey hides them
/// all, and takes that key from nobody.
bool shows_members(Client& client, std::span<const multicast::Group> groups) {
    if (client.dialect() == Dialect::infiniband) return client.options().sm_key != 0;
    return std::ranges::any_of(groups, [](const auto& group) { return !group.members.empty(); });
}

/// The SA has one status for many refusals, so these add the usual causes.
std::string explained(const Error& error, Status status, std::string_view cause) {
    return error.message + (error.status == status ? "; " + std::string{cause} : "");
}

}  // namespace

int run_mcast_list(const McastOptions& options) {
    return run(
        options, std::nullopt,
        [&](Client& client, const Membership& filter, const Results& results) {
            const Result<std::vector<multicast::Group>> groups = multicast::list(client, filter);
            if (!groups)
                return fail(exit_failed, "cannot list the groups: " + groups.error().message);
            const bool trusted = shows_members(client, *groups);
            std::deque<Value<R>> memberships;
            std::vector<Results::Row> rows;
            for (const multicast::Group& group : *groups) {
                if (options.json || group.members.empty()) {
                    rows.push_back(
                        {group.record.bytes(), {}, trusted ? members_in_json(group) : ""});
                    continue;
                }
                for (const multicast::Member& member : group.members) {
                    Value<R>& row =
                        memberships.emplace_back(group.record).set(&R::port_gid, member.port_gid);
                    if (row.try_set(&R::join_state, member.state)) rows.push_back({row.bytes()});
                }
            }
            if (rows.empty() && !options.json) warn("no group matches");
            return results.print(rows, exit_done);
        });
}

int run_mcast_join(const McastOptions& options) {
    const std::string mgid = options.mgid == "new" ? "::" : options.mgid;
    return run(options, mgid, [&](Client& client, Membership member, const Results& results) {
        if (!member.selects(&R::join_state)) member.set(&R::join_state, JoinState::full_member);
        const Result<Value<R>> joined = options.no_create
                                            ? client.call(multicast::join(member))
                                            : multicast::create_or_join(client, member);
        if (joined) return results.print(std::array{Results::Row{joined->bytes()}}, exit_done);
        const std::string why =
            options.no_create && joined.error().status == sa_status::insufficient_components
                ? "there is no such group"
                : explained(joined.error(), sa_status::invalid_request,
                            "the fields must suit the group and the port, and only a full "
                            "member can create a group");
        return fail(exit_failed, "cannot join " + options.mgid + ": " + why);
    });
}

int run_mcast_leave(const McastOptions& options) {
    return run(options, options.mgid,
               [&](Client& client, const Membership& member, const Results& /*results*/) -> int {
                   const Result<> left = member.selects(&R::join_state)
                                             ? client.call(multicast::leave(member))
                                             : multicast::leave_wholly(client, member);
                   if (left) return exit_done;
                   return fail(
                       exit_failed,
                       "cannot leave " + options.mgid + ": " +
                           explained(left.error(), sa_status::invalid_request,
                                     "the port may not be a member, or have another join_state"));
               });
}

}  // namespace ibwire::tool
