// The shortcuts of dissecting and printing, against the C library and the long way.
#include "support/bytes.hpp"

#include <ibwire/dissection.hpp>
#include <ibwire/ib/notice.hpp>
#include <ibwire/print/record.hpp>

#include <doctest/doctest.h>

#include <cinttypes>
#include <numeric>
#include <random>

using namespace ibwire;
using namespace ibwire::test;

namespace {

struct Question : Layout<Question, 8> {
    static constexpr About about{"Question"};
    static constexpr Attribute attribute{MgmtClass::subn, 0xFF70};
    static constexpr Usage usage{.methods = {Method::get}};
    Field<Secret<u64>, 0, 64> asked{this, "asked"};
};

struct Answer : Layout<Answer, 8> {
    static constexpr About about{"Answer"};
    static constexpr Attribute attribute = Question::attribute;
    using AskedBy = Question;
    Field<u64, 0, 64> told{this, "told"};
};

std::string printed(auto value) {
    Output out;
    return std::string{(out << value).text()};
}

template <Style S>
void check_phrases(const RecordInfo& layout, std::mt19937_64& random) {
    Buffer bytes(layout.size + 16);
    std::string drained;
    Output plain, phrased{[&](std::string_view text) { drained += text; }, 700};
    detail::Phrasebook phrases;
    for (int round = 0; round < 12; ++round) {
        if (round % 4 == 0) randomise(bytes, random);
        bytes[random() % bytes.size()] ^= std::byte{1} << random() % 8;
        const RecordView record = *RecordView::over(layout, bytes);
        detail::RecordPrinter<S>{plain, false}.fields(record, nullptr, 2, round != 7);
        detail::RecordPrinter<S>{phrased, false, phrases}.fields(record, nullptr, 2, round != 7);
    }
    phrased.flush();
    CHECK(drained == plain.text());
}

}  // namespace

TEST_CASE("numbers are printed as printf prints them") {
    std::vector<u64> numbers(10'300);
    std::iota(numbers.begin(), numbers.end(), 0);
    for (u64 power = 1; power != 0; power *= 2) numbers.insert(numbers.end(), {power - 1, power});
    for (u64 power = 10'000; power < u64{1} << 60; power *= 10)
        numbers.insert(numbers.end(), {power - 1, power, 10 * power - 1});
    std::mt19937_64 random{5};
    for (int i = 0; i < 10'000; ++i) numbers.push_back(random() >> random() % 64);

    for (const u64 number : numbers) {
        REQUIRE(printed(number) == std::to_string(number));
        const auto digits = static_cast<unsigned>(1 + number % 16);
        std::array<char, 24> wanted{};
        std::snprintf(wanted.data(), wanted.size(), "0x%0*" PRIx64, static_cast<int>(digits),
                      number & all_ones(4 * digits));
        REQUIRE(printed(HexDigits{number, digits}) == wanted.data());
    }
}

TEST_CASE("an array of characters ends at its first NUL, if it has one") {
    char name[8] = "mlx5";
    const char full[2] = {'a', 'b'};
    Output out;
    CHECK((out << name << full << "c").text() == "mlx5abc");
}

TEST_CASE("every record prints the same with remembered phrases") {
    std::mt19937_64 random{11};
    for (const Registry::Entry& entry : registry.entries()) {
        CAPTURE(entry.record->name);
        check_phrases<Style::summary>(*entry.record, random);
        check_phrases<Style::listing>(*entry.record, random);
        check_phrases<Style::json>(*entry.record, random);
    }
}

TEST_CASE("a trap is named only in a generic notice, whichever kind came before") {
    detail::Phrasebook phrases;
    Value<Notice> notice;
    notice.set(&Notice::trap_number, 128);
    for (const bool generic : {false, false, true, true, true, false}) {
        if (generic) notice.set(&Notice::is_generic, 1);
        else notice.set(&Notice::is_generic, 0);
        Output out;
        detail::RecordPrinter<Style::summary>{out, false, phrases}.fields(
            *RecordView::over(info<Notice>, notice.bytes()), nullptr, 0);
        CHECK((out.text().find("trap_number=128 (") != std::string_view::npos) == generic);
    }
}

TEST_CASE("a refusal that is too short for its record has none, the second time too") {
    DissectionCache cache{registry.with<Answer>()};
    Value<MadHeader> header;
    header.set(&MadHeader::base_version, 1)
        .set(&MadHeader::mgmt_class, MgmtClass::subn)
        .set(&MadHeader::class_version, 1)
        .set(&MadHeader::method, Method::get_resp)
        .set(&MadHeader::status, Status{0x1C})
        .set(&MadHeader::attribute_id, Answer::attribute.id);
    Buffer bytes(68);
    std::ranges::copy(header.bytes(), bytes.begin());
    const Message message{1, 0, {}, {}, bytes, {}};
    for (int time = 0; time < 2; ++time) {
        const Dissection seen{message, cache};
        CHECK(seen.layout() == &info<Answer>);
        CHECK(seen.records().empty());
    }
}

TEST_CASE("a key in a request's own layout is hidden in a version that has no layout") {
    Value<MadHeader> header;
    header.set(&MadHeader::base_version, 1)
        .set(&MadHeader::mgmt_class, MgmtClass::subn)
        .set(&MadHeader::class_version, 9)
        .set(&MadHeader::method, Method::set)
        .set(&MadHeader::attribute_id, Answer::attribute.id);
    Buffer bytes(256);
    std::ranges::copy(header.bytes(), bytes.begin());
    const Message message{1, 0, {}, {}, bytes, {}};
    CHECK(Dissection{message}.secret_size() == 0);
    const Dissection seen{message, registry.with<Answer>()};
    CHECK(seen.layout() == nullptr);
    CHECK(seen.secret_size() >= Question::wire_size);
}

TEST_CASE("a cache changes no dissection") {
    const auto findings = [](const Dissection& seen) {
        const RawTable& records = seen.records();
        return std::tuple{seen.attribute(),
                          seen.layout(),
                          records.data(),
                          records.size(),
                          records.stride(),
                          seen.data().size(),
                          seen.secret_size(),
                          std::string{seen.error()},
                          seen.mask() != nullptr ? *seen.mask() : 0};
    };
    std::mt19937_64 random{13};
    DissectionCache cache;
    for (const Registry::Entry& entry : registry.entries()) {
        CAPTURE(entry.record->name);
        const Attribute own = entry.attribute;
        const MgmtClass carrier =
            own.mgmt_class == MgmtClass::any ? MgmtClass::perf : own.mgmt_class;
        for (const Method method :
             {Method::get, Method::set, Method::send, Method::get_resp, Method::get_table_resp}) {
            for (const unsigned round : {0U, 1U, 2U, 3U, 4U, 5U}) {
                Buffer bytes(round == 3 ? 70 : mad_size(own.dialect));
                if (round != 1) randomise(bytes, random);
                Value<MadHeader> header;
                header.set(&MadHeader::base_version, static_cast<u8>(own.dialect))
                    .set(&MadHeader::mgmt_class, carrier)
                    .set(&MadHeader::method, method)
                    .set(&MadHeader::class_version, own.version_in(carrier))
                    .set(&MadHeader::status, Status{static_cast<u16>(round == 5 ? 4 : 0)})
                    .set(&MadHeader::attribute_id, own.id);
                std::ranges::copy(header.bytes(), bytes.begin());
                const Message message{1, 0, {}, {}, bytes, {}};
                REQUIRE((findings(Dissection{message, cache}) == findings(Dissection{message})));
            }
        }
    }
}
