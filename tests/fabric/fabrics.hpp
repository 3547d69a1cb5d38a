// Fabrics for the tests, and a port whose replies a test can watch and change.
#pragma once

#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/fabric/capture.hpp>
#include <ibwire/fabric/discover.hpp>

#include <set>

namespace ibwire::test {

/// A ring with parallel cables and one that comes back, a host on two switches, a router, LMC, and
/// every speed.
inline fake::Builder tangle() {
    fake::Builder builder;
    const auto home = builder.add_host("home");
    const std::array ring{
        builder.add_switch("a", 12), builder.add_switch("b", 8),
        builder.add(
            {.type = NodeType::switch_, .name = "c", .port_count = 8, .enhanced_port0 = true}),
        builder.add_switch("d", 8)};
    builder.link(home, ring[0], {.speed = LinkSpeed::xdr});
    builder.link(ring[0], ring[1], {.speed = LinkSpeed::fdr10});
    builder.link(ring[0], ring[1], {.speed = LinkSpeed::qdr});
    builder.link(ring[1], ring[2], {LinkWidth::x2, LinkSpeed::hdr});
    builder.link(ring[2], ring[3], {LinkWidth::x12, LinkSpeed::ddr});
    builder.link(ring[3], ring[0], {.speed = LinkSpeed::ndr});
    builder.link(ring[2], ring[2], {LinkWidth::x1, LinkSpeed::sdr});
    const auto dual = builder.add_host("dual", 3);
    builder.link(dual[1], ring[1], {.speed = LinkSpeed::fdr});
    builder.link(dual[3], ring[3]);
    builder.identify(dual[3], {.lid = Lid{40}, .lmc = 2});
    builder.link(builder.add({NodeType::router, "gateway"}), ring[2]);
    return builder;
}

/// A line for each node, end port and end of a cable.
inline std::set<std::string> outline(const Topology& topology) {
    std::set<std::string> lines;
    for (const NodePort& port : topology.ports()) {
        const Node& node = topology.node_of(port);
        lines.insert(node.name + " " + to_string(node.guid) + " " + to_string(node.type) + " " +
                     std::to_string(node.port_count) + (node.enhanced_port0 ? " enhanced" : ""));
        if (port.is_end_port()) {
            lines.insert(topology.label(port) + " " + to_string(port.guid) + " " +
                         to_string(port.lid) + "/" + std::to_string(port.lmc));
        }
        if (const NodePort* peer = topology.peer_of(port)) {
            lines.insert(topology.label(port) + " " + to_string(port.link) + " " +
                         topology.label(*peer));
        }
    }
    return lines;
}

/// Sorted, with a space after each.
inline std::string names(const Topology& topology) {
    std::multiset<std::string> sorted;
    for (const Node& node : topology.nodes()) sorted.insert(node.name + ' ');
    std::string text;
    for (const std::string& name : sorted) text += name;
    return text;
}

/// A line for each place that was not reached.
inline std::string gaps(const Discovery& found) {
    std::string text;
    for (const Unreached& each : found.unreached) text += each.message(found.topology) + '\n';
    return text;
}

/// Captures what arrives, after `tamper` has seen it.
struct Tap : FakePort {
    explicit Tap(FakePort port) : FakePort{std::move(port)} {}

    Result<std::optional<Received>> receive(Duration timeout) {
        std::optional<Received> received = *FakePort::receive(timeout);
        if (!received || received->timed_out) return received;
        reply.assign(received->from, received->mad);
        if (tamper) tamper(reply);
        captured.add({0, 0, reply.peer, {port()->lid}, reply.bytes, {}});
        return std::optional{Received{reply.peer, reply.bytes}};
    }

    std::function<void(OwnedMessage&)> tamper;
    CapturedSweep captured;
    OwnedMessage reply;
};

}  // namespace ibwire::test
