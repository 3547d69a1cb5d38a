// Discovery on the fake, with the trouble that ibsim cannot make. ibsim_test.py has the outside
// judge.
#include "fabrics.hpp"

#include <ibwire/client/calls/counters.hpp>
#include <ibwire/fabric/compare.hpp>
#include <ibwire/ib/port.hpp>

#include <doctest/doctest.h>

#include <random>

using namespace ibwire;
using namespace ibwire::test;
using namespace std::chrono_literals;
using doctest::Contains;

namespace {

constexpr std::array methods{DiscoverBy::route, DiscoverBy::sa, DiscoverBy::best};

struct Tangle {
    FakeSa sa{*tangle().build()};
    Tap tap{sa.connect()};
    Client client{tap};

    const NodePort& port(const Where& where) const { return **sa.fabric().find(where); }
    Discovery by_route() { return *discover(client, {.by = DiscoverBy::route}); }

    /// Its links stay up, but it answers nothing of `attribute`.
    void hang(const Where& node, Attribute attribute) {
        sa.inject(
            fake::Fault::silence(), fake::always, [=, this, index = port(node).node](Mad mad) {
                if (!mad.route() || !mad.carries(attribute)) return false;
                Route route;
                const auto path = mad.route()->get(&DirectedRouteHeader::initial_path);
                for (u8 hop = 1; hop <= mad.route()->get(&DirectedRouteHeader::hop_count); ++hop)
                    route = *route.then(path[hop]);
                return fabric.port(route)->node == index;
            });
    }

    const fake::Fabric& fabric = sa.fabric();
};

template <class R>
MutableView<R> record_in(OwnedMessage& smp) {
    return *view<R>(MutableByteSpan{smp.bytes}.subspan(smp.mad().headers_size()));
}

}  // namespace

TEST_CASE("every method finds the whole fabric from every port, and so does its capture") {
    const FakeSa sa{*tangle().build()};
    for (const NodePort& start : sa.fabric().ports()) {
        if (!start.is_end_port()) continue;
        for (const DiscoverBy by : methods) {
            for (const bool is_remote : {false, true}) {
                CAPTURE(sa.fabric().label(start));
                CAPTURE(static_cast<int>(by));
                CAPTURE(is_remote);
                Tap tap{is_remote ? sa.connect() : *sa.connect(start.guid)};
                Client client{tap};
                const auto found =
                    discover(client, {by, is_remote ? std::optional{start.lid} : std::nullopt});
                REQUIRE(found);
                CHECK(gaps(*found) == "");
                CHECK(outline(found->topology) == outline(sa.fabric()));
                CHECK(found->topology.home().guid == start.guid);
                CHECK(gaps(*tap.captured.finish()) == "");
                CHECK(outline(tap.captured.finish()->topology) == outline(sa.fabric()));
            }
        }
    }
}

TEST_CASE_FIXTURE(Tangle, "a topology is looked up by route, and by any LID of a port") {
    const Topology found = by_route().topology;
    const auto reached = [&](const char* route) {
        const NodePort* entry = found.port(*Route::parse(route));
        return entry != nullptr ? found.label(*entry) : "nothing";
    };
    CHECK(reached("0") == "port 1 of \"home\"");
    CHECK(reached("0,1,3") == "port 2 of \"b\"");
    CHECK(reached("0,1,4,3") == "port 3 of \"dual\"");
    for (const char* route : {"0,2", "0,1,9", "0,1,13", "0,1,4,3,1", "0,1,1,1"})
        CHECK(reached(route) == "nothing");
    CHECK(found.label(*found.port(Lid{43})) == "port 3 of \"dual\"");
    CHECK(discover(client, {DiscoverBy::sa, Lid{43}})->topology.home().lid == Lid{40});
    CHECK(discover(client, {DiscoverBy::sa, Lid{44}}).error().message ==
          "the SA lists no port with LID 44");
    CHECK(discover(client, {DiscoverBy::route, Lid{44}}).error().cause ==
          std::errc::host_unreachable);
}

