// Preloaded before ibsim's library, which delivers only the start of a message. An SA message that
// needs more goes into a file and ibsim carries its name; the receiver gets what Linux would give.
#include <ibwire/mad/mad.hpp>

#include <dlfcn.h>
#include <infiniband/umad.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <vector>

namespace {

using namespace ibwire;
using Buffer = std::vector<std::byte>;

/// ibsim 0.10 reports up to 256 bytes, but copies only these: too few even for one ServiceRecord.
constexpr std::size_t carried_size = 224;
constexpr std::size_t mark_offset = 64;
constexpr std::size_t ticket_offset = 72;
constexpr u64 mark = 0x7769'7265'2D6C'6162;

std::filesystem::path file_of(u64 ticket) {
    const char* folder = std::getenv("IBWIRE_LAB_FOLDER");
    if (folder == nullptr) std::abort();
    return std::filesystem::path{folder} / ("rmpp-" + std::to_string(ticket));
}

MutableByteSpan mad_in(void* umad, int length) {
    return {static_cast<std::byte*>(umad_get_mad(umad)), static_cast<std::size_t>(length)};
}

bool needs_file(Mad mad) {
    const ByteSpan lost = mad.bytes().subspan(std::min(carried_size, mad.bytes().size()));
    const auto is_set = [](std::byte byte) { return byte != std::byte{}; };
    return mad.rmpp() || (mad.sa() && std::ranges::any_of(lost, is_set));
}

/// Linux fills the RMPP header for a sender, and shows the receiver that of the first segment.
void mark_first_segment(MutableByteSpan message) {
    const Mad mad = *Mad::over(message);
    const std::size_t data = mad.payload().size();
    const std::size_t headers = message.size() - data;
    const std::size_t room = ib_mad_size - headers;
    const std::size_t segments = std::max<std::size_t>(1, (data + room - 1) / room);
    const auto rmpp = *view<RmppHeader>(message);
    rmpp.set(&RmppHeader::rmpp_version, 1);
    rmpp.set(&RmppHeader::rmpp_type, RmppType::data);
    rmpp.set(&RmppHeader::first, true);
    rmpp.set(&RmppHeader::last, segments == 1);
    rmpp.set(&RmppHeader::segment_number, 1);
    rmpp.set(&RmppHeader::payload_length,
             static_cast<u32>(data + segments * (headers - RmppHeader::wire_size)));
}

/// The message that `carrier` stands for, with its umad header.
Buffer redeem(void* carrier) {
    const auto file = file_of(load_big<8>(mad_in(carrier, ib_mad_size).data() + ticket_offset));
    Buffer whole(umad_size() + std::filesystem::file_size(file));
    std::ifstream{file}.read(static_cast<char*>(umad_get_mad(whole.data())),
                             static_cast<std::streamsize>(whole.size() - umad_size()));
    std::filesystem::remove(file);
    std::memcpy(whole.data(), carrier, umad_size() + MadHeader::wire_size);  // ibsim set the TID.
    reinterpret_cast<ib_user_mad*>(whole.data())->length = static_cast<u32>(whole.size());
    return whole;
}

/// A message that did not fit stays at the head of its port's queue.
thread_local struct {
    int port = -1;
    Buffer umad;
} head;

template <class Function>
Function* next(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

int umad_send(int port, int agent, void* umad, int length, int timeout_ms, int retries) {
    static auto* const send = next<decltype(umad_send)>("umad_send");
    static std::atomic<u32> count;
    const auto mad = Mad::over(mad_in(umad, length));
    if (!mad || !needs_file(*mad)) return send(port, agent, umad, length, timeout_ms, retries);

    Buffer message{mad->bytes().begin(), mad->bytes().end()};
    if (mad->rmpp()) mark_first_segment(message);
    const u64 ticket = static_cast<u64>(getpid()) << 32 | count++;
    std::ofstream{file_of(ticket)}.write(reinterpret_cast<const char*>(message.data()), length);

    Buffer carrier(umad_size() + ib_mad_size);
    std::memcpy(carrier.data(), umad, umad_size() + RmppHeader::wire_size);
    store_big<8>(carrier.data() + umad_size() + mark_offset, mark);
    store_big<8>(carrier.data() + umad_size() + ticket_offset, ticket);
    return send(port, agent, carrier.data(), ib_mad_size, timeout_ms, retries);
}

int umad_poll(int port, int timeout_ms) {
    static auto* const poll = next<decltype(umad_poll)>("umad_poll");
    return head.port == port ? 0 : poll(port, timeout_ms);
}

int umad_recv(int port, void* umad, int* length, int timeout_ms) {
    static auto* const receive = next<decltype(umad_recv)>("umad_recv");
    const int room = *length;
    if (head.port != port) {
        const int agent = receive(port, umad, length, timeout_ms);
        if (agent < 0) return agent;
        const MutableByteSpan mad = mad_in(umad, *length);
        // ibsim leaves these uninitialised.
        umad_set_pkey(umad, 0);
        std::ranges::fill(mad.subspan(std::min(carried_size, mad.size())), std::byte{});
        if (mad.size() < carried_size || load_big<8>(&mad[mark_offset]) != mark) return agent;
        head = {port, redeem(umad)};
    }
    *length = static_cast<int>(head.umad.size() - umad_size());
    const bool fits = *length <= room;
    std::memcpy(umad, head.umad.data(), fits ? head.umad.size() : umad_size() + ib_mad_size);
    if (!fits) return -(errno = ENOSPC);
    head = {};
    return static_cast<int>(static_cast<ib_user_mad*>(umad)->agent_id);
}
