// Answering the SA's Reports, and telling a resent one from a new one.
#pragma once

#include <ibwire/client/any_transport.hpp>
#include <ibwire/client/request.hpp>

#include <deque>
#include <set>

namespace ibwire {

/// Given a Report, whose record is an SaNotice, and its sender. `report` lasts until the client is
/// next driven.
using ReportHandler = std::function<void(Mad report, const Address& from)>;

namespace detail {

class Reports {
public:
    static constexpr Duration memory = std::chrono::seconds{30};
    static constexpr std::size_t most_remembered = 65'536;

    void set_handler(ReportHandler handler) { handler_ = std::move(handler); }

    void receive(AnyTransport& transport, const Received& message) {
        const std::optional<Mad> report = Mad::over(message.mad);
        if (!handler_ || !report || report->method() != Method::report) return;
        // The whole TID goes back: its upper half finds the sender's agent.
        std::vector<std::byte> response{message.mad.begin(), message.mad.end()};
        view<MadHeader>(response)->set(&MadHeader::method, Method::report_resp);
        // If this fails the SA sends the Report again, which is the only remedy there is.
        static_cast<void>(transport.send(message.from, response, Duration::zero()));
        if (!is_new({message.from.lid, report->tid()}, transport.now())) return;
        const ReportHandler handler = handler_;  // It may replace itself.
        handler(*report, message.from);
    }

private:
    using Key = std::pair<Lid, u64>;

    bool is_new(Key key, Duration now) {
        while (!arrivals_.empty() &&
               (now - arrivals_.front().first > memory || arrivals_.size() >= most_remembered)) {
            seen_.erase(arrivals_.front().second);
            arrivals_.pop_front();
        }
        if (!seen_.insert(key).second) return false;
        arrivals_.emplace_back(now, key);
        return true;
    }

    ReportHandler handler_;
    std::set<Key> seen_;
    std::deque<std::pair<Duration, Key>> arrivals_;
};

}  // namespace detail
}  // namespace ibwire
