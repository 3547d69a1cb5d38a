// The numbers that `ibwire run --record` gives a program's agents.
#include "run/preload/agents.hpp"

#include <ibwire/ib/node.hpp>
#include <ibwire/mad/buffer.hpp>

#include <doctest/doctest.h>

using namespace ibwire;

TEST_CASE("a reply has the number of the agent that asked, even if ibsim gives it to another") {
    const MadBuffer<NodeInfo> request{Method::get, 1};
    const MadBuffer<NodeInfo> reply{Method::get_resp, 0x55'0000'0001};
    tool::AgentNumbers agents;
    const u32 first = agents.of_sent(0, request.bytes(), true);
    const u32 second = agents.of_sent(1, request.bytes(), true);
    CHECK(first != second);
    CHECK(agents.of_received(1, reply.bytes(), false) == second);
    CHECK(agents.of_received(1, reply.bytes(), false) == first);

    // A request that has timed out takes no later reply.
    agents.of_sent(0, request.bytes(), true);
    agents.of_received(0, request.bytes(), true);
    CHECK(agents.of_received(1, reply.bytes(), false) == second);
}
