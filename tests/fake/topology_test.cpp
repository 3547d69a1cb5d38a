#include <ibwire/adapters/fake/fabric.hpp>

#include <doctest/doctest.h>

#include <random>

using namespace ibwire;
using namespace ibwire::fake;

namespace {

const std::string discovered = R"(#
# Initiated from node 00000000000000a0 port 00000000000000a2

vendid=0x2c9
devid=0xd2f0
sysimgguid=0x55
switchguid=0x50(51)
Switch	8 "S-0000000000000050"		# "leaf #1 " enhanced port 0 lid 9 lmc 0
[1]	"H-00000000000000a0"[1](a1) 		# "two "ports"" lid 4 4xXDR
[2][ext 7]	"H-00000000000000a0"[2](a2) 		# "two "ports"" lid 6 2xHDR s=4 w=16 v=4
[8]	"R-00000000000000b0"[1](b1) 		# "gateway" lid 12 12xFDR10

vendid=0x2c9
devid=0x101b
caguid=0xa0
Ca	2 "H-00000000000000a0"		# "two "ports""
[1](a1) 	"S-0000000000000050"[1]		# lid 4 lmc 1 "leaf #1 " lid 9 4xXDR
[2](a2) 	"S-0000000000000050"[2][ext 7]		# lid 6 lmc 1 "leaf #1 " lid 9 2xHDR

rtguid=0xb0
Rt	1 "R-00000000000000b0"		# "gateway"
[1](b1) 	"S-0000000000000050"[8]		# lid 12 lmc 0 "leaf #1 " lid 9 12xFDR10
)";

const std::string listed =
    R"(CA     4  1 0x00000000000000a1 4x EDR - SW     9  1 0x0000000000000050 ( 'bob's - box' - 'leaf' )
SW     9  2 0x0000000000000050 1x DDR - CA     6  2 0x00000000000000a2 ( 'leaf' - 'bob's - box' )
SW     9 12 0x0000000000000050 4x ???                                    'leaf'
)";

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    REQUIRE(text.find(from) != std::string::npos);
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

/// A line for each end port and each end of a link, or the error.
std::string outline(const Result<Fabric>& fabric) {
    if (!fabric) return fabric.error().message;
    std::string text;
    for (const NodePort& port : fabric->ports()) {
        const NodePort* peer = fabric->peer_of(port);
        if (!port.is_end_port() && peer == nullptr) continue;
        text += fabric->node_of(port).name + "[" + std::to_string(port.number) + "]";
        if (port.is_end_port()) {
            text += " " + to_hex(port.guid.value()) + " " + to_string(port.lid) + "/" +
                    std::to_string(port.lmc);
        }
        if (peer != nullptr) {
            text += " " + to_string(port.link.width) + to_string(port.link.speed) + " >" +
                    std::to_string(peer->number);
        }
        text += '\n';
    }
    for (const std::string& warning : fabric->warnings()) text += warning + '\n';
    return text;
}

std::string outline(std::string_view text) { return outline(parse_topology(text)); }

using doctest::Contains;

}  // namespace

TEST_CASE("the default form gives nodes, addresses and links") {
    CHECK(outline(discovered) == R"(leaf #1 [0] 0x51 9/0
leaf #1 [1] 4xXDR >1
leaf #1 [2] 2xHDR >2
leaf #1 [8] 12xFDR10 >1
two "ports"[1] 0xa1 4/1 4xXDR >1
two "ports"[2] 0xa2 6/1 2xHDR >2
gateway[1] 0xb1 12/0 12xFDR10 >8
)");
    const Fabric fabric = *parse_topology(discovered);
    const Node& leaf = fabric.nodes()[0];
    CHECK(leaf.guid == Guid{0x50});
    CHECK(leaf.system_image_guid == Guid{0x55});
    CHECK(leaf.vendor_id == 0x2C9);
    CHECK(leaf.device_id == 0xD2F0);
    CHECK(leaf.port_count == 8);
    CHECK(leaf.enhanced_port0);
    CHECK(fabric.nodes()[2].type == NodeType::router);
    CHECK(fabric.home().guid == Guid{0xA2});
    CHECK(fabric.port(Lid{5})->guid == Guid{0xA1});
}

TEST_CASE("a line of the -p form defines both of its ends") {
    CHECK(outline(listed) == R"(bob's - box[1] 0xa1 4/0 4xEDR >1
bob's - box[2] 0xa2 6/0 1xDDR >2
leaf[0] 0x50 9/0
leaf[1] 4xEDR >1
leaf[2] 1xDDR >2
line 1: port 1 of "leaf" has no line of its own; is part of the file missing?
)");
    CHECK(parse_topology(listed)->nodes()[1].port_count == 12);
}

