#include <ibwire/ibwire.hpp>
#include <ibwire/opa/lid.hpp>

#include <arpa/inet.h>
#include <doctest/doctest.h>

#include <random>
#include <sstream>
#include <unordered_set>

using namespace ibwire;

TEST_CASE("a LID is unicast, multicast, permissive or none") {
    CHECK_FALSE(Lid{0}.is_unicast());
    CHECK(Lid{1}.is_unicast());
    CHECK(Lid{0xBFFF}.is_unicast());
    CHECK(Lid{0xC000}.is_multicast());
    CHECK(Lid{0xFFFE}.is_multicast());
    CHECK_FALSE(Lid{0xFFFF}.is_multicast());
    CHECK(Lid{0xFFFF}.is_permissive());
    CHECK(Lid{23}.base(2) == Lid{20});
}

TEST_CASE("a long LID stays long, and does not fit a field of 16 bits") {
    const AnyLid lid = opa::Lid{0xFFFFU};
    CHECK(lid.base(0) == lid);
    Value<PathRecord> path;
    CHECK(path.try_set(&PathRecord::dlid, AnyLid{opa::Lid{5U}}));
    CHECK_FALSE(path.try_set(&PathRecord::dlid, lid));
    CHECK(path.get(&PathRecord::dlid) == Lid{5});
}

TEST_CASE("two P_Keys talk within a partition if one is a full member") {
    CHECK(PKey{0x8001}.admits(PKey{0x0001}));
    CHECK_FALSE(PKey{0x0001}.admits(PKey{0x0001}));
    CHECK_FALSE(PKey{0x8001}.admits(PKey{0x8002}));
    CHECK_FALSE(PKey{0x8000}.admits(PKey{0x8000}));
    CHECK(PKey::default_limited.as_full() == PKey::default_full);
}

TEST_CASE("identifiers parse what people type, and refuse what does not fit") {
    CHECK(Lid::parse("010") == Lid{10});
    CHECK(Lid::parse("0XC000") == Lid{0xC000});
    for (const char* bad : {"", "0x", "65536", "-1", "1 ", "0x1g"}) CHECK_FALSE(Lid::parse(bad));
    for (const char* text : {"0x2c9030001e3f1", "0002c9030001e3f1", "0002:C903:0001:E3F1"}) {
        CHECK(Guid::parse(text) == Guid{0x0002'C903'0001'E3F1});
    }
    CHECK(Gid::parse("10.0.0.1") == Gid::from_ipv4(0x0A00'0001));
}

TEST_CASE("identifiers print, compare and hash") {
    std::ostringstream out;
    out << Lid{7} << ' ' << PKey{0x7FFF} << ' ' << Guid{1} << ' ' << Status{0x300} << ' '
        << Gid{Gid::link_local_prefix, Guid{2}};
    CHECK(out.str() == "7 0x7fff 0x0000000000000001 0x0300 fe80::2");
    CHECK(Lid{1} < Lid{2});
    CHECK(std::unordered_set{Lid{1}, Lid{1}, Lid{2}}.size() == 2);
    CHECK(std::unordered_set{Gid{1, Guid{2}}, Gid{2, Guid{1}}, Gid{1, Guid{2}}}.size() == 2);
    static_assert(!std::equality_comparable_with<Lid, PKey> && !std::convertible_to<int, Lid>);
}

TEST_CASE("GIDs print and parse as the C library's IPv6 addresses do") {
    std::mt19937_64 random{1};
    for (int round = 0; round < 5000; ++round) {
        std::array<u8, 16> bytes{};
        for (std::size_t i = 0; i < 16; i += 2) {
            const u64 pick = random() % 4;
            store_big<2>(&bytes[i], pick < 2 ? 0 : pick == 2 ? 0xFFFF : random() % 0x2000);
        }
        const Gid gid = Gid::load(bytes.data());
        std::array<char, INET6_ADDRSTRLEN> expected{};
        std::string text = inet_ntop(AF_INET6, bytes.data(), expected.data(), expected.size());
        CHECK(Gid::parse(text) == gid);
        // glibc still writes the deprecated IPv4-compatible form, ::a.b.c.d.
        if (gid.prefix != 0 || gid.guid.value() >> 32 != 0) CHECK(to_string(gid) == text);

        text[random() % text.size()] = ":.0fg"[random() % 5];
        CAPTURE(text);
        const bool valid = inet_pton(AF_INET6, text.c_str(), bytes.data()) == 1;
        if (valid) CHECK(Gid::parse(text) == Gid::load(bytes.data()));
        else if (text.find('.') == std::string::npos) CHECK_FALSE(Gid::parse(text));
    }
}

TEST_CASE("a status is put in the words of its class") {
    CHECK(status_text(sa_status::no_records, MgmtClass::subn_adm) == "no records");
    CHECK(status_text(Status{0x0100}, MgmtClass::dev_mgt) == "I/O controller not responding");
    CHECK(status_text(Status{0x0300}, MgmtClass::perf) == "status 0x0300");
    CHECK(status_text(Status{0x001F}, MgmtClass::subn) ==
          "busy, redirect, invalid attribute or modifier value");
}
