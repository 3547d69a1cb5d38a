// How an Omni-Path node answers each attribute.
#pragma once

#include <ibwire/adapters/fake/detail/opa/request.hpp>

namespace ibwire::fake::detail::omni_path {

class Attributes : public Request {
public:
    Attributes(const Request& request, Links& links, bool shows_m_key)
        : Request{request}, links_{links}, shows_m_key_{shows_m_key} {}

    Status serve() {
        if (modifier != 0 && !node.is_switch() && wants_no_modifier()) return invalid;
        switch (about.attribute.id) {
        case opa::NodeInfo::attribute.id: return read_only<opa::NodeInfo>(entry);
        case opa::NodeDescription::attribute.id: return description();
        case opa::PortInfo::attribute.id: return port_info();
        case opa::PortStateInfo::attribute.id: return port_states();
        case opa::PKeyTable::attribute.id: return p_keys();
        case opa::SLtoSCMappingTable::attribute.id: return of_node<opa::SLtoSCMappingTable>();
        case opa::SCtoSLMappingTable::attribute.id: return of_node<opa::SCtoSLMappingTable>();
        case opa::SCtoVLrMappingTable::attribute.id: return lane_map<opa::SCtoVLrMappingTable>();
        case opa::SCtoVLtMappingTable::attribute.id: return lane_map<opa::SCtoVLtMappingTable>();
        case opa::SCtoVLntMappingTable::attribute.id: return lane_map<opa::SCtoVLntMappingTable>();
        case opa::VLArbitrationTable::attribute.id: return arbitration();
        case opa::BufferControlTable::attribute.id:
            return of_ports<opa::BufferControlTable>(ports(opa::all_ports));
        case opa::LedInfo::attribute.id: return of_ports<opa::LedInfo>(ports(opa::all_ports));
        case opa::CableInfo::attribute.id:
            return cable(part(&Modifier::address_bits), part(&Modifier::length_bits) + 1);
        case opa::CongestionInfo::attribute.id: return read_only<opa::CongestionInfo>(end_port);
        case opa::HFICongestionLog::attribute.id: return read_only<opa::HFICongestionLog>(end_port);
        case opa::HFICongestionSetting::attribute.id: return of_node<opa::HFICongestionSetting>();
        case opa::HFICongestionControlTable::attribute.id: return control_table(block());
        default: return node.is_switch() ? serve_switch() : Status::unsupported_attribute;
        }
    }

private:
    /// Those for which hfi1 insists on that.
    bool wants_no_modifier() const {
        const u16 id = about.attribute.id;
        return id == opa::NodeInfo::attribute.id || id == opa::NodeDescription::attribute.id ||
               id == opa::SLtoSCMappingTable::attribute.id ||
               id == opa::SCtoSLMappingTable::attribute.id;
    }

    Status serve_switch() {
        switch (about.attribute.id) {
        case opa::SwitchInfo::attribute.id: return switch_info();
        case opa::LinearForwardingTable::attribute.id:
            return by_lid<opa::LinearForwardingTable>(Lid::first_multicast.value());
        case opa::PortGroupForwardingTable::attribute.id:
            return by_lid<opa::PortGroupForwardingTable>(port_group_lids);
        case opa::MulticastForwardingTable::attribute.id:
            return port_masks<opa::MulticastForwardingTable>(multicast_cap());
        case opa::PortGroupTable::attribute.id: return port_masks<opa::PortGroupTable>(port_groups);
        case opa::SCtoSCMappingTable::attribute.id: return channel_maps();
        case opa::SCtoSCMultiSet::attribute.id: return channel_maps_by_masks();
        case opa::SwitchCongestionLog::attribute.id:
            return read_only<opa::SwitchCongestionLog>(end_port);
        case opa::SwitchCongestionSetting::attribute.id:
            return of_node<opa::SwitchCongestionSetting>();
        case opa::SwitchPortCongestionSetting::attribute.id:
            return of_ports<opa::SwitchPortCongestionSetting>(ports(0));
        default: return Status::unsupported_attribute;
        }
    }

    template <Record R>
    Status read_only(const NodePort& owner) {
        const Value<R> record = state.read<R>(owner);
        return with(record.bytes());
    }

    Status description() {
        const Value<NodeDescription> text = node_description(node);
        return with(text.bytes());
    }

    PortChange change(u32 number) const {
        return {state, links_, port(number), has(opa::start_of_configuration)};
    }

