// Long messages under `ibwire run --fake`, with the kernel's RMPP and with a program's own.
#include "run/program.hpp"

#include <ibwire/mad/rmpp_segments.hpp>

using namespace ibwire;
using namespace ibwire::test;

namespace {

constexpr u8 vendor_class = 0x31;
constexpr u32 vendor_oui = 0x123456;

/// It sends to its own port, and may take the Sends of its vendor's class.
struct Vendor : Program {
    Vendor(u32 flags, bool listens, u32 oui = vendor_oui) {
        umad_reg_attr wanted{vendor_class, 1, flags, {}, oui, 1};
        wanted.method_mask[0] = u64{listens} << static_cast<u8>(Method::send);
        u32 own = 0;
        REQUIRE(umad_register2(port, &wanted, &own) == 0);
        agent = static_cast<int>(own);
        to_itself = true;
        umad.resize(2 << 20);
    }
};

std::vector<std::byte> transfer_of(std::size_t size, Dialect dialect = Dialect::infiniband) {
    std::vector<std::byte> bytes(size);
    for (std::size_t i = VendorHeader::wire_size; i < size; ++i)
        bytes[i] = static_cast<std::byte>(i % 251);
    const auto common = *view<MadHeader>(bytes);
    common.set(&MadHeader::base_version, static_cast<u8>(dialect));
    common.set(&MadHeader::mgmt_class, MgmtClass{vendor_class});
    common.set(&MadHeader::class_version, u8{1});
    common.set(&MadHeader::method, Method::send);
    view<RmppHeader>(bytes)->set(&RmppHeader::active, true);
    REQUIRE(view<VendorHeader>(bytes)->try_set(&VendorHeader::oui, vendor_oui));
    return bytes;
}

bool same_data(ByteSpan a, ByteSpan b) {
    return std::ranges::equal(a.subspan(RmppHeader::wire_size), b.subspan(RmppHeader::wire_size));
}

}  // namespace

TEST_CASE("a transfer longer than the rings goes whole, to the agent of its OUI") {
    Vendor receiver{0, true}, stranger{0, true, vendor_oui + 1}, sender{0, false};
    const std::vector<std::byte> sent = transfer_of(1'000'001);
    REQUIRE(sender.send(sent, 0) == 0);
    REQUIRE(receiver.receive(1 << 20) == receiver.agent);
    CHECK(same_data(receiver.received(), sent));
    CHECK(view<RmppHeader>(receiver.received())->get(&RmppHeader::first));
    CHECK(stranger.receive(1 << 20, 20) == -ETIMEDOUT);
}

TEST_CASE("a port that is never read keeps 64 MiB, and works again once it is") {
    Vendor receiver{0, true}, sender{0, false};
    const std::vector<std::byte> sent = transfer_of(1 << 20);
    for (int i = 0; i < 70; ++i) REQUIRE(sender.send(sent, 0) == 0);
    REQUIRE(umad_unregister(sender.port, 0) == 0);  // It returns once all before it is carried.
    for (int i = 0; i < 65; ++i) REQUIRE(receiver.receive(1 << 20) == receiver.agent);
    CHECK(receiver.receive(1 << 20, 20) == -ETIMEDOUT);
    REQUIRE(sender.send(sent, 0) == 0);
    REQUIRE(receiver.receive(1 << 20) == receiver.agent);
    CHECK(same_data(receiver.received(), sent));
}

