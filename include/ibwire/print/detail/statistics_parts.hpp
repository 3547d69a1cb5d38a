// What the two forms of statistics share.
#pragma once

#include <ibwire/print/statistics.hpp>

namespace ibwire::detail {

inline std::string node_name(const Site& site, const SiteNames& names) {
    return names ? names(site) : std::string{};
}

inline std::string node_name(const Endpoint& end, const SiteNames& names) {
    return node_name(Site{end.address.lid, end.address.gid.value_or(Gid{}).guid}, names);
}

/// How many connections were set up, failed, or show neither.
struct ConnectionCounts {
    u64 established = 0, failed = 0, undecided = 0;

    explicit ConnectionCounts(const Statistics& all) {
        for (const Name& name : fate_names) {
            const auto fate = static_cast<Fate>(name.code);
            if (all.errors_only() && !is_failure(fate)) continue;
            (is_failure(fate)            ? failed
             : fate >= Fate::established ? established
                                         : undecided) += all.connections.count(fate);
        }
    }

    u64 total() const { return established + failed + undecided; }
};

inline std::vector<const Connection*> listed_connections(const Statistics& all) {
    std::vector<const Connection*> listed = all.connections.list();
    if (all.errors_only())
        std::erase_if(listed, [](const Connection* each) { return !is_failure(each->fate); });
    return listed;
}

}  // namespace ibwire::detail
