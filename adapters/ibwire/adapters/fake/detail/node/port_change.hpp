// A Set of PortInfo, and the port state machine (IBA 14.2.5.6 and 7.2).
#pragma once

#include <ibwire/adapters/fake/detail/node/links.hpp>

namespace ibwire::fake::detail {

/// All of a change takes effect, or none of it.
class PortChange {
    using P = PortInfo;

public:
    /// Only a manager that `knows_extended_speeds` sets them.
    PortChange(Nodes& nodes, const NodePort& port, View<P> asked, bool knows_extended_speeds)
        : nodes_{nodes}, port_{port}, asked_{asked}, next_{nodes.read<P>(port)},
          knows_extended_speeds_{knows_extended_speeds} {}

    /// False if a field is invalid.
    bool apply(Links& links) {
        if (!take_states() || !take_modes() || !take_settings()) return false;
        std::ranges::copy(next_.bytes(), nodes_.edit<P>(port_).bytes().begin());
        if (changes_.any()) links.tell_of_change(nodes_.fabric().end_port_of(port_), changes_);
        if (port_.number == 0) return true;
        const PhysicalState physical = asked_.get(&P::port_physical_state);
        const bool retrains =
            physical == PhysicalState::polling || asked_.get(&P::port_state) == PortState::down;
        if (retrains) links.set(port_, Cabling::untrained, true);
        if (physical != PhysicalState::no_change)
            links.set(port_, Cabling::disabled, physical != PhysicalState::polling);
        if (retrains) links.train(port_);
        return true;
    }

private:
    // The fields that a Set simply replaces.
    static constexpr FieldInfo of_every_port[] = {field_info(&P::vl_high_limit),
                                                  field_info(&P::vl_stall_count),
                                                  field_info(&P::hoq_life),
                                                  field_info(&P::partition_enforcement_inbound),
                                                  field_info(&P::partition_enforcement_outbound),
                                                  field_info(&P::filter_raw_inbound),
                                                  field_info(&P::filter_raw_outbound),
                                                  field_info(&P::local_phy_errors),
                                                  field_info(&P::overrun_errors)};
    static constexpr FieldInfo of_end_ports[] = {field_info(&P::m_key),
                                                 field_info(&P::gid_prefix),
                                                 field_info(&P::lid),
                                                 field_info(&P::master_sm_lid),
                                                 field_info(&P::m_key_lease_period),
                                                 field_info(&P::m_key_protect_bits),
                                                 field_info(&P::lmc),
                                                 field_info(&P::master_sm_sl),
                                                 field_info(&P::init_type_reply),
                                                 field_info(&P::m_key_violations),
                                                 field_info(&P::p_key_violations),
                                                 field_info(&P::q_key_violations),
                                                 field_info(&P::subnet_timeout)};

    /// A field in which zero means no change, and the one that bounds it.
    struct Bounded {
        FieldInfo field;
        FieldInfo bound;
    };

    static constexpr Bounded capped[] = {{field_info(&P::neighbor_mtu), field_info(&P::mtu_cap)},
                                         {field_info(&P::operational_vls), field_info(&P::vl_cap)}};
    static constexpr Bounded widths{field_info(&P::link_width_enabled),
                                    field_info(&P::link_width_supported)};
    static constexpr Bounded speeds{field_info(&P::link_speed_enabled),
                                    field_info(&P::link_speed_supported)};
    static constexpr Bounded extended_speeds[] = {
        {field_info(&P::link_speed_ext_enabled), field_info(&P::link_speed_ext_supported)},
        {field_info(&P::link_speed_ext_enabled2), field_info(&P::link_speed_ext_supported2)}};

    u64 asked(const FieldInfo& field) const { return field.read(asked_.bytes()); }
    u64 held(const FieldInfo& field) const { return field.read(next_.bytes()); }
    void put(const FieldInfo& field, u64 value) {
        write_bits(next_.bytes(), field.offset, field.width, value);
    }

    /// A port is armed from Init, and goes active from Armed once its peer is armed too. A switch's
    /// port 0 has no link, and is always active.
    bool take_states() {
        const PortState wanted = asked_.get(&P::port_state);
        const PhysicalState fallback = asked_.get(&P::link_down_default_state);
        if (asked_.get(&P::port_physical_state) > PhysicalState::disabled ||
            fallback > PhysicalState::polling)
            return false;
        if (fallback != PhysicalState::no_change)
            set_checked(next_, &P::link_down_default_state, fallback);
        if (port_.number == 0 || wanted <= PortState::down) return true;
        const PortState now = nodes_.state(port_);
        const NodePort* peer = nodes_.fabric().peer_of(port_);
        const bool may_arm = wanted == PortState::armed && now == PortState::init;
        const bool may_activate = wanted == PortState::active && now == PortState::armed &&
                                  (peer == nullptr || nodes_.state(*peer) >= PortState::armed);
        return (may_arm || may_activate) && next_.try_set(&P::port_state, wanted);
    }

    bool take_modes() {
        bool is_valid = take_mask(widths, LocalChange::link_width_enabled) &&
                        take_mask(speeds, LocalChange::link_speed_enabled);
        for (const Bounded& each : extended_speeds) {
            is_valid = is_valid && (!knows_extended_speeds_ ||
                                    take_mask(each, LocalChange::link_speed_enabled, true));
        }
        return is_valid;
    }

    /// All ones is all that is supported. For an extended speed, one less is none.
    bool take_mask(const Bounded& mask, LocalChange change, bool is_extended = false) {
        const u64 all = all_ones(mask.field.width);
        u64 wanted = asked(mask.field);
        if (wanted == 0) return true;
        if (wanted == all) wanted = held(mask.bound);
        else if (is_extended && wanted == all - 1) wanted = 0;
        if ((wanted & ~held(mask.bound)) != 0) return false;
        if (wanted != held(mask.field)) changes_ = changes_ | change;
        put(mask.field, wanted);
        return true;
    }

    bool take_settings() {
        for (const auto& [field, bound] : capped) {
            if (asked(field) > held(bound)) return false;
            if (asked(field) != 0) put(field, asked(field));
        }
        for (const FieldInfo& field : of_every_port) put(field, asked(field));
        if (nodes_.fabric().node_of(port_).is_switch() && port_.number != 0) return true;
        for (const FieldInfo& field : of_end_ports) put(field, asked(field));
        return asked_.get(&P::lid) <= Lid::last_unicast &&
               asked_.get(&P::master_sm_lid) <= Lid::last_unicast;
    }

    Nodes& nodes_;
    const NodePort& port_;
    View<P> asked_;
    Value<P> next_;
    bool knows_extended_speeds_;
    Flags<LocalChange> changes_;
};

}  // namespace ibwire::fake::detail