TEST_CASE("the short form gets the GUIDs and LIDs that ibsim and OpenSM gave it") {
    CHECK(outline(R"(Switch 4 "a"
[1] "h1"[1] w=1 s=3
[2] "b"[2]
[3] "h2"
Switch 4 "b"
[1] "h2"[2]
Hca 2 "h1"
Hca 2 "h2"
)") == R"(a[0] 0x200000 1/0
a[1] 1xDDR >1
a[2] 4xSDR >2
a[3] 4xSDR >1
b[0] 0x200001 3/0
b[1] 4xSDR >2
b[2] 4xSDR >2
h1[1] 0x100001 2/0 1xDDR >1
h2[1] 0x100004 4/0 4xSDR >3
h2[2] 0x100005 5/0 4xSDR >1
)");
}

TEST_CASE("how a file was saved makes no difference") {
    const std::string banner =
        "Last login: today\nSwitch to the new cluster!\nCA certificates updated\n[1]+ Done\n"
        "\x1b[01;32m[root@head ~]#\x1b[0m ibnetdiscover\n"
        "ibwarn: [77] mad_rpc: _do_madrpc failed; dport (DR path 0,1)\n";
    const auto outline = [](const std::string& text) {  // Without warnings, whose lines move.
        const std::string whole = ::outline(text);
        return whole.substr(0, whole.find("\nline "));
    };
    for (const std::string& text : {discovered, listed}) {
        const std::string expected = outline(text);
        REQUIRE(parse_topology(text));
        CHECK(outline(replaced(text, "\n", "\r\n")) == expected);
        CHECK(outline(replaced(text, "\n", "\r")) == expected);
        CHECK(outline(replaced(text, "\n", "  \n\n    ")) == expected);
        CHECK(outline("\xEF\xBB\xBF" + text) == expected);
        CHECK(outline(banner + text + "[root@head ~]# exit") == expected);
        CHECK(outline(text.substr(0, text.size() - 1)) == expected);
    }
    CHECK(outline(replaced(listed, "' - '", "'\xC2\xA0-\xC2\xA0'")) == outline(listed));
    CHECK(outline(replaced(listed, "( 'bob's - box'", "( 'bob's\u00A0- box'")) == outline(listed));
    CHECK(outline(replaced(replaced(listed, "'", "\u2019"), "-", "\u2013")) == outline(listed));
    CHECK(outline(replaced(discovered, "\"", "\u201D")) == outline(discovered));
    CHECK(outline(replaced(discovered, "\n", "\x1b[0m\n\x1b[1;32m")) == outline(discovered));
    for (const char* tab : {" ", "", "\xC2\xA0"}) {
        CHECK(outline(replaced(discovered, "\t", tab)) == outline(discovered));
    }
}

TEST_CASE("ends that disagree give the lower of each, with a warning") {
    const std::string text = outline(replaced(discovered, "lid 9 2xHDR", "lid 9 4xEDR"));
    CHECK(text.c_str() == Contains("leaf #1 [2] 2xEDR"));
    CHECK(text.c_str() == Contains("line 18: the ends of the link at port 2"));
}

TEST_CASE("a port with no usable LID is given one") {
    CHECK(outline(replaced(discovered, "lid 12", "lid 0"))
              .ends_with("gateway[1] 0xb1 1/0 12xFDR10 >8\n"));
    for (const char* lid : {"lid 65535", "lid 49152", "lid 70000", "lid 5"}) {
        const std::string text = outline(replaced(discovered, "lid 12", lid));
        CHECK(text.c_str() == Contains("gateway[1] 0xb1 1/0"));
        CHECK(text.c_str() == Contains("is invalid or taken; it gets 1"));
    }
}

TEST_CASE("damage is an error with its line") {
    const auto error = [](const std::string& text) {
        const Result<Fabric> fabric = parse_topology(text);
        return doctest::String{fabric ? "it loaded" : fabric.error().message.c_str()};
    };
    CHECK(error(discovered.substr(0, discovered.find("rtguid"))) ==
          Contains("line 11: node \"R-00000000000000b0\" is never defined"));
    CHECK(error(replaced(discovered, "0050\"[8]", "0050\"[7]")) ==
          Contains("line 22: port 1 of \"gateway\" leads to port 7"));
    CHECK(error(replaced(discovered, "Switch\t8", "Switch\t7")) ==
          Contains("line 11: there is no port 8"));
    CHECK(error(replaced(discovered, "Switch\t8", "Switch\t300")) == Contains("line 8: "));
    CHECK(error(discovered + discovered) ==
          Contains("line 30: node \"S-0000000000000050\" is defined twice"));
    CHECK(error(discovered.substr(discovered.find("[1]"))) ==
          Contains("line 1: this port belongs to no node"));
    CHECK(error(listed.substr(0, 150)) ==
          Contains("line 2: this line of ibnetdiscover -p is cut off"));
    CHECK(error(listed + "12:00 " + listed) == Contains("line 4: something stands before"));
    CHECK(error(replaced(listed, "9  2 0x", "9  1 0x")) ==
          Contains("line 2: port 1 of \"leaf\" leads to"));
    CHECK(error("Hca 1 \"a\"\n[1] \"\x1b[2J\"[1]") == Contains("\"\\x1b[2J\""));
    CHECK(error("Hca 1 \"a\"\n[1] \"a\"[1]") == Contains("linked to itself"));
    CHECK(error("include \"more\"") == Contains("not supported"));
    CHECK(error("do Error \"a\" 100") == Contains("ibwire sim drop"));
    CHECK(error("do u \"a\"[1]") == Contains("ibwire sim down"));
    CHECK(error("do !faults") == Contains("is not run"));
    CHECK(fake::parse_topology("Hca 1 \"a\"\ndo Dump \"a\"\ndo Verbose 1\ndo\ndo link it\n"));
    CHECK(error("") == Contains("no nodes"));
    CHECK(error({"\xFF\xFE#\0\n\0", 6}) == Contains("UTF-16"));
    CHECK(read_topology("/nonexistent").error().cause == std::errc::no_such_file_or_directory);
}

TEST_CASE("wherever the default form is cut off, no smaller fabric loads") {
    for (std::size_t size = 0; size < discovered.size(); ++size) {
        const Result<Fabric> fabric = parse_topology(discovered.substr(0, size));
        if (!fabric) continue;
        CHECK(fabric->nodes().size() == 3);
        CHECK(fabric->listed_end_ports().size() == 4);
        CHECK(fabric->nodes()[2].name == "gateway");
        CHECK(fabric->port(Lid{12}) != nullptr);
        CHECK(fabric->port(Lid{12})->link.speed == LinkSpeed::fdr10);
    }
}

TEST_CASE("whatever loads from a mangled file is consistent") {
    std::mt19937 random{5};
    int loaded = 0;
    for (int round = 0; round < 3000; ++round) {
        std::string text = round % 2 == 0 ? discovered : listed;
        for (int edits = 0; edits < 3; ++edits) {
            const char stray = text[random() % text.size()];
            text[random() % text.size()] = stray;
        }
        const Result<Fabric> fabric = parse_topology(text);
        if (!fabric) continue;
        ++loaded;
        for (const NodePort& port : fabric->ports()) {
            if (const NodePort* peer = fabric->peer_of(port)) {
                REQUIRE(fabric->peer_of(*peer) == &port);
            }
            if (port.is_end_port()) REQUIRE(fabric->port(port.lid) == &port);
        }
    }
    CHECK(loaded > 300);
}

TEST_CASE("the builder returns its first mistake") {
    const auto error = [](auto fill) {
        Builder builder;
        fill(builder, builder.add_host("a"), builder.add_switch("s", 2));
        return doctest::String{outline(builder.build()).c_str()};
    };
    CHECK(error([](Builder& b, Socket a, Socket s) { b.link(a, s), b.link(a, s); }) ==
          "\"a\" has no free port");
    CHECK(error([](Builder& b, Socket a, Socket s) { b.link(a, s[3]); }) == "\"s\" has no port 3");
    CHECK(error([](Builder& b, Socket a, Socket s) { b.link(a, s[0]); }) ==
          Contains("is not free"));
    CHECK(error([](Builder& b, Socket a, Socket s) { b.link(a, s, {.mtu = Mtu{9}}); }) ==
          Contains("unknown"));
    CHECK(error([](Builder& b, Socket, Socket) { b.add_host(std::string(65, 'x')); }) ==
          Contains("64 bytes"));
    const auto too_many = [](Builder& b, Socket, Socket) {
        for (int i = 0; i < 384; ++i) b.identify(b.add_host("wide"), {.lmc = 7});
    };
    CHECK(error(too_many) == Contains("more than the 49151"));
    CHECK(outline(fat_tree({.leaves = 255})).c_str() == Contains("254 ports"));
}

TEST_CASE("a port is found by name, first word, LID or GUID") {
    const Fabric fabric = *parse_topology(discovered);
    const auto lid = [&](const Where& where) { return (*fabric.find(where))->lid; };
    CHECK(lid("gateway") == Lid{12});
    CHECK(lid("leaf #1") == Lid{9});
    CHECK(lid("two") == Lid{4});
    CHECK(lid({"two", 2}) == Lid{6});
    CHECK(lid(Lid{7}) == Lid{6});
    CHECK(lid(Guid{0xB0}) == Lid{12});
    CHECK(lid("0xa2") == Lid{6});
    CHECK(fabric.find("gate").error().message == "no node is called \"gate\"");
    CHECK(fabric.find({"two", 3}).error().message.ends_with("has no port 3"));
    CHECK(parse_topology(replaced(discovered, "gateway", "two more"))
              ->find("two")
              .error()
              .message.starts_with("2 nodes are called"));
}
