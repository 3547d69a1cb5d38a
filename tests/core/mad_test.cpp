#include "support/bytes.hpp"

#include <ibwire/ibwire.hpp>
#include <ibwire/mad/rmpp_reassembler.hpp>
#include <ibwire/mad/rmpp_segments.hpp>

#include <doctest/doctest.h>

#include <random>
#include <ranges>

using namespace ibwire;
using namespace ibwire::test;

namespace {

/// A GetTableResp of `count` nodes, with LIDs from 1.
Buffer node_table(u16 count, u64 tid = 1) {
    MadBuffer<NodeRecord> head{Method::get_table_resp, tid};
    head.header<RmppHeader>().set(&RmppHeader::active, true);
    head.header<SaHeader>().set(&SaHeader::attribute_offset, 14);
    Buffer bytes{head.bytes().begin(), head.bytes().begin() + 56};
    bytes.resize(56 + 112 * std::size_t{count});
    for (u16 lid = 1; lid <= count; ++lid) {
        const auto node = view<NodeRecord>(std::span{bytes}.subspan(56 + 112 * (lid - 1U)));
        node->set(&NodeRecord::lid, Lid{lid});
        node->set(&NodeRecord::node_description,
                  "a description that is long enough to lie in two segments");
    }
    return bytes;
}

std::vector<Buffer> cut(const Buffer& message) {
    const RmppSegments segments{*Mad::over(message)};
    std::vector<Buffer> all;
    RmppSegments::Buffer buffer;
    for (u32 number = 1; number <= segments.size(); ++number) {
        const ByteSpan segment = segments.write(number, buffer);
        all.emplace_back(segment.begin(), segment.end());
    }
    return all;
}

/// What the receiver of `segment` sends back.
Buffer control(Buffer segment, RmppType type, RmppStatus status = RmppStatus::normal) {
    segment[3] ^= std::byte{response_bit};
    view<RmppHeader>(segment)->set(&RmppHeader::rmpp_type, type);
    view<RmppHeader>(segment)->set(&RmppHeader::rmpp_status, status);
    return segment;
}

struct Link {
    struct Seen {
        u64 frame;
        Buffer data;
        std::string error;
    };

    RmppReassembler reassembler;
    std::vector<Seen> seen;
    u64 frames = 0;

    explicit Link(RmppLimits limits = {}) : reassembler{limits} {}

    void operator()(const Message& message) {
        const ByteSpan data = Mad::over(message.bytes)->payload();
        seen.push_back({message.frame, {data.begin(), data.end()}, std::string{message.error}});
    }

    void carry(const Buffer& mad, u16 from = 1, u16 to = 2) {
        reassembler.push({++frames, 1, {Lid{from}}, {Lid{to}}, mad, {}}, *this);
    }

    void finish() { reassembler.finish(*this); }
};

Buffer data_of(const Buffer& table) { return {table.begin() + 56, table.end()}; }

}  // namespace

TEST_CASE("a MAD is built in a few lines, even at compile time") {
    constexpr auto built = [] {
        MadBuffer<PathRecord> mad{Method::get, 0x1122};
        mad.record().set(&PathRecord::dlid, Lid{7});
        mad.header<SaHeader>().set(&SaHeader::component_mask, mask(&PathRecord::dlid));
        return mad;
    }();
    Buffer expected = from_hex("01030201 00000000 0000000000001122 00350000 00000000");
    expected.resize(256);
    expected[55] = std::byte{0x10};
    expected[56 + 41] = std::byte{7};
    CHECK(hex(built.bytes()) == hex(expected));
    CHECK(Mad::parse(expected)->record<PathRecord>()->get(&PathRecord::dlid) == Lid{7});
}

TEST_CASE("an error says what is wrong, and where") {
    Buffer bytes = node_table(2);
    CHECK(Mad::parse(ByteSpan{bytes}.first(23)).error().offset == 23);
    CHECK(Mad::parse(ByteSpan{bytes}.first(55)).error().kind == Error::Kind::malformed);
    CHECK(Mad::parse(bytes)->table<PathRecord>().error().offset == 16);
    CHECK(Mad::parse(ByteSpan{bytes}.first(256))->table<NodeRecord>().error().message ==
          "the MAD ends after 256 bytes, inside record 2");

    view<SaHeader>(bytes)->set(&SaHeader::attribute_offset, 13);
    CHECK(Mad::parse(bytes)->table<NodeRecord>().error().offset == 44);
    view<MadHeader>(bytes)->set(&MadHeader::status, sa_status::denied);
    const Error remote = Mad::parse(bytes)->table<NodeRecord>().error();
    CHECK(remote.kind == Error::Kind::remote);
    CHECK(remote.status == sa_status::denied);
    bytes[0] = std::byte{2};
    CHECK(Mad::parse(bytes).error().message == "unknown base version 0x02");
}

TEST_CASE("a table is a range of views, whose last record needs no padding") {
    static_assert(std::ranges::forward_range<Table<NodeRecord>>);
    const Buffer bytes = node_table(3);
    for (const std::size_t size : {bytes.size(), bytes.size() - 4}) {
        u16 lid = 0;
        for (const auto node : *Mad::parse(ByteSpan{bytes}.first(size))->table<NodeRecord>()) {
            CHECK(node.get(&NodeRecord::lid) == Lid{++lid});
        }
        CHECK(lid == 3);
    }
}

