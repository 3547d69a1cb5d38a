// What ports do when their links go down and come up, and the traps that nodes raise.
#pragma once

#include <ibwire/adapters/fake/detail/node/counters.hpp>
#include <ibwire/adapters/fake/detail/node/nodes.hpp>
#include <ibwire/fabric/detail/port_facts.hpp>
#include <ibwire/ib/notice.hpp>

namespace ibwire::fake::detail {

/// A trap that an end port has yet to send to its subnet manager.
struct Trap {
    const NodePort* from;
    Value<Notice> notice;
};

class Links {
public:
    /// How the link between two ports of another dialect would run, if it can.
    using Training = std::optional<Link> (*)(Nodes&, const Cabling&, const NodePort&,
                                             const NodePort&);

    /// `training` is null for InfiniBand.
    Links(Cabling& cabling, Nodes& nodes, Counters& counters, Training training)
        : cabling_{cabling}, nodes_{nodes}, counters_{counters}, fabric_{nodes.fabric()},
          training_{training} {}

    /// The ports that went down or came up since the network last looked, and the traps.
    std::vector<const NodePort*> changed;
    std::vector<Trap> traps;

    /// A link that may come up first agrees on its width and speed.
    void set(const NodePort& port, Cabling::Stop stop, bool holds) {
        if (!holds && cabling_.has(port, stop)) train(port);
        apply(port, stop, holds);
    }

    void set_dead(const Node& node, bool dead) {
        for (const NodePort& port : fabric_.ports_of(node)) set(port, Cabling::dead, dead);
    }

    /// The link comes up if its ends can agree, and nothing else stops it.
    void train(const NodePort& port) {
        const NodePort* peer = fabric_.peer_of(port);
        const auto agreed = peer != nullptr ? agree(port, *peer) : port.link;
        if (agreed) cabling_.set_link(port, *agreed);
        apply(port, Cabling::untrained, !agreed);
    }

    /// Trap 144.
    void tell_of_change(const NodePort& end_port, Flags<LocalChange> what = {}) {
        using T = LocalChangesTrap;
        const Value<PortInfo> info = nodes_.port_info(end_port, 0);
        const MutableView<T> details =
            *view<T>(raise(end_port, trap::local_changes, NoticeType::informational));
        details.set(&T::lid_addr, info.get(&PortInfo::lid));
        details.set(&T::capability_mask, info.get(&PortInfo::capability_mask));
        details.set(&T::capability_mask2, info.get(&PortInfo::capability_mask2));
        details.set(&T::other_local_changes, what.any());
        details.set(&T::change_flags, what);
    }

    /// Queues a trap, and gives its details to fill in.
    MutableByteSpan raise(const NodePort& end_port, u16 number, NoticeType type) {
        Value<Notice>& notice = traps.emplace_back(Trap{&end_port, {}}).notice;
        notice.set(&Notice::is_generic, 1)
            .set(&Notice::producer_type, static_cast<u8>(fabric_.node_of(end_port).type))
            .set(&Notice::trap_number, number)
            .set(&Notice::issuer_lid, lid_of(end_port));
        set_checked(notice, &Notice::type, type);
        return notice.get(&Notice::data_details);
    }

private:
    Lid lid_of(const NodePort& end_port) {
        return nodes_.read<PortInfo>(end_port).get(&PortInfo::lid);
    }

    std::optional<Link> agree(const NodePort& port, const NodePort& peer) {
        if (training_ != nullptr) return training_(nodes_, cabling_, port, peer);
        return negotiate(enabled(port), enabled(peer), port.link);
    }

    LinkModes enabled(const NodePort& port) {
        const Value<PortInfo> own = nodes_.read<PortInfo>(port);
        const Value<PortInfo> owner = nodes_.read<PortInfo>(fabric_.end_port_of(port));
        const bool fdr10 = nodes_.read<MlnxExtendedPortInfo>(port)
                               .get(&MlnxExtendedPortInfo::link_speed_enabled)
                               .any();
        return ibwire::detail::PortFacts{own, owner, false, fdr10}.enabled();
    }

    void apply(const NodePort& port, Cabling::Stop stop, bool holds) {
        if (!cabling_.set(port, stop, holds)) return;
        changed.push_back(&port);
        if (const NodePort* peer = fabric_.peer_of(port)) {
            changed.push_back(peer);
            for (const NodePort* end : {&port, peer}) react(*end);
        }
    }

    /// The built-in manager sweeps at once, and reports for the switches.
    void react(const NodePort& port) {
        counters_.link_changed(port, !cabling_.is_down(port));
        if (nodes_.manager() != nullptr) return;
        nodes_.edit<PortInfo>(port).set(&PortInfo::port_state, PortState::init);
        if (port.is_end_port()) return;
        const NodePort& port0 = fabric_.end_port_of(port);
        nodes_.edit<SwitchInfo>(port0).set(&SwitchInfo::port_state_change, true);
        const bool is_told =
            !traps.empty() && traps.back().from == &port0 &&
            traps.back().notice.get(&Notice::trap_number) == trap::link_state_changed;
        if (is_told) return;
        view<LinkStateTrap>(raise(port0, trap::link_state_changed, NoticeType::urgent))
            ->set(&LinkStateTrap::lid_addr, lid_of(port0));
    }

    Cabling& cabling_;
    Nodes& nodes_;
    Counters& counters_;
    const Fabric& fabric_;
    Training training_;
};

}  // namespace ibwire::fake::detail
