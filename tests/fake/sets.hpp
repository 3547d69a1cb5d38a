// Any bytes as a series of Sets and failures on a small fake, and what must hold after each. The
// seeded test and the fuzz target share it.
#pragma once

#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/client.hpp>
#include <ibwire/ib/records.hpp>

#include <map>

namespace ibwire::test {

class SetSeries {
    using P = PortInfo;

public:
    /// A port, an action, an attribute, a modifier of two bytes, and five changes of two bytes
    /// each.
    static constexpr std::size_t step_size = 15;

    /// Calls `require(holds, what)` for each rule.
    SetSeries(bool managed, void (*require)(bool, std::string_view))
        : sa_{*fake::fat_tree({.spines = 1, .hosts_per_leaf = 1}), {.managed = managed}},
          require_{require} {
        for (const NodePort& port : fabric_.ports()) {
            if (!port.is_end_port()) continue;
            taps_.emplace(&port, *sa_.tap(port.guid, [this](const Address& from, ByteSpan mad) {
                if (Mad::over(mad)->is_response()) reply_.assign(from, mad);
                return false;
            }));
        }
        for (const NodePort& port : fabric_.ports()) at_start_.push_back(*port_info(port));
    }

    /// How many Sets were accepted.
    std::size_t accepted = 0;

    void take_step(std::span<const u8, step_size> step) {
        const NodePort& port = fabric_.ports()[step[0] % fabric_.ports().size()];
        const Where where{fabric_.end_port_of(port).guid, port.number};
        switch (step[1] % 16) {
        case 0: require_(bool{sa_.take_down(where)}, "a link can go down"); break;
        case 1:
        case 2: require_(bool{sa_.bring_up(where)}, "a link can come up"); break;
        case 3: tap(port).set_sm(step[2] % 2 == 0); break;
        case 4: ask_by_lid(port, Lid{static_cast<u16>(step[2] % 8)}); break;
        case 5:
        case 6:
            set(port, others[step[2] % others.size()], u32{step[3]} % 4 << 16 | step[4] % 4U, step);
            break;
        default: set(port, P::attribute.id, 1U << 31 | port.number, step);
        }
        check(port);
        if (const NodePort* peer = fabric_.peer_of(port)) check(*peer);
    }

    /// Whatever was done, a manager can undo it.
    void mend() {
        for (const NodePort& port : fabric_.ports()) check(port);
        for (const NodePort& port : fabric_.ports()) {
            tap(port).set_sm(false);
            require_(bool{sa_.bring_up({fabric_.end_port_of(port).guid, port.number})},
                     "all can come up");
        }
        for (const NodePort& port : fabric_.ports()) {
            Value<P> info = at_start_[fabric_.index_of(port)];
            info.set(&P::port_state, PortState::no_change)
                .set(&P::port_physical_state, PhysicalState::polling);
            require_(smp(port, Method::set, P::attribute.id, 1U << 31 | port.number, info.bytes()),
                     "a port takes its first settings again");
        }
        require_(bool{sa_.fail_over("node0")}, "the built-in manager can start");
        for (const NodePort& port : fabric_.ports()) {
            require_(port_info(port)->get(&P::port_state) == PortState::active, "all ends active");
            if (port.is_end_port())
                require_(ask_by_lid(fabric_.home(), port.lid), "all ends answering");
        }
    }

private:
    static constexpr std::array others{SwitchInfo::attribute.id,
                                       LinearForwardingTable::attribute.id,
                                       MulticastForwardingTable::attribute.id,
                                       PKeyTable::attribute.id,
                                       GUIDInfo::attribute.id,
                                       SLtoVLMappingTable::attribute.id,
                                       VLArbitrationTable::attribute.id,
                                       PortInfoExtended::attribute.id,
                                       MlnxExtendedPortInfo::attribute.id,
                                       NodeInfo::attribute.id,
                                       LedInfo::attribute.id};

    FakeTap& tap(const NodePort& port) { return taps_.at(&fabric_.end_port_of(port)); }

