// Each query of the PA: libopamgt and our client must send the same request, and read the same from
// a reply of random bytes.
#include "opa/fabric_executive.hpp"

#include <ibwire/agent/answer.hpp>
#include <ibwire/dissection.hpp>
#include <ibwire/mad/rmpp_linux.hpp>
#include <ibwire/mad/rmpp_segments.hpp>

#include <atomic>
#include <random>
#include <set>

// clang-format off
#include "opa/pa_pairs.hpp"
// clang-format on

using namespace ibwire;
using namespace ibwire::test;

namespace {

constexpr opa::Pa pa{{Lid{1}}};
constexpr opa::Image image{0x0102'0304'0506'0708, -3, 0x1122'3344};

/// Random records of the attribute that is asked for. The same request and seed give the same ones.
Buffer random_reply(const Buffer& bytes, u32 seed, std::size_t table_size = 3) {
    const Mad request = *Mad::over(bytes);
    const RecordInfo& layout = *registry.find(request)->record;
    const std::size_t count = request.method() == Method::get_table ? table_size : 1;
    std::mt19937 random{seed << 16 | request.attribute_id()};
    Buffer records(count * layout.size);
    randomise(records, random);
    Buffer reply;
    const RawTable table{records, layout.size, layout.size};
    return write_table_reply(reply, request, opa::pa_attribute(request.attribute_id()), table,
                             layout.size)
               ? reply
               : Buffer{};
}

/// Without its TID, and without the zeros that follow its first `size` bytes.
std::string comparable(ByteSpan request, std::size_t size) {
    Buffer bytes{request.begin(), request.end()};
    while (bytes.size() > size && bytes.back() == std::byte{}) bytes.pop_back();
    view<MadHeader>(bytes)->set(&MadHeader::tid, 0);
    return hex(bytes);
}

struct Bench {
    Bench() {
        char host[] = "127.0.0.1";
        omgt_oob_input input{};
        input.host = host;
        input.port = executive.port();
        REQUIRE(omgt_oob_connect(&library, &input, nullptr) == OMGT_STATUS_SUCCESS);
        omgt_set_timeout(library, 20'000);
    }
    ~Bench() { omgt_close_port(library); }

    /// Checks `call` against the library's last request, and reads the reply that this got.
    auto answer(const auto& call) {
        const Buffer sent = executive.take_request();
        CHECK(comparable(call.mad.bytes(), sent.size()) == comparable(sent, sent.size()));
        const Message message{0, 0, {}, {}, sent, {}};
        CHECK(Dissection{message}.error() == "");
        attributes.insert(Mad::over(sent)->attribute_id());
        const Buffer reply = random_reply(sent, seed);
        auto result = call.read({*Mad::over(reply), {}});
        REQUIRE(result);
        return result;
    }

    std::atomic<u32> seed = 0;
    FabricExecutive executive{
        [this](const Buffer& request) { return random_reply(request, seed); }};
    omgt_port* library = nullptr;
    std::set<u16> attributes;
};

}  // namespace

TEST_CASE_FIXTURE(Bench, "libopamgt and our client agree on every query of the PA") {
    const auto agree = [this](const auto& call, const Rows& theirs) {
        INFO("attribute " << to_hex(Mad::over(call.mad.bytes())->attribute_id()));
        const auto result = answer(call);
        check_same(rows_of(*result), theirs);
    };
    const PaSubject subject{image,
                            "a group",
                            std::string(63, 'v'),
                            {opa::Lid{0xA1B2CU}, 47},
                            {opa::Lid{0x51525U}, Guid{0x0011'7501'D1D2'D3D4}, "node7 hfi1_0"},
                            5};
    // One reply would often hide a field of a few bits that is in the wrong place.
    for (; seed < 8; ++seed) PaPairs{library, pa, subject, agree}.compare();

    STL_PA_IMAGE_ID_DATA frozen{};
    REQUIRE(omgt_pa_freeze_image(library, theirs(image), &frozen) == OMGT_STATUS_SUCCESS);
    agree(pa.freeze_image(image), their_rows(&frozen));
    frozen = {static_cast<u64>(PACLIENT_IMAGE_TIMED), 0, {1'800'000'000}};
    REQUIRE(omgt_pa_move_image_freeze(library, theirs(image), &frozen) == OMGT_STATUS_SUCCESS);
    agree(pa.move_freeze(image, opa::Image::at(1'800'000'000)), their_rows(&frozen));
    REQUIRE(omgt_pa_renew_image(library, theirs(image)) == OMGT_STATUS_SUCCESS);
    CHECK(answer(pa.renew_image(image)));
    REQUIRE(omgt_pa_release_image(library, theirs(image)) == OMGT_STATUS_SUCCESS);
    CHECK(answer(pa.release_image(image)));
    CHECK(attributes.size() == 24 + 1);  // And ClassPortInfo.
}

TEST_CASE("what the PA would cut short is not sent") {
    CHECK(pa.group_info(std::string(64, 'g')).refusal == "the PA takes names of at most 63 bytes");
    CHECK(pa.group_nodes("All", {.description = std::string(99, 'n')}).refusal != "");
    opa::Pa::Filter filter{std::vector<opa::Pa::Condition>(8)};
    CHECK(pa.group_filter("All", filter).refusal == "");
    filter.conditions.resize(9);
    CHECK(pa.group_filter("All", filter).refusal == "the PA takes at most 8 conditions");
}

TEST_CASE("the PA's statuses have words, but only on Omni-Path") {
    const auto call = pa.group_info("nobody");
    Buffer reply;
    write_echo(reply, *Mad::over(call.mad.bytes()), Status{STL_MAD_STATUS_STL_PA_NO_GROUP});
    CHECK(call.read({*Mad::over(reply), {}}).error().message == "no such group");
    CHECK(status_text(opa::pa_status::no_group, MgmtClass{0x32}) == "status 0x0b00");
}

TEST_CASE("Linux joins the PA's segments after byte 40 of each") {
    const auto call = pa.group_links("All");
    for (const std::size_t count : {0U, 62U, 63U, 124U, 125U, 249U, 1000U}) {
        const Buffer whole =
            random_reply({call.mad.bytes().begin(), call.mad.bytes().end()}, 0, count);
        const RmppSegments segments{*Mad::over(whole)};
        Buffer joined, room;
        for (u32 number = 1; number <= segments.size(); ++number) {
            RmppSegments::Buffer buffer;
            const ByteSpan part = segments.write(number, buffer).subspan(number == 1 ? 0 : 40);
            joined.insert(joined.end(), part.begin(), part.end());
        }
        CHECK(hex(to_linux_form(whole, room)) == hex(joined));
        CHECK(hex(from_linux_form(joined, room)) == hex(whole));
    }
}
