// The SMPs that the calls send to an Omni-Path node, byte by byte, and how they read its replies.
#include "support/bytes.hpp"

#include <ibwire/client/calls/aggregate.hpp>
#include <ibwire/ib/port_tables.hpp>

#include <doctest/doctest.h>

using namespace ibwire;
using namespace ibwire::test;

namespace {

const Lid node{5};

Mad sent(const auto& call) {
    REQUIRE(call.refusal == "");
    return *Mad::over(call.mad.bytes());
}

std::string zeros(std::size_t bytes) { return std::string(2 * bytes, '0'); }

/// What `call` makes of a reply with this payload.
auto answered(const auto& call, const std::string& payload, Status status = {}) {
    const ByteSpan headers = sent(call).headers();
    Buffer reply{headers.begin(), headers.end()};
    std::ranges::copy(from_hex(payload), std::back_inserter(reply));
    view<MadHeader>(reply)->set(&MadHeader::method, Method::get_resp);
    view<MadHeader>(reply)->set(&MadHeader::status, status);
    return call.read(Reply{*Mad::over(reply), {}, false, call.mad.bytes()});
}

}  // namespace

TEST_CASE("a route has 32-bit LIDs and comes before the data") {
    const auto call = smp::get<opa::NodeInfo>(*Route::parse("0,1,7")).with_key(0x1122);
    CHECK(hex(sent(call).bytes()) == "8081800100000002" + zeros(8) + "0011000000000000" +
                                         "0000000000001122" + "ffffffffffffffff" + "000107" +
                                         zeros(61 + 64 + 8 + 44));
}

