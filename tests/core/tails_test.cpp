// Records whose size follows from their masks, through all the code that serves any record.
#include "support/bytes.hpp"

#include <ibwire/fields/condition.hpp>
#include <ibwire/fields/keys.hpp>
#include <ibwire/fuzz/generate.hpp>
#include <ibwire/print/diff.hpp>
#include <ibwire/print/message.hpp>

#include <doctest/doctest.h>

using namespace ibwire;
using namespace ibwire::test;

namespace {

struct LaneCount : Layout<LaneCount, 2> {
    static constexpr About about{"LaneCount"};
    Field<u8, 0, 8> sent{this, "sent"};
    Field<Secret<Hex<u8>>, 8, 8> pin{this, "pin"};
};

struct PortCount : Layout<PortCount, 1> {
    static constexpr About about{"PortCount"};
    Field<u8, 0, 8> number{this, "number"};
    Field<Array<LaneCount, 16>, 8, 0> lanes{this, "lanes"};
};

/// An entry for each port in one mask, and in each of those one for each lane in the other.
struct Counts : Layout<Counts, 2> {
    static constexpr About about{"Counts"};
    static constexpr Attribute attribute{MgmtClass{0x0D}, 0x0101, Dialect::omni_path};
    Field<u8, 0, 8> port_mask{this, "port_mask"};
    Field<u8, 8, 8> lane_mask{this, "lane_mask"};
    Field<Array<PortCount, 8>, 16, 0> ports{this, "ports"};

    static constexpr Tail tail(auto self) {
        const auto bits = [](u8 mask) { return static_cast<std::size_t>(std::popcount(mask)); };
        return {bits(self.get(&Counts::port_mask)),
                PortCount::wire_size + bits(self.get(&Counts::lane_mask)) * LaneCount::wire_size};
    }
};

/// Room for one `Counts` of four bytes, whatever its masks ask for.
struct Boxed : Layout<Boxed, 0> {
    static constexpr About about{"Boxed"};
    Field<Array<Counts, 16>, 0, 0> boxes{this, "boxes"};

    static constexpr Tail tail(auto /*self*/) { return {.count = 1, .entry_size = 4}; }
};

constexpr Registry with_counts = registry.with<Counts>();

// Ports 1 and 2, with two lanes each.
const Buffer two_by_two = from_hex("0603 01 0aa1 0ba2 02 0ca3 0da4");

Buffer counts_reply(ByteSpan record) {
    MadBuffer<Counts> mad{Method::get_resp, 1};
    REQUIRE(mad.resize(record.size()));
    std::ranges::copy(record, mad.payload().begin());
    return {mad.bytes().begin(), mad.bytes().end()};
}

std::string json_of(const Buffer& mad, bool show_keys) {
    Output out;
    const Message message{.source = {}, .destination = {}, .bytes = mad, .error = {}};
    MessagePrinter{out, {Style::json, show_keys}}.print(Dissection{message, with_counts});
    return std::string{out.text()};
}

RecordView counts_in(const Buffer& bytes) { return *RecordView::over(info<Counts>, bytes); }

}  // namespace

TEST_CASE("a tail's entries, and their own tails, are read and written by type") {
    Buffer bytes = two_by_two;
    const auto ports = whole<Counts>(bytes)->tail(&Counts::ports);
    REQUIRE(ports.size() == 2);
    CHECK(ports[1].get(&PortCount::number) == 2);
    REQUIRE(ports[0].tail(&PortCount::lanes).size() == 2);
    ports[1].tail(&PortCount::lanes)[0].set(&LaneCount::sent, 0xEE);
    CHECK(bytes == from_hex("0603 01 0aa1 0ba2 02 eea3 0da4"));
    CHECK(!whole<Counts>(std::span{bytes}.first(bytes.size() - 1)));
}

TEST_CASE("an entry that asks for more than its room has what fits") {
    const Buffer bytes = from_hex("ff00 01 02");
    CHECK(whole<Boxed>(bytes)->tail(&Boxed::boxes)[0].tail(&Counts::ports).size() == 2);
}

TEST_CASE("a typed table ends where its record does, and refuses one that is cut short") {
    Buffer mad = counts_reply(two_by_two);
    mad.resize(mad.size() + 5);
    CHECK(Mad::over(mad)->table<Counts>()->raw()[0].size() == two_by_two.size());
    mad.resize(mad.size() - 6);
    CHECK(Mad::over(mad)->table<Counts>().error().message ==
          "the MAD ends after 35 bytes, inside record 1");
    CHECK(!Mad::over(mad)->record<Counts>());
}

TEST_CASE("a tail is printed, and its keys are hidden to its last entry") {
    Buffer mad = counts_reply(two_by_two);
    CHECK(json_of(mad, false)
              .find(R"("ports":[{"number":1,"lanes":[{"sent":10},{"sent":11}]},)"
                    R"({"number":2,"lanes":[{"sent":12},{"sent":13}]}])") != std::string::npos);
    hide_keys(mad, with_counts);
    CHECK(mad == counts_reply(from_hex("0603 01 0a00 0b00 02 0c00 0d00")));
}

TEST_CASE("conditions reach each entry of a tail") {
    const auto holds = [](std::string_view text) {
        return Condition::parse(info<Counts>, text)->holds(counts_in(two_by_two));
    };
    CHECK(holds("sent == 13"));
    CHECK(holds("ports[1].lanes[0].sent == 12"));
    CHECK(!holds("ports[0].lanes.sent == 12"));
    CHECK(!holds("ports[0].lanes[2].sent == 2"));
}

TEST_CASE("tails differ by entry, or in their shape") {
    CHECK(diff(counts_in(two_by_two), counts_in(from_hex("0603 01 0aa1 0ba2 02 0ca3 0ea4"))) ==
          std::vector<Difference>{{"ports[1].lanes[1].sent", "13", "14"}});
    CHECK(diff(counts_in(two_by_two), counts_in(from_hex("0601 01 0aa1 02 0ca3"))) ==
          std::vector<Difference>{{"lane_mask", "3", "1"},
                                  {"ports", "entries of 5 bytes", "entries of 3 bytes"}});
}

TEST_CASE("generated tails are whole, and not all empty") {
    std::size_t longest = 0;
    for (u64 seed = 0; seed < 20; ++seed) {
        const fuzz::Input mad = fuzz::generate(attribute_info<Counts>, seed, with_counts);
        REQUIRE(Mad::over(mad)->table<Counts>());
        longest = std::max(longest, Mad::over(mad)->payload().size());
    }
    CHECK(longest > 20);
}
