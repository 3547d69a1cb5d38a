// Joins a multicast group, lists all groups, and leaves. Members are listed if an SM_Key is given.
#include <ibwire/adapters/umad.hpp>
#include <ibwire/client.hpp>

#include <iostream>

using namespace ibwire;

Result<> visit(Gid mgid, u64 sm_key) {
    Result<Umad> umad = Umad::open();
    if (!umad) return umad.error();
    Client client{*umad, {.sm_key = sm_key}};
    const auto member = multicast::membership(mgid, umad->local_port().gid());

    const auto joined = multicast::create_or_join(client, member);
    if (!joined) return joined.error();
    std::cout << "joined " << mgid << " with MLID " << joined->get(&MCMemberRecord::mlid) << '\n';

    if (const auto groups = multicast::list(client)) {
        for (const multicast::Group& group : *groups) {
            std::cout << group.record.get(&MCMemberRecord::mgid) << '\n';
            for (const auto& each : group.members) std::cout << "  " << each.port_gid << '\n';
        }
    } else {
        std::cerr << groups.error().message << '\n';
    }
    return client.call(multicast::leave(member));
}

int main(int argc, char** argv) {
    const std::optional<Gid> mgid = Gid::parse(argc > 1 ? argv[1] : "");
    const std::optional<u64> sm_key = parse_number(argc > 2 ? argv[2] : "0");
    if (!mgid || !sm_key) return std::cerr << "usage: multicast MGID [SM_KEY]\n", 2;
    const Result<> done = visit(*mgid, *sm_key);
    if (!done) std::cerr << done.error().message << '\n';
    return done ? 0 : 1;
}