TEST_CASE_FIXTURE(Tangle, "a limit on hops counts cables, also where the short way is slow") {
    for (const DiscoverBy by : methods) {
        const auto within = [&](unsigned hops, std::optional<Lid> from = {}) {
            const Discovery found = *discover(client, {by, from, hops});
            return names(found.topology) + gaps(found);
        };
        CHECK(within(0) == "home ");
        CHECK(within(1) == "a home ");
        CHECK(within(2) == "a b d home ");
        CHECK(within(3) == "a b c d dual home ");
        CHECK(within(1, port("c").lid) == "b c d gateway ");
        CHECK(within(1, port("dual").lid) == "b dual ");
    }
    by_route();
    CHECK(names(tap.captured.finish(1)->topology) == "a home ");
    sa.inject(fake::Fault::late_by(500ms), fake::always, [](Mad mad) {
        return mad.carries(NodeInfo::attribute) &&
               mad.route()->get(&DirectedRouteHeader::initial_path)[2] == 4;
    });
    CHECK(discover(client, {.max_hops = 4})->topology.cables().size() == fabric.cables().size());
}

TEST_CASE_FIXTURE(Tangle, "the SA is asked if it answers, and otherwise the nodes") {
    const auto asked_by_route = [&] {
        const auto log = sa.requests();
        return std::any_of(log.begin(), log.end(),
                           [](auto& each) { return bool{each.mad().route()}; });
    };
    REQUIRE(discover(client));
    CHECK_FALSE(asked_by_route());
    sa.inject(fake::Fault::silence(), fake::always);
    CHECK(outline(discover(client)->topology) == outline(fabric));
    CHECK(sa.now() <= 4s);
    CHECK(discover(client, {DiscoverBy::sa}).error().cause == std::errc::timed_out);
}

TEST_CASE("what partitions hide from the SA is reported, or found by route") {
    fake::Fabric fabric = *tangle().build();
    for (const char* limited : {"home", "gateway"})
        REQUIRE(fabric.set_p_keys(limited, {PKey{0x7FFF}}));
    Client client{FakeSa{fabric}.connect()};
    const Discovery by_sa = *discover(client, {DiscoverBy::sa});
    CHECK(names(by_sa.topology) == "a b c d dual home ");
    CHECK(gaps(by_sa).c_str() ==
          Contains("\"c\" was not read whole: the state of a port is not known"));
    CHECK(outline(discover(client)->topology) == outline(fabric));
}

TEST_CASE_FIXTURE(Tangle, "a silent node is listed with its cause, and holds up no other") {
    hang("b", NodeInfo::attribute);
    hang("gateway", NodeDescription::attribute);
    const Discovery found = by_route();
    CHECK(names(found.topology) == " a c d dual home ");
    REQUIRE(found.unreached.size() == 4);
    for (const Unreached& each : found.unreached) CHECK(each.cause.cause == std::errc::timed_out);
    CHECK(gaps(found).c_str() == Contains("beyond port 3 of \"a\": "));
    CHECK(gaps(found).c_str() == Contains("beyond port 1 of \"c\": "));
    CHECK(
        gaps(found).c_str() ==
        Contains(
            to_string(fabric.node_of(port("gateway")).guid).append(" was not read whole").c_str()));
    CHECK(sa.now() < 5s);
    CHECK(tap.captured.finish()->unreached.size() == 4);
}

TEST_CASE("whenever a switch dies, the rest is found by the other way") {
    for (int replies = 1; replies < 80; ++replies) {
        CAPTURE(replies);
        Tangle test;
        test.tap.tamper = [&, left = replies](OwnedMessage&) mutable {
            if (--left == 0) REQUIRE(test.sa.take_down("b"));
        };
        const Discovery found = test.by_route();
        for (const char* name : {"a", "c", "d", "dual", "gateway"})
            CHECK(found.topology.find(name));
        CHECK(found.topology.peer_of(**found.topology.find({"d", 1})) ==
              *found.topology.find({"c", 2}));
    }
}

