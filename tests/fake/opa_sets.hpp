// Any bytes as a series of Omni-Path Sets and failures on a small fake, and what must hold after
// each. The seeded test and the fuzz target share it.
#pragma once

#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/client.hpp>
#include <ibwire/opa/aggregate.hpp>

#include <map>

namespace ibwire::test {

class OpaSetSeries {
    using P = opa::PortInfo;
    using Bytes = std::vector<std::byte>;

public:
    /// A port, an action, an attribute or state, a modifier of four bytes, and four changes of two
    /// bytes each.
    static constexpr std::size_t step_size = 15;
    using Step = std::span<const u8, step_size>;

    /// Calls `require(holds, what)` for each rule.
    OpaSetSeries(bool managed, void (*require)(bool, std::string_view))
        : sa_{*fake::fat_tree({.spines = 1, .hosts_per_leaf = 1}),
              {.dialect = Dialect::omni_path, .multicast_lids = 64, .managed = managed}},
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

    /// How many Sets were accepted, by attribute.
    std::map<u16, std::size_t> accepted;

    void take_step(Step step) {
        const NodePort& port = fabric_.ports()[step[0] % fabric_.ports().size()];
        const Where where{fabric_.end_port_of(port).guid, port.number};
        switch (step[1] % 16) {
        case 0: require_(bool{sa_.take_down(where)}, "a link can go down"); break;
        case 1:
        case 2: require_(bool{sa_.bring_up(where)}, "a link can come up"); break;
        case 3: tap(port).set_sm(step[2] % 2 == 0); break;
        case 4: aggregate(port, step); break;
        case 5:
        case 6:
        case 7:
        case 8: set_port(port, step); break;
        default: set_other(port, *attributes[step[2] % attributes.size()], step);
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
                .set(&P::port_physical_state, opa::PhysicalState::no_change)
                .set(&P::lid, opa::Lid{1})
                .set(&P::master_sm_lid, opa::Lid{1});
            if (port.number != 0) info.set(&P::port_physical_state, opa::PhysicalState::polling);
            require_(smp(port, Method::set, P::attribute.id, one_port(port), info.bytes()),
                     "a port takes its first settings again");
        }
        require_(bool{sa_.fail_over("node0")}, "the built-in manager can start");
        for (const NodePort& port : fabric_.ports()) {
            require_(port_info(port)->get(&P::port_state) == PortState::active, "all ends active");
            if (port.is_end_port()) require_(answers_by_lid(port), "all ends answering");
        }
    }

private:
    static constexpr auto attributes = []<class... R>(RecordList<R...> /*list*/) {
        return std::array{&attribute_info<R>...};
    }(opa::SmaParts{});

    static u32 one_port(const NodePort& port) { return 1U << 24 | port.number; }

    /// Mostly one record, of a port or block that exists. Now and then, any bits at all.
    static u32 modifier_for(const AttributeInfo& about, Step step) {
        if (step[3] % 8 == 0) return static_cast<u32>(load_big<4>(std::as_bytes(step).data() + 3));
        const Modifier& shape = about.usage.modifier;
        const auto put = [](u32 bits, u32 number) { return number * (bits & -bits) & bits; };
        return put(shape.count_bits, step[3] % 8 == 1 ? 2 : 1) |
               put(shape.port_bits, step[4] % 3U) | put(shape.input_port_bits, step[5] % 3U) |
               put(shape.block_bits, step[6] % 2U);
    }

    static void spoil(Bytes& data, Step step) {
        for (std::size_t at = 7; at < step_size; at += 2) {
            if (step[at] < data.size()) data[step[at]] = std::byte{step[at + 1]};
        }
    }

    FakeTap& tap(const NodePort& port) { return taps_.at(&fabric_.end_port_of(port)); }
    Bytes answer() const { return {reply_.mad().payload().begin(), reply_.mad().payload().end()}; }

    /// To the port's own node, with its key. Whether it succeeded.
    bool smp(const NodePort& port, Method method, u16 attribute, u32 modifier, ByteSpan data = {}) {
        auto call =
            smp::get<opa::NodeInfo>(Route{}).with_key(tap(port).port_info().get(&PortInfo::m_key));
        call.mad.header().set(&MadHeader::attribute_id, attribute);
        call.mad.header().set(&MadHeader::attribute_modifier, modifier);
        require_(call.mad.header().try_set(&MadHeader::method, method), "a method fits");
        const ByteSpan headers = Mad::over(call.mad.bytes())->headers();
        Bytes bytes{headers.begin(), headers.end()};
        bytes.insert(bytes.end(), data.begin(), data.end());
        reply_.bytes.clear();
        require_(bool{tap(port).send(*call.to, bytes)}, "a MAD is sent");
        require_(reply_.bytes.size() <= mad_size(Dialect::omni_path), "a reply is one MAD");
        return !reply_.bytes.empty() && reply_.mad().status().is_ok();
    }

    /// Nothing if its node is down.
    std::optional<Value<P>> port_info(const NodePort& port) {
        if (!smp(port, Method::get, P::attribute.id, one_port(port))) return std::nullopt;
        return Value<P>{*view<P>(reply_.mad().payload())};
    }

