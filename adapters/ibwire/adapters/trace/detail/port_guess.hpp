// The local port of someone else's capture, which does not describe it.
#pragma once

#include <ibwire/client/transport.hpp>
#include <ibwire/ibwire.hpp>

#include <algorithm>
#include <map>

namespace ibwire::detail {

/// The port that asked the SA most, or else the one that sent most requests.
class PortGuess {
public:
    void add(const Message& message, Mad mad) {
        if (mad.dialect() == Dialect::omni_path) dialect_ = Dialect::omni_path;
        if (mad.is_response()) return learn_gids(mad);
        if (!message.source.lid.is_unicast() || mad.method() == Method::report) return;
        Seen& sender = ports_[message.source.lid];
        if (message.source.gid && !sender.gid) sender.gid = message.source.gid;
        ++sender.requests;
        if (!mad.sa()) return;
        ++sender.sa_requests;
        sender.sa = message.destination;
        const auto join =
            mad.method() == Method::set ? records<MCMemberRecord>(mad) : Table<MCMemberRecord>{};
        if (!join.empty() && !sender.gid) sender.gid = join[0].get(&MCMemberRecord::port_gid);
    }

    Port port() const {
        const auto busiest =
            std::max_element(ports_.begin(), ports_.end(), [](const auto& a, const auto& b) {
                return std::tie(a.second.sa_requests, a.second.requests) <
                       std::tie(b.second.sa_requests, b.second.requests);
            });
        const Seen seen = busiest != ports_.end() ? busiest->second : Seen{};
        const Gid gid = seen.gid.value_or(Gid{Gid::link_local_prefix, {}});
        std::vector keys{seen.sa.p_key};
        // Every Omni-Path port has this one, and libopamgt takes no other port for one.
        if (dialect_ == Dialect::omni_path && keys.front() != PKey::default_limited)
            keys.push_back(PKey::default_limited);
        return {.lid = seen.requests != 0 ? busiest->first : AnyLid{Lid::first_unicast},
                .guid = gid.guid,
                .prefix = gid.prefix,
                .sm_lid = seen.sa.lid,
                .sm_sl = seen.sa.sl,
                .p_keys = std::move(keys),
                .dialect = dialect_,
                .node_guid = gid.guid};
    }

    /// For a port that was described before a manager had configured it.
    Port completed(Port early) const {
        const auto has_asked = [](const auto& entry) { return entry.second.sa_requests != 0; };
        if (std::ranges::none_of(ports_, has_asked)) return early;
        const Port later = port();
        if (early.lid == Lid{}) early.lid = later.lid;
        early.sm_lid = later.sm_lid;
        early.sm_sl = later.sm_sl;
        return early;
    }

private:
    struct Seen {
        u64 requests = 0;
        u64 sa_requests = 0;
        Address sa{Lid::first_unicast};
        std::optional<Gid> gid;
    };

    template <class R>
    static Table<R> records(Mad mad) {
        if (!mad.carries(R::attribute)) return {};
        const Result<Table<R>> table = mad.table<R>();
        return table ? *table : Table<R>{};
    }

    void learn_gids(Mad reply) {
        for (const View<PathRecord> path : records<PathRecord>(reply)) {
            ports_[path.get(&PathRecord::slid)].gid = path.get(&PathRecord::sgid);
        }
        for (const View<NodeRecord> node : records<NodeRecord>(reply)) {
            std::optional<Gid>& gid = ports_[node.get(&NodeRecord::lid)].gid;
            if (!gid)
                gid = Gid{Gid::link_local_prefix,
                          node.get(&NodeRecord::node_info).get(&NodeInfo::port_guid)};
        }
    }

    std::map<AnyLid, Seen> ports_;
    Dialect dialect_ = Dialect::infiniband;
};

}  // namespace ibwire::detail
