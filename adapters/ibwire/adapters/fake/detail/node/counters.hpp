// The nodes' performance agents.
#pragma once

#include <ibwire/adapters/fake/detail/node/counter_table.hpp>
#include <ibwire/adapters/fake/detail/node/hardware.hpp>
#include <ibwire/client/transport.hpp>
#include <ibwire/ib/class_port_info.hpp>

#include <map>
#include <set>

namespace ibwire::fake::detail {

/// What a node's agent has, and says that it has. The default is every counter.
struct CounterCapabilities {
    Flags<PerfCapability> mask = Flags{PerfCapability::all_port_select} |
                                 PerfCapability::extended_width | PerfCapability::port_xmit_wait |
                                 PerfCapability::qp1_dropped;
    Flags<PerfCapability2> mask2 = PerfCapability2::additional_port_counters_extended;
};

/// The counters of every port. No MAD counts in them: only what a test sets, and links that go
/// down.
class Counters {
    using Wide = PortCountersExtended;
    using C = PerfCapability;

public:
    /// A dialect that has counters of its `own` gives them, and answers for them itself.
    Counters(const Fabric& fabric, const Duration& now, std::vector<CounterSlot> own = {})
        : fabric_{fabric}, now_{now}, own_slots_{std::move(own)} {}

    /// Those that a test can name.
    std::span<const CounterSlot> settable() const {
        return own_slots_.empty() ? slots_ : own_slots_;
    }

    u8 grades(u8 id) const { return std::ranges::find(settable(), id, &CounterSlot::id)->grades; }

    /// Whether it was ever set, and so may not be zero.
    bool has(const NodePort& port, u8 id) const { return counters_.contains(key_of(port, id)); }
    bool has_any(const NodePort& port) const {
        const auto first = counters_.lower_bound(key_of(port, 0));
        return first != counters_.end() && first->first >> 8 == fabric_.index_of(port);
    }

    u64 value(const NodePort& port, u8 id) const {
        return has(port, id) ? present(counters_.at(key_of(port, id))) : 0;
    }

    /// A field's name, and for one with lanes `[3]` after it.
    std::optional<u8> id_of(std::string_view name) const {
        for (const CounterSlot& slot : settable()) {
            if (!name.starts_with(slot.name)) continue;
            const std::string_view lane = name.substr(slot.name.size());
            if (lane.empty() || lane == ibwire::detail::join("[", slot.entry, "]")) return slot.id;
        }
        return std::nullopt;
    }

    void set(const NodePort& port, u8 id, u64 value) { settled(port, id).value = value; }
    void set_rate(const NodePort& port, u8 id, double per_second) {
        settled(port, id).per_second = per_second;
    }

    void set(const NodePort& port, View<Wide> counters) {
        for (const CounterSlot& slot : slots_) {
            if (slot.attribute == Wide::attribute.id)
                set(port, slot.id, read_bits(counters.bytes(), slot.offset, slot.width));
        }
    }

    /// Nothing grows while a link is down.
    void link_changed(const NodePort& port, bool is_up) {
        if (is_up) down_.erase(fabric_.index_of(port));
        else down_.insert(fabric_.index_of(port));
        const auto end = counters_.upper_bound(key_of(port, 0xFF));
        for (auto each = counters_.lower_bound(key_of(port, 0)); each != end; ++each)
            settled(port, static_cast<u8>(each->first));
        if (is_up) restart(port);
        else count_link_down(port);
    }

    /// Of the node that `port` is on.
    void set_capabilities(const NodePort& port, CounterCapabilities can) {
        capabilities_[port.node] = can;
    }

    void answer(const NodePort& entry, Mad request, Buffer& reply) {
        const auto chosen = capabilities_.find(entry.node);
        const auto can = chosen != capabilities_.end() ? chosen->second : CounterCapabilities{};
        if (request.carries(ClassPortInfo::attribute) && request.method() == Method::get) {
            const Value<ClassPortInfo> info = class_port_info(can);
            return answer_with(reply, request, info.bytes());
        }
        if (!serves(request, can)) return write_echo(reply, request, Status::unsupported_attribute);
        // Every attribute starts as PortCounters does.
        const u8 number = view<PortCounters>(request.payload())->get(&PortCounters::port_select);
        const NodePort* port = numbered_port(fabric_, entry, number);
        if (port == nullptr && (number != all_ports || !can.mask.has(C::all_port_select))) {
            return write_echo(reply, request, Status::invalid_field);
        }
        answer_with(reply, request, request.payload().first(2));
        const MutableByteSpan record = MutableByteSpan{reply}.subspan(request.headers_size());
        for (const NodePort& each :
             port != nullptr ? std::span{port, 1} : fabric_.ports_of(fabric_.node_of(entry))) {
            add(each, request, lacking(can, request.attribute_id() == Wide::attribute.id), record);
        }
    }

private:
    struct Counter {
        u64 value = 0;
        double per_second = 0;
        Duration since{};
        bool is_paused = false;
    };

