// The nodes' performance agents.
#pragma once

#include <ibwire/adapters/fake/detail/node/agents.hpp>
#include <ibwire/ib/class_port_info.hpp>
#include <ibwire/ib/counters.hpp>

#include <map>

namespace ibwire::fake::detail {

/// What a node's agent has, and says that it has. The default is every counter.
struct CounterCapabilities {
    Flags<PerfCapability> mask = Flags{PerfCapability::all_port_select} |
                                 PerfCapability::extended_width | PerfCapability::port_xmit_wait |
                                 PerfCapability::qp1_dropped;
    Flags<PerfCapability2> mask2 = PerfCapability2::additional_port_counters_extended;
};

/// The counters of every port. They change only when a test sets them or a client clears them.
class Counters {
    using Wide = PortCountersExtended;

public:
    void set(const NodePort& port, View<Wide> counters) {
        counters_[&port] = Value<Wide>{counters};
    }

    /// Of the node that `port` is on.
    void set_capabilities(const NodePort& port, CounterCapabilities can) {
        capabilities_[port.node] = can;
    }

    void answer(const Fabric& fabric, const NodePort& entry, Mad request, Buffer& reply) {
        const auto chosen = capabilities_.find(entry.node);
        const auto can = chosen != capabilities_.end() ? chosen->second : CounterCapabilities{};
        const bool has_wide =
            can.mask.has(C::extended_width) || can.mask.has(C::extended_width_no_ietf);
        if (request.carries(ClassPortInfo::attribute) && request.method() == Method::get) {
            answer_with(reply, request, class_port_info(can).bytes());
        } else if (request.carries(PortCounters::attribute)) {
            answer_as<PortCounters>(fabric, entry, can, request, reply);
        } else if (request.carries(Wide::attribute) && has_wide) {
            answer_as<Wide>(fabric, entry, can, request, reply);
        } else {
            refuse(reply, request, Status::unsupported_attribute);
        }
    }

private:
    using C = PerfCapability;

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

    template <Record R>
    void answer_as(const Fabric& fabric, const NodePort& entry, CounterCapabilities can,
                   Mad request, Buffer& reply) {
        const View<R> asked = *view<R>(request.payload());
        const u8 number = asked.get(&R::port_select);
        const NodePort* port = numbered_port(fabric, entry, number);
        if (port == nullptr && (number != all_ports || !can.mask.has(C::all_port_select))) {
            return refuse(reply, request, Status::invalid_field);
        }
        Value<R> sum;
        for (const NodePort& each :
             port != nullptr ? std::span{port, 1} : fabric.ports_of(fabric.node_of(entry))) {
            const auto found = counters_.find(&each);
            if (found == counters_.end()) continue;
            if (request.method() == Method::set) clear(found->second, selection(asked));
            Value<Wide> shown = found->second;
            clear(shown, lacking(can, std::same_as<R, Wide>));
            add(info<R>, sum.bytes(), shown.bytes());
        }
        answer_with(reply, request, sum.set(&R::port_select, number).bytes());
    }

    /// The counters that the node does not keep, in the bits of `selection`. They read as zero.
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

    // The counters that a Set selects: a bit for each wide one, in their order.
    static u64 selection(View<Wide> asked) {
        return (asked.get(&Wide::counter_select) & 0xFFU) | u64{asked.get(&Wide::counter_select2)}
                                                                << 8;
    }

    static u64 selection(View<PortCounters> asked) {
        const u64 first = asked.get(&PortCounters::counter_select);
        return first >> 12 | (first & 0xFFF) << 8 |
               u64{asked.get(&PortCounters::counter_select2)} << 20;
    }

    static void clear(Value<Wide>& counters, u64 selected) {
        for (const FieldInfo& field : info<Wide>.fields) {
            if (field.width != 64) continue;
            if ((selected & 1) != 0) write_bits(counters.bytes(), field.offset, field.width, 0);
            selected >>= 1;
        }
    }

    /// Adds each wide counter to its namesake in `sum`, which stops at its largest value.
    static void add(const RecordInfo& layout, MutableByteSpan sum, ByteSpan wide) {
        for (const FieldInfo& from : info<Wide>.fields) {
            for (const FieldInfo& to : layout.fields) {
                if (from.width != 64 || from.name != to.name) continue;
                const u64 held = to.read(sum);
                if (!to.write(sum, held + std::min(from.read(wide), all_ones(to.width) - held))) {
                    std::abort();
                }
            }
        }
    }

    std::map<const NodePort*, Value<Wide>> counters_;
    std::map<Index, CounterCapabilities> capabilities_;
};

}  // namespace ibwire::fake::detail
