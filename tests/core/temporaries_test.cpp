// What is read from a temporary is still there afterwards. ASan is the judge.
#include <ibwire/ibwire.hpp>
#include <ibwire/print/output.hpp>

#include <doctest/doctest.h>

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <vector>

using namespace ibwire;

namespace {

Result<Value<NodeRecord>> node() {
    Value<NodeRecord> record;
    record.set(&NodeRecord::node_description, "leaf0");
    record.get(&NodeRecord::node_info).set(&NodeInfo::node_guid, Guid{7});
    return record;
}

Result<Value<LinearForwardingTable>> routes() {
    Value<LinearForwardingTable> table;
    table.get(&LinearForwardingTable::port_block).set(2, u8{9});
    return table;
}

Guid guid_of(ViewArgument<NodeRecord> record) {
    return record.get(&NodeRecord::node_info, &NodeInfo::node_guid);
}

}  // namespace

TEST_CASE("text from a temporary is a copy") {
    const auto through_arrow = node()->get(&NodeRecord::node_description);
    const auto through_star = (*node()).get(&NodeRecord::node_description);
    const auto through_set = Value<NodeDescription>{}
                                 .set(&NodeDescription::node_string, "a\x1B")
                                 .get(&NodeDescription::node_string);
    CHECK(through_arrow == "leaf0");
    CHECK(std::string_view{through_star} == "leaf0");
    CHECK(to_string(through_set) == "a\\x1b");
}

TEST_CASE("arrays and nested records from a temporary are copies") {
    unsigned sum = 0;
    for (const u8 port : routes()->get(&LinearForwardingTable::port_block)) sum += port;
    CHECK(sum == 9);
    CHECK(routes()->get(&LinearForwardingTable::port_block)[2] == 9);

    const auto info = node()->get(&NodeRecord::node_info);
    CHECK(info.get(&NodeInfo::node_guid) == Guid{7});
    CHECK(node()->get(&NodeRecord::node_info, &NodeInfo::node_guid) == Guid{7});
}

TEST_CASE("a range-for owns the value of a temporary result") {
    const auto numbers = [] { return Result<std::vector<int>>{std::vector{1, 2, 3}}; };
    int sum = 0;
    for (const int each : numbers().value()) sum += each;
    CHECK(sum == 6);
}

TEST_CASE("a ViewArgument takes views, values and temporaries") {
    Value<NodeRecord> named = *node();
    CHECK(guid_of(*node()) == Guid{7});
    CHECK(guid_of(named) == Guid{7});
    CHECK(guid_of(named.view()) == Guid{7});
}

TEST_CASE("taking the value of a failed result aborts with its message") {
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    const pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        std::signal(SIGABRT, SIG_DFL);
        const Result<int> failed = Error::malformed("no reply from LID 999");
        _exit(*failed);
    }
    close(ends[1]);
    std::string said(200, '\0');
    CHECK(read(ends[0], said.data(), said.size()) > 0);
    close(ends[0]);
    int status = 0;
    waitpid(child, &status, 0);
    CHECK((WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT));
    CHECK(said.find("no reply from LID 999") != std::string::npos);
}

TEST_CASE("an Output prints every integer as a number") {
    Output out;
    out << 65 << ' ' << -7L << ' ' << u8{65} << ' ' << INT64_MIN << ' ' << 'A';
    CHECK(out.text() == "65 -7 65 -9223372036854775808 A");
}