TEST_CASE("a second node with a known GUID is reported, and not taken for the first") {
    for (const bool of_switch : {false, true}) {
        fake::Builder builder;
        const auto top = builder.add_switch("top", 4);
        builder.link(builder.add_host("home"), top[1]);
        const auto add = [&](const char* name) {
            return of_switch ? builder.add_switch(name, 2) : builder.add_host(name);
        };
        builder.link(add("first")[1], top[2]);
        builder.link(add("twin")[of_switch ? 2 : 1], top[3]);
        const FakeSa sa{*builder.build()};
        const NodePort& first = **sa.fabric().find("first");
        Tap tap{sa.connect()};
        tap.tamper = [&](OwnedMessage& reply) {
            if (!reply.mad().carries(NodeInfo::attribute)) return;
            const auto info = record_in<NodeInfo>(reply);
            if (info.get(&NodeInfo::port_guid) != (*sa.fabric().find("twin"))->guid) return;
            info.set(&NodeInfo::node_guid, sa.fabric().node_of(first).guid);
            info.set(&NodeInfo::port_guid, first.guid);
        };
        Client client{tap};
        const Discovery live = *discover(client, {DiscoverBy::route});
        for (const Discovery& found : {live, *tap.captured.finish()}) {
            CHECK(names(found.topology) == "first home top ");
            CHECK(found.topology.cables().size() == 2);
            CHECK(gaps(found) == "beyond port 3 of \"top\": a second node has GUID " +
                                     to_string(sa.fabric().node_of(first).guid) + "\n");
        }
    }
}

TEST_CASE("a fabric deeper than a route is long is found as far as routes go") {
    fake::Builder builder;
    fake::Socket last = builder.add_host("home");
    for (int i = 1; i <= 65; ++i)
        builder.link(std::exchange(last, builder.add_switch("s" + std::to_string(i), 2)),
                     {static_cast<Index>(i)});
    Client client{FakeSa{*builder.build()}.connect()};
    CHECK(gaps(*discover(client, {DiscoverBy::route})) ==
          "beyond port 2 of \"s63\": a directed route has at most 63 hops\n");
    CHECK(discover(client)->topology.nodes().size() == 66);
}

TEST_CASE_FIXTURE(Tangle, "a capture of several sweeps shows the fabric at its end") {
    CHECK(tap.captured.finish().error().message.c_str() == Contains("holds no sweep"));
    by_route();
    REQUIRE(sa.take_down("b"));
    CHECK(names(by_route().topology) == "a c d dual gateway home ");
    CHECK(outline(tap.captured.finish()->topology) == outline(by_route().topology));
    REQUIRE(sa.bring_up("b"));
    by_route();
    CHECK(outline(tap.captured.finish()->topology) == outline(fabric));
}

TEST_CASE_FIXTURE(Tangle, "speed fields count only if port 0 has their capability bit") {
    tap.tamper = [](OwnedMessage& reply) {
        if (!reply.mad().carries(PortInfo::attribute)) return;
        const auto info = record_in<PortInfo>(reply);
        info.set(&PortInfo::capability_mask,
                 info.get(&PortInfo::capability_mask).without(PortCapability::extended_speeds));
    };
    const Topology found = by_route().topology;
    CHECK((*found.find({"a", 4}))->link.speed == LinkSpeed::qdr);
    CHECK_FALSE(could_be(found, **found.find({"a", 4})));
}

TEST_CASE_FIXTURE(Tangle, "extended speeds that are disabled make no cable slow") {
    for (const u8 enabled : {u8{2}, u8{30}}) {
        tap.tamper = [enabled](OwnedMessage& reply) {
            if (!reply.mad().carries(PortInfo::attribute)) return;
            const auto info = record_in<PortInfo>(reply);
            info.set(&PortInfo::link_speed_ext_active, ExtendedSpeed::none);
            info.set(&PortInfo::link_speed_ext_supported, ExtendedSpeed::edr);
            REQUIRE(field_info(&PortInfo::link_speed_ext_enabled).write(info.bytes(), enabled));
        };
        const Topology found = by_route().topology;
        CHECK(could_be(found, **found.find({"a", 4})).has_value() == (enabled == 2));
    }
}

