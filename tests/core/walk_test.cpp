#include "support/bytes.hpp"

#include <ibwire/dissection.hpp>
#include <ibwire/fields/walk.hpp>
#include <ibwire/print/diff.hpp>
#include <ibwire/print/parse.hpp>

#include <doctest/doctest.h>

using namespace ibwire;
using namespace ibwire::test;

namespace {

struct Lane : Layout<Lane, 2> {
    static constexpr About about{"Lane"};
    Field<u8, 0, 8> sent{this, "sent"};
    Field<u8, 8, 8> lost{this, "lost"};
};

/// It has a lane for each bit of its mask, in as many ports as the modifier's top byte says.
struct Lanes : Layout<Lanes, 2> {
    static constexpr About about{"Lanes"};
    static constexpr Attribute attribute{MgmtClass{0x0D}, 0x0100};
    Field<u16, 0, 16> lane_mask{this, "lane_mask"};
    Field<Array<Lane, 16>, 16, 0> lanes{this, "lanes"};

    static constexpr std::size_t whole_size(auto self, u32 modifier) {
        const auto count = static_cast<unsigned>(std::popcount(self.get(&Lanes::lane_mask)));
        return wire_size + Lane::wire_size * count * (modifier >> 24);
    }
};

/// "path=value" for each number.
std::string numbers_in(RecordView record) {
    std::string text;
    walk(record, [&](const FieldStep& step) {
        if (step.field.is_number() && !step.field.is_array()) {
            const u64 number = record.owner_of(step).number(declared(step));
            if (number != 0) text += step.path() + '=' + std::to_string(number) + ' ';
        }
        return true;
    });
    return text;
}

}  // namespace

TEST_CASE("a walk enters nested records and overlays") {
    Value<SaNotice> report;
    const auto notice = report.get(&SaNotice::notice);
    notice.set(&Notice::is_generic, 1);
    notice.set(&Notice::trap_number, u16{128});
    notice.get(&Notice::data_details)[1] = std::byte{5};
    CHECK(numbers_in(report) ==
          "notice.is_generic=1 notice.trap_number=128 notice.data_details.lid_addr=5 ");
}

TEST_CASE("a walk enters arrays of records, and a tail of any length") {
    const Buffer two = from_hex("0003 0102 0004");
    CHECK(numbers_in(*RecordView::over(info<Lanes>, two)) ==
          "lane_mask=3 lanes[0].sent=1 lanes[0].lost=2 lanes[1].lost=4 ");

    Buffer far(2 + 2 * 5000);
    far.back() = std::byte{6};
    CHECK(numbers_in(*RecordView::over(info<Lanes>, far)) == "lanes[4999].lost=6 ");
}

TEST_CASE("too few bytes are an error") {
    Buffer few(10);
    CHECK(!RecordView::over(info<PortInfo>, few));
    CHECK(RecordView::parse(info<PortInfo>, few).error().message ==
          "PortInfo has 64 bytes, not 10");
    CHECK(!assign(info<PortInfo>, few, "lid=1"));
    CHECK(!parse_value(*find_field(info<PortInfo>, "lid"), "1", few));
}

TEST_CASE("records of two layouts differ in just that") {
    const Value<PortInfo> port;
    const Value<NodeInfo> node;
    CHECK(diff(RecordView{port}, RecordView{node}) ==
          std::vector<Difference>{{"layout", "PortInfo", "NodeInfo"}});
}

TEST_CASE("a layout's size may follow from its content and its modifier") {
    MadBuffer<Lanes> mad{Method::get_resp, 1};
    mad.record().set(&Lanes::lane_mask, u16{0b1011});
    const Message message{.source = {}, .destination = {}, .bytes = mad.bytes(), .error = {}};

    mad.header().set(&MadHeader::attribute_modifier, 2U << 24);
    const Dissection whole{message, registry.with<Lanes>()};
    CHECK(whole.record(0).entries(field_info(&Lanes::lanes)) == 6);

    mad.header().set(&MadHeader::attribute_modifier, 200U << 24);
    CHECK(Dissection{message, registry.with<Lanes>()}.error() ==
          "the MAD ends after 256 bytes, inside record 1");
}
