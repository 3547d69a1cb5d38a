// The library's other public operations, on one record and on a table of 48,000.
#include "report.hpp"

#include <ibwire/adapters/trace.hpp>
#include <ibwire/agent.hpp>
#include <ibwire/capture/condition.hpp>
#include <ibwire/capture/reader.hpp>
#include <ibwire/capture/writer.hpp>
#include <ibwire/client.hpp>
#include <ibwire/fields/condition.hpp>
#include <ibwire/fields/keys.hpp>
#include <ibwire/fields/projection.hpp>
#include <ibwire/fuzz/mutate.hpp>
#include <ibwire/mad/rmpp_reassembler.hpp>
#include <ibwire/print/columns.hpp>
#include <ibwire/print/diff.hpp>
#include <ibwire/print/record.hpp>

#include <arpa/inet.h>

using namespace ibwire;
using benchmark::DoNotOptimize;

namespace {

void time(const std::string& work, auto call) {
    bench::row(work, "s", bench::seconds_per_call(call), "", 0, 0);
}

void gids() {
    std::string text = "fe80::2:c902:24:f636";
    std::array<u8, 16> bytes{};
    std::array<char, INET6_ADDRSTRLEN> written{};
    Gid gid;
    const double parse = bench::seconds_per_call([&] { DoNotOptimize(gid = *Gid::parse(text)); });
    const double pton =
        bench::seconds_per_call([&] { inet_pton(AF_INET6, text.c_str(), bytes.data()); });
    const double print = bench::seconds_per_call([&] { DoNotOptimize(gid.write(written.data())); });
    const double ntop = bench::seconds_per_call(
        [&] { inet_ntop(AF_INET6, bytes.data(), written.data(), written.size()); });
    bench::row("Parse a GID", "s", parse, "`inet_pton`", pton, 0);
    bench::row("Print a GID", "s", print, "`inet_ntop`", ntop, 0);
}

void records() {
    u64 tid = 0;
    time("Build a path query", [&] {
        MadBuffer<PathRecord> mad{Method::get, ++tid};
        mad.record().set(&PathRecord::dlid, Lid{7});
        DoNotOptimize(mad);
    });
    Value<PortInfo> port;
    const Value<PortInfo> other = Value{port}.set(&PortInfo::lid, Lid{1});
    time("`to_string` of a PortInfo", [&] { DoNotOptimize(to_string(port)); });
    time("`diff` of two PortInfos", [&] { DoNotOptimize(diff(port, other)); });
    MadBuffer<PortInfo> reply{Method::get_resp, 1};
    time("Hide the keys of a PortInfo's MAD", [&] { hide_keys(reply.bytes()); });
    fuzz::Random random{1};
    fuzz::Input mad;
    time("`fuzz::mutate`", [&] {
        if (mad.size() > 4096) mad.clear();
        fuzz::mutate(mad, random);
    });
}

void table(std::size_t count, const std::string& size) {
    const fuzz::Input bytes = fuzz::generate_table<NodeRecord>(count, 1);
    const Mad mad = *Mad::over(bytes);
    time("Cut and reassemble " + size, [&] {
        const RmppSegments segments{mad};
        RmppSegments::Buffer buffer;
        RmppReassembler reassembler;
        for (u32 number = 1; number <= segments.size(); ++number) {
            reassembler.push({0, 0, {}, {}, segments.write(number, buffer), {}},
                             [](const Message& whole) { DoNotOptimize(whole); });
        }
    });
    std::vector<std::byte> file;
    time("Write " + size + " as pcapng", [&] {
        file.clear();
        DoNotOptimize(append_message(file, {0, 0, {}, {}, bytes, {}}));
    });
}

void questions(std::size_t count, const std::string& size) {
    const fuzz::Input bytes = fuzz::generate_table<NodeRecord>(count, 1);
    const Message message{0, 0, {}, {}, bytes, {}};
    const Dissection seen{message};
    std::vector<RecordView> all;
    all.reserve(count);
    for (std::size_t i = 0; i < count; ++i) all.push_back(seen.record(i));

    constexpr std::string_view text = "num_ports>36 and vendor_id=0x2c9";
    const Condition of_record = *Condition::parse(info<NodeRecord>, text);
    const MessageCondition of_message = *MessageCondition::parse(text);
    time("`Condition` on " + size, [&] {
        for (const RecordView record : all) DoNotOptimize(of_record.holds(record));
    });
    time("`MessageCondition` on " + size, [&] {
        for (std::size_t i = 0; i < count; ++i) DoNotOptimize(of_message.holds(seen, {}, i));
    });
    const Value<NodeRecord> zero;  // So that no field's search ends early.
    const std::vector<RecordView> zeros(count, zero);
    time("`usual_columns` of " + size,
         [&] { DoNotOptimize(usual_columns(info<NodeRecord>, zeros, {.nonzero = true})); });
    Output out;
    const std::vector<std::string> names{"lid", "node_guid", "num_ports"};
    RowPrinter rows{out, *Columns::parse(names), RowFormat::csv};
    time("Three columns of " + size + " as CSV", [&] { out.clear(), rows.print(seen); });
}

void parsing() {
    constexpr std::string_view text = "port_state=Down or lid>100";
    time("Parse a `Condition`", [&] { DoNotOptimize(Condition::parse(info<PortInfo>, text)); });
    time("Parse a `MessageCondition`", [&] { DoNotOptimize(MessageCondition::parse(text)); });
}

/// Brings the same request again and again, and drops each reply.
struct Pestered {
    MadBuffer<NodeRecord> request{Method::get_table, 1};

