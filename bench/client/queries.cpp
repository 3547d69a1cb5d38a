// The client against libibmad, on one OpenSM over ibsim. The two take turns.
#include "report.hpp"

#include <ibwire/adapters/umad.hpp>
#include <ibwire/client.hpp>

#include <infiniband/mad.h>

using namespace ibwire;

namespace {

char device[] = "ibsim0";  // By name, so that it is never a real one.

void require(bool held) {
    if (!held) std::abort();
}

enum class Way { pipelined, blocking, counters };

struct Work {
    Lid sm_lid;
    Lid source;
    std::vector<Lid> hosts;
};

Work survey(Client client) {
    const Port port = *client.port();
    const auto query = Query<NodeRecord>{}.set(&NodeRecord::node_info, &NodeInfo::node_type,
                                               NodeType::channel_adapter);
    const auto nodes = client.call(sa::get_table(query));
    Work work{port.sm_lid, port.lid, {}};
    for (const View<NodeRecord> node : *nodes) work.hosts.push_back(node.get(&NodeRecord::lid));
    return work;
}

void ours(Client& client, Way way, const Work& work) {
    const auto all_of = [&](auto call_for) {
        std::vector<decltype(call_for(Lid{}))> calls;
        calls.reserve(work.hosts.size());
        for (const Lid host : work.hosts) calls.push_back(call_for(host));
        for (const auto& result : client.call_all(calls)) require(result.has_value());
    };
    if (way == Way::pipelined) return all_of([&](Lid host) { return sa::path(work.source, host); });
    if (way == Way::counters)
        return all_of([](Lid host) { return perf::get<PortCounters>(host, 1); });
    for (const Lid host : work.hosts) {
        require(client.call(sa::path(work.source, host))->get(&PathRecord::dlid) == host);
    }
}

/// libibmad has only blocking calls. The requests are the same as ours.
void theirs(const ibmad_port* port, Way way, const Work& work) {
    for (const Lid host : work.hosts) {
        std::array<u8, 1024> buffer{};
        ib_portid_t to{};
        if (way == Way::counters) {
            to.lid = host.value();
            require(pma_query_via(buffer.data(), &to, 1, 0, IB_GSI_PORT_COUNTERS, port) != nullptr);
            continue;
        }
        const auto query = sa::between(work.source, host).set(&PathRecord::numb_path, 1);
        std::memcpy(buffer.data(), query.record().bytes().data(), PathRecord::wire_size);
        ib_sa_call_t call{};
        call.attrid = IB_SA_ATTR_PATHRECORD;
        call.method = IB_MAD_METHOD_GET;
        call.mask = query.component_mask();
        to.lid = work.sm_lid.value();
        require(sa_rpc_call(port, buffer.data(), &to, &call, 0) != nullptr);
        require(mad_get_field(buffer.data(), 0, IB_SA_PR_DLID_F) == host.value());
    }
}

/// Each opens the port for itself, since ibsim gives a class's replies to its latest agent.
void compare(const std::string& title, Way way, double target, const Work& work) {
    double our_best = 1e9;
    double their_best = 1e9;
    for (int round = 0; round < 7; ++round) {
        {
            Client client{*Umad::open({.device = device})};
            our_best =
                std::min(our_best, bench::best_wall_seconds(2, [&] { ours(client, way, work); }));
        }
        std::array<int, 2> classes{IB_SA_CLASS, IB_PERFORMANCE_CLASS};
        ibmad_port* const port = mad_rpc_open_port(device, 0, classes.data(), classes.size());
        require(port != nullptr);
        their_best =
            std::min(their_best, bench::best_wall_seconds(2, [&] { theirs(port, way, work); }));
        mad_rpc_close_port(port);
    }
    const std::string count = std::to_string(work.hosts.size());
    bench::row(count + ' ' + title, "s", our_best, "libibmad", their_best, target);
}

}  // namespace

int main() {
    const Work work = survey(Client{*Umad::open({.device = device})});
    compare("path queries, pipelined", Way::pipelined, 3, work);
    compare("path queries, blocking", Way::blocking, 1, work);
    compare("ports' counters", Way::counters, 3, work);
}
