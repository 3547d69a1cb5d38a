// A record with a field of every sort.
#pragma once

#include <ibwire/ibwire.hpp>

namespace ibwire::test {

enum class Colour : u8 { red = 1, green = 2 };
inline constexpr Name colour_names[] = {{Colour::red, "Red"}, {Colour::green, "Green"}};
constexpr Names names_of(Colour /*tag*/) { return colour_names; }

struct Pair : Layout<Pair, 2> {
    static constexpr About about{"Pair"};
    Field<u8, 0, 8> left{this, "left", Summary::always};
    Field<u8, 8, 8> right{this, "right"};
};

struct Sample : Layout<Sample, 56> {
    static constexpr About about{"Sample"};
    static constexpr Attribute attribute{MgmtClass{0x09}, 0xFF00};

    Field<bool, 0, 1> flag{this, "flag"};
    Field<Colour, 1, 3> colour{this, "colour", Summary::always};
    Field<u32, 4, 20> straddling{this, "straddling", Summary::if_nonzero};
    Field<Flags<Colour>, 24, 3> colours{this, "colours"};
    Field<Timeout, 27, 5> timeout{this, "timeout"};
    Field<Lid, 32, 16> lid{this, "lid", MaskBits{2}};
    Field<Pair, 48, 16> pair{this, "pair", Summary::always};
    Field<Gid, 64, 128> gid{this, "gid"};
    Field<Text, 192, 64> text{this, "text"};
    Field<Array<u8, 4>, 256, 16> nibbles{this, "nibbles"};
    Field<Array<Pair, 16>, 272, 32> pairs{this, "pairs"};
    Field<LittleEndian<Scrambled<u16, 0x5500>>, 304, 16> odd{this, "odd"};
    Field<Secret<Hex<u64>>, 320, 64> key{this, "key"};
    Field<Bytes, 384, 24> opaque{this, "opaque"};
    Field<Overlay, 408, 16> details{this, "details"};
    Reserved<424, 24> reserved_424{this};
    Field<Derived<u32>, 448, 0> twice{this, "twice"};

    static constexpr const RecordInfo* overlay(auto self) {
        return self.get(&Sample::flag) ? &info<Pair> : nullptr;
    }
    static constexpr u32 derive(auto self) { return 2 * self.get(&Sample::straddling); }
};

struct Listed : Layout<Listed, 1> {
    static constexpr About about{"Listed"};
    Field<u8, 0, 8> count{this, "count"};
    Field<Array<Lid, 16>, 8, 0> lids{this, "lids"};

    static constexpr std::size_t entries_in_use(auto self) { return self.get(&Listed::count); }
};

}  // namespace ibwire::test
