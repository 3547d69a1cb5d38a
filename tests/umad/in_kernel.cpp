// Runs only inside the machine of lab/kernel.py, where lab0 plays the SA and lab1 its client.
#include <ibwire/adapters/umad.hpp>
#include <ibwire/client/client.hpp>
#include <ibwire/ibwire.hpp>

#include <doctest/doctest.h>
#include <poll.h>
#include <sys/time.h>

#include <csignal>

using namespace ibwire;
using namespace std::chrono_literals;

namespace {

constexpr Duration patience = 60s;

Umad open(const char* device) {
    Result<Umad> port = Umad::open({.device = device, .needs_sm = false});
    if (!port) FAIL(port.error().message);
    return *std::move(port);
}

Address address_of(const Umad& port) { return {.lid = {}, .gid = port.local_port().gid()}; }

Received next(Umad& port) {
    const auto received = port.receive(patience);
    REQUIRE(received);
    REQUIRE(*received);
    return **received;
}

std::string name_of(std::size_t node) { return "node" + std::to_string(node); }

void answer_with_nodes(Umad& sa, std::size_t count) {
    constexpr std::size_t stride = table_stride(NodeRecord::wire_size);
    const Received request = next(sa);
    std::vector<std::byte> reply(SaHeader::wire_size + count * stride);
    write_header(*view<MadHeader>(reply), NodeRecord::attribute, MgmtClass::subn_adm,
                 Method::get_table_resp, Mad::over(request.mad)->tid());
    view<RmppHeader>(reply)->set(&RmppHeader::active, true);
    view<SaHeader>(reply)->set(&SaHeader::attribute_offset, stride / 8);
    for (std::size_t i = 0; i < count; ++i) {
        const auto node =
            view<NodeRecord>(std::span{reply}.subspan(SaHeader::wire_size + i * stride));
        REQUIRE(node->try_set(&NodeRecord::node_description, name_of(i)));
    }
    REQUIRE(sa.send(request.from, reply, {}));
}

struct Ports {
    Umad sa = open("lab0");
    Umad client = open("lab1");

    Result<> ask(u64 tid, Duration timeout) {
        const MadBuffer<NodeRecord> request{Method::get_table, tid};
        return client.send(address_of(sa), request.bytes(), timeout);
    }
};

volatile std::sig_atomic_t alarms = 0;

}  // namespace

TEST_CASE_FIXTURE(Ports, "tables arrive whole") {
    REQUIRE(sa.listen(MgmtClass::subn_adm, Method::get_table));
    u32 tid = 0;
    for (const std::size_t count : {0U, 1U, 2U, 3000U, 1U}) {
        CAPTURE(count);
        REQUIRE(ask(++tid, patience));
        answer_with_nodes(sa, count);

        const Received reply = next(client);
        REQUIRE(!reply.timed_out);
        CHECK(reply.from == address_of(sa));
        const Mad mad = *Mad::parse(reply.mad);
        CHECK(static_cast<u32>(mad.tid()) == tid);
        const Table<NodeRecord> nodes = *mad.table<NodeRecord>();
        REQUIRE(nodes.size() == count);
        for (std::size_t i = 0; i < count; ++i) {
            REQUIRE(nodes[i].get(&NodeRecord::node_description) == name_of(i));
        }
    }
}