    /// To the port's own node, with its key. Whether it succeeded.
    bool smp(const NodePort& port, Method method, u16 attribute, u32 modifier, ByteSpan data = {}) {
        auto call = smp::get<P>(Route{}, modifier).with_key(tap(port).port_info().get(&P::m_key));
        call.mad.header().set(&MadHeader::attribute_id, attribute);
        require_(call.mad.header().try_set(&MadHeader::method, method), "a method fits");
        std::ranges::copy(data, call.mad.payload().begin());
        reply_.bytes.clear();
        require_(bool{tap(port).send(*call.to, call.mad.bytes())}, "a MAD is sent");
        return !reply_.bytes.empty() && reply_.mad().status().is_ok();
    }

    /// Nothing if its node is down.
    std::optional<Value<P>> port_info(const NodePort& port) {
        if (!smp(port, Method::get, P::attribute.id, port.number)) return std::nullopt;
        return Value<P>{*view<P>(reply_.mad().payload())};
    }

    /// Changes a few bytes of what is there, so that many Sets are valid.
    void set(const NodePort& port, u16 attribute, u32 modifier,
             std::span<const u8, step_size> step) {
        std::array<std::byte, 64> before{};
        const bool exists = smp(port, Method::get, attribute, modifier);
        if (exists) std::ranges::copy(reply_.mad().payload(), before.begin());
        std::array data = before;
        if (attribute == P::attribute.id) {
            const MutableView<P> info = *view<P>(data);
            require_(
                info.try_set(&P::port_state, PortState{static_cast<u8>(step[2] % 5)}) &&
                    info.try_set(&P::port_physical_state,
                                 PhysicalState{static_cast<u8>(step[3] < 64 ? step[3] % 4 : 0)}),
                "a state fits");
        }
        for (std::size_t at = 5; at < step_size; at += 2) {
            if (step[at] < data.size()) data[step[at]] = std::byte{step[at + 1]};
        }
        if (smp(port, Method::set, attribute, modifier, data)) ++accepted;
        else if (exists) {
            require_(smp(port, Method::get, attribute, modifier) &&
                         std::ranges::equal(reply_.mad().payload(), before),
                     "a Set that is refused changes nothing");
        }
    }

    bool ask_by_lid(const NodePort& from, Lid lid) {
        const auto call = smp::get<NodeInfo>(lid);
        reply_.bytes.clear();
        if (!tap(from).send(*call.to, call.mad.bytes()) || reply_.bytes.empty()) return false;
        const Port owner =
            tap(*fabric_.port(reply_.mad().record<NodeInfo>()->get(&NodeInfo::port_guid))).port();
        const auto lmc = static_cast<u8>(owner.lmc);
        require_(lid.base(lmc) == owner.lid.base(lmc), "only the owner of a LID answers for it");
        return true;
    }

    void check(const NodePort& port) {
        const std::optional<Value<P>> own = port_info(port);
        if (!own) return;
        const auto same = [&](const Value<P>& other, auto... fields) {
            return ((own->get(fields) == other.get(fields)) && ...);
        };
        require_(same(at_start_[fabric_.index_of(port)], &P::link_width_supported,
                      &P::link_speed_supported, &P::link_speed_ext_supported, &P::mtu_cap,
                      &P::vl_cap, &P::guid_cap),
                 "hardware cannot be set");
        require_(own->get(&P::link_width_supported).has(own->get(&P::link_width_enabled)) &&
                     own->get(&P::lid) <= Lid::last_unicast &&
                     own->get(&P::neighbor_mtu) <= own->get(&P::mtu_cap),
                 "settings stay in their range");
        const PortState state = own->get(&P::port_state);
        require_((state == PortState::down) !=
                     (own->get(&P::port_physical_state) == PhysicalState::link_up),
                 "a port is down unless its link is up");
        if (port.peer == nowhere || state == PortState::down) return;
        const std::optional<Value<P>> peer = port_info(*fabric_.peer_of(port));
        require_(peer &&
                     peer->get(&P::port_state) >=
                         (state == PortState::active ? PortState::armed : PortState::init) &&
                     same(*peer, &P::link_width_active, &P::link_speed_active,
                          &P::link_speed_ext_active),
                 "the ends of a link agree");
    }

    FakeSa sa_;
    const fake::Fabric& fabric_ = sa_.fabric();
    void (*require_)(bool, std::string_view);
    OwnedMessage reply_;
    std::map<const NodePort*, FakeTap> taps_;
    std::vector<Value<P>> at_start_;
};

}  // namespace ibwire::test
