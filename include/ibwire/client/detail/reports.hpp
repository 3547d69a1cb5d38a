// Answering the SA's Reports, and telling a resent one from a new one.
#pragma once

#include <ibwire/client/detail/engine.hpp>

#include <map>

namespace ibwire::detail {

class Reports {
public:
    static constexpr Duration memory = std::chrono::seconds{30};
    static constexpr std::size_t most_remembered = 65'536;

    /// Shared, since a handler may replace itself.
    std::shared_ptr<ReportHandler> handler;

    void receive(Engine& engine, const Received& message) {
        const std::optional<Mad> report = Mad::over(message.mad);
        if (!*handler || !report || report->method() != Method::report) return;
        // The whole TID goes back: its upper half finds the sender's agent.
        response_.assign(message.from, message.mad);
        view<MadHeader>(response_.bytes)->set(&MadHeader::method, Method::report_resp);
        // If this fails the SA sends the Report again, which is the only remedy there is.
        static_cast<void>(engine.transport().send(message.from, response_.bytes, Duration::zero()));
        if (!is_new({message.from.lid, report->tid()}, engine.transport().now())) return;
        engine.defer(message, [this](const Result<Reply>& kept) {
            if (const auto current = handler; *current) (*current)(kept->mad, kept->from);
        });
    }

private:
    using Key = std::pair<Lid, u64>;

    bool is_new(Key key, Duration now) {
        while (!arrivals_.empty() &&
               (now - seen_[arrivals_.front()] > memory || arrivals_.size() >= most_remembered)) {
            seen_.erase(arrivals_.front());
            arrivals_.pop_front();
        }
        if (!seen_.emplace(key, now).second) return false;
        arrivals_.push_back(key);
        return true;
    }

    OwnedMessage response_;
    std::map<Key, Duration> seen_;
    std::list<Key> arrivals_;
};

}  // namespace ibwire::detail
