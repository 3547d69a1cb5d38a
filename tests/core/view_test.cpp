#include "support/bytes.hpp"
#include "support/sample_layout.hpp"

#include <doctest/doctest.h>

#include <random>
#include <ranges>

using namespace ibwire;
using namespace ibwire::test;

namespace {

constexpr Value<Sample> filled() {
    Value<Sample> sample;
    sample.set(&Sample::flag, true)
        .set(&Sample::colour, Colour::green)
        .set(&Sample::straddling, 0xBCDEF)
        .set(&Sample::colours, Flags{Colour::red} | Colour::green)
        .set(&Sample::timeout, 18)
        .set(&Sample::lid, Lid{0x1234})
        .set(&Sample::pair, Value<Pair>{}.set(&Pair::left, 5).set(&Pair::right, 6))
        .set(&Sample::gid, Gid{Gid::link_local_prefix, Guid{9}})
        .set(&Sample::text, "abc")
        .set(&Sample::odd, 0x0102)
        .set(&Sample::key, u64{1})
        .set(&Sample::opaque, std::array{std::byte{7}, std::byte{8}, std::byte{9}});
    sample.get(&Sample::nibbles).set(1, 15);
    sample.get(&Sample::pairs)[1].set(&Pair::left, 0x77);
    return sample;
}

bool bit(ByteSpan bytes, std::size_t at) {
    return (static_cast<u8>(bytes[at / 8]) >> (7 - at % 8) & 1) != 0;
}

}  // namespace

TEST_CASE("each sort of field lands on its own bits") {
    const Buffer expected = from_hex("abcdef72 1234 0506 fe80000000000000 0000000000000009"
                                     "6162630000000000 0f00 00007700 0254 0000000000000001"
                                     "070809 0000 000000");
    constexpr Value<Sample> at_compile_time = filled();
    const Value<Sample> at_run_time = filled();
    CHECK(hex(at_compile_time.bytes()) == hex(expected));
    CHECK(hex(at_run_time.bytes()) == hex(expected));

    const View<Sample> sample = *view<Sample>(expected);
    CHECK(sample.get(&Sample::straddling) == 0xBCDEF);
    CHECK(sample.get(&Sample::twice) == 2 * 0xBCDEF);
    CHECK(sample.get(&Sample::colours).has(Colour::green));
    CHECK(sample.get(&Sample::pair).get(&Pair::right) == 6);
    CHECK(sample.get(&Sample::text).str() == "abc");
    CHECK(sample.get(&Sample::nibbles)[1] == 15);
    CHECK(sample.get(&Sample::odd) == 0x0102);
    CHECK(field_info(&Sample::odd).read(expected) == 0x0102);
    CHECK(info<Sample>.overlay(expected.data()) == &info<Pair>);
    static_assert(filled().get(&Sample::text) == "abc");
    static_assert(filled().get(&Sample::gid).is_link_local());
}

TEST_CASE("a view is one pointer, over either byte type, at any alignment") {
    static_assert(sizeof(View<Sample>) == sizeof(void*));
    static_assert(std::ranges::forward_range<ArrayView<u8, 4, std::byte>>);
    std::array<u8, 57> bytes{};
    const auto sample = view<Sample>(std::span{bytes}.subspan(1));
    REQUIRE(sample);
    sample->set(&Sample::lid, Lid{0x0102});
    CHECK(bytes[5] == 1);
    CHECK(bytes[6] == 2);
    CHECK(View<Sample>{*sample}.get(&Sample::lid) == Lid{0x0102});
    CHECK(Value{*sample}.get(&Sample::lid) == Lid{0x0102});
    CHECK_FALSE(view<Sample>(std::span{bytes}.subspan(2)));
}

TEST_CASE("a value that is too wide is refused and changes nothing") {
    Value<Sample> sample = filled();
    CHECK_FALSE(sample.try_set(&Sample::straddling, 1 << 20));
    CHECK_FALSE(sample.try_set(&Sample::straddling, u64{1} << 32));
    CHECK_FALSE(sample.try_set(&Sample::key, -1));
    CHECK_FALSE(sample.try_set(&Sample::colour, Colour{8}));
    CHECK_FALSE(sample.try_set(&Sample::text, std::string{"123456789"}));
    CHECK_FALSE(sample.get(&Sample::nibbles).try_set(0, 16));
    CHECK(sample == filled());

    CHECK(sample.try_set(&Sample::text, std::string{"12345678"}));
    CHECK(sample.get(&Sample::text).str() == "12345678");
    CHECK(sample.try_set(&Sample::colour, Colour{7}));
    CHECK(Value<Sample>{}.copy(&Sample::colour, sample, &Sample::colour).get(&Sample::colour) ==
          Colour{7});
}

TEST_CASE("mask bits follow the order of declaration") {
    CHECK(mask(&Sample::flag) == 0x1);
    CHECK(mask(&Sample::lid) == 0x60);
    CHECK(mask(&Sample::pair) == 0x180);
    CHECK(mask(&Sample::pair, &Pair::right) == 0x100);
    CHECK(mask(&Sample::gid) == 0x200);
    CHECK(mask(&Sample::twice) == 0);
    static_assert(mask(&NodeRecord::node_info, &NodeInfo::node_guid) == 1 << 7);
}

TEST_CASE("an array that follows its record is checked against the buffer") {
    const Buffer bytes = from_hex("02 0005 0006 00");
    const auto lids = trailing(&Listed::lids, bytes);
    REQUIRE(lids);
    CHECK(lids->size() == 2);
    CHECK((*lids)[1] == Lid{6});
    CHECK_FALSE(trailing(&Listed::lids, std::span{bytes}.first(4)));
}

TEST_CASE("bit access at any offset and width agrees with one bit at a time") {
    std::mt19937_64 random{2};
    for (unsigned offset = 0; offset < 96; ++offset) {
        for (unsigned width = 1; offset % 8 + width <= 64 && offset + width <= 96; ++width) {
            Buffer before(12);
            randomise(before, random);
            Buffer after = before;
            const u64 value = random() & all_ones(width);
            write_bits(std::span{after}, offset, width, value);
            bool right = read_bits(std::span{after}, offset, width) == value;
            for (unsigned at = 0; at < 96; ++at) {
                const bool inside = at >= offset && at < offset + width;
                const bool wanted =
                    inside ? (value >> (offset + width - 1 - at) & 1) != 0 : bit(before, at);
                right = right && bit(after, at) == wanted;
            }
            CHECK_MESSAGE(right, offset, "+", width);
        }
    }
}