TEST_CASE("a modifier is given whole or in parts, and counts one unless it is told otherwise") {
    CHECK(sent(smp::get<opa::PortInfo>(node, 3)).modifier() == 0x0100'0003);
    CHECK(sent(smp::get<opa::PortInfo>(node, {.port = 3, .rest = opa::start_of_configuration}))
              .modifier() == 0x0100'0203);
    CHECK(sent(smp::get<opa::PKeyTable>(node, {.port = 3, .block = 2})).modifier() == 0x0103'0002);
    CHECK(sent(smp::get<opa::PreemptionMatrix>(node, {.port = 9})).modifier() == 0x0103'0009);
    CHECK(sent(smp::get<opa::MulticastForwardingTable>(node, {.block = 5, .position = 3}))
              .modifier() == 0x01C0'0005);
    CHECK(sent(smp::get<opa::SwitchInfo>(node)).modifier() == 0);
    CHECK(sent(smp::get<PKeyTable>(node, {.port = 3, .block = 2})).modifier() == 0x0003'0002);
}

TEST_CASE("what no SMP can ask is refused before it is sent") {
    CHECK(smp::get<opa::PortInfo>(node, {.port = 256}).refusal != "");
    CHECK(smp::get<opa::NodeInfo>(node, {.port = 1}).refusal != "");
    CHECK(smp::get<opa::CableInfo>(node, {.length = 65}).refusal != "");
    CHECK(smp::get<opa::VLArbitrationTable>(node, {.block = 3}).refusal != "");
    CHECK(smp::get_many<opa::PortInfo>(node, {.count = 0}).refusal != "");
    CHECK(smp::set(node, Value<opa::PortInfo>{}, {.count = 2}).refusal != "");

    // These are libopamgt's STL_NUM_LFT_BLOCKS_PER_DRSMP, and its like for a LID.
    using Table = opa::LinearForwardingTable;
    CHECK(smp::most_in_one<Table>(Route{}) == 29);
    CHECK(smp::most_in_one<Table>(node) == 31);
    CHECK(smp::get_many<Table>(node, {.count = 31}).refusal == "");
    CHECK(smp::get_many<Table>(Route{}, {.count = 30}).refusal != "");
    CHECK(smp::set_many(node, std::vector<Value<Table>>(32), {}).refusal != "");
    CHECK(smp::set_many(node, std::vector<Value<Table>>{}, {}).refusal != "");
}

TEST_CASE("many ports are read and set with one SMP") {
    using opa::BufferControlTable;
    const auto get = smp::get_many<BufferControlTable>(node, {.port = 1, .count = 2});
    const std::string two = "00000005" + zeros(132) + "00000006" + zeros(132);
    const auto tables = answered(get, two);
    REQUIRE(tables->size() == 2);
    CHECK((*tables)[1].get(&BufferControlTable::tx_overall_shared_limit) == 6);
    CHECK(answered(get, zeros(136)).error().message ==
          "the MAD ends after 168 bytes, inside record 2");

    const auto set = smp::set_many(node, *tables, {.port = 4});
    CHECK(sent(set).modifier() == 0x0200'0004);
    CHECK(hex(sent(set).payload()) == two);
}

TEST_CASE("an attribute whose modifier gives its size comes with its tail") {
    const auto get = smp::get<opa::CableInfo>(node, {.port = 2, .address = 128, .length = 3});
    CHECK(sent(get).modifier() == (128U << 19 | 2U << 13 | 2));
    const auto cable = answered(get, "1122334455");
    CHECK(hex((*cable).tail(&opa::CableInfo::cable_bytes).bytes()) == "112233");

    const Buffer table(2 + 2 * 128);
    const auto record = *whole<opa::HFICongestionControlTable>(table);
    CHECK(sent(smp::set(node, record, {.count = 2})).payload().size() == table.size());
    CHECK(smp::set(node, record).refusal != "");
}

TEST_CASE("an Aggregate asks for each part with room for its answer") {
    smp::Parts parts;
    parts.add<opa::NodeInfo>().add<opa::PortStateInfo>({.port = 1, .count = 2});
    const auto get = smp::get(node, parts);
    const std::string first = "0011000600000000", second = "0087000202000001";
    CHECK(sent(get).modifier() == 2);
    CHECK(hex(sent(get).payload()) == first + zeros(48) + second + zeros(16));

    const std::string states = "00000052" + zeros(4) + "00000054" + zeros(4);
    const auto answers = answered(get, first + "80800230" + zeros(44) + second + states);
    CHECK(answers->all<opa::NodeInfo>().at(0).get(&opa::NodeInfo::num_ports) == 48);
    CHECK(answers->part<opa::PortStateInfo>(1).at(1).get(&opa::PortStateInfo::port_state) ==
          PortState::active);
    CHECK(answers->part<opa::PortStateInfo>(0).empty());

    const auto refused =
        answered(get, first + zeros(48) + "0087800202000001" + zeros(16), Status{0x1C});
    CHECK(refused.error().message.starts_with("part 2, PortStateInfo: "));
    CHECK(smp::set(node, parts).refusal == "a part of a Set has no record");

    const auto shorter = smp::get(node, smp::Parts{}.add<opa::NodeInfo>());
    const auto too_few = get.read({sent(shorter), {}, false, get.mad.bytes()});
    CHECK(too_few.error().message == "the reply has another number of parts than the request");
}

TEST_CASE("a part's records end where the part does") {
    const std::string state = "00000054" + zeros(4);
    const Buffer sound = from_hex("0087000101000001" + state + "0087000101000002" + state);
    CHECK(whole<opa::Aggregate>(sound)->tail_of<opa::PortStateInfo>().size() == 1);
    const Buffer counts_two = from_hex("0087000102000001" + state + "0087000101000002" + state);
    CHECK(!whole<opa::Aggregate>(counts_two));
}

TEST_CASE("a QPN in a congestion log has three bytes, the lowest first") {
    using Event = opa::HFICongestionEvent;
    Value<Event> event;
    CHECK(event.try_set(&Event::remote_qp, 0x12'3456U));
    CHECK(!event.try_set(&Event::local_qp, 0x100'0000U));
    CHECK(hex(event.bytes()) == "000000563412" + zeros(10));
    CHECK(event.get(&Event::remote_qp) == 0x12'3456);
}

TEST_CASE("an Aggregate sets each part, and refuses more than fits") {
    smp::Parts parts;
    parts.add(Value<opa::LedInfo>{}.set(&opa::LedInfo::led_mask, true), {.port = 3});
    CHECK(hex(sent(smp::set(node, parts)).payload()) == "00310001010000038000000000000000");
    CHECK(smp::get(node, parts).refusal == "a Get cannot set a part");
    CHECK(smp::get(node, smp::Parts{}).refusal != "");
    CHECK(smp::get(node, smp::Parts{}.add<opa::PortInfo>({.count = 5})).refusal != "");

    smp::Parts ports;
    for (u32 port = 1; port <= 7; ++port) ports.add<opa::PortInfo>({.port = port});
    CHECK(smp::get(Route{}, ports).refusal == "");
    CHECK(smp::get(Route{}, ports.add<opa::PortInfo>()).refusal != "");
}