    void count_link_down(const NodePort& port) {
        u64& count = settled(port, *id_of(field_info(&Wide::link_downed_counter).name)).value;
        count = sum(count, 1, 64);
    }

    void restart(const NodePort& port) {
        for (const CounterSlot& slot : own_slots_) {
            if (slot.restarts_with_link && has(port, slot.id)) set(port, slot.id, 0);
        }
    }

    static u64 sum(u64 a, u64 b, unsigned width) { return a + std::min(b, all_ones(width) - a); }

    u64 key_of(const NodePort& port, u8 id) const { return u64{fabric_.index_of(port)} << 8 | id; }

    u64 present(const Counter& counter) const {
        if (counter.is_paused) return counter.value;
        const double grown =
            counter.per_second * std::chrono::duration<double>{now_ - counter.since}.count();
        return sum(counter.value, grown < 0x1p64 ? static_cast<u64>(grown) : all_ones(64), 64);
    }

    /// With its growth so far in its value.
    Counter& settled(const NodePort& port, u8 id) {
        Counter& counter = counters_[key_of(port, id)];
        counter.value = present(counter);
        counter.since = now_;
        counter.is_paused = down_.contains(fabric_.index_of(port));
        return counter;
    }

    static Value<ClassPortInfo> class_port_info(CounterCapabilities can) {
        const u16 second =
            can.mask2.any() ? static_cast<u16>(ClassCapability::capability_mask2) : 0;
        Value<ClassPortInfo> info;
        info.set(&ClassPortInfo::base_version, 1)
            .set(&ClassPortInfo::class_version, 1)
            .set(&ClassPortInfo::capability_mask, static_cast<u16>(can.mask.value() | second))
            .set(&ClassPortInfo::resp_time_value, 18);
        set_checked(info, &ClassPortInfo::capability_mask2, can.mask2.value() & all_ones(27));
        return info;
    }

    static bool serves(Mad request, CounterCapabilities can) {
        if (request.carries(Wide::attribute))
            return can.mask.has(C::extended_width) || can.mask.has(C::extended_width_no_ietf);
        for (const AttributeInfo* about : counter_attributes) {
            if (request.carries(about->attribute)) return true;
        }
        return false;
    }

    /// A bit for the id of each counter that the node does not keep. They read as zero.
    static u64 lacking(CounterCapabilities can, bool when_wide) {
        constexpr u64 by_cast = 0xF0;
        constexpr u64 additional = u64{0x3FFF} << 8;
        constexpr u64 xmit_wait = u64{1} << 20;
        constexpr u64 qp1_dropped = u64{1} << 21;
        const bool has_additional =
            can.mask2.has(PerfCapability2::additional_port_counters_extended);
        return (can.mask.has(C::extended_width) ? 0 : by_cast) |
               (has_additional || !when_wide ? 0 : additional) |
               (can.mask.has(C::port_xmit_wait) ? 0 : xmit_wait) |
               (can.mask.has(C::qp1_dropped) ? 0 : qp1_dropped);
    }

    /// The counters that a Set clears.
    static u64 selection(Mad request) {
        const View<PortCounters> narrow = *view<PortCounters>(request.payload());
        const u64 second = request.carries(Wide::attribute)
                               ? view<Wide>(request.payload())->get(&Wide::counter_select2)
                           : request.carries(PortCounters::attribute)
                               ? narrow.get(&PortCounters::counter_select2)
                               : 0;
        return request.method() == Method::set
                   ? second << 16 | narrow.get(&PortCounters::counter_select)
                   : 0;
    }

    /// Adds a port's counters to those in `record`, each of which stops at its largest value.
    void add(const NodePort& port, Mad request, u64 lacked, MutableByteSpan record) {
        if (!has_any(port)) return;
        const u64 cleared = selection(request);
        for (const CounterSlot& slot : slots_) {
            if (slot.attribute != request.attribute_id()) continue;
            const auto found = counters_.find(key_of(port, slot.id));
            if (found == counters_.end() || (slot.id < 64 && (lacked >> slot.id & 1) != 0))
                continue;
            if ((cleared >> slot.select_bit & 1) != 0) set(port, slot.id, 0);
            const u64 held = read_bits(record, slot.offset, slot.width);
            write_bits(record, slot.offset, slot.width,
                       sum(held, present(found->second), slot.width));
        }
    }

    const Fabric& fabric_;
    const Duration& now_;
    std::vector<CounterSlot> slots_ = counter_slots();
    std::vector<CounterSlot> own_slots_;
    std::map<u64, Counter> counters_;
    std::set<Index> down_;  ///< The ports whose links have gone down.
    std::map<Index, CounterCapabilities> capabilities_;
};

}  // namespace ibwire::fake::detail
