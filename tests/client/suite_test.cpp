// One suite for every transport. It is run on OpenSM, on the fake, and on the traces of both.
// IBWIRE_SUITE is "ibsim", "fake:TOPOLOGY" or "replay:TRACE"; IBWIRE_SUITE_RECORD names a trace.
#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/adapters/trace.hpp>
#include <ibwire/adapters/umad.hpp>
#include <ibwire/client.hpp>

#include <doctest/doctest.h>

using namespace ibwire;
using namespace std::chrono_literals;

namespace {

template <class T>
T must(Result<T> result) {
    REQUIRE_MESSAGE(result, result.error().message);
    if constexpr (!std::is_void_v<T>) return *std::move(result);
}

AnyTransport chosen_transport() {
    const char* const setting = std::getenv("IBWIRE_SUITE");
    REQUIRE(setting != nullptr);
    const std::string kind = setting;
    const std::string path = kind.substr(kind.find(':') + 1);
    if (kind.starts_with("fake:")) return must(must(FakeSa::load(path)).connect("node1"));
    if (kind.starts_with("replay:")) return must(Replay::open(path));
    REQUIRE(kind == "ibsim");
    return must(Umad::open({.device = "ibsim0"}));  // By name, so that it is never a real one.
}

AnyTransport recorded(AnyTransport transport) {
    const char* const path = std::getenv("IBWIRE_SUITE_RECORD");
    if (path == nullptr) return transport;
    return must(Recorder::open(std::move(transport), path));
}

Client& the_client() {
    static Client client{recorded(chosen_transport()),
                         {.timeout = 10s, .long_timeout = 30s, .sm_key = 1}};
    return client;
}

/// On a fat tree of 2 leaves, 2 spines and 2 hosts on each leaf, from one of the hosts.
struct Fabric {
    Client& client = the_client();
    Port port = must(client.port());

    Value<NodeRecord> node(std::string_view name) {
        Query<NodeRecord> query;
        REQUIRE(query.try_set(&NodeRecord::node_description, name));
        return must(client.call(sa::get(query)));
    }
    Lid lid_of(std::string_view name) { return node(name).get(&NodeRecord::lid); }

    Status status_of(const auto& call) {
        const auto result = client.call(call);
        return result ? Status::success : result.error().status;
    }
};

}  // namespace

TEST_CASE_FIXTURE(Fabric, "Get and GetTable with none, one and many matches") {
    CHECK(must(client.call(sa::get_table<NodeRecord>())).size() == 8);
    CHECK(status_of(sa::get<NodeRecord>()) == sa_status::too_many_records);

    const auto own =
        Query<NodeRecord>{}.set(&NodeRecord::node_info, &NodeInfo::port_guid, port.guid);
    CHECK(must(client.call(sa::get(own))).get(&NodeRecord::lid) == port.lid);
    CHECK(must(client.call(sa::get_table(own))).size() == 1);

    const auto nobody = Query<NodeRecord>{}.set(&NodeRecord::lid, Lid{999});
    CHECK(status_of(sa::get(nobody)) == sa_status::no_records);
    CHECK(must(client.call(sa::get_table(nobody))).empty());
    CHECK(must(client.call(sa::get<ClassPortInfo>())).get(&ClassPortInfo::class_version) == 2);
}

TEST_CASE_FIXTURE(Fabric, "paths by LID and by GID, pipelined") {
    const Records<NodeRecord> nodes = must(client.call(sa::get_table<NodeRecord>()));
    std::vector<Call<PathRecord, Value<PathRecord>>> calls;
    for (const View<NodeRecord> each : nodes) {
        const Gid gid{port.prefix, each.get(&NodeRecord::node_info).get(&NodeInfo::port_guid)};
        calls.push_back(sa::path(port.lid, each.get(&NodeRecord::lid)));
        calls.push_back(sa::path(port.gid(), gid));
    }
    calls.push_back(sa::path(port.lid, Lid{999}));
    const auto paths = client.call_all(calls);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        CHECK(must(paths[2 * i]).get(&PathRecord::dlid) == nodes[i].get(&NodeRecord::lid));
        CHECK(must(paths[2 * i]) == must(paths[2 * i + 1]));
    }
    CHECK(paths.back().error().status == sa_status::no_records);
    CHECK(must(client.call(sa::paths(port.gid(), lid_of("node3")))).size() == 1);
}

