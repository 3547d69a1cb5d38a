// Datagrams end to end, stored as a trace and asked for again.
#include "checks.hpp"

#include <ibwire/adapters/trace/replay.hpp>
#include <ibwire/capture/reader.hpp>
#include <ibwire/capture/writer.hpp>

using namespace ibwire;
using namespace ibwire::fuzz;

namespace {

constexpr Address host{Lid{2}};
constexpr Address manager{Lid{1}};

std::vector<std::byte> trace_of(ByteSpan datagrams) {
    std::vector<std::byte> file;
    append_capture_header(file);
    in_chunks(datagrams, ib_mad_size, [&](ByteSpan datagram) {
        const auto mad = Mad::over(datagram);
        const bool inward = mad && (mad->is_response() || mad->method() == Method::report);
        return bool{append_message(
            file, {0, 1, inward ? manager : host, inward ? host : manager, datagram, {}})};
    });
    return file;
}

/// Returns whether the trace knew the request.
bool ask(Replay& replay, const Address& to, ByteSpan request) {
    if (const Result<> sent = replay.send(to, request, std::chrono::seconds{1}); !sent) {
        require_harmless_text(sent.error().message);
        return sent.error().cause != std::errc::no_message;
    }
    const std::optional<Received> answer = *replay.receive({});
    require(answer &&
                view<MadHeader>(answer->mad)->get(&MadHeader::tid) == Mad::over(request)->tid(),
            "a request gets a reply or a timeout, under its own TID");
    while (const std::optional<Received> event = *replay.receive({})) {
        require(Mad::over(event->mad)->method() == Method::report, "only Reports follow it");
    }
    return true;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const std::vector<std::byte> file = trace_of(bytes_of(data, size));
    const auto read = [&](CaptureReader& reader, auto&& deliver) {
        static_cast<void>(reader.feed(file, deliver));
        return reader.finish(deliver);
    };
    Result<Replay> replay = Replay::load(read);
    require(replay && !replay->damage(), "our own trace is whole");
    require(bool{replay->listen(MgmtClass::subn_adm, Method::report)}, "listening works");
    while (*replay->receive({})) {
    }

    CaptureReader again;
    static_cast<void>(read(again, [&](const Message& message) {
        const auto mad = Mad::over(message.bytes);
        if (!mad || mad->is_response() || !message.error.empty()) return;
        std::vector<std::byte> request(message.bytes.begin(), message.bytes.end());
        view<MadHeader>(request)->set(&MadHeader::tid, ~mad->tid());
        require(ask(*replay, message.destination, request), "what was recorded is found");

        request[mad->tid() % request.size()] ^= std::byte{0x10};
        const auto other = Mad::over(request);
        if (other && !other->is_response()) ask(*replay, message.destination, request);
    }));
    return 0;
}