    /// Even a Get starts the configuration of a port. All of a switch's ports show its M_Key.
    Value<opa::PortInfo> shown_port(u32 number) const {
        if (!is_set && has(opa::start_of_configuration)) change(number).apply({}, {});
        Value<opa::PortInfo> info = state.port_info(port(number), entry.number);
        const u64 key = state.nodes().read<PortInfo>(end_port).get(&PortInfo::m_key);
        return info.set(&opa::PortInfo::m_key, shows_m_key_ ? key : 0);
    }

    /// Only the answer to the Set that asks clients to register again says so.
    Status port_info() {
        using P = opa::PortInfo;
        bool reregisters = false;
        const auto set = [&](u32 n, const Value<P>& next) {
            if (!change(n).apply(next.view())) return false;
            return reregisters = next.get(&P::client_reregister), true;
        };
        return each<P>(ports(opa::all_ports), set, [&](u32 n) {
            return shown_port(n).set(&P::client_reregister, reregisters && port(n).is_end_port());
        });
    }

    Status port_states() {
        using P = opa::PortInfo;
        using S = opa::PortStateInfo;
        const auto set = [&](u32 n, const Value<S>& next) {
            return change(n).apply(next.get(&S::port_state), next.get(&S::port_physical_state));
        };
        return each<S>(ports(0), set, [&](u32 n) {
            const Value<P> info = shown_port(n);
            return Value<S>{}
                .copy(&S::led_enabled, info, &P::led_enabled)
                .copy(&S::is_sm_configuration_started, info, &P::is_sm_configuration_started)
                .copy(&S::neighbor_normal, info, &P::neighbor_normal)
                .copy(&S::offline_disabled_reason, info, &P::offline_disabled_reason)
                .copy(&S::port_physical_state, info, &P::port_physical_state)
                .copy(&S::port_state, info, &P::port_state)
                .copy(&S::link_width_downgrade_tx_active, info, &P::link_width_downgrade_tx_active)
                .copy(&S::link_width_downgrade_rx_active, info, &P::link_width_downgrade_rx_active);
        });
    }

    /// One block holds all of a port's keys. A host does not give up the limited management key.
    Status p_keys() {
        using R = opa::PKeyTable;
        if (block() != 0 || count() != 1) return invalid;
        const auto set = [&](u32 n, Value<R> next) {
            std::ranges::fill(next.bytes().subspan(p_key_cap(node) * sizeof(u16)), std::byte{});
            bool is_manageable = node.is_switch();
            for (const PKey key : next.get(&R::p_key_block))
                is_manageable = is_manageable || key == PKey::default_limited;
            if (is_manageable) state.write(port(n), 0, next);
            return is_manageable;
        };
        return each<R>(ports(0), set, [&](u32 n) { return state.read<R>(port(n)); });
    }

    /// Once a link is armed its map is in use, and stays: no port has the asynchronous update.
    template <Record R>
    Status lane_map() {
        const auto set = [&](u32 n, const Value<R>& next) {
            const bool is_in_use = n != 0 && state.state(port(n)) > PortState::init;
            if (is_in_use || has(opa::async_update)) return false;
            return state.write(port(n), 0, next), true;
        };
        return each<R>(ports(opa::all_ports), set, [&](u32 n) { return state.read<R>(port(n)); });
    }

    /// The sections are the low, high and preempting weights, and the preemption matrix. A host's
    /// last two are fixed.
    Status arbitration() {
        if (block() > 3) return invalid;
        if (is_set && block() > 1 && !node.is_switch()) return Status::unsupported_attribute;
        return of_ports<opa::VLArbitrationTable>(ports(opa::all_ports));
    }

    /// A read stays within one page.
    Status cable(std::size_t address, std::size_t size) {
        constexpr std::size_t page = 128;
        const Run run = ports(0);
        if (run.first == 0 || run.first >= run.end || address % page + size > page) return invalid;
        if (port(run.first).peer == nowhere) return Status::unsupported_attribute;
        const CableMemory memory =
            address < sizeof memory ? cable_memory(state.fabric(), port(run.first)) : CableMemory{};
        return with(ByteSpan{memory}.subspan(address % sizeof memory, size));
    }

    /// The table's limit, and then its blocks.
    Status control_table(u32 first) {
        constexpr u16 id = opa::HFICongestionControlTable::attribute.id;
        constexpr std::size_t head = sizeof(u16);
        if (count() == 0 || first + count() > control_table_cap(node) ||
            !reserve(head + count() * sizeof(ControlBlock)))
            return invalid;
        const auto exchange = [&](u32 block, std::size_t at, std::size_t size) {
            if (is_set) state.keep(end_port, id, block, asked.subspan(at, size));
            state.recall(end_port, id, block, answer.subspan(at, size));
        };
        exchange(control_limit_block, 0, head);
        for (u32 i = 0; i < count(); ++i)
            exchange(first + i, head + i * sizeof(ControlBlock), sizeof(ControlBlock));
        return Status::success;
    }

