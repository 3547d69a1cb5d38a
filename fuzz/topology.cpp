// Topology files, and the fabric that comes of them.
#include "checks.hpp"

#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/client/calls/sa.hpp>
#include <ibwire/client/client.hpp>

using namespace ibwire;
using namespace ibwire::fuzz;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const std::string text(data, data + size);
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
    return 0;
}
