// Carries MADs between clients and agents, and keeps the virtual time.
#pragma once

#include <ibwire/adapters/fake/administrator.hpp>
#include <ibwire/adapters/fake/counters.hpp>
#include <ibwire/adapters/fake/faults.hpp>

#include <mutex>

namespace ibwire::fake {

/// What has been sent to one client, by the time at which it arrives on that client's own clock.
class Mailbox {
public:
    explicit Mailbox(const NodePort& at) : port{at} {}

    const NodePort& port;
    Duration now{};
    bool wants_reports = false;

    /// A buffer to fill and post. It may have been used before, which spares an allocation.
    Buffer blank() { return std::move(spare_); }

    void post(const Address& from, Buffer bytes, Duration delay = {}, bool timed_out = false) {
        const Duration due = now + std::clamp(delay, Duration{}, Duration::max() / 2 - now);
        auto place = letters_.end();
        while (place != letters_.begin() && std::prev(place)->due > due) --place;
        if (place == letters_.end()) letters_.push_back({due, from, std::move(bytes), timed_out});
        else letters_.insert(place, {due, from, std::move(bytes), timed_out});
    }

    /// Until the next letter arrives. The longest of durations if there is none.
    Duration time_left() const {
        return letters_.empty() ? Duration::max() : letters_.front().due - now;
    }

    /// The next letter, whose bytes last until the next call.
    Received take() {
        Letter& letter = letters_.front();
        spare_ = std::exchange(opened_, std::move(letter.bytes));
        const Received received{letter.from, opened_, letter.timed_out};
        letters_.pop_front();
        return received;
    }

private:
    struct Letter {
        Duration due;
        Address from;
        Buffer bytes;
        bool timed_out;
    };

    std::deque<Letter> letters_;
    Buffer opened_;
    Buffer spare_;
};

/// All that a fake SA and its ports share. Every use holds `mutex`.
class Network {
public:
    Network(Fabric fabric, const Settings& settings, bool describes_fabric)
        : subnet{std::move(fabric), settings}, administrator{subnet, describes_fabric},
          log{settings.logged_requests} {}

    std::mutex mutex;
    Subnet subnet;
    Administrator administrator;
    Counters counters;
    Script script;
    RequestLog log;
    std::unordered_multimap<const NodePort*, std::weak_ptr<Mailbox>> listeners;

    /// The answer is in the mailbox on return. So is word of a timeout, dated `timeout` ahead.
    void send(Mailbox& client, const Address& to, Mad mad, Duration timeout) {
        log.add(subnet.now(), client.port.lid, to, mad.bytes());
        const Fault fault = mad.is_response() ? Fault{} : script.next(mad);
        Buffer reply = client.blank();
        const bool answered = fault.kind != Fault::Kind::ignore &&
                              deliver(client.port, to, mad, fault, reply) &&
                              fault.kind != Fault::Kind::lose_reply;
        // Linux drops a reply that nobody awaits any longer.
        const bool awaited = timeout > Duration{};
        if (answered && (!awaited || fault.delay < timeout)) {
            client.post(to, std::move(reply), fault.delay);
        } else if (awaited) {
            reply.assign(mad.bytes().begin(), mad.bytes().end());
            client.post(to, std::move(reply), timeout, true);
        }
        if (subnet.has_events()) settle();
    }

    /// Waiting moves the client's clock, and the subnet's by as much. Other clients' clocks stand
    /// still, so that one thread's timeout is never another's.
    std::optional<Received> receive(Mailbox& client, Duration timeout) {
        while (client.time_left() > Duration{}) {
            const Duration to_report = administrator.subscriptions().next_due();
            const Duration step =
                std::min({timeout, client.time_left(),
                          to_report == Duration::max() ? to_report : to_report - subnet.now()});
            // Nothing can end an endless wait, and it would use up the clock.
            if (timeout <= Duration{} || step >= Duration::max() / 2 - client.now) {
                return std::nullopt;
            }
            timeout -= step;
            client.now += step;
            advance(step);
        }
        return client.take();
    }

    void advance(Duration time) {
        subnet.advance(std::max(time, Duration{}));
        settle();
    }

    /// Sends the Reports that are due.
    void settle() {
        administrator.handle_events();
        administrator.subscriptions().send_due([&](const Report& report) {
            if (!subnet.routes().capacity(subnet.sm(), *report.to)) return;
            const Address from{subnet.sm().lid, 1, report.address.sl, report.address.p_key};
            const auto [first, end] = listeners.equal_range(report.to);
            for (auto each = first; each != end; ++each) {
                if (const std::shared_ptr<Mailbox> client = each->second.lock()) {
                    client->post(from, {report.mad.bytes().begin(), report.mad.bytes().end()});
                }
            }
        });
    }

private:
    /// False is silence.
    bool deliver(const NodePort& sender, const Address& to, Mad mad, const Fault& fault,
                 Buffer& reply) {
        const bool directed = mad.mgmt_class() == MgmtClass::subn_directed;
        const NodePort* target = directed && to.lid.is_permissive() ? &sender : subnet.port(to.lid);
        if (target == nullptr || !subnet.routes().capacity(sender, *target)) return false;
        if (to.qp != (is_smp(mad.mgmt_class()) ? 0U : 1U)) return false;
        if (mad.sa() && target != &subnet.sm()) return false;  // As a standby manager is.

        if (fault.kind == Fault::Kind::refuse) {
            refuse(reply, mad, fault.status);
            if (mad.route()) {
                view<DirectedRouteHeader>(reply)->set(&DirectedRouteHeader::direction, true);
            }
            return true;
        }
        if (mad.sa()) {
            return administrator.answer({mad, sender, {sender.lid, 1, to.sl, to.p_key}}, reply);
        }
        if (mad.method() != Method::get && mad.method() != Method::set) return false;
        if (mad.dialect() != Dialect::infiniband) return refuse_unclaimed(reply, mad);

        const NodePort* entry = subnet.routes().hops(sender, *target).back().entry;
        if (entry == nullptr) entry = target;
        switch (mad.mgmt_class()) {
        case MgmtClass::subn_directed: return answer_directed(subnet, *entry, mad, reply);
        case MgmtClass::subn: answer_smp(subnet, *entry, mad, reply); return true;
        case MgmtClass::perf: counters.answer(subnet.fabric(), *entry, mad, reply); return true;
        default: return refuse_unclaimed(reply, mad);
        }
    }
};

}  // namespace ibwire::fake
