// Carries MADs between programs and agents, and keeps the virtual time.
#pragma once

#include <ibwire/adapters/fake/detail/net/journey.hpp>

#include <mutex>

namespace ibwire::fake::detail {

/// All that a fake SA and its ports share. Every use holds `mutex`, which `change` takes itself.
class Network : public Parts {
public:
    Network(Fabric given, const Settings& chosen, bool describes_fabric)
        : Parts{std::move(given), chosen, describes_fabric}, log{chosen.logged_requests} {
        if (settings.managed) nodes.manage(manager, subnet.sm());
    }

    std::mutex mutex;
    RequestLog log;
    std::size_t other_managers = 0;  ///< Programs that have said that they are one.

    /// From `client`, or from the port's tap if that is null. An agent's answer has arrived on
    /// return, unless it is late. So has word of a timeout, dated `timeout` ahead.
    Result<> send(const NodePort& port, Mailbox* client, const Address& to, ByteSpan bytes,
                  Duration timeout) {
        if (bytes.size() < MadHeader::wire_size) return Mad::parse(bytes).error();
        const std::optional<Mad> mad = Mad::over(padded(bytes));
        bool is_answered = false;
        if (mad) {
            log.add(now, port.lid, to, mad->bytes());
            Journey journey{*this, port, client, to, *mad};
            if (mad->is_response()) respond(journey, *mad);
            else is_answered = request(journey, port, client, to, *mad, timeout);
        }
        if (client != nullptr && !is_answered && timeout > Duration{}) {
            client->post_copy(to, mad ? mad->bytes() : bytes, timeout, true);
        }
        if (subnet.has_events() || !links.changed.empty() || !links.traps.empty()) settle();
        return success();
    }

