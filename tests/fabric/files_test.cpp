// Topologies as text and as changes, and node name maps.
#include "fabrics.hpp"

#include <ibwire/fabric/node_names.hpp>
#include <ibwire/fabric/parse.hpp>
#include <ibwire/fabric/print.hpp>

#include <doctest/doctest.h>

#include <map>

using namespace ibwire;
using namespace ibwire::test;
using doctest::Contains;

namespace {

std::string printed(auto print, const auto&... what) {
    Output out;
    print(out, what...);
    return std::string{out.text()};
}

/// Hosts `h1` to `h3` and switches `s1` to `s3`, as far as `cables` names them: "h1.1-s1.2 ...".
/// A cable that ends with `!` is slow.
Topology wired(std::string_view cables) {
    TopologyBuilder builder;
    std::map<std::string, TopologyBuilder::Socket> nodes;
    const auto socket = [&](std::string_view end) {
        const std::string name{end.substr(0, 2)};
        const NodeType type = name[0] == 's' ? NodeType::switch_ : NodeType::channel_adapter;
        const Guid guid{static_cast<u64>(name[0] << 16 | name[1] << 8)};
        if (!nodes.contains(name)) nodes[name] = builder.add({type, name, 9, guid});
        return nodes[name][static_cast<unsigned>(end[3] - '0')];
    };
    for (std::size_t at = 0; at < cables.size(); at += 10) {
        const auto near = socket(cables.substr(at));
        builder.link(near, socket(cables.substr(at + 5)),
                     {cables[at + 9] == '!' ? LinkWidth::x1 : LinkWidth::x4});
    }
    return *builder.build();
}

std::string changed(std::string_view before, std::string_view after) {
    std::string text = printed(print_changes, wired(before), wired(after));
    std::erase(text, '"');
    return text;
}

}  // namespace

TEST_CASE("a topology's text reads back the same, with or without LIDs") {
    const Topology bare = *tangle().TopologyBuilder::build();
    CHECK(bare.home().lid == Lid{});
    for (const Topology& topology : {bare, static_cast<const Topology&>(*tangle().build())}) {
        const Topology again = *topology_from_text(printed(print_topology, topology));
        CHECK(outline(again) == outline(topology));
        CHECK(again.home().guid == topology.home().guid);
        CHECK(again.warnings().empty());
    }
}

TEST_CASE("a name cannot add a line or an address to the text") {
    Topology topology = wired("h1.1-s1.1 ");
    topology.rename(topology.nodes()[1], "x\" lid 7 4xSDR\n[2]\x1b\xff\u00e9");
    const Topology again = *topology_from_text(printed(print_topology, topology));
    CHECK(again.nodes()[0].name == "x\" lid 7 4xSDR [2]  \u00e9");
    CHECK(again.highest_lid() == Lid{});
    CHECK(again.home().link.speed == LinkSpeed::edr);
}

TEST_CASE("changes tell what came, went, moved and slowed") {
    const std::string base = "h1.1-s1.1 h2.1-s2.1 s1.5-s2.5 ";
    CHECK(changed(base, "s2.5-s1.5 s2.1-h2.1 h1.1-s1.1 ") == "");
    CHECK(changed(base, "h1.1-s1.1 h3.1-s2.1 s1.5-s2.5 ") ==
          "node came: CA h3 0x0000000000683300\n"
          "node went: CA h2 0x0000000000683200\n"
          "cable came: port 1 of h3 - port 1 of s2, 4xEDR\n"
          "cable went: port 1 of h2 - port 1 of s2, 4xEDR\n");
    CHECK(changed(base, "h1.1-s2.1 h2.1-s1.1 s1.5-s2.5 ") ==
          "cable moved: port 1 of h1 - port 1 of s2, 4xEDR; was on port 1 of s1\n"
          "cable moved: port 1 of h2 - port 1 of s1, 4xEDR; was on port 1 of s2\n");
    CHECK(changed(base, "h1.1-s1.1!h2.1-s2.1 s1.6-s2.5 ") ==
          "cable moved: port 5 of s2 - port 6 of s1, 4xEDR; was on port 5 of s1\n"
          "cable slowed: port 1 of h1 - port 1 of s1, 1xEDR; was 4xEDR\n");
    CHECK(changed(base, "h1.2-s1.1 h2.1-s2.1 s1.5-s2.5 ") ==
          "cable moved: port 1 of s1 - port 2 of h1, 4xEDR; was on port 1 of h1\n");
    CHECK(changed("h1.1-s1.1!", "h1.1-s1.1 ") == "");
    CHECK(changed(base + "s1.6-s2.6 ", base) == "cable went: port 6 of s1 - port 6 of s2, 4xEDR\n");
}

TEST_CASE("hosts that are cabled alike share a box, under a range of names") {
    const std::string graph = printed(
        print_topology_dot, *fake::fat_tree({.leaves = 2, .spines = 1, .hosts_per_leaf = 12}));
    CHECK(graph.c_str() == Contains("\"12 hosts\\nnode[0-11]\""));
    CHECK(graph.c_str() == Contains("\"12 hosts\\nnode[12-23]\""));
    const std::string mixed = printed(print_topology_dot, wired("h1.1-s1.1 h2.1-s1.2!h3.1-s1.3 "));
    CHECK(mixed.c_str() == Contains("\"2 hosts\\nh[1,3]\""));
    CHECK(mixed.c_str() == Contains("label=\"1 x 1xEDR\""));
}

TEST_CASE("a node name map is read as people write it") {
    const auto name = [](std::string_view text) -> std::string {
        const Result<NodeNames> names = NodeNames::parse(text);
        if (!names) return names.error().message;
        const std::string* found = names->find(Guid{0x0002'C903'007B'78B0});
        return found != nullptr ? *found : "nothing";
    };
    for (const char* text :
         {"0x0002c903007b78b0 \"leaf 7\"", "# rack 2\n\n  0X2C903007B78B0\t\"leaf 7\" # spare\r\n",
          "\uFEFF0002c903007b78b0 leaf 7  # no quotes\r", "0002:c903:007b:78b0\"leaf 7\"",
          "0x2c903007b78b0\u00A0\u201Cleaf 7\u201D",
          "783964683598000 leaf 7\n0x2c903007b78b0 later"}) {
        CHECK(name(text) == "leaf 7");
    }
    CHECK(name("0x2c903007b78b0 \"rack #2\"") == "rack #2");
    CHECK(name("0x2c903007b78b0\n0x1 \"other\"") == "nothing");
    CHECK(name("\nGUID name") == "line 2: \"GUID\" is no GUID; a comment starts with #");
    CHECK(name("0x2c903007b78b0 \"lea") == "line 1: the name has no closing quote");
    CHECK(name({"0\0x\0", 4}).c_str() == Contains("UTF-16"));
}

TEST_CASE("the fake cuts a name that is too long for the wire") {
    Topology topology = wired("h1.1-s1.1 ");
    NodeNames::parse("0x733100 " + std::string(70, 'x'))->apply(topology);
    Client client{FakeSa{*fake::Fabric::from(topology)}.connect()};
    for (const DiscoverBy by : {DiscoverBy::route, DiscoverBy::sa}) {
        CHECK(names(discover(client, {by})->topology) == "h1 " + std::string(64, 'x') + " ");
    }
}
