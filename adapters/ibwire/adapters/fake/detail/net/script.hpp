// The faults that await requests, and the log of those that were sent.
#pragma once

#include <ibwire/adapters/fake/faults.hpp>
#include <ibwire/fabric/node.hpp>

#include <boost/circular_buffer.hpp>

#include <map>

namespace ibwire::fake::detail {

class Script {
public:
    void add(Fault fault, std::size_t times, RequestFilter when, Index node = nowhere) {
        if (times != 0) lines_.push_back({fault, times, std::move(when), node});
    }

    /// In place of any chance that the node had for that class.
    void drop(Index node, std::optional<MgmtClass> mgmt_class, double chance) {
        const u64 first = key_of(node, mgmt_class);
        if (!mgmt_class)
            drops_.erase(drops_.lower_bound(first), drops_.lower_bound(key_of(node + 1, {})));
        drops_[first] = chance;
    }

    void clear() {
        lines_.clear();
        drops_.clear();
    }

    /// Uses up the earliest fault that applies. `target` is null if the request is lost anyway.
    Fault next(Mad request, const NodePort* target) {
        if (target != nullptr && !drops_.empty() && is_dropped(request, target->node))
            return Fault::silence();
        for (auto line = lines_.begin(); line != lines_.end(); ++line) {
            const bool is_aimed = line->node != nowhere;
            if (is_aimed && (target == nullptr || target->node != line->node)) continue;
            if (line->when ? !line->when(request) : !is_aimed && !request.sa()) continue;
            const Fault fault = line->fault;
            if (--line->times == 0) lines_.erase(line);
            return fault;
        }
        return {};
    }

private:
    struct Line {
        Fault fault;
        std::size_t times;
        RequestFilter when;
        Index node;
    };

    /// Both classes of SMP go by one name.
    static u64 key_of(Index node, std::optional<MgmtClass> mgmt_class) {
        if (mgmt_class && is_smp(*mgmt_class)) mgmt_class = MgmtClass::subn;
        return u64{node} << 16 | (mgmt_class ? 0x100U | static_cast<u8>(*mgmt_class) : 0U);
    }

    bool is_dropped(Mad request, Index node) {
        auto found = drops_.find(key_of(node, request.mgmt_class()));
        if (found == drops_.end()) found = drops_.find(key_of(node, {}));
        if (found == drops_.end()) return false;
        // Knuth's generator: <random> is slow to compile, and runs must repeat on every library.
        dice_ = dice_ * 6364136223846793005 + 1442695040888963407;
        return static_cast<double>(dice_ >> 11) < found->second * 0x1p53;
    }

    std::vector<Line> lines_;
    std::map<u64, double> drops_;
    u64 dice_ = 0;
};

/// The latest requests.
class RequestLog {
public:
    explicit RequestLog(std::size_t most) : most_{most} {}

    void add(Duration time, Lid from, const Address& to, ByteSpan bytes) {
        ++count_;
        if (most_ == 0) return;
        if (ring_.full() && ring_.size() < most_) ring_.set_capacity(std::min(most_, count_ * 2));
        // The oldest entry lends its memory to the newest.
        LoggedRequest entry = ring_.full() ? std::move(ring_.front()) : LoggedRequest{};
        entry.assign(to, bytes);
        entry.time = time;
        entry.from = from;
        entry.to = to;
        ring_.push_back(std::move(entry));
    }

    /// Of all that were ever added.
    std::size_t count() const { return count_; }

    /// Oldest first.
    std::vector<LoggedRequest> latest() const { return {ring_.begin(), ring_.end()}; }

private:
    boost::circular_buffer<LoggedRequest> ring_;
    std::size_t most_;
    std::size_t count_ = 0;
};

}  // namespace ibwire::fake::detail