    /// Waiting moves the client's clock, and the subnet's by as much. Other clients' clocks stand
    /// still, so that one thread's timeout is never another's.
    std::optional<Received> receive(Mailbox& client, Duration timeout) {
        while (client.time_left() > Duration{}) {
            const Duration to_report = administrator.subscriptions().next_due();
            const Duration step =
                std::min({timeout, client.time_left(),
                          to_report == Duration::max() ? to_report : to_report - now});
            // Nothing can end an endless wait, and it would use up the clock.
            if (timeout <= Duration{} || step >= Duration::max() / 2 - client.now)
                return std::nullopt;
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
        now += std::clamp(time, Duration{}, Duration::max() / 2 - now);
        while (!late_.empty() && late_.begin()->first <= now) {
            const Late& late = late_.begin()->second;
            programs.to_tap(*late.port, late.message.peer, late.message.bytes);
            late_.erase(late_.begin());
        }
        settle();
    }

    /// The built-in manager starts on `port`, knowing nothing of what clients told any other. Like
    /// a real one, it leaves ports the LIDs that they have.
    void start_manager(const NodePort& port) {
        if (nodes.manager() == nullptr) fabric.keep_lids(present_lids());
        administrator.forget_clients();
        subnet.move_sm(port);
        nodes.manage(manager, port);
    }

    /// A program says whether it is a subnet manager. The built-in one makes way for it.
    void set_sm(const NodePort& port, bool is_sm) {
        if (is_sm && nodes.manager() != nullptr) {
            nodes.retire();
            administrator.subscriptions().clear();
        }
        other_managers = is_sm ? other_managers + 1 : other_managers - 1;
        const MutableView<PortInfo> info = nodes.edit<PortInfo>(port);
        const auto can = info.get(&PortInfo::capability_mask);
        info.set(&PortInfo::capability_mask,
                 is_sm ? can | PortCapability::sm : can.without(PortCapability::sm));
        links.tell_of_change(port);
        settle();
    }

    /// Lets the built-in manager see what has changed, and sends the traps and Reports that are
    /// due.
    void settle() {
        if (dialect_agent != nullptr && nodes.manager() == nullptr) {
            for (const NodePort* port : links.changed) dialect_agent->link_changed(subnet, *port);
        }
        if (!links.changed.empty() && nodes.manager() != nullptr) {
            subnet.sweep(links.changed);
            nodes.manage(manager, subnet.sm());
        }
        links.changed.clear();
        for (const Trap& trap : links.traps) send_trap(trap);
        links.traps.clear();
        administrator.handle_events();
        administrator.subscriptions().send_due([&](const Report& report) {
            if (wire.by_lid(subnet.sm(), report.to->lid, false) == nullptr) return;
            const Address from{subnet.sm().lid, 1, report.address.sl, report.address.p_key};
            programs.take_request(*report.to, from, *Mad::over(report.mad));
        });
    }

private:
    /// An answer on its way to a tap.
    struct Late {
        const NodePort* port;
        OwnedMessage message;
    };

    std::vector<Fabric::Lids> present_lids() {
        std::vector<Fabric::Lids> lids(fabric.ports().size());
        for (const Index index : fabric.listed_end_ports()) {
            const Value<PortInfo> info = nodes.read<PortInfo>(fabric.ports()[index]);
            lids[index] = {info.get(&PortInfo::lid), info.get(&PortInfo::lmc)};
        }
        return lids;
    }

    /// Linux pads a short MAD with zeros, but hands on an RMPP transfer at its length.
    ByteSpan padded(ByteSpan bytes) {
        if (bytes.size() >= ib_mad_size) return bytes;
        const std::optional<Mad> mad = Mad::over(bytes);
        if (mad && (mad->dialect() != Dialect::infiniband || (mad->rmpp() && mad->is_response())))
            return bytes;
        padded_.clear();
        append(padded_, bytes, ib_mad_size);
        return padded_;
    }

    void send_late(const NodePort& port, const Address& from, ByteSpan mad, Duration delay) {
        const Duration due = now + std::min(delay, Duration::max() / 2 - now);
        late_.insert({due, {&port, {}}})->second.message.assign(from, mad);
    }

    bool request(Journey& journey, const NodePort& port, Mailbox* client, const Address& to,
                 Mad mad, Duration timeout) {
        const Fault fault = script.next(mad, journey.target());
        if (!journey.request(fault, reply_.bytes)) return false;
        if (client == nullptr) {
            if (fault.delay > Duration{}) send_late(port, to, reply_.bytes, fault.delay);
            else programs.to_tap(port, to, reply_.bytes);
            return true;
        }
        // Linux drops a reply that nobody awaits any longer.
        if (timeout > Duration{} && fault.delay >= timeout) return false;
        reply_.peer = to;
        reply_.timed_out = false;
        client->post(std::exchange(reply_, client->blank()), fault.delay);
        return true;
    }

    void respond(Journey& journey, Mad mad) {
        Fault fault;
        if (const auto found = awaiting_faults.find(mad.tid()); found != awaiting_faults.end()) {
            fault = found->second;
            awaiting_faults.erase(found);
        }
        const NodePort* target = journey.target();
        if (target == nullptr || fault.kind == Fault::Kind::lose_reply ||
            mad.method() == Method::trap_repress)
            return;
        if (journey.is_for_built_in_sa() && mad.method() == Method::report_resp)
            journey.tell_built_in_sa(reply_.bytes);
        else if (!programs.take_response(*target, journey.from(), mad, fault.delay)) {
            send_late(*target, journey.from(), mad.bytes(), fault.delay);
        }
    }

    /// Once, as on ibsim. A port that knows no manager keeps quiet.
    void send_trap(const Trap& trap) {
        const Value<PortInfo> info = nodes.read<PortInfo>(*trap.from);
        MadBuffer<Notice> smp{MgmtClass::subn, Method::trap, ++last_trap_};
        smp.header<SmpHeader>().set(&SmpHeader::m_key, info.get(&PortInfo::m_key));
        std::copy(trap.notice.bytes().begin(), trap.notice.bytes().end(), smp.payload().begin());
        const Address to{info.get(&PortInfo::master_sm_lid), 0};
        Buffer translated;
        if (dialect_agent != nullptr)
            dialect_agent->translate_trap(*Mad::over(smp.bytes()), translated);
        const ByteSpan bytes = dialect_agent != nullptr ? ByteSpan{translated} : smp.bytes();
        Journey{*this, *trap.from, nullptr, to, *Mad::over(bytes)}.request({}, reply_.bytes);
    }

    std::multimap<Duration, Late> late_;
    OwnedMessage reply_;
    Buffer padded_;
    u64 last_trap_ = 0;
};

}  // namespace ibwire::fake::detail
