// The library's other public operations, on one record and on a table of 48,000.
#include "report.hpp"

#include <ibwire/capture/writer.hpp>
#include <ibwire/fuzz/mutate.hpp>
#include <ibwire/mad/rmpp_reassembler.hpp>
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

}  // namespace

int main() {
    gids();
    records();
    table(1, "a table of 1 node");
    table(48'000, "a table of 48,000 nodes");
}