TEST_CASE_FIXTURE(Fabric, "a group is created, joined again, listed and left") {
    const Gid mgid = *Gid::parse("ff12::5017");
    const multicast::Membership member = multicast::membership(mgid, port.gid());
    CHECK(status_of(multicast::mlid_of(mgid)) == sa_status::no_records);
    const auto creator = multicast::Membership{member}.set(&MCMemberRecord::q_key, 77);
    const Lid mlid = must(multicast::create_or_join(client, creator)).get(&MCMemberRecord::mlid);
    CHECK(mlid.is_multicast());
    CHECK(must(multicast::create_or_join(client, member)).get(&MCMemberRecord::q_key) == 77);
    CHECK(must(client.call(multicast::mlid_of(mgid))) == mlid);

    const std::vector<multicast::Group> groups = must(multicast::list(client));
    REQUIRE(groups.size() == 2);  // The other is the broadcast group, which has no member.
    CHECK(groups[0].record.get(&MCMemberRecord::mlid) == mlid);
    REQUIRE(groups[0].members.size() == 1);
    CHECK(groups[0].members[0].port_gid == port.gid());
    CHECK(groups[1].members.empty());

    must(client.call(multicast::leave(member)));
    CHECK(status_of(multicast::leave(member)) == sa_status::invalid_request);
    CHECK(must(multicast::list(client)).size() == 1);
}

TEST_CASE_FIXTURE(Fabric, "the SA assigns an MGID") {
    const auto made =
        must(multicast::create_or_join(client, multicast::membership({}, port.gid())));
    const Gid mgid = made.get(&MCMemberRecord::mgid);
    CHECK(mgid.is_multicast());
    must(client.call(multicast::leave(multicast::membership(mgid, port.gid()))));
}

TEST_CASE_FIXTURE(Fabric, "a service is registered, found and deleted") {
    const auto service = sa::service(0x1234, port.gid());
    must(client.call(
        sa::register_service(Query{service}.set(&ServiceRecord::service_name, "echo"))));
    const auto by_name = Query<ServiceRecord>{}.set(&ServiceRecord::service_name, "echo");
    CHECK(must(client.call(sa::get(by_name))).get(&ServiceRecord::service_gid) == port.gid());
    must(client.call(sa::delete_service(service)));
    CHECK(status_of(sa::get(by_name)) == sa_status::no_records);
    CHECK(status_of(sa::delete_service(service)) == sa_status::no_records);
}

TEST_CASE_FIXTURE(Fabric, "a subscriber hears of a new group") {
    constexpr u16 group_created = 66;
    std::vector<u16> heard;
    must(client.on_report([&](Mad report, const Address& /*from*/) {
        heard.push_back(
            must(report.record<SaNotice>()).get(&SaNotice::notice).get(&Notice::trap_number));
    }));
    must(client.call(sa::subscribe(sa::notices(group_created))));
    const auto member = multicast::membership(*Gid::parse("ff12::66"), port.gid());
    must(client.call(multicast::create(member)));
    for (int turn = 0; turn < 100 && heard.empty(); ++turn) must(client.process(200ms));
    CHECK(heard == std::vector{group_created});

    must(client.call(multicast::leave(member)));
    must(client.call(sa::unsubscribe(sa::notices(group_created))));
    CHECK(must(client.call(sa::get_table<InformInfoRecord>())).empty());
    must(client.on_report({}));
}

TEST_CASE_FIXTURE(Fabric, "nodes answer by LID and by route, and a dead LID fails alone") {
    const Lid leaf = lid_of("leaf0");
    CHECK(must(client.call(smp::get<NodeInfo>(Route{}))).get(&NodeInfo::port_guid) == port.guid);
    CHECK(must(client.call(smp::get<NodeDescription>(*Route::parse("0,1,3"))))
              .get(&NodeDescription::node_string) == "spine0");
    CHECK(must(client.call(smp::get<PortInfo>(leaf, 0))).get(&PortInfo::lid) == leaf);

    const auto counters = client.call_all(
        std::vector{perf::get<PortCounters>(Lid{999}, 1), perf::get<PortCounters>(leaf, 2)});
    CHECK(counters[0].error().cause == std::errc::timed_out);
    CHECK(must(counters[1]).get(&PortCounters::port_select) == 2);
}

// Last, and also run alone, to fill the tables that are compared with saquery's.
TEST_CASE_FIXTURE(Fabric, "what is registered stays") {
    auto service = sa::service(0xABCD, port.gid()).set(&ServiceRecord::service_name, "stays");
    REQUIRE(service.try_set_entry(&ServiceRecord::service_data16, 2, 0x1234));
    REQUIRE(service.try_set_entry(&ServiceRecord::service_data64, 1, 0x5678));
    must(client.call(sa::register_service(service)));
    must(client.call(sa::subscribe(sa::notices(65))));
    CHECK(must(client.call(sa::get_table<ServiceRecord>())).size() == 1);
    CHECK(must(client.call(sa::get_table<InformInfoRecord>())).size() == 1);
}
