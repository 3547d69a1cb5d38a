// Answering the SA's Reports, and telling a resent one from a new one.
#pragma once

#include <ibwire/client/detail/opa_reports.hpp>
#include <ibwire/client/detail/switchboard.hpp>
#include <ibwire/client/incoming.hpp>

namespace ibwire::detail {

class Reports {
public:
    static constexpr Duration memory = std::chrono::seconds{30};
    static constexpr std::size_t most_remembered = 65'536;

    /// Shared, since a handler may replace itself.
    std::shared_ptr<ReportHandler> handler;
    Dialect form = Dialect::infiniband;

    void receive(Incoming& report, Duration now) {
        const std::shared_ptr<ReportHandler> current = handler;
        if (!*current) return;
        // If this fails the SA sends the Report again, which is the only remedy there is.
        static_cast<void>(report.echo());
        if (!is_new(key_of(report.from(), report.mad()), now)) return;
        if (!report.mad().carries(opa::Notice::attribute))
            return (*current)(report.mad(), report.from());
        const std::vector<std::byte> mended = mended_report(report.mad(), form);
        (*current)(*Mad::over(mended), report.from());
    }

private:
    bool is_new(RequestKey key, Duration now) {
        while (!arrivals_.empty() &&
               (now - seen_[arrivals_.front()] > memory || arrivals_.size() >= most_remembered)) {
            seen_.erase(arrivals_.front());
            arrivals_.pop_front();
        }
        if (seen_.contains(key)) return false;
        seen_[key] = now;
        arrivals_.push_back(key);
        return true;
    }

    std::map<RequestKey, Duration> seen_;
    std::list<RequestKey> arrivals_;
};

}  // namespace ibwire::detail
