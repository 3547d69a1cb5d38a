// libopamgt and our client must read the same from an SA: from a fake one whose records are
// random, and from opa-fm. The suite "opa-fm" runs only inside the fabric of real_sa_test.py.
#include "opa/fabric_executive.hpp"

#include <ibwire/adapters/umad.hpp>
#include <ibwire/client.hpp>
#include <ibwire/fields/walk.hpp>

#include <random>

// clang-format off
#include "opa/every_query.hpp"
// clang-format on

using namespace ibwire;
using namespace ibwire::test;

namespace {

/// Without its TID, and without the zeros that pad it to `size`.
std::string comparable(ByteSpan request, std::size_t size) {
    Buffer bytes{request.begin(), request.end()};
    while (bytes.size() > size && bytes.back() == std::byte{}) bytes.pop_back();
    view<MadHeader>(bytes)->set(&MadHeader::tid, 0);
    return hex(bytes);
}

/// Every byte of a value differs from its neighbours, so that a wrong order shows.
Sought made_up() {
    constexpr opa::Lid lid{0xA1B2CU};
    constexpr Guid guid{0x0011'7501'D1D2'D3D4};
    const std::string name = "node7 hfi1_0";
    return {.lid = lid,
            .port_guid = guid,
            .node_guid = guid,
            .system_image_guid = guid,
            .name = name,
            .short_lid = Lid{0x1A2B},
            .switch_lid = lid,
            .source = {0xFE80'0000'00A1'A2A3, Guid{0x0011'7501'5152'5354}},
            .subscriber = lid,
            .mgid = {0xFF12'401B'8001'0000, Guid{0xC1C2'C3C4}},
            .mlid = opa::Lid{0xF000'022BU},
            .p_key = PKey{0x8A5B},
            .sl = 11,
            .base_sl = 27,
            .service_id = 0x1000'1175'00E1'E2E3,
            .vf_index = 0x137,
            .vf_name = name,
            .device_group = name,
            .flow_label = 0x9ABCD,
            .mtu = Mtu::bytes_4096};
}

/// An SA with no fabric, which libopamgt reaches out of band. Both must send the same request.
class RandomBench final : public Bench {
public:
    RandomBench(FakeSa& sa, FabricExecutive& executive)
        : Bench{Client{sa.connect()}, made_up()}, sa_{sa}, executive_{executive} {
        char host[] = "127.0.0.1";
        omgt_oob_input input{};
        input.host = host;
        input.port = executive_.port();
        REQUIRE(omgt_oob_connect(&library, &input, nullptr) == OMGT_STATUS_SUCCESS);
        omgt_set_timeout(library, 20'000);
    }

private:
    /// Adds random records, of which every other one has the fields that the request selects.
    void prepare(const AttributeInfo& answer, Mad request) override {
        const ByteSpan wanted = request.payload();
        const u64 selected =
            answer.asked_by == nullptr ? request.sa()->get(&SaHeader::component_mask) : 0;
        for (u8 i = 0; i < 8; ++i) {
            Buffer record(answer.record->size);
            randomise(record, random_);
            using Arbitration = opa::VLArbitrationTableRecord;
            if (answer.attribute == Arbitration::attribute)
                view<Arbitration>(record)->set(&Arbitration::block_num, static_cast<u8>(i % 4));
            for_each_leaf(*answer.record, [&](const FieldInfo& field) {
                if (i % 2 == 0 || (field.mask() & selected) == 0) return;
                if (field.is_number()) REQUIRE(field.write(record, field.read(wanted)));
                else
                    std::ranges::copy(field.slice(wanted),
                                      field.slice(MutableByteSpan{record}).begin());
            });
            REQUIRE(sa_.add(answer, record));
        }
    }

    bool stays_empty(Attribute /*answer*/) const override { return false; }

    void check_sent(Mad request) override {
        const Buffer sent = executive_.take_request();
        CHECK(comparable(request.bytes(), sent.size()) == comparable(sent, sent.size()));
    }

    std::mt19937 random_{6};
    FakeSa& sa_;
    FabricExecutive& executive_;
};

template <class T>
T required(Result<T> result) {
    REQUIRE_MESSAGE(result, result.error().message);
    return *std::move(result);
}

Client in_band() {
    return Client{required(Umad::open({})),
                  {.timeout = std::chrono::seconds{10}, .long_timeout = std::chrono::seconds{10}}};
}

Value<opa::NodeRecord> node_called(Client& client, std::string_view name) {
    const auto call = opa::records<opa::NodeRecord>(*by::NodeDescription::from(name));
    const Records<opa::NodeRecord> found = required(client.call(call));
    REQUIRE(found.size() == 1);
    return Value<opa::NodeRecord>{found[0]};
}

/// A new group brings a sweep, which changes the switches' records.
void await_forwarding(Client& client, opa::Lid of_switch, opa::Lid mlid) {
    const auto top = [&] {
        using R = opa::SwitchInfoRecord;
        const Records<R> found = required(client.call(opa::records<R>(by::Lid{of_switch})));
        REQUIRE(found.size() == 1);
        return found[0].get(&R::switch_info, &opa::SwitchInfo::multicast_fdb_top);
    };
    for (int tenth = 0; tenth < 1000 && top() < mlid; ++tenth)
        REQUIRE(client.process(std::chrono::milliseconds{100}));
    REQUIRE(top() >= mlid);
}

/// Gives a host a group and a service, and this port a subscription. The virtual fabric and the
/// device group are those of real_sa_test.py.
Sought settle_in(Client& client) {
    using N = opa::NodeInfo;
    const Port own = required(client.port());
    const Value<opa::NodeRecord> host = node_called(client, "node39");
    const View<N> info = host.get(&opa::NodeRecord::node_info);
    Sought at{.lid = host.get(&opa::NodeRecord::lid),
              .port_guid = info.get(&N::port_guid),
              .node_guid = info.get(&N::node_guid),
              .system_image_guid = info.get(&N::system_image_guid),
              .name = "node39",
              .short_lid = *host.get(&opa::NodeRecord::lid).narrow(),
              .switch_lid = node_called(client, "spine0").get(&opa::NodeRecord::lid),
              .source = own.gid(),
              .subscriber = opa::Lid{own.lid},
              .mgid = {0xFF12'0000'8002'0000, Guid{0xC1C2'C3C4}},
              .mlid = {},
              .p_key = PKey{0x8002},
              .sl = 3,
              .base_sl = 3,
              .service_id = 0x1000'1175'00E1'E2E3,
              .vf_index = 0,
              .vf_name = "Storage",
              .device_group = "LastLeaf",
              .flow_label = 0,
              .mtu = Mtu::bytes_2048};
    const auto fabrics = required(client.call(opa::records<opa::VFInfoRecord>(by::PKey{at.p_key})));
    REQUIRE(fabrics.size() == 1);
    at.vf_index = fabrics[0].get(&opa::VFInfoRecord::vf_index);

