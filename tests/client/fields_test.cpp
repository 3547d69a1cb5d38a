// Typed-in fields and diffs, which work from the field table.
#include <ibwire/print/diff.hpp>
#include <ibwire/print/parse.hpp>
#include <ibwire/registry.hpp>

#include <doctest/doctest.h>

#include <random>

#include "support/bytes.hpp"

using namespace ibwire;

namespace {

template <class R>
Value<R> parsed(std::string_view assignment) {
    Value<R> record;
    const Result<u64> selected = assign(info<R>, record.bytes(), assignment);
    REQUIRE_MESSAGE(selected, selected.error().message);
    return record;
}

template <class R>
std::string refusal(std::string_view assignment) {
    Value<R> record;
    const Result<u64> selected = assign(info<R>, record.bytes(), assignment);
    CHECK(record == Value<R>{});
    return selected ? "accepted" : selected.error().message;
}

}  // namespace

TEST_CASE("values are read by name or by code") {
    for (const char* each : {"mtu=2048", "MTU=2048 bytes", "mtu=4", "mtu=0x4"}) {
        CHECK(parsed<PathRecord>(each).get(&PathRecord::mtu) == Mtu::bytes_2048);
    }
    CHECK(parsed<PathRecord>("rate=2.5").get(&PathRecord::rate) == Rate::gbps_2_5);
    CHECK(parsed<PathRecord>("rate=28").get(&PathRecord::rate) == Rate::gbps_28);
    CHECK(parsed<PathRecord>("rate=25Gb/s").get(&PathRecord::rate) == Rate::gbps_25);
    CHECK(parsed<PathRecord>("rate=1600").get(&PathRecord::rate) == Rate{25});
    CHECK(parsed<PathRecord>("rate=10Gb/s").get(&PathRecord::rate) == Rate::gbps_10);
    CHECK(parsed<PathRecord>("rate_selector=less").get(&PathRecord::rate_selector) ==
          Selector::less_than);
    CHECK(parsed<PathRecord>("reversible=yes").get(&PathRecord::reversible));
    CHECK(parsed<PathRecord>("DLID=010").get(&PathRecord::dlid) == Lid{10});
    CHECK(parsed<MCMemberRecord>("JoinState=full_member+8")
              .get(&MCMemberRecord::join_state)
              .value() == 9);
    CHECK(parsed<NodeRecord>("node_guid=0002:c903:0000:0001") ==
          parsed<NodeRecord>("node_info.node_guid=0x2c90300000001"));
    CHECK(parsed<NodeRecord>("node_description=a=b, c").get(&NodeRecord::node_description) ==
          "a=b, c");
}

TEST_CASE("each entry of an array selects its own bit") {
    Value<ServiceRecord> record;
    CHECK(*assign(info<ServiceRecord>, record.bytes(), "service_data16[2]=7") == u64{1} << 25);
    CHECK(*assign(info<ServiceRecord>, record.bytes(), "service_data16=1,2") == u64{3} << 23);
    CHECK(test::hex(record.get(&ServiceRecord::service_data16).bytes().first(8)) ==
          "0001000200070000");
}

TEST_CASE("a refusal says what to type") {
    CHECK(refusal<PathRecord>("dild=1") == "PathRecord has no field \"dild\": did you mean dlid?");
    CHECK(refusal<PathRecord>("dlid") == "expected field=value, not \"dlid\"");
    CHECK(refusal<PathRecord>("dlid=65536").ends_with("the most that it holds is 65535"));
    CHECK(refusal<PathRecord>("rate=10").ends_with(
        R"(write 0x3 for "10 Gb/s", or 0xa for "120 Gb/s")"));
    CHECK(refusal<NodeRecord>("node_type=swich").ends_with("did you mean Switch?"));
    CHECK(refusal<PathRecord>("dgid=\x1B[2J").starts_with(R"("\x1b[2J" does not suit dgid)"));
    CHECK(refusal<ServiceRecord>("service_key=hunter2").find("hunter2") == std::string::npos);
    for (const char* each :
         {"dlid=", "dlid=-1", "mtu=-256", "mtu=", "=", "dlid[0]=1", "reversible=2", "[=1"}) {
        CHECK(refusal<PathRecord>(each) != "accepted");
    }
    for (const char* each : {"service_data64=1,2,3", "service_data64=1,x", "service_data64[2]=1",
                             "service_data64[=1"}) {
        CHECK(refusal<ServiceRecord>(each) != "accepted");
    }
}

TEST_CASE("whatever is printed for a field of any record parses back, and a diff names it") {
    std::mt19937 random{1};
    for (const Registry::Entry& entry : registry.entries()) {
        const RecordInfo& record = *entry.record;
        test::Buffer original(record.size);
        test::randomise(original, random);
        for (const NamedField& named : named_fields(record)) {
            const std::string& path = named.path;
            const FieldInfo& field = named.field;
            if (field.is_array() || (!field.is_number() && field.kind != Kind::gid)) continue;
            CAPTURE(record.name);
            CAPTURE(path);
            Output out;
            print_value(out, *RecordView::parse(record, original), named, Style::summary, true);
            std::string assignment = path + '=' + std::string{out.text()};
            std::erase(assignment, '"');
            CAPTURE(assignment);

            test::Buffer changed = original;
            changed[field.offset / 8] ^= std::byte{0x80} >> field.offset % 8;
            const std::vector<Difference> found =
                diff(*RecordView::parse(record, original), *RecordView::parse(record, changed));
            CHECK(std::any_of(found.begin(), found.end(),
                              [&](const Difference& each) { return each.path == path; }));
            CHECK(assign(record, changed, assignment));
            CHECK(changed == original);
        }
    }
}

TEST_CASE("a diff names entries, hides keys, and skips what means nothing") {
    Value<ServiceRecord> left = parsed<ServiceRecord>("service_data8[3]=9");
    const auto right = parsed<ServiceRecord>("service_key=" + std::string(32, '1'));
    left.bytes()[26] = left.bytes()[60] = std::byte{1};  // Reserved, and after the name's NUL.
    CHECK(diff(left, right) == std::vector<Difference>{{"service_key", "hidden", "hidden"},
                                                       {"service_data8[3]", "9", "0"}});
    CHECK(diff(left, right, true)[0].right == std::string(32, '1'));
    CHECK(diff(left, left.view()).empty());
}
