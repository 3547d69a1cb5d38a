// Every counter of a performance agent, and where its attributes show it.
#pragma once

#include <ibwire/ib/counters.hpp>
#include <ibwire/ib/lane_counters.hpp>

#include <vector>

namespace ibwire::fake::detail {

/// A counter in one attribute. Namesakes in two attributes are one counter.
struct CounterSlot {
    u16 attribute;
    std::string_view name;
    u32 offset;
    u16 width;
    u8 entry;       ///< Its lane, if the field has one for each.
    u8 id;          ///< Those of PortCountersExtended count from 0 in their order.
    u8 select_bit;  ///< In `counter_select`, and from 16 on in `counter_select2`.
    bool restarts_with_link = false;
    u8 grades = 0;  ///< If it counts nothing, but is a grade from 1 to this.
};

/// Those that ibsim serves.
inline constexpr const AttributeInfo* counter_attributes[] = {
    &attribute_info<PortCountersExtended>,
    &attribute_info<PortCounters>,
    &attribute_info<PortRcvErrorDetails>,
    &attribute_info<PortXmitDiscardDetails>,
    &attribute_info<PortOpRcvCounters>,
    &attribute_info<PortFlowCtlCounters>,
    &attribute_info<PortVLOpPackets>,
    &attribute_info<PortVLOpData>,
    &attribute_info<PortVLXmitFlowCtlUpdateErrors>,
    &attribute_info<PortVLXmitWaitCounters>};

/// The selection bits go by the order of the counters, but for those that were added later.
inline u8 select_bit_of(const CounterSlot& slot, u8 ordinal) {
    constexpr u8 original_wide = 8;
    constexpr u32 qp1_dropped = field_info(&PortCounters::qp1_dropped).offset;
    if (slot.attribute == PortCountersExtended::attribute.id && ordinal >= original_wide)
        return ordinal + 16 - original_wide;
    if (slot.attribute != PortCounters::attribute.id || slot.offset < qp1_dropped) return ordinal;
    return slot.offset == qp1_dropped ? 17 : ordinal - 1;
}

inline std::vector<CounterSlot> counter_slots() {
    std::vector<CounterSlot> slots;
    u8 ids = 0;
    for (const AttributeInfo* about : counter_attributes) {
        u8 ordinal = 0;
        for (const FieldInfo& field : about->record->fields) {
            if (!is_counter(field.role)) continue;
            const auto width = static_cast<u16>(field.value_width());
            for (u8 entry = 0; entry < field.width / width; ++entry) {
                CounterSlot slot{about->attribute.id,
                                 field.name,
                                 field.offset + u32{entry} * width,
                                 width,
                                 entry,
                                 ids,
                                 0};
                for (const CounterSlot& known : slots) {
                    if (known.name == slot.name && known.entry == entry) slot.id = known.id;
                }
                if (slot.id == ids) ++ids;
                slot.select_bit = select_bit_of(slot, ordinal++);
                slots.push_back(slot);
            }
        }
    }
    return slots;
}

}  // namespace ibwire::fake::detail