    auto member = multicast::membership(at.mgid, at.destination());
    member.set(&MCMemberRecord::p_key, at.p_key).set(&MCMemberRecord::sl, 3);
    at.mlid =
        opa::Lid{required(multicast::create_or_join(client, member)).get(&MCMemberRecord::mlid)};
    auto service = sa::service(at.service_id, at.destination(), at.p_key);
    required(client.call(sa::register_service(service.set(&ServiceRecord::service_name, "nfs"))));
    required(client.call(sa::subscribe(sa::notices(trap::gid_in_service))));
    await_forwarding(client, at.switch_lid, at.mlid);
    return at;
}

}  // namespace

TEST_CASE("libopamgt and our client agree on every query and selector") {
    FakeSa sa{{.dialect = Dialect::omni_path}};
    FabricExecutive executive{sa};
    RandomBench bench{sa, executive};
    agree_on_everything(bench);
}

TEST_CASE("they get the same records from opa-fm, in band" * doctest::test_suite("opa-fm")) {
    Client client = in_band();
    Bench bench{in_band(), settle_in(client)};
    REQUIRE(omgt_open_port_by_num(&bench.library, 1, 1, nullptr) == OMGT_STATUS_SUCCESS);
    omgt_set_timeout(bench.library, 10'000);
    agree_on_everything(bench);
}

TEST_CASE("a subscriber hears from opa-fm that a host has gone" * doctest::test_suite("opa-fm")) {
    Client client = in_band();
    const Guid gone =
        node_called(client, "node3").get(&opa::NodeRecord::node_info, &opa::NodeInfo::port_guid);
    std::vector<Value<SaNotice>> heard;
    REQUIRE(client.on_report([&](Mad report, const Address& /*from*/) {
        heard.emplace_back(required(report.record<SaNotice>()));
    }));
    const Value<InformInfo> wanted = sa::notices(trap::gid_out_of_service);
    required(client.call(sa::subscribe(wanted)));
    REQUIRE(std::system("\"$IBWIRE\" sim down node3") == 0);
    for (int second = 0; second < 100 && heard.empty(); ++second)
        REQUIRE(client.process(std::chrono::seconds{1}));

    REQUIRE_FALSE(heard.empty());  // On a busy machine it may have been sent twice.
    const View<Notice> notice = heard[0].get(&SaNotice::notice);
    CHECK(notice.get(&Notice::trap_number) == trap::gid_out_of_service);
    CHECK(view<GidTrap>(notice.get(&Notice::data_details))->get(&GidTrap::gid_addr).guid == gone);
    CHECK(client.call(sa::unsubscribe(wanted)));
}
