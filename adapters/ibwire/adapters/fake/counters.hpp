// The nodes' performance agents.
#pragma once

#include <ibwire/adapters/fake/agents.hpp>
#include <ibwire/ib/class_port_info.hpp>
#include <ibwire/ib/counters.hpp>

#include <unordered_map>

namespace ibwire::fake {

/// The counters of every port. They change only when a test sets them or a client clears them.
class Counters {
    using Wide = PortCountersExtended;

public:
    void set(const NodePort& port, View<Wide> counters) {
        counters_[&port] = Value<Wide>{counters};
    }

    void answer(const Fabric& fabric, const NodePort& entry, Mad request, Buffer& reply) {
        if (request.carries(ClassPortInfo::attribute) && request.method() == Method::get) {
            answer_with(reply, request, capabilities());
        } else if (request.carries(PortCounters::attribute)) {
            answer_as<PortCounters>(fabric, entry, request, reply);
        } else if (request.carries(Wide::attribute)) {
            answer_as<Wide>(fabric, entry, request, reply);
        } else {
            refuse(reply, request, Status::unsupported_attribute);
        }
    }

private:
    static Value<ClassPortInfo> capabilities() {
        constexpr auto can = Flags{PerfCapability::all_port_select} |
                             PerfCapability::extended_width | PerfCapability::port_xmit_wait |
                             PerfCapability::qp1_dropped;
        return Value<ClassPortInfo>{}
            .set(&ClassPortInfo::base_version, 1)
            .set(&ClassPortInfo::class_version, 1)
            .set(&ClassPortInfo::capability_mask,
                 can.value() | static_cast<u16>(ClassCapability::capability_mask2))
            .set(&ClassPortInfo::capability_mask2,
                 static_cast<u32>(PerfCapability2::additional_port_counters_extended))
            .set(&ClassPortInfo::resp_time_value, 18);
    }

    template <Record R>
    void answer_as(const Fabric& fabric, const NodePort& entry, Mad request, Buffer& reply) {
        const View<R> asked = *view<R>(request.payload());
        const u8 number = asked.get(&R::port_select);
        const NodePort* port = numbered_port(fabric, entry, number);
        if (port == nullptr && number != all_ports) {
            return refuse(reply, request, Status::invalid_field);
        }
        Value<R> sum;
        for (const NodePort& each :
             port != nullptr ? std::span{port, 1} : fabric.ports_of(fabric.node_of(entry))) {
            const auto found = counters_.find(&each);
            if (found == counters_.end()) continue;
            if (request.method() == Method::set) clear(found->second, selection(asked));
            add(info<R>, sum.bytes(), found->second.bytes());
        }
        answer_with(reply, request, sum.set(&R::port_select, number));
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

    std::unordered_map<const NodePort*, Value<Wide>> counters_;
};

}  // namespace ibwire::fake
