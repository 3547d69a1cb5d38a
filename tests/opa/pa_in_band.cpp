// Asks a real PA each query through libopamgt and through our client. real_pa_test.py runs this on
// the host whose counters it has set.
#include <ibwire/adapters/umad.hpp>
#include <ibwire/client/calls/counters.hpp>
#include <ibwire/opa/pma.hpp>

#include <set>
#include <thread>

// clang-format off
#include "opa/pa_pairs.hpp"
// clang-format on

using namespace ibwire;
using namespace ibwire::test;
using namespace std::chrono_literals;
using Counts = opa::Pa::Counts;

namespace {

template <class T>
T required(Result<T> result) {
    REQUIRE_MESSAGE(result, (result ? "" : result.error().message));
    return *std::move(result);
}

/// The performance manager registers, and then sweeps, in its own time. If it registers before its
/// engine's thread has run, it is no master until it renews that, a minute later.
void await(std::string_view what, auto condition) {
    const auto deadline = std::chrono::steady_clock::now() + 150s;
    while (!condition()) {
        REQUIRE_MESSAGE(std::chrono::steady_clock::now() < deadline, "waited in vain for " << what);
        std::this_thread::sleep_for(100ms);
    }
}

struct Bench {
    Bench() {
        REQUIRE(omgt_open_port_by_num(&library, 1, 1, nullptr) == OMGT_STATUS_SUCCESS);
        omgt_set_timeout(library, 20'000);
        await("traffic", [this] { return has_seen_traffic(); });
        await("errors", [this] { return has_seen_errors(); });
    }
    ~Bench() { omgt_close_port(library); }

    /// Only node9 sends, and a rate takes two sweeps.
    bool has_seen_traffic() {
        using R = opa::PaFocusPorts;
        const auto links = client.call(pa.group_focus("All", {opa::Focus::high_utilization}));
        return links && !links->empty() && (*links)[0].get(&R::neighbor_focus_value) != 0 &&
               (*links)[0].get(&R::neighbor_node_description) == "node9";
    }

    bool has_seen_errors() {
        const auto counters = client.call(pa.port_counters(here));
        return counters && counters->get(&opa::PaPortCounters::uncorrectable_errors) != 0;
    }

    opa::Pa find() {
        std::optional<Result<opa::Pa>> found;
        await("a master", [&] { return found.emplace(opa::Pa::find(client)).has_value(); });
        return **found;
    }

    Client client{required(Umad::open()), {.timeout = 20s, .long_timeout = 20s}};
    const Port port = required(client.port());
    const opa::Pa::PortAt here{opa::Lid{port.lid}, 1};
    const opa::Pa pa = find();
    omgt_port* library = nullptr;
};

}  // namespace

TEST_CASE_FIXTURE(Bench, "the PA has the counters that were set on the fake") {
    const Counters set = required(perf::counters(client, port.lid));
    const Fields swept = rows_of(required(client.call(pa.port_counters(here))))[0];
    std::set<u64> values;
    for (const Count count : set) {
        INFO(count.name);
        CHECK(swept.at(std::string{count.name})[0] == *count.value);
        values.insert(*count.value);
    }
    CHECK((values.size() == 27 && !values.contains(0)));

    const auto of_vf = required(client.call(pa.vf_port_counters("Default", here)));
    CHECK(of_vf.get(&opa::PaVFPortCounters::port_vf_rcv_data) == 0x1'0000'0007);
    CHECK(of_vf.get(&opa::PaVFPortCounters::port_vf_xmit_discards) == 0x2345);  // Of 0x12345.
}

TEST_CASE_FIXTURE(Bench, "libopamgt and our client get the same from one frozen image") {
    const opa::Image image = required(client.call(pa.freeze_image()));
    std::size_t longest = 0;
    const auto agree = [&](const auto& call, Rows theirs) {
        INFO("attribute " << to_hex(Mad::over(call.mad.bytes())->attribute_id()));
        Rows ours = rows_of(required(client.call(call)));
        // The user's counters are of the latest image, which may have changed meanwhile.
        const auto flags = ours.at(0).find("counter_flags");
        if (flags != ours[0].end() && (flags->second[0] & STL_PA_PC_FLAG_USER_COUNTERS) != 0) {
            for (const char* name : {"image_number", "image_time"})
                ours[0][name] = theirs.at(0)[name];
        }
        check_same(ours, theirs);
        longest = std::max(longest, ours.size());
    };
    PaPairs{
        library, pa, {image, "All", "Default", here, {here.lid, port.node_guid, "node3"}}, agree}
        .compare();
    CHECK(longest * opa::PaGroupConfig::wire_size > 3 * opa_mad_size);

    const auto found = required(client.call(pa.image_info(image)));
    CHECK(found.get(&opa::PaImageInfo::num_hfi_ports) == 24);
    CHECK(found.get(&opa::PaImageInfo::num_switch_nodes) == 5);
    CHECK(found.get(&opa::PaImageInfo::num_no_resp_ports) == 0);
    CHECK(client.call(pa.release_image(image)));
}

TEST_CASE_FIXTURE(Bench, "either library renews, moves and releases what the other froze") {
    STL_PA_IMAGE_ID_DATA frozen{};
    REQUIRE(omgt_pa_freeze_image(library, {}, &frozen) == OMGT_STATUS_SUCCESS);
    const opa::Image first{frozen.imageNumber, frozen.imageOffset, frozen.imageTime.absoluteTime};
    CHECK(client.call(pa.renew_image(first)));
    const opa::Image second = required(client.call(pa.move_freeze(first, {.offset = -1})));
    CHECK(client.call(pa.renew_image(first)).error().message == "no such image");
    CHECK(omgt_pa_renew_image(library, theirs(second)) == OMGT_STATUS_SUCCESS);
    frozen = {};
    REQUIRE(omgt_pa_move_image_freeze(library, theirs(second), &frozen) == OMGT_STATUS_SUCCESS);
    CHECK(client.call(pa.release_image({frozen.imageNumber})));
    CHECK(omgt_pa_release_image(library, frozen) != OMGT_STATUS_SUCCESS);

    const u64 started = required(client.call(pa.image_info())).get(&opa::PaImageInfo::sweep_start);
    const auto timed =
        required(client.call(pa.image_info(opa::Image::at(static_cast<u32>(started)))));
    CHECK(timed.get(&opa::PaImageInfo::sweep_start) == started);
}

TEST_CASE_FIXTURE(Bench, "refusals have their words") {
    CHECK(client.call(pa.group_info("nobody")).error().message == "no such group");
    CHECK(client.call(pa.vf_ports("nobody")).error().message == "no such virtual fabric");
    CHECK(client.call(pa.port_counters({opa::Lid{999U}, 1})).error().message == "no such port");
}
