// What is taken from a temporary either works, which ASan watches, or does not compile.
#include <ibwire/client/untyped.hpp>

#include <sstream>

#include "calls/support.hpp"

using namespace ibwire;
using namespace ibwire::test;

namespace {

template <class T>
concept Iterable = requires { std::declval<T>().begin(); };
template <class T>
concept Tabular = requires { std::declval<T>().table(); };
template <class T>
concept Indexable = requires { std::declval<T>()[0]; };
template <class T>
concept IterableThroughResult = requires { std::declval<T>()->begin(); };

using Nodes = Records<NodeRecord>;
using Descriptions = opa::Projection<&opa::NodeRecord::node_description>;

static_assert(Iterable<Nodes&> && !Iterable<Nodes>);
static_assert(Tabular<Nodes&> && !Tabular<Nodes>);
static_assert(IterableThroughResult<Result<Nodes>&> && !IterableThroughResult<Result<Nodes>>);
static_assert(!std::convertible_to<decltype(Nodes{}[0]), View<NodeRecord>>);
static_assert(Iterable<Descriptions&> && !Iterable<Descriptions> &&
              !IterableThroughResult<Result<Descriptions>>);
static_assert(!std::convertible_to<decltype(std::declval<Descriptions>()[0]), std::string_view>);
static_assert(Indexable<UntypedRecords&> && !Indexable<UntypedRecords> &&
              !Iterable<UntypedRecords>);
static_assert(!IterableThroughResult<Result<UntypedRecords>>);
static_assert(!std::convertible_to<decltype(Query<NodeRecord>{}.record()), View<NodeRecord>>);
static_assert(!std::convertible_to<decltype(Route{}.ports()), std::span<const u8>>);

}  // namespace

TEST_CASE_FIXTURE(SmallFabric, "rows of a temporary table") {
    const auto one = Query<NodeRecord>{}.set(&NodeRecord::node_description, "node2");
    const auto row = (*client.call(sa::get_table(one)))[0];
    CHECK(row.get(&NodeRecord::lid) == lid_of("node2"));

    unsigned sum = 0;
    for (const auto node : client.call(sa::get_table<NodeRecord>()).value()) {
        sum += node.get(&NodeRecord::lid).value();
    }
    CHECK(sum == 1 + 2 + 3 + 4 + 5 + 6 + 7);
    CHECK(client.call(sa::get_table<NodeRecord>())->size() == 7);
}

TEST_CASE("a name from a temporary list") {
    const FakeSa sa{must(fake::fat_tree({.leaves = 1, .spines = 1, .hosts_per_leaf = 1})),
                    {.dialect = Dialect::omni_path}};
    Client client{sa.connect()};
    const auto name = (*client.call(opa::node_descriptions(opa::by::NodeDescription{"node0"})))[0];
    CHECK(name == "node0");
}

TEST_CASE("a temporary query, and its record") {
    const auto& query = Query<PathRecord>{}.set(&PathRecord::dlid, Lid{5}).set(&PathRecord::sl, 3);
    const auto record = sa::between(Lid{1}, Lid{9}).record();
    CHECK(query.record().get(&PathRecord::dlid) == Lid{5});
    CHECK(record.get(&PathRecord::dlid) == Lid{9});
}

TEST_CASE_FIXTURE(SmallFabric, "the request of a temporary call") {
    const Request typed = smp::get<NodeDescription>(lid_of("node3")).request();
    const Request untyped =
        must(UntypedCall::get(attribute_info<NodeDescription>, smp::Target{lid_of("leaf1")}))
            .request();
    const auto name = [&](const Request& request) {
        const Reply reply = must(client.call(request));
        return must(reply.mad.record<NodeDescription>()).get(&NodeDescription::node_string).str();
    };
    CHECK(name(typed) == "node3");
    CHECK(name(untyped) == "leaf1");
}

TEST_CASE("the ports of a temporary route, and its text") {
    std::vector<unsigned> ports;
    for (const u8 port : Route::parse("0,1,255")->ports()) ports.push_back(port);
    CHECK(ports == std::vector{1U, 255U});
    CHECK((std::ostringstream{} << *Route::parse("0,1,255") << ' ' << Route{}).str() ==
          "0,1,255 0");
}