    static Result<> send(const Address& /*to*/, ByteSpan mad, Duration /*timeout*/) {
        return DoNotOptimize(mad), success();
    }
    Result<std::optional<Received>> receive(Duration /*timeout*/) {
        if (std::exchange(pauses, !pauses)) return std::nullopt;
        return Received{{Lid{2}}, request.bytes()};
    }
    static Result<> listen(MgmtClass /*mgmt_class*/, Method /*method*/) { return success(); }
    static Result<Port> port() { return Port{.lid = Lid{1}, .guid = Guid{1}, .sm_lid = Lid{1}}; }
    static Duration now() { return {}; }

    bool pauses = false;
};

void answering(std::size_t count, const std::string& size) {
    const std::vector<Value<NodeRecord>> nodes(count);
    bool answered = false;
    Client server{Pestered{}};
    const auto handler = [&](const Requested<NodeRecord>&) -> Answer<NodeRecord> {
        answered = true;
        return nodes;
    };
    if (!agent::serve<NodeRecord>(server, Method::get_table, handler)) std::abort();
    time("`agent::serve` " + size, [&] {
        while (!std::exchange(answered, false)) {
            if (!server.process()) std::abort();
        }
    });
}

void replaying(std::size_t count, const std::string& size) {
    fuzz::Input reply = fuzz::generate_table<NodeRecord>(count, 1);
    auto call = sa::get_table<NodeRecord>();
    view<MadHeader>(reply)->set(&MadHeader::tid, call.mad.header().get(&MadHeader::tid));
    std::vector<std::byte> trace;
    append_capture_header(trace);
    if (!append_message(trace, {1, 0, {Lid{2}}, {Lid{1}}, call.mad.bytes(), {}}) ||
        !append_message(trace, {2, 0, {Lid{1}}, {Lid{2}}, reply, {}}))
        std::abort();
    time("Load and replay " + size, [&] {
        Client client{*Replay::load(
            [&](CaptureReader& reader, auto&& deliver) { return reader.feed(trace, deliver); })};
        if (client.call(call)->size() != count) std::abort();
    });
}

}  // namespace

int main() {
    gids();
    records();
    parsing();
    for (const auto measure : {table, questions, answering, replaying}) {
        measure(1, "a table of 1 node");
        measure(48'000, "a table of 48,000 nodes");
    }
}