TEST_CASE_FIXTURE(Ports, "a request that nobody answers comes back as timed out") {
    REQUIRE(sa.listen(MgmtClass::subn_adm, Method::get_table));
    REQUIRE(ask(77, 50ms));
    pollfd readable{client.descriptor(), POLLIN, 0};
    CHECK(poll(&readable, 1, 60'000) == 1);

    const Received expired = next(client);
    CHECK(expired.timed_out);
    CHECK(expired.from == address_of(sa));
    CHECK(static_cast<u32>(view<MadHeader>(expired.mad)->get(&MadHeader::tid)) == 77);
    CHECK(!*client.receive(0s));
    CHECK(!*client.receive(10ms));
}

TEST_CASE_FIXTURE(Ports, "the kernel accepts a client's retries, which keep their TID") {
    REQUIRE(sa.listen(MgmtClass::subn_adm, Method::get));
    const MadBuffer<NodeRecord> request{Method::get, 0};
    Client patient{client, {.timeout = 200ms, .retries = 2}};
    CHECK(patient.call(Request{request.bytes(), address_of(sa)}).error().cause ==
          std::errc::timed_out);
    for (int attempt = 0; attempt < 3; ++attempt) CHECK(!next(sa).timed_out);
}

TEST_CASE_FIXTURE(Ports, "a resend that meets its own TID in the kernel waits for its turn") {
    // This kernel holds nothing back, so a longer timer stands in for the time in its backlog.
    struct HoldingBack {
        Umad& umad;
        int refused = 0;

        Result<> send(const Address& to, ByteSpan mad, Duration timeout) {
            Result<> sent = umad.send(to, mad, timeout + 2s);
            refused += sent ? 0 : 1;
            return sent;
        }
        auto receive(Duration timeout) { return umad.receive(timeout); }
        auto port() { return umad.port(); }
        static Duration now() { return Umad::now(); }
    } slow{client};
    REQUIRE(sa.listen(MgmtClass::subn_adm, Method::get));
    const MadBuffer<NodeRecord> request{Method::get, 0};
    Client patient{slow, {.timeout = 200ms, .retries = 1}};
    patient.submit(Request{request.bytes(), address_of(sa)},
                   [](const Result<Reply>& reply) { CHECK(reply.has_value()); });
    while (slow.refused < 3 && patient.pending() > 0) REQUIRE(patient.process(1s));

    const Received asked = next(sa);
    const MadBuffer<NodeRecord> answer{Method::get_resp, Mad::over(asked.mad)->tid()};
    REQUIRE(sa.send(asked.from, answer.bytes(), {}));
    CHECK(patient.pending() == 1);
    patient.drain();
}

TEST_CASE_FIXTURE(Ports, "signals do not end a wait") {
    REQUIRE(sa.listen(MgmtClass::subn_adm, Method::get_table));
    REQUIRE(ask(1, 1s));
    std::signal(SIGALRM, [](int) { alarms = 1; });
    const itimerval often{{0, 20'000}, {0, 20'000}};
    const itimerval never{};
    setitimer(ITIMER_REAL, &often, nullptr);
    const auto received = client.receive(Duration::max());
    setitimer(ITIMER_REAL, &never, nullptr);

    CHECK(alarms == 1);
    REQUIRE(received);
    REQUIRE(*received);
    CHECK((*received)->timed_out);
}

TEST_CASE_FIXTURE(Ports, "a Report is received and its answer reaches the sender") {
    REQUIRE(client.listen(MgmtClass::subn_adm, Method::report));
    MadBuffer<SaNotice> report{Method::report, 5};
    report.header().set(&MadHeader::attribute_modifier, 64);
    REQUIRE(sa.send(address_of(client), report.bytes(), patience));

    const Received received = next(client);
    const Mad mad = *Mad::parse(received.mad);
    CHECK(mad.method() == Method::report);
    CHECK(mad.modifier() == 64);
    const MadBuffer<SaNotice> answer{Method::report_resp, mad.tid()};
    REQUIRE(client.send(received.from, answer.bytes(), {}));

    const Received answered = next(sa);
    REQUIRE(!answered.timed_out);
    CHECK(Mad::parse(answered.mad)->method() == Method::report_resp);
}

TEST_CASE("only one program has the Reports, until it closes its port") {
    Umad second = open("lab1");
    {
        Umad first = open("lab1");
        REQUIRE(first.listen(MgmtClass::subn_adm, Method::report));
        CHECK(first.listen(MgmtClass::subn_adm, Method::report));
        const Result<> refused = second.listen(MgmtClass::subn_adm, Method::report);
        REQUIRE(!refused);
        CHECK(refused.error().cause == std::errc::address_in_use);
    }
    CHECK(second.listen(MgmtClass::subn_adm, Method::report));
}

TEST_CASE_FIXTURE(Ports, "a port that demands a GRH reaches the SA at fe80::200:0:0:2") {
    REQUIRE(sa.listen(MgmtClass::subn_adm, Method::get_table));
    const MadBuffer<NodeRecord> request{Method::get_table, 1};
    REQUIRE(client.send(Address{Lid{1}}, request.bytes(), patience));
    CHECK(next(sa).from == address_of(client));
}

TEST_CASE_FIXTURE(Ports, "what the port cannot send is an error") {
    const MadBuffer<NodeInfo> smp{Method::get, 1};
    CHECK(client.send(Address{Lid{1}, 0}, smp.bytes(), 1s).error().message ==
          "this port cannot send SMPs: it has no QP0");

    REQUIRE(sa.listen(MgmtClass::subn_adm, Method::get_table));
    REQUIRE(ask(1, patience));
    CHECK(ask(1, patience).error().cause == std::errc::invalid_argument);
}

// kernel_test.py runs each of these alone, once it has arranged the failure.

TEST_CASE("without permission" * doctest::skip()) {
    const Error error = Umad::open({.device = "lab0", .needs_sm = false}).error();
    CHECK(error.message == "cannot open lab0 port 1: no permission: run as root, or get access "
                           "to /dev/infiniband/umad*");
}

TEST_CASE("without the module" * doctest::skip()) {
    const Error error = Umad::open({.device = "lab0", .needs_sm = false}).error();
    CHECK(error.message ==
          "cannot open lab0 port 1: ib_umad is not loaded: run `modprobe ib_umad` as root");
}
