#include "run/user_rmpp.hpp"

#include <ibwire/mad/rmpp_segments.hpp>

#include <chrono>

namespace ibwire::tool {
namespace {

constexpr u32 rmpp_window = 64;

/// As Linux does: the first segment, the last, and each that fills the window get an ACK, which has
/// 256 bytes in either dialect.
void acknowledge(const Address& peer, Mad segment, UserRmpp::ToAgent to_agent) {
    const u32 number = segment.rmpp()->get(&RmppHeader::segment_number);
    const bool is_last = segment.rmpp()->get(&RmppHeader::last);
    if (number % rmpp_window != 1 && !is_last) return;
    // Windows end at 1, 65, 129 and so on, and the last segment opens no other.
    const u32 next = is_last ? number : number + 1;
    const u32 window_end = (next + rmpp_window - 2) / rmpp_window * rmpp_window + 1;
    std::array<std::byte, ib_mad_size> ack{};
    std::ranges::copy(segment.headers(), ack.begin());
    view<MadHeader>(ack)->set(
        &MadHeader::method, static_cast<Method>(static_cast<u8>(segment.method()) ^ response_bit));
    const auto rmpp = *view<RmppHeader>(ack);
    rmpp.set(&RmppHeader::rmpp_type, RmppType::ack);
    rmpp.set(&RmppHeader::first, false);
    rmpp.set(&RmppHeader::last, false);
    rmpp.set(&RmppHeader::payload_length, window_end);
    to_agent(peer, ack);
}

}  // namespace

void UserRmpp::start(const Address& from, Mad whole, ToAgent to_agent) {
    Transfer& transfer = transfers_[{from.lid, whole.tid()}] = {{}, 1, 0};
    transfer.whole.assign(from, whole.bytes());
    RmppSegments::Buffer buffer;
    to_agent(from, RmppSegments{whole}.write(1, buffer));
}

std::vector<std::byte> UserRmpp::take(const Address& to, Mad datagram, ToAgent to_agent) {
    const RmppType type = datagram.rmpp()->get(&RmppHeader::rmpp_type);
    if (type == RmppType::data) acknowledge(to, datagram, to_agent);
    else if (type == RmppType::ack) go_on(to, datagram, to_agent);
    else transfers_.erase({to.lid, datagram.tid()});

    const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
    std::vector<std::byte> whole;
    reassembler_.push({0, static_cast<u64>(now.count()), {}, to, datagram.bytes(), {}},
                      [&](const Message& message) {
                          if (type == RmppType::data && message.error.empty())
                              whole.assign(message.bytes.begin(), message.bytes.end());
                      });
    return whole;
}

void UserRmpp::go_on(const Address& to, Mad ack, ToAgent to_agent) {
    const auto found = transfers_.find({to.lid, ack.tid()});
    if (found == transfers_.end()) return;
    Transfer& transfer = found->second;
    const RmppSegments segments{transfer.whole.mad()};
    const u32 number = ack.rmpp()->get(&RmppHeader::segment_number);
    if (number > transfer.sent || number < transfer.acknowledged) return;
    if (number == segments.size()) return void(transfers_.erase(found));

    // Nothing is lost on the way, so the same ACK again means that the agent dropped something.
    if (std::exchange(transfer.acknowledged, number) == number) transfer.sent = number;
    const u32 last = std::min(ack.rmpp()->get(&RmppHeader::payload_length), segments.size());
    RmppSegments::Buffer buffer;
    while (transfer.sent < last)
        to_agent(transfer.whole.peer, segments.write(++transfer.sent, buffer));
}

}  // namespace ibwire::tool
