// The client's own cost, and how replay grows with its trace.
#include "report.hpp"

#include <ibwire/adapters/trace.hpp>
#include <ibwire/capture/reader.hpp>
#include <ibwire/capture/writer.hpp>
#include <ibwire/client.hpp>

using namespace ibwire;

namespace {

/// Answers each request with itself. It has room for one, which is all that blocking calls need.
struct Echo {
    std::vector<std::byte> reply;

    Result<> send(const Address& /*to*/, ByteSpan mad, Duration /*timeout*/) {
        reply.assign(mad.begin(), mad.end());
        view<MadHeader>(reply)->set(&MadHeader::method, Method::get_resp);
        return success();
    }
    Result<std::optional<Received>> receive(Duration /*timeout*/) { return Received{{}, reply}; }
    static Result<Port> port() { return Port{.lid = Lid{2}, .guid = Guid{2}, .sm_lid = Lid{1}}; }
    static Duration now() { return {}; }
};

/// As every adapter does, it counts TIDs, which spares the client a digest of each request.
struct CountingEcho : Echo {
    u32 last_tid = 0;

    u32 next_tid() { return ++last_tid; }
};

auto query(u32 number) {
    return sa::path(Lid{static_cast<u16>(1 + number / 1000)},
                    Lid{static_cast<u16>(1 + number % 1000)});
}

/// The seconds for each request, to load a trace of `count` different ones and ask them backwards.
double replay_seconds(u32 count) {
    std::vector<std::byte> capture;
    append_capture_header(capture);
    for (u32 i = 0; i < count; ++i) {
        auto call = query(i);
        call.mad.header().set(&MadHeader::tid, i);
        if (!append_message(capture, {0, 0, {Lid{2}}, {Lid{1}}, call.mad.bytes(), {}}))
            std::abort();
        call.mad.header().set(&MadHeader::method, Method::get_resp);
        if (!append_message(capture, {0, 0, {Lid{1}}, {Lid{2}}, call.mad.bytes(), {}}))
            std::abort();
    }
    const auto replay = [&] {
        Client client{*Replay::load(
            [&](CaptureReader& reader, auto&& deliver) { return reader.feed(capture, deliver); })};
        for (u32 i = count; i-- > 0;) {
            if (!client.call(query(i))) std::abort();
        }
    };
    return bench::best_wall_seconds(3, replay) / count;
}

}  // namespace

int main() {
    const auto own_time = [](Client client) {
        u32 number = 0;
        return bench::seconds_per_call(
            [&] { benchmark::DoNotOptimize(client.call(query(++number))); });
    };
    bench::row("the client's own time for a path query", "s", own_time(Client{CountingEcho{}}),
               "limit", 1e-6, 1);
    bench::row("the same on a transport that counts no TIDs", "s", own_time(Client{Echo{}}),
               "limit", 1e-6, 1);

    // Were it quadratic, the ratio would be a quarter. Cache misses cost the rest.
    bench::row("replay of a request in a trace of 200,000", "s", replay_seconds(200'000),
               "in one of 50,000", replay_seconds(50'000), 0.5);
}
