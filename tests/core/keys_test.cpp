#include "support/bytes.hpp"

#include <ibwire/fields/keys.hpp>
#include <ibwire/print/diff.hpp>
#include <ibwire/print/message.hpp>
#include <ibwire/print/table.hpp>

#include <doctest/doctest.h>

using namespace ibwire;
using namespace ibwire::test;

namespace {

constexpr std::string_view key = "5ec2e7c0ffee1234";

struct Slot : Layout<Slot, 9> {
    static constexpr About about{"Slot"};
    Field<u8, 0, 8> number{this, "number", Summary::always};
    Field<Secret<Hex<u64>>, 8, 64> key{this, "key", Summary::always};
};

/// A key in every place that a layout can have one.
struct Safe : Layout<Safe, 37> {
    static constexpr About about{"Safe"};
    static constexpr Attribute attribute{MgmtClass{0x0D}, 0x0200};
    Field<u8, 0, 3> open{this, "open"};
    Field<Secret<u8>, 3, 5> pin{this, "pin"};
    Field<Array<Slot, 72>, 8, 144> slots{this, "slots", Summary::always};
    Field<Secret<Slot>, 152, 72> whole{this, "whole", Summary::always};
    Field<Secret<Text>, 224, 72> word{this, "word", Summary::always};
    Field<Array<Slot, 72>, 296, 0> more{this, "more"};

    static constexpr std::size_t entries_in_use(auto /*self*/) { return 1; }
};

/// Is asked for by a `Safe`.
struct Contents : Layout<Contents, 4> {
    static constexpr About about{"Contents"};
    static constexpr Attribute attribute{MgmtClass{0x0D}, 0x0201};
    using AskedBy = Safe;
    Field<u32, 0, 32> coins{this, "coins"};
};

/// A GetResp whose bytes from 24 on are `rest`.
Buffer mad_of(u8 base_version, u8 mgmt_class, u16 id, const std::string& rest) {
    Buffer mad = from_hex(std::string(48, '0') + rest);
    mad.resize(std::max(mad.size(), ib_mad_size));
    write_header(*view<MadHeader>(mad), {MgmtClass{mgmt_class}, id, Dialect{base_version}},
                 MgmtClass{mgmt_class}, Method::get_resp, 1);
    return mad;
}

std::string printed(const Buffer& mad, bool show_keys, const Registry& known = registry) {
    Output out;
    const Message message{.source = {}, .destination = {}, .bytes = mad, .error = {}};
    for (const Style style : {Style::summary, Style::listing, Style::json}) {
        MessagePrinter{out, {style, show_keys}}.print(Dissection{message, known});
    }
    return std::string{out.text()};
}

bool has(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
}

}  // namespace

TEST_CASE("bytes 24 to 31 of PerfMgt and of NVIDIA's classes are a key") {
    for (const u8 mgmt_class : {u8{0x04}, u8{0x09}, u8{0x0A}, u8{0x0B}, u8{0x0C}}) {
        CAPTURE(+mgmt_class);
        Buffer mad =
            mad_of(1, mgmt_class, 0xEE00, std::string{key} + std::string(64, '0') + "abcd");
        CHECK(!has(printed(mad, false), key));
        CHECK(has(printed(mad, false), "abcd"));
        CHECK(has(printed(mad, true), key));
        hide_keys(mad);
        CHECK(!has(hex(mad), key));
        CHECK(has(hex(mad), "abcd"));
    }
}

TEST_CASE("they are a key beside any attribute, those that all classes share too") {
    std::vector<u16> ids{0x0001, 0x0002, 0x0003};
    for (const AttributeInfo& each : registry.entries()) ids.push_back(each.attribute.id);
    for (const u8 mgmt_class : {u8{0x04}, u8{0x09}, u8{0x0A}, u8{0x0B}, u8{0x0C}}) {
        for (const u16 id : ids) {
            CAPTURE(+mgmt_class);
            CAPTURE(id);
            Buffer mad = mad_of(1, mgmt_class, id, std::string{key});
            const Buffer keyless = mad_of(1, mgmt_class, id, "");
            CHECK(printed(mad, false) == printed(keyless, false));
            hide_keys(mad);
            CHECK(hex(mad) == hex(keyless));
        }
    }
}

TEST_CASE("a request has the keys of the record that asks") {
    Buffer mad = mad_of(1, 0x0D, 0x0201, "0007" + std::string{key});
    view<MadHeader>(mad)->set(&MadHeader::method, Method::get);
    hide_keys(mad, registry.with<Contents>());
    CHECK(hex(mad).substr(48, 20) == "00070000000000000000");
}

TEST_CASE("those bytes are data in other vendor classes, and in Omni-Path's PerfMgt") {
    for (Buffer mad : {mad_of(1, 0x0D, 0xEE00, std::string{key}),
                       mad_of(0x80, 0x04, 0xEE00, std::string{key})}) {
        CHECK(has(printed(mad, false), key));
        hide_keys(mad);
        CHECK(has(hex(mad), key));
    }
}

TEST_CASE("what an Omni-Path Aggregate carries is hidden") {
    const std::string port_info = std::string(224, '0') + std::string{key};
    Buffer mad =
        mad_of(0x80, 0x01, 0x0080,
               std::string(16, '0') + "0015001f00000000" + port_info + std::string(256, '0'));
    CHECK(!has(printed(mad, false), key));
    CHECK(has(printed(mad, true), key));
    hide_keys(mad);
    CHECK(!has(hex(mad), key));
}

TEST_CASE("the Secret fields of a user's record are hidden wherever they lie") {
    const std::string slot = "07" + std::string{key};
    const Buffer mad =
        mad_of(1, 0x0D, 0x0200, "ff" + slot + slot + slot + "736573616d65000000" + slot + slot);
    constexpr Registry known = registry.with<Safe>();
    CHECK(has(printed(mad, true, known), "sesame"));

    const RecordView record = *RecordView::over(info<Safe>, ByteSpan{mad}.subspan(24));
    const Buffer zeros(record.bytes().size());
    std::string shown = printed(mad, false, known);
    for (const NamedField& column : named_fields(info<Safe>)) shown += cell_text(record, column);
    for (const Difference& each : diff(record, *RecordView::over(info<Safe>, zeros))) {
        shown += to_string(each);
    }
    CHECK(!has(shown, key));
    CHECK(!has(shown, "sesame"));
    CHECK(!has(shown, "whole.number: 7"));

    for (std::size_t size = 25; size <= 24 + 55; ++size) {
        Buffer cut{mad.begin(), mad.begin() + static_cast<std::ptrdiff_t>(size)};
        hide_keys(cut, known);
        const bool has_whole_tail = size >= 24 + Safe::wire_size + Slot::wire_size;
        const std::string kept = "e007" + std::string(70, '0') + (has_whole_tail ? "07" : "00");
        CHECK(hex(cut).substr(48) == (kept + std::string(34, '0')).substr(0, 2 * (size - 24)));
    }
}