TEST_CASE_FIXTURE(Tangle, "a switch that names no port of entry hides no other node") {
    const Guid odd = fabric.node_of(port("b")).guid;
    tap.tamper = [odd](OwnedMessage& reply) {
        if (!reply.mad().carries(NodeInfo::attribute)) return;
        const auto info = record_in<NodeInfo>(reply);
        if (info.get(&NodeInfo::node_guid) == odd) info.set(&NodeInfo::local_port_num, 0);
    };
    const Discovery found = by_route();
    CHECK(names(found.topology) == "a c d dual gateway home ");
    CHECK(gaps(found).c_str() == Contains("beyond port 2 of \"a\": its peer has no such port"));
}

TEST_CASE("discovery does not wait for what others submit meanwhile") {
    for (const DiscoverBy by : {DiscoverBy::route, DiscoverBy::sa}) {
        for (int moment = 0; moment < 3; ++moment) {
            CAPTURE(moment);
            Tangle test;
            // Each answer brings the next question, and the last brings many for a dead node.
            std::function<void(int)> ask = [&](int left) {
                test.client.submit(smp::get<NodeInfo>(Route{}), [&, left](const auto& /*info*/) {
                    if (left != 0) return ask(left - 1);
                    for (int i = 0; i < 20; ++i)
                        test.client.submit(perf::capabilities(Lid{999}), [](const auto&) {});
                });
            };
            ask(moment);
            CHECK(outline(discover(test.client, {by})->topology) == outline(test.fabric));
            CHECK(test.sa.now() < 1s);
            test.client.cancel_all();
        }
    }
}

TEST_CASE("a cable could be faster only by what both of its ends enable") {
    fake::Builder builder;
    const auto leaf = builder.add_switch("leaf", 3);
    const auto fast = LinkModes{Flags{LinkWidth::x1} | LinkWidth::x2 | LinkWidth::x4}
                          .with(LinkSpeed::hdr)
                          .with(LinkSpeed::xdr);
    for (const unsigned number : {1U, 2U, 3U}) builder.enable(leaf[number], fast);
    const auto host = [&](const char* name, Link link, LinkModes modes) {
        const auto added = builder.add_host(name);
        builder.link(added, leaf, link);
        builder.enable(added, modes);
    };
    host("narrow", {LinkWidth::x2, LinkSpeed::hdr}, LinkModes{LinkWidth::x4}.with(LinkSpeed::ndr));
    host("slow", {LinkWidth::x4, LinkSpeed::sdr}, fast);
    host("old", {LinkWidth::x2, LinkSpeed::edr}, {});
    Client client{FakeSa{*builder.build()}.connect()};
    for (const DiscoverBy by : methods) {
        const Topology found = discover(client, {by})->topology;
        CHECK(to_string(could_be(found, **found.find("narrow")).value()) == "4xHDR");
        CHECK(to_string(could_be(found, **found.find("slow")).value()) == "4xXDR");
        CHECK_FALSE(could_be(found, **found.find("old")));
    }
}

TEST_CASE("whatever the nodes and the SA say, the result is a sound topology") {
    std::mt19937 random{16};
    int incomplete = 0;
    for (unsigned round = 0; round < 150; ++round) {
        Tangle test;
        test.tap.tamper = [&](OwnedMessage& reply) {
            const std::size_t start = reply.mad().headers_size();
            const std::size_t size = reply.mad().is_table() ? reply.bytes.size() - start : 40;
            for (std::size_t edits = size / 100 + (random() % 8 == 0 ? 1 : 0); edits > 0; --edits) {
                reply.bytes[start + random() % size] = static_cast<std::byte>(random() % 12);
            }
        };
        const auto from = round % 5 == 0 ? std::optional{Lid{40}} : std::nullopt;
        const Result<Discovery> live = discover(test.client, {methods[round % 2], from});
        for (const Result<Discovery>& found : {live, test.tap.captured.finish()}) {
            if (!found) continue;
            incomplete += gaps(*found).empty() ? 0 : 1;
            for (const NodePort* end : found->topology.cables()) {
                REQUIRE(found->topology.peer_of(*found->topology.peer_of(*end)) == end);
            }
        }
    }
    CHECK(incomplete > 50);
}
