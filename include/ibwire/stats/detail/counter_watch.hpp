// Error counters that are not zero, or that rise.
#pragma once

#include <ibwire/ib/counter_set.hpp>
#include <ibwire/stats/detail/ledger.hpp>

#include <bitset>
#include <set>

namespace ibwire::detail {

/// Works on any PerfMgt layout that has fields of the role `error_counter`.
class CounterWatch {
public:
    explicit CounterWatch(std::ptrdiff_t& room) : errors_{FindingKind::error_counter, room} {}

    void see(const Sighting& now, View<ClassPortInfo> agent) {
        capabilities_[Id::of(now.message.source.lid)] = PerfCapabilities::of(agent);
    }

    /// A record is of one port, or else may have a tail of several.
    void see(const Sighting& now, const AttributeInfo& attribute, ByteSpan record) {
        const RecordInfo& layout = *attribute.record;
        if (layout.tail == nullptr || plan_of(layout).port != nullptr)
            return see_port(now, attribute, layout, record);
        const RecordView whole = *RecordView::over(layout, record);
        for (std::size_t i = 0, count = whole.entries(layout.fields.back()); i < count; ++i) {
            if (const auto port = whole.inner(layout.fields.back(), i))
                see_port(now, attribute, port->layout(), port->bytes());
        }
    }

    void report(std::vector<Finding>& all) const {
        // A switch's sum says nothing new once one of its ports has been named.
        std::set<std::pair<AnyLid, std::string_view>> named;
        errors_.report(all, [&](const auto& line, Site& site) {
            if (site.port) named.emplace(site.lid, line.field->name);
            return site.port ? words(line) : "";
        });
        errors_.report(all, [&](const auto& line, Site& site) {
            return site.port || named.contains({site.lid, line.field->name})
                       ? ""
                       : words(line) + ", over all ports";
        });
    }

private:
    /// What to read in one layout.
    struct Plan {
        const RecordInfo* layout;
        const FieldInfo* port;
        std::vector<const FieldInfo*> counters = {};
        std::vector<std::byte> mask = {};  // Of their bits.
    };

    /// Of one attribute of one node, with a bit for each port.
    struct Readings {
        std::bitset<256> read, had_errors;
    };

    struct Values {
        const FieldInfo* field = nullptr;  // The widest that has this counter.
        u64 latest = 0;
        u64 highest = 0;
        u64 rise = 0;
    };

    void see_port(const Sighting& now, const AttributeInfo& attribute, const RecordInfo& layout,
                  ByteSpan record) {
        const Plan& plan = plan_of(layout);
        if (plan.port == nullptr || plan.counters.empty()) return;
        const auto port = static_cast<u8>(plan.port->read(record));
        Readings& readings =
            readings_[{u64{now.message.source.lid.value()} << 16 | attribute.attribute.id}];
        const bool read_before = readings.read[port];
        if (!read_before) readings.read[port] = true;

        std::byte errors{};
        for (std::size_t at = 0; at < plan.mask.size(); ++at) errors |= record[at] & plan.mask[at];
        if (errors == std::byte{} && !readings.had_errors[port]) return;
        readings.had_errors[port] = errors != std::byte{};
        see_each(now, attribute.attribute, plan, record, port, read_before);
    }

    const Plan& plan_of(const RecordInfo& layout) {
        for (const Plan& plan : plans_) {
            if (plan.layout == &layout) return plan;
        }
        Plan plan{&layout, layout.field_with(Role::port)};
        for (const FieldInfo& field : layout.fields) {
            if (field.role != Role::error_counter || field.is_array()) continue;
            plan.counters.push_back(&field);
            plan.mask.resize((field.offset + field.width + 7) / 8);
            write_bits(std::span{plan.mask}, field.offset, field.width, all_ones(field.width));
        }
        return plans_.emplace_back(std::move(plan));
    }

    [[gnu::noinline]] void see_each(const Sighting& now, const Attribute& attribute,
                                    const Plan& plan, ByteSpan record, u8 port, bool read_before) {
        const AnyLid lid = now.message.source.lid;
        // What a node lacks may hold anything, as on ibsim.
        const PerfCapabilities* const known = capabilities_.find(Id::of(lid));
        const PerfCapabilities node = known != nullptr ? *known : PerfCapabilities{};
        for (const FieldInfo* const field : plan.counters) {
            const u64 value = field->read(record);
            if ((value == 0 && errors_.empty()) || !node.has(attribute, *field)) continue;
            const Id id{hash_words(lid.value(), port, std::hash<std::string_view>{}(field->name))};
            auto* line = errors_.find(id);
            if (line != nullptr && line->field->width > field->width) continue;
            const bool comparable = line != nullptr ? line->field == field : read_before;
            if (value != 0)
                line = errors_.add(
                    id, now,
                    {.lid = lid, .port = port != all_ports ? std::optional{port} : std::nullopt});
            if (line == nullptr) continue;
            // One that is lower than before was cleared, and has counted from zero since.
            if (comparable) line->rise += value >= line->latest ? value - line->latest : value;
            line->field = field;
            line->latest = value;
            line->highest = std::max(line->highest, value);
        }
    }

    static std::string words(const Values& values) {
        std::string text{values.field->name};
        if (values.rise != 0) text += join(" rose by ", values.rise, ", to ", values.latest);
        else if (values.latest != values.highest)
            text += join(" was ", values.highest, ", and was cleared");
        else text += join(" is ", values.latest);
        return values.latest == all_ones(values.field->width) ? text + " (saturated)" : text;
    }

    std::vector<Plan> plans_;
    Memory<PerfCapabilities> capabilities_;
    Memory<Readings> readings_;
    Ledger<Values> errors_;
};

}  // namespace ibwire::detail