    void set_port(const NodePort& port, Step step) {
        const std::optional<Value<P>> before = port_info(port);
        if (!before) return;
        Bytes data = answer();
        const MutableView<P> info = *view<P>(data);
        const auto physical = static_cast<opa::PhysicalState>(step[3] < 64 ? step[3] % 6 : 0);
        require_(info.try_set(&P::port_state, PortState{static_cast<u8>(step[2] % 5)}) &&
                     info.try_set(&P::port_physical_state, physical),
                 "a state fits");
        if (step[4] % 2 == 0) spoil(data, step);
        const u32 starts = step[5] % 4 != 0 ? opa::start_of_configuration : 0;
        if (smp(port, Method::set, P::attribute.id, one_port(port) | starts, data))
            ++accepted[P::attribute.id];
        else require_(port_info(port) == before, "a Set that is refused changes nothing");
    }

    /// Changes a few bytes of what is there, so that many Sets are valid.
    void set_other(const NodePort& port, const AttributeInfo& about, Step step) {
        const u16 id = about.attribute.id;
        const u32 modifier = modifier_for(about, step);
        const bool exists = smp(port, Method::get, id, modifier);
        if (exists) require_(bool{reply_.mad().records(about)}, "an answer has its layout's size");
        const Bytes before = exists ? answer() : Bytes(about.record->size);
        Bytes data = before;
        spoil(data, step);
        if (step[4] == 0 && !data.empty()) data.resize(step[5] % data.size());
        const bool is_taken = smp(port, Method::set, id, modifier, data);
        if (is_taken) ++accepted[id];
        // A port's state moves by itself, and of several records the first ones may be taken.
        const bool is_state = id == P::attribute.id || id == opa::PortStateInfo::attribute.id;
        if (!exists || is_state || (!is_taken && about.count_in(modifier) > 1)) return;
        const Bytes expected = is_taken ? answer() : before;
        require_(smp(port, Method::get, id, modifier) && answer() == expected,
                 "a Get shows what a Set answered, or what was there if it was refused");
    }

    /// Two parts, whose heads may be spoilt.
    void aggregate(const NodePort& port, Step step) {
        using A = opa::Aggregate;
        Bytes data;
        for (const std::size_t which : {std::size_t{step[2]}, std::size_t{step[6]}}) {
            const AttributeInfo& about = *attributes[which % attributes.size()];
            const std::size_t words = std::min((about.record->size + 7) / 8, A::most_words / 2);
            Value<A> head;
            head.set(&A::part_attribute_id, about.attribute.id)
                .set(&A::part_modifier, modifier_for(about, step));
            require_(head.try_set(&A::part_words, words), "a length fits");
            data.insert(data.end(), head.bytes().begin(), head.bytes().end());
            data.resize(data.size() + 8 * words);
        }
        spoil(data, step);
        const Method method = step[4] % 2 == 0 ? Method::get : Method::set;
        if (smp(port, method, A::attribute.id, step[5] % 4 == 0 ? step[5] : 2U, data))
            ++accepted[A::attribute.id];
    }

    bool answers_by_lid(const NodePort& port) {
        const auto call = smp::get<opa::NodeInfo>(port.lid);
        reply_.bytes.clear();
        return tap(fabric_.home()).send(*call.to, call.mad.bytes()) && !reply_.bytes.empty() &&
               reply_.mad().record<opa::NodeInfo>()->get(&opa::NodeInfo::port_guid) == port.guid;
    }

    void check(const NodePort& port) {
        const std::optional<Value<P>> own = port_info(port);
        if (!own) return;
        const auto same = [&](const Value<P>& other, auto... fields) {
            return ((own->get(fields) == other.get(fields)) && ...);
        };
        require_(same(at_start_[fabric_.index_of(port)], &P::link_width_supported,
                      &P::link_speed_supported, &P::mtu_cap, &P::vl_cap_count, &P::port_type,
                      &P::capability_mask3, &P::overall_buffer_space, &P::mgmt_allowed),
                 "hardware cannot be set");
        require_(own->get(&P::link_width_supported).has(own->get(&P::link_width_enabled)) &&
                     own->get(&P::neighbor_mtus)[0] <= own->get(&P::mtu_cap) &&
                     own->get(&P::operational_vl) <= own->get(&P::vl_cap_count),
                 "settings stay in their range");
        require_(!port.is_end_port() || own->get(&P::lid) == opa::Lid{tap(port).port().lid},
                 "the driver has the LID that the agent shows");
        const PortState state = own->get(&P::port_state);
        require_((state == PortState::down) !=
                     (own->get(&P::port_physical_state) == opa::PhysicalState::link_up),
                 "a port is down unless its link is up");
        if (port.peer == nowhere || state == PortState::down) return;
        const std::optional<Value<P>> peer = port_info(*fabric_.peer_of(port));
        require_(peer &&
                     peer->get(&P::port_state) >=
                         (state == PortState::active ? PortState::armed : PortState::init) &&
                     peer->get(&P::neighbor_normal) == (state >= PortState::armed) &&
                     same(*peer, &P::link_width_active, &P::link_speed_active),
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
