// Topology files, the fabric that comes of them, and its discovery.
#include "checks.hpp"

#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/client/calls/sa.hpp>
#include <ibwire/client/client.hpp>
#include <ibwire/fabric/discover.hpp>
#include <ibwire/fabric/node_names.hpp>
#include <ibwire/fabric/parse.hpp>
#include <ibwire/fabric/print.hpp>

using namespace ibwire;
using namespace ibwire::fuzz;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const std::string text(data, data + size);
    if (const Result<NodeNames> names = NodeNames::parse(text); !names)
        require_harmless_text(names.error().message);
    Result<fake::Fabric> fabric = fake::parse_topology(text);

    if (text.find_first_of(std::string_view{"\r\0", 2}) == std::string::npos) {
        std::string crlf;
        for (const char c : text) crlf.append(c == '\n' ? "\r" : "").push_back(c);
        const Result<fake::Fabric> same = fake::parse_topology(crlf);
        require(bool{same} == bool{fabric} &&
                    (!same || same->ports().size() == fabric->ports().size()),
                "CRLF changes nothing");
    }
    if (!fabric) return require_harmless_text(fabric.error().message), 0;
    for (const std::string& warning : fabric->warnings()) require_harmless_text(warning);

    std::size_t end_ports = 0;
    for (const fake::NodePort& port : fabric->ports()) {
        const fake::NodePort* peer = fabric->peer_of(port);
        require(peer == nullptr || fabric->peer_of(*peer) == &port, "a link has two ends");
        require(!port.is_end_port() || fabric->port(port.lid) == &port, "a LID names its port");
        end_ports += port.is_end_port() ? 1U : 0U;
    }
    const FakeSa sa{std::move(*fabric)};
    const auto nodes = Client{sa.connect()}.call(sa::get_table<NodeRecord>());
    require(nodes && !nodes->empty() && nodes->size() <= end_ports,
            "the SA lists the nodes that it reaches");

    // InfiniBand's records cannot show such a link as it is.
    for (const fake::NodePort& port : sa.fabric().ports()) {
        if (port.link.is_omni_path()) return 0;
    }
    Client client{sa.connect()};
    const Result<Discovery> found = discover(client, {DiscoverBy::sa});
    require(bool{found}, "the SA shows the fabric");
    for (const TopologyChange& change : changes(sa.fabric(), found->topology)) {
        // FDR10 passes for QDR on a node that cannot be asked.
        require(change.kind == TopologyChange::Kind::cable_slowed &&
                    change.before->link.speed == LinkSpeed::fdr10,
                "discovery finds the fabric as it is");
    }
    Output out;
    print_topology(out, found->topology);
    if (const Result<Topology> again = topology_from_text(out.text())) {
        require(changes(found->topology, *again).empty(), "its text reads back the same");
    }
    print_topology_dot(out, found->topology);
    return 0;
}
