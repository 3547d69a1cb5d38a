// Traces the route from the local port to every host, hop by hop. Each trace is a coroutine, so it
// reads like a blocking loop while all of them share the wire.
//
//     trace_routes [TOPOLOGY]
#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/client.hpp>
#include <ibwire/fabric/discover.hpp>
#include <ibwire/ib/switch.hpp>

#include <coroutine>
#include <iostream>

using namespace ibwire;

/// A coroutine that starts at once, and frees itself when it ends.
struct Task {
    struct promise_type {  // NOLINT(readability-identifier-naming)
        Task get_return_object() { return {}; }
        std::suspend_never initial_suspend() { return {}; }
        std::suspend_never final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() { std::terminate(); }
    };
};

/// `co_await Awaited{client, call}` submits the call, and goes on with its result.
template <class Call>
class Awaited {
public:
    Awaited(Client& client, const Call& call) : client_{client}, call_{call} {}

    bool await_ready() const { return false; }

    void await_suspend(std::coroutine_handle<> waiting) {
        client_.submit(call_, [this, waiting](typename Call::result_type result) {
            result_.emplace(std::move(result));
            waiting.resume();
        });
    }

    typename Call::result_type await_resume() { return std::move(*result_); }

private:
    Client& client_;
    Call call_;
    std::optional<typename Call::result_type> result_;
};

/// Asks each switch on the way where it forwards the goal's LID, and writes the hops to `line`.
Task trace(Client& client, const Topology& fabric, const NodePort& goal, std::string& line) {
    using Table = LinearForwardingTable;
    const unsigned lid = goal.lid.value();
    std::optional<Route> route = Route{};
    for (const NodePort* at = &fabric.home(); at != &goal;) {
        u8 exit = at->number;
        if (fabric.node_of(*at).is_switch()) {
            const auto call = smp::get<Table>(*route, lid / 64);
            const Result<Value<Table>> table = co_await Awaited{client, call};
            if (!table) co_return void(line += table.error().message);
            exit = table->get(&Table::port_block)[lid % 64];
        }
        line += printable(fabric.node_of(*at).name) + "[" + std::to_string(exit) + "] > ";
        route = route->then(exit);
        at = route ? fabric.port(*route) : nullptr;
        if (at == nullptr) co_return void(line += "nowhere");
    }
    line += printable(fabric.node_of(goal).name);
}

int main(int argc, char** argv) {
    const Result<fake::Fabric> imagined =
        argc > 1 ? fake::read_topology(argv[1]) : fake::fat_tree({.spines = 1});
    if (!imagined) return std::cerr << imagined.error() << '\n', 1;
    Client client{FakeSa{*imagined}.connect()};  // On a real fabric: *Umad::open()

    const Result<Discovery> found = discover(client);
    if (!found) return std::cerr << found.error() << '\n', 1;
    const Topology& fabric = found->topology;

    std::vector<std::string> lines(fabric.ports().size());
    for (const NodePort& port : fabric.ports()) {
        if (port.is_end_port() && !fabric.node_of(port).is_switch()) {
            trace(client, fabric, port, lines[fabric.index_of(port)]);
        }
    }
    client.drain();
    for (const std::string& line : lines) {
        if (!line.empty()) std::cout << line << '\n';
    }
}
