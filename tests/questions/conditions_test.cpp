// Conditions and columns through the library, on a record that only this file knows.
#include <ibwire/capture/condition.hpp>
#include <ibwire/capture/filter.hpp>
#include <ibwire/capture/json_reader.hpp>
#include <ibwire/fields/condition.hpp>
#include <ibwire/ibwire.hpp>
#include <ibwire/print/columns.hpp>
#include <ibwire/print/csv.hpp>

#include <doctest/doctest.h>

using namespace ibwire;

namespace {

struct FanRecord : Layout<FanRecord, 8> {
    static constexpr About about{"FanRecord"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0xFF10};

    Field<Lid, 0, 16> lid{this, "lid"};
    Field<bool, 16, 1> stalled{this, "stalled"};
    Field<u16, 17, 15> rpm{this, "rpm"};
    Field<Secret<u32>, 32, 32> pin{this, "pin"};
};

constexpr Registry with_fans = registry.with<FanRecord>();

bool holds(const RecordHolder auto& record, std::string_view text) {
    const RecordView fields{record};
    return Condition::parse(fields.layout(), text)->holds(fields);
}

std::string refusal(const RecordInfo& layout, std::string_view text) {
    return Condition::parse(layout, text).error().message;
}

std::string csv(std::string_view text) {
    Output out;
    print_csv_text(out, text);
    return std::string{out.text()};
}

}  // namespace

TEST_CASE("`not` binds tighter than `and`, and that than `or`") {
    for (unsigned bits = 0; bits < 8; ++bits) {
        const bool a = (bits & 1) != 0, b = (bits & 2) != 0, c = (bits & 4) != 0;
        Value<PathRecord> path;
        path.set(&PathRecord::slid, Lid{a}).set(&PathRecord::dlid, Lid{b});
        path.set(&PathRecord::reversible, c);
        CHECK(holds(path, "slid=1 or dlid=1 and reversible") == (a || (b && c)));
        CHECK(holds(path, "(slid=1 or dlid=1) and reversible") == ((a || b) && c));
        CHECK(holds(path, "not slid=1 and dlid=1 OR NOT reversible") == ((!a && b) || !c));
        CHECK(holds(path, "!(slid==1&&dlid==1)||reversible") == (!(a && b) || c));
        CHECK(holds(path, "not (not slid=1 or not (dlid=1 or reversible))") == (a && (b || c)));
    }
}

TEST_CASE("rates, MTUs and widths compare by what they mean") {
    for (const Name& name : rate_names) {
        const auto rate = static_cast<Rate>(name.code);
        Value<PathRecord> path;
        REQUIRE(path.try_set(&PathRecord::rate, rate));
        CHECK(holds(path, "rate>25") == (gbps(rate) > 25));
        CHECK(holds(path, "rate<=10Gb/s") == (gbps(rate) <= 10));
        CHECK(holds(path, "rate=10") == (gbps(rate) == 10));
        CHECK(holds(path, "rate>=2.6 and rate<35") == (gbps(rate) > 2.6 && gbps(rate) < 35));
    }
    const Value<PathRecord> unknown;
    CHECK(!holds(unknown, "rate<100 or rate>=100 or mtu<4096"));
    CHECK(holds(unknown, "rate!=100 and rate=0x0"));
    CHECK(refusal(info<PathRecord>, "mtu>4").ends_with("so write 2048"));

    Value<PortInfo> port;
    port.set(&PortInfo::link_width_active, LinkWidth::x2);  // Its code is the highest.
    CHECK(holds(port, "link_width_active<4x and link_width_active>1"));
}

TEST_CASE("each limit is exact") {
    const auto repeated = [](std::string_view text, std::size_t count) {
        std::string all;
        while (count-- > 0) all += text;
        return all;
    };
    const auto nested = [&](std::size_t depth) {
        return repeated("(", depth) + "rpm=0" + repeated(")", depth);
    };
    const Value<FanRecord> fan;
    CHECK(holds(fan, nested(max_condition_depth)));
    CHECK(refusal(info<FanRecord>, nested(max_condition_depth + 1)).ends_with("32 deep"));
    CHECK(refusal(info<FanRecord>, repeated("!", 10'000) + "stalled").ends_with("32 deep"));
    CHECK(holds(fan, repeated("rpm=1 or ", max_comparisons - 1) + "rpm=0"));
    CHECK(refusal(info<FanRecord>, repeated("rpm=1 or ", max_comparisons) + "rpm=0")
              .ends_with("256 comparisons"));
    CHECK(holds(fan, repeated(" ", max_condition_size - 5) + "rpm=0"));
    CHECK(refusal(info<FanRecord>, repeated(" ", max_condition_size - 4) + "rpm=0")
              .ends_with("16384 bytes"));
}

TEST_CASE("a record of the user's own is encoded, selected and printed") {
    const FieldOptions options{.known = &with_fans};
    CHECK(!MessageCondition::parse("rpm>100"));
    CHECK(!MessageCondition::parse("pin=7", options));
    const MessageCondition fast = *MessageCondition::parse("rpm>100 and not stalled", options);
    const std::vector<std::string> names{"frame", "lid", "rpm", "pin"};

    Output out;
    RowPrinter rows{out, *Columns::parse(names, options), RowFormat::csv};
    const auto take = [&](const Message& message) {
        const Dissection seen{message, with_fans};
        CHECK(fast.holds(seen));
        std::vector<std::size_t> places;
        for (std::size_t i = 0; i < seen.records().size(); ++i) {
            if (fast.holds(seen, {}, i)) places.push_back(i);
        }
        rows.print(seen, {}, ChosenRecords{places});
    };
    JsonReader reader{[](const Error& error) { FAIL(error.message); }, options};
    const std::string_view json = R"({"attribute":"FanRecord","method":"GetTableResp","records":[
        {"lid":1,"rpm":90},{"lid":2,"rpm":900},{"lid":3,"rpm":900,"stalled":true}]})";
    for (const char& each : json) REQUIRE(reader.feed(std::as_bytes(std::span{&each, 1}), take));
    CHECK(reader.finish(take));
    CHECK(out.text() == "frame,lid,rpm,pin\n1,2,900,hidden\n");
}

TEST_CASE("no text becomes a formula, or leaves its cell") {
    CHECK(csv("node 1") == "node 1");
    CHECK(csv("=1+1") == "'=1+1");
    CHECK(csv("@SUM(A1)") == "'@SUM(A1)");
    CHECK(csv(" -2") == R"("' -2")");
    CHECK(csv("a;+b") == R"("a;'+b")");
    CHECK(csv(R"(a,"b" \ c\\)") == R"("a,""b"" \ c\\")");
    CHECK(csv("\t=1\r\n\xFF") == R"(\x09=1\x0d\x0a\xff)");
}