    /// Writing a one to `port_state_change` clears it.
    Status switch_info() {
        using S = opa::SwitchInfo;
        static constexpr FieldInfo settable[] = {field_info(&S::multicast_fdb_top),
                                                 field_info(&S::port_group_top),
                                                 field_info(&S::collective_mask),
                                                 field_info(&S::multicast_mask),
                                                 field_info(&S::adaptive_routing_enable),
                                                 field_info(&S::adaptive_routing_pause),
                                                 field_info(&S::adaptive_routing_algorithm),
                                                 field_info(&S::adaptive_routing_frequency),
                                                 field_info(&S::adaptive_routing_lost_routes_only),
                                                 field_info(&S::adaptive_routing_threshold)};
        const auto set = [&](u32 /*block*/, const Value<S>& next) {
            const u32 top = next.get(&S::linear_fdb_top).value();
            if (top > Lid::last_unicast.value()) return false;
            Value<S> held = state.own<S>(end_port);
            for (const FieldInfo& field : settable)
                write_bits(held.bytes(), field.offset, field.width, field.read(next.bytes()));
            state.write(end_port, 0, held);
            const MutableView<SwitchInfo> home = state.nodes().edit<SwitchInfo>(end_port);
            home.set(&SwitchInfo::linear_fdb_top, Lid{static_cast<u16>(top)});
            home.copy(&SwitchInfo::life_time_value, next, &S::life_time_value);
            if (next.get(&S::port_state_change)) home.set(&SwitchInfo::port_state_change, false);
            return true;
        };
        return each<S>({}, set, [&](u32 /*block*/) { return state.read<S>(end_port); });
    }

    template <Record R>
    Status by_lid(u32 cap) {
        return of_node<R>(blocks<R>(cap, lids_per_block));
    }

    u32 multicast_cap() const {
        return state.nodes().read<SwitchInfo>(end_port).get(&SwitchInfo::multicast_fdb_cap);
    }

    /// A table of `cap` masks of ports.
    template <Record R>
    Status port_masks(u32 cap) {
        const u32 position = part(&Modifier::position_bits);
        if (position * 64 > node.port_count) return invalid;
        return of_node<R>(blocks<R>(cap, masks_per_block),
                          [&](u32 n) { return block_at(n, position); });
    }

    /// The records are for successive output ports, or for input ports if all outputs are meant.
    Status channel_maps() {
        using R = opa::SCtoSCMappingTable;
        const Run outputs = ports(R::all_output_ports);
        const Run inputs = ports(R::all_input_ports, &Modifier::input_port_bits);
        const bool by_input = outputs.to_end;
        const Run& other = by_input ? outputs : inputs;
        if (inputs.first == 0 || outputs.first == 0 || other.first >= other.end ||
            (other.to_end && !is_set))
            return invalid;
        const auto set = [&](u32 n, const Value<R>& next) {
            for (u32 m = other.first; m < (other.to_end ? other.end : other.first + 1); ++m)
                state.write(port(by_input ? m : n), by_input ? n : m, next);
            return true;
        };
        return each<R>(by_input ? inputs : outputs, set, [&](u32 n) {
            return state.read<R>(port(by_input ? other.first : n), by_input ? n : other.first);
        });
    }

    /// Each record has a map, and masks of the input and output ports that get it.
    Status channel_maps_by_masks() {
        using R = opa::SCtoSCMultiSet;
        const auto set = [&](u32 /*block*/, const Value<R>& next) {
            const auto is_in = [&](auto mask, u32 n) {
                const auto words = next.get(mask);
                return (words[words.size() - 1 - n / 64] >> n % 64 & 1) != 0;
            };
            const Value<opa::SCtoSCMappingTable> map{
                *view<opa::SCtoSCMappingTable>(next.get(&R::map).bytes())};
            for (u32 input = 1; input <= node.port_count; ++input) {
                for (u32 output = 1; is_in(&R::input_port_mask, input) && output <= node.port_count;
                     ++output) {
                    if (is_in(&R::output_port_mask, output)) state.write(port(output), input, map);
                }
            }
            return true;
        };
        return each<R>({0, count(), count()}, set,
                       [&](u32 n) { return Value<R>{*view<R>(asked.subspan(n * R::wire_size))}; });
    }

    Links& links_;
    bool shows_m_key_;
};

}  // namespace ibwire::fake::detail::omni_path
