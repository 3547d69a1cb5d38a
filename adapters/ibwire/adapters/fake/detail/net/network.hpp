// Carries MADs between clients and agents, and keeps the virtual time.
#pragma once

#include <ibwire/adapters/fake/detail/net/mailbox.hpp>
#include <ibwire/adapters/fake/detail/net/script.hpp>
#include <ibwire/adapters/fake/detail/node/counters.hpp>
#include <ibwire/adapters/fake/detail/sa/administrator.hpp>

#include <map>
#include <mutex>

namespace ibwire::fake::detail {

/// All that a fake SA and its ports share. Every use holds `mutex`, which `change` takes itself.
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
    std::multimap<const NodePort*, std::weak_ptr<Mailbox>> listeners;

    /// The answer is in the mailbox on return. So is word of a timeout, dated `timeout` ahead.
    void send(Mailbox& client, const Address& to, Mad mad, Duration timeout) {
        log.add(subnet.now(), client.port.lid, to, mad.bytes());
        const Fault fault = mad.is_response() ? Fault{} : script.next(mad);
        OwnedMessage reply = client.blank();
        reply.assign(to, {});
        const bool answered = fault.kind != Fault::Kind::ignore &&
                              deliver(client.port, to, mad, fault, reply.bytes) &&
                              fault.kind != Fault::Kind::lose_reply;
        // Linux drops a reply that nobody awaits any longer.
        const bool awaited = timeout > Duration{};
        if (answered && (!awaited || fault.delay < timeout)) {
            client.post(std::move(reply), fault.delay);
        } else if (awaited) {
            client.post_copy(to, mad.bytes(), timeout, true);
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

    /// Calls `action(port)` if the port was found, and passes on what comes of it.
    Result<> change(const Result<const NodePort*>& port, auto action) {
        if (!port) return port.error();
        const std::scoped_lock lock{mutex};
        action(**port);
        settle();
        return success();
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
                    client->post_copy(from, report.mad.bytes());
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
        if (target->number == 0 && subnet.cabling().is_down(*target)) return false;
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

        const NodePort& entry = subnet.routes().entry(sender, *target);
        switch (mad.mgmt_class()) {
        case MgmtClass::subn_directed: return answer_directed(subnet, entry, mad, reply);
        case MgmtClass::subn: answer_smp(subnet, entry, mad, reply); return true;
        case MgmtClass::perf: counters.answer(subnet.fabric(), entry, mad, reply); return true;
        default: return refuse_unclaimed(reply, mad);
        }
    }
};

}  // namespace ibwire::fake::detail