TEST_CASE("an empty payload still points into its MAD") {
    const Buffer bytes = node_table(0);
    CHECK(Mad::over(bytes)->payload().data() == bytes.data() + bytes.size());
}

TEST_CASE("the direction bit of a directed route is no error") {
    MadBuffer<NodeInfo> mad{MgmtClass::subn_directed, Method::get_resp, 1};
    mad.header<DirectedRouteHeader>().set(&DirectedRouteHeader::direction, true);
    CHECK(mad.bytes()[4] == std::byte{0x80});
    CHECK(Mad::over(mad.bytes())->status().is_ok());
    CHECK(Mad::over(mad.bytes())->payload().size() == 64);
}

TEST_CASE("segments have the lengths that Linux gives them") {
    // Records, segments, and the first and last PayloadLength, as Linux 6.1 sent them.
    for (const auto& [count, total, first, last] : std::initializer_list<std::array<u16, 4>>{
             {0, 1, 0x14, 0x14}, {1, 1, 0x84, 0x84}, {2, 2, 0x108, 0x2C}, {50, 28, 0x1810, 0xDC}}) {
        const std::vector<Buffer> segments = cut(node_table(count));
        CHECK(segments.size() == total);
        CHECK(segments.back().size() == 256);
        CHECK(view<RmppHeader>(segments.front())->get(&RmppHeader::payload_length) == first);
        CHECK(view<RmppHeader>(segments.back())->get(&RmppHeader::payload_length) == last);
    }
}

TEST_CASE("transfers come together however their segments interleave, repeat and reorder") {
    std::mt19937 random{3};
    for (int round = 0; round < 50; ++round) {
        // Two of the senders share each TID.
        std::vector<Buffer> expected;
        std::vector<std::pair<u16, Buffer>> wire;
        for (u16 sender = 1; sender <= 4; ++sender) {
            const Buffer table = node_table(static_cast<u16>(random() % 12), sender / 2U);
            expected.push_back(data_of(table));
            for (const Buffer& segment : cut(table))
                wire.insert(wire.end(), 1 + random() % 3, {sender, segment});
        }
        std::shuffle(wire.begin(), wire.end(), random);
        Link link;
        for (const auto& [sender, segment] : wire) {
            link.carry(segment, sender, 9);
            link.carry(control(segment, RmppType::ack), 9, sender);
        }
        link.finish();
        std::vector<Buffer> found;
        for (const Link::Seen& seen : link.seen) {
            CHECK(seen.error.empty());
            found.push_back(seen.data);
        }
        CHECK(std::is_permutation(found.begin(), found.end(), expected.begin(), expected.end()));
    }
}

TEST_CASE("a transfer that cannot finish is reported with what came before the gap") {
    const std::vector<Buffer> segments = cut(node_table(6));
    Link link;
    link.carry(segments[0]);
    link.carry(segments[2]);
    std::string fate;
    SUBCASE("lost") { fate = "never finished"; }
    SUBCASE("stopped") {
        link.carry(control(segments[0], RmppType::stop, RmppStatus::resources_exhausted), 2, 1);
        link.carry(segments[3]);
        fate = "was stopped by its receiver (resources exhausted)";
    }
    SUBCASE("aborted") {
        link.carry(control(control(segments[0], RmppType::ack), RmppType::abort,
                           RmppStatus::too_many_retries));
        fate = "was aborted by its sender (too many retries)";
    }
    link.finish();
    REQUIRE(link.seen.size() == 1);
    CHECK(link.seen[0].error == "the RMPP transfer " + fate + ": segment 2 is missing, 2 arrived");
    CHECK(link.seen[0].data.size() == 200);
}

TEST_CASE("a TID that is used again starts a new transfer") {
    Link link;
    const MadBuffer<NodeRecord> request{Method::get_table, 1};
    for (const Buffer& segment : cut(node_table(3))) link.carry(segment);
    for (const Buffer& segment : cut(node_table(4))) link.carry(segment);
    link.carry({request.bytes().begin(), request.bytes().end()}, 2, 1);
    for (const Buffer& segment : cut(node_table(4))) link.carry(segment);
    REQUIRE(link.seen.size() == 4);
    CHECK(link.seen[1].data == data_of(node_table(4)));
    CHECK(link.seen[3].data == link.seen[1].data);
}

TEST_CASE("past a limit, the oldest transfer is reported and dropped") {
    Link link{{.open_transfers = 3, .memory = 1 << 20}};
    SUBCASE("of open transfers") {
        for (u64 tid = 1; tid <= 4; ++tid) link.carry(cut(node_table(2, tid))[0]);
        REQUIRE(link.seen.size() == 1);
        CHECK(link.seen[0].frame == 1);
        CHECK(link.seen[0].error.find("limit of 3 open ones") != std::string::npos);
    }
    SUBCASE("of memory") {
        for (const u64 tid : {1U, 2U}) {
            std::vector<Buffer> segments = cut(node_table(6000, tid));
            segments.pop_back();
            for (const Buffer& segment : segments) link.carry(segment);
        }
        REQUIRE(link.seen.size() == 1);
        CHECK(link.seen[0].error.find("reassembly limit of 1 MiB") != std::string::npos);
    }
}
