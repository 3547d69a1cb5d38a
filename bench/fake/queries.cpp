// One measurement of the SA through the client, for fake_bench.py. It prints seconds.
//
//     queries first|paths|lids|guids|all-paths|forwarding|tables TOPOLOGY
//     queries paths ibsim0
#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/adapters/umad.hpp>
#include <ibwire/client/client.hpp>
#include <ibwire/client/paths.hpp>
#include <ibwire/ib/port.hpp>
#include <ibwire/ib/switch.hpp>

#include <iostream>
#include <random>

namespace {

using namespace ibwire;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

template <class T>
T must(Result<T> result) {
    if (!result) std::exit((std::cerr << result.error().message << '\n', 1));
    return *std::move(result);
}

/// Of one call of `work`: the best of ten rounds that take a fifth of a second each.
double seconds_each(auto work) {
    double best = 1e9;
    for (int round = 0; round < 10; ++round) {
        const Clock::time_point start = Clock::now();
        double calls = 0;
        for (; Clock::now() - start < Seconds{0.2}; calls += 100) {
            for (int i = 0; i < 100; ++i) work();
        }
        best = std::min(best, Seconds{Clock::now() - start}.count() / calls);
    }
    return best;
}

double measure(Client& client, std::string_view what) {
    const auto node_at = [](Lid lid) {
        return sa::get(Query<NodeRecord>{}.set(&NodeRecord::lid, lid));
    };
    if (what == "first") return must(client.call(node_at(must(client.port()).lid))), 0;
    if (what == "all-paths") {
        const Clock::time_point start = Clock::now();
        const auto all = client.call(sa::get_table<PathRecord>());
        if (all || all.error().status != sa_status::no_resources) std::abort();
        return Seconds{Clock::now() - start}.count();
    }

    if (what == "forwarding") {
        const Clock::time_point start = Clock::now();
        must(client.call(sa::get_table<LinearForwardingTableRecord>()));
        return Seconds{Clock::now() - start}.count();
    }

    std::vector<Lid> lids;
    std::vector<Guid> guids;
    for (const auto nodes = must(client.call(sa::get_table<NodeRecord>()));
         const auto node : nodes) {
        lids.push_back(node.get(&NodeRecord::lid));
        guids.push_back(node.get(&NodeRecord::node_info).get(&NodeInfo::port_guid));
    }
    auto pick = [random = std::mt19937{1}](const auto& all) mutable {
        return all[u64{random()} * all.size() >> 32];
    };
    if (what == "lids") return seconds_each([&] { must(client.call(node_at(pick(lids)))); });
    if (what == "guids") {
        return seconds_each([&] {
            must(client.call(sa::get(Query<NodeRecord>{}.set(&NodeRecord::node_info,
                                                             &NodeInfo::port_guid, pick(guids)))));
        });
    }
    if (what == "tables") {  // For the memory that every route and the largest tables take.
        for (const Lid lid : lids) must(client.call(sa::path(lids[0], lid)));
        must(client.call(sa::get_table<PortInfoRecord>()));
        must(client.call(sa::get_table<LinkRecord>()));
        return 0;
    }
    return seconds_each([&] { must(client.call(sa::path(pick(lids), pick(lids)))); });
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    const std::string where = argv[2];
    Client client = where == "ibsim0" ? Client{must(Umad::open({.device = where}))}
                                      : Client{must(FakeSa::load(where)).connect()};
    std::cout << measure(client, argv[1]) << '\n';
}