TEST_CASE("the segments of an agent that does its own RMPP are acknowledged and joined") {
    Vendor receiver{0, true}, sender{UMAD_USER_RMPP, false};
    const std::vector<std::byte> sent = transfer_of(30'001);
    const RmppSegments segments{*Mad::over(sent)};
    RmppSegments::Buffer buffer;
    u32 window_end = 1;
    for (u32 number = 1; number <= segments.size(); ++number) {
        REQUIRE(sender.send(segments.write(number, buffer), 0) == 0);
        if (number != window_end && number != segments.size()) continue;
        REQUIRE(sender.receive(256) == sender.agent);
        const auto ack = *view<RmppHeader>(sender.received());
        CHECK(ack.get(&RmppHeader::rmpp_type) == RmppType::ack);
        CHECK(ack.get(&RmppHeader::segment_number) == number);
        window_end = ack.get(&RmppHeader::payload_length);
    }
    REQUIRE(receiver.receive(1 << 20) == receiver.agent);
    CHECK(same_data(receiver.received(), sent));
}

TEST_CASE("Omni-Path's segments have 2048 bytes, and get the ACKs that Linux sends") {
    Vendor receiver{0, true}, sender{UMAD_USER_RMPP, false};
    const std::vector<std::byte> sent = transfer_of(140'001, Dialect::omni_path);
    const RmppSegments segments{*Mad::over(sent)};
    REQUIRE(segments.size() == 70);
    // Like opa-fm, it pads the last segment.
    for (u32 number = 1; number <= segments.size(); ++number) {
        RmppSegments::Buffer buffer{};
        segments.write(number, buffer);
        REQUIRE(sender.send(buffer, 0) == 0);
    }
    for (const auto& [number, window_end] : {std::pair{1U, 65U}, {65, 129}, {70, 129}}) {
        REQUIRE(sender.receive(2048) == sender.agent);
        CHECK(sender.length == 256);
        CHECK(view<RmppHeader>(sender.received())->get(&RmppHeader::segment_number) == number);
        CHECK(view<RmppHeader>(sender.received())->get(&RmppHeader::payload_length) == window_end);
    }
    CHECK(receiver.receive(2047) == -EINVAL);
    CHECK(receiver.receive(2048) == -ENOSPC);
    REQUIRE(receiver.receive(1 << 20) == receiver.agent);
    CHECK(same_data(receiver.received(), sent));
}

TEST_CASE_FIXTURE(Program, "an agent that does its own RMPP gets what its ACKs ask for") {
    REQUIRE(send(all_nodes.bytes(), patience_ms) == 0);
    REQUIRE(receive(4096) == agent);
    const ByteSpan data = received().subspan(SaHeader::wire_size);
    const std::vector<std::byte> expected(data.begin(), data.end());

    SUBCASE("by asking") {
        umad_reg_attr wanted{3, 2, UMAD_USER_RMPP, {}, 0, 1};
        u32 own = 0;
        REQUIRE(umad_register2(port, &wanted, &own) == 0);
        agent = static_cast<int>(own);
    }
    SUBCASE("by naming no version") { agent = umad_register(port, 3, 2, 0, nullptr); }
    REQUIRE(send(all_nodes.bytes(), patience_ms) == 0);

    std::vector<std::byte> joined;
    const auto take = [&](u32 number) {
        REQUIRE(receive(256) == agent);
        REQUIRE(view<RmppHeader>(received())->get(&RmppHeader::segment_number) == number);
        joined.insert(joined.end(), received().begin() + SaHeader::wire_size, received().end());
    };
    const auto acknowledge = [&](u32 number, u32 window_end) {
        CHECK(receive(256, 20) == -ETIMEDOUT);
        MadBuffer<NodeRecord> ack = all_nodes;
        const auto rmpp = ack.header<RmppHeader>();
        rmpp.set(&RmppHeader::rmpp_version, u8{1});
        rmpp.set(&RmppHeader::rmpp_type, RmppType::ack);
        rmpp.set(&RmppHeader::active, true);
        rmpp.set(&RmppHeader::segment_number, number);
        rmpp.set(&RmppHeader::payload_length, window_end);
        REQUIRE(send(ack.bytes(), 0) == 0);
    };
    take(1);
    acknowledge(1, 4);
    for (u32 number = 2; number <= 4; ++number) take(number);
    acknowledge(4, 100);
    for (u32 number = 5; number <= 13; ++number) take(number);
    CHECK(view<RmppHeader>(received())->get(&RmppHeader::last));
    acknowledge(13, 100);
    CHECK(receive(256, 20) == -ETIMEDOUT);
    joined.resize(expected.size());
    CHECK(joined == expected);
}
