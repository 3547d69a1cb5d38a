#include "support/bytes.hpp"
#include "support/sample_layout.hpp"

#include <ibwire/format/fmt.hpp>
#if __has_include(<format>)
#include <ibwire/format/std.hpp>
#endif

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <cinttypes>
#include <random>
#include <sstream>

using namespace ibwire;
using namespace ibwire::test;

namespace {

const Buffer sample_bytes = from_hex("abcdef72 1234 0506 fe80000000000000 0000000000000009"
                                     "6162630000000000 0f00 00007700 0254 0000000000000001"
                                     "070809 0a0b 000000");

template <class... Arguments>
std::string c_printf(const char* format, Arguments... arguments) {
    std::array<char, 128> text{};
    std::snprintf(text.data(), text.size(), format, arguments...);
    return text.data();
}

}  // namespace

TEST_CASE("a record prints in each style") {
    const View<Sample> sample = *view<Sample>(sample_bytes);
    CHECK(to_string(sample, Style::summary) == "colour=Green straddling=773615 left=5");
    CHECK(to_string(sample, Style::json) ==
          R"({"flag":true,"colour":"Green","straddling":773615,"colours":"0x3","timeout":18,)"
          R"("lid":4660,"pair":{"left":5,"right":6},"gid":"fe80::9","text":"abc",)"
          R"("nibbles":[0,15,0,0],"pairs":[{"left":0,"right":0},{"left":119,"right":0}],"odd":258,)"
          R"("opaque":"070809","details":{"left":10,"right":11},"twice":1547230})");
    CHECK(to_string(sample) == R"(flag                                    true
colour                                  Green
straddling                              773615
colours                                 0x3 (Red, Green)
timeout                                 18 (1.07 s)
lid                                     4660
pair
  left                                  5
  right                                 6
gid                                     fe80::9
text                                    "abc"
nibbles                                 0 15 0 0
pairs[0]                                {left=0 right=0}
pairs[1]                                {left=119 right=0}
odd                                     258
key                                     hidden
opaque                                  070809
details
  left                                  10
  right                                 11
twice                                   1547230
)");
}

TEST_CASE("a mask selects fields, and keys show only when asked for") {
    const View<Sample> sample = *view<Sample>(sample_bytes);
    const u64 selected = mask(&Sample::pair, &Pair::right) | mask(&Sample::key);
    CHECK(to_string(sample, Style::json, {.mask = selected}) == R"({"pair":{"right":6}})");
    CHECK(to_string(sample, Style::summary, {true, selected}) == "right=6 key=0x0000000000000001");
}

TEST_CASE("an unknown code or overlay keeps its JSON type, and a trailing array its bounds") {
    Value<Sample> sample;
    sample.set(&Sample::colour, Colour{7});
    const auto parsed = nlohmann::json::parse(to_string(sample, Style::json));
    CHECK(parsed["colour"] == "0x7");
    CHECK(parsed["details"]["data"] == "0000");

    Output out;
    const Buffer cut = from_hex("09 0005 0006 00");
    print(out, *RecordView::parse(info<Listed>, cut), Style::json);
    CHECK(out.text() == R"({"count":9,"lids":[5,6]})");
}

TEST_CASE("the printer that is compiled for one record prints what the general one does") {
    std::mt19937 random{4};
    for (int round = 0; round < 200; ++round) {
        Value<Sample> sample;
        randomise(sample.bytes(), random);
        Output out;
        print<Style::json>(out, sample);
        CHECK(nlohmann::json::accept(out.text()));
        print(out, sample);
        CHECK(out.text() == to_string(sample, Style::json) + to_string(sample));
    }
}

TEST_CASE("text from the wire stays text") {
    CHECK(
        printable(
            "a\x1B[2J\"\\\n\xFF\xC2\x9B\xE2\x80\xAE caf\xC3\xA9") ==  // NOLINT(misc-misleading-bidirectional)
        R"(a\x1b[2J\"\\\x0a\xff\xc2\x9b\xe2\x80\xae caf)"
        "\xC3\xA9");
    Output out;
    print_json_string(out,
                      "\x1B\xC3\xA9\xED\xA0\x80\xC3");  // A surrogate, then a cut-off character.
    CHECK(nlohmann::json::parse(out.text()) == "\x1B\xC3\xA9\uFFFD\uFFFD\uFFFD\uFFFD");
}

TEST_CASE("iostream, fmt and std::format print our types alike") {
    Value<Sample> sample;
    sample.set(&Sample::text, "a\x1B");
    const auto check = [](const auto& value, const std::string& expected) {
        CHECK((std::ostringstream{} << value).str() == expected);
        CHECK(fmt::format("{}", value) == expected);
#if __has_include(<format>)
        CHECK(std::format("{}", value) == expected);
#endif
    };
    check(Lid{7}, "7");
    check(opa::Lid{70'000}, "70000");
    check(Gid{1, Guid{2}}, "::1:0:0:0:2");
    check(Mtu::bytes_4096, "4096 bytes");
    check(opa::PhysicalState{0x7F}, "0x7f");
    check(Flags{Colour::green}, "0x2");
    check(Error::malformed("too short"), "too short");
    check(sample.get(&Sample::text), "a\\x1b");
    check(sample, to_string(sample));
    check(sample.get(&Sample::pair), to_string(sample.get(&Sample::pair)));
    CHECK(fmt::format("{:>4}", Lid{7}) == "   7");
}

TEST_CASE("numbers print as printf prints them, wherever the buffer fills") {
    std::mt19937_64 random{5};
    std::string drained;
    std::string expected;
    Output out{[&](std::string_view text) { drained += text; }, 100};
    for (int round = 0; round < 20'000; ++round) {
        u64 power = 1;  // Of ten, where the count of digits changes.
        for (int n = round % 20; n > 0; --n) power *= 10;
        const u64 number = round < 1000 ? power - random() % 2 : random() >> random() % 64;
        const auto digits = static_cast<unsigned>(1 + random() % 16);
        const u64 narrow = number & all_ones(4 * digits);
        const std::string word(random() % 70, static_cast<char>('a' + round % 26));
        out.right_aligned(number, digits) << ' ' << number << HexDigits{narrow, digits};
        out.label(digits, word, 30) << ZeroPadded{static_cast<u32>(number % 1'000'000), 6};
        expected += c_printf("%*" PRIu64 " %" PRIu64 "0x%0*" PRIx64, digits, number, number, digits,
                             narrow) +
                    c_printf("%*s%-*s %06" PRIu64, digits, "", 29 - digits, word.c_str(),
                             number % 1'000'000);
    }
    out.flush();
    CHECK((drained == expected));
}

TEST_CASE("times print as the C library's") {
    std::mt19937_64 random{6};
    TimePrinter printer;
    for (int round = 0; round < 1000; ++round) {
        const u64 ns = random() >> 1;
        const auto second = static_cast<std::time_t>(ns / 1'000'000'000);
        std::array<char, 32> text{};
        std::strftime(text.data(), text.size(), "%FT%T", std::gmtime(&second));
        Output out;
        printer.iso_8601(out, ns);
        CHECK(out.text() == c_printf("%s.%09" PRIu64 "Z", text.data(), ns % 1'000'000'000));
    }
    for (const auto& [ns, text] : {std::pair<u64, std::string_view>{999, "999 ns"},
                                   {1050, "1.05 us"},
                                   {47'099'999, "47.0 ms"},
                                   {8'796'000'000'000, "8796 s"}}) {
        Output out;
        print_duration(out, ns);
        CHECK(out.text() == text);
    }
}
