// A Set of Omni-Path's PortInfo or PortStateInfo. The rules are those of Linux's hfi1 driver.
#pragma once

#include <ibwire/adapters/fake/detail/node/links.hpp>
#include <ibwire/adapters/fake/detail/opa/state.hpp>

#include <bit>

namespace ibwire::fake::detail::omni_path {

/// The widest that both ends enable, or nothing. A port supports no more than its link has.
inline std::optional<Link> train(Nodes& nodes, const Cabling& cabling, const NodePort& port,
                                 const NodePort& peer) {
    const auto enabled = [&](const NodePort& end) {
        return State{nodes, cabling}.own<opa::PortInfo>(end).get(
            &opa::PortInfo::link_width_enabled);
    };
    const auto widest = opa::LinkWidth{std::bit_floor((enabled(port) & enabled(peer)).value())};
    if (widest == opa::LinkWidth::none) return std::nullopt;
    Link link = port.link;
    if (widest != width_of(link)) link.width = opa::in_topology(widest);
    return link;
}

/// All of a change takes effect, or none of it.
class PortChange {
    using P = opa::PortInfo;

public:
    /// `starts_configuration` is the bit of the modifier without which a port is not armed.
    PortChange(State state, Links& links, const NodePort& port, bool starts_configuration)
        : state_{state}, links_{links}, port_{port}, now_{state.state(port)},
          next_{state.own<P>(port)}, home_{state.nodes().read<PortInfo>(port)} {
        if (starts_configuration && now_ == PortState::init)
            next_.set(&P::is_sm_configuration_started, true);
    }

    /// False if a field is invalid.
    bool apply(View<P> asked) {
        return take_settings(asked) && take_modes(asked) && take_addresses(asked) &&
               apply(asked.get(&P::port_state), asked.get(&P::port_physical_state));
    }

    bool apply(PortState wanted, opa::PhysicalState physical) {
        const bool is_up = now_ != PortState::down;
        if (is_up && physical == opa::PhysicalState::link_up && wanted == now_) physical = {};
        if (physical == opa::PhysicalState::no_change) return take_state(wanted) && commit();
        const bool disables = physical == opa::PhysicalState::disabled;
        if (port_.number == 0 || (!disables && physical != opa::PhysicalState::polling) ||
            (wanted != PortState::no_change && (is_up || wanted != now_)))
            return false;
        if (is_up)
            note_reason(disables ? opa::LinkDownReason::sma_disabled
                                 : opa::LinkDownReason::fm_bounce);
        commit();
        links_.set(port_, Cabling::untrained, true);
        links_.set(port_, Cabling::disabled, disables);
        links_.train(port_);
        forget_configuration(state_, port_);
        return true;
    }

    /// For a port whose link has gone down or come up.
    static void forget_configuration(State state, const NodePort& port) {
        Value<P> info = state.own<P>(port);
        info.set(&P::is_sm_configuration_started, false)
            .set(&P::link_init_reason, opa::LinkInitReason::link_up)
            .set(&P::port_mode, Flags<opa::PortMode>{})
            .set(&P::link_width_downgrade_enabled, info.get(&P::link_width_downgrade_supported));
        if (port.number == 0) info.set(&P::port_state, PortState::init);
        state.write(port, 0, info);
    }

private:
    // The fields that a Set simply replaces.
    static constexpr FieldInfo of_every_port[] = {
        field_info(&P::vl_high_limit),
        field_info(&P::vl_preempting_limit),
        field_info(&P::p_key_8b),
        field_info(&P::p_key_10b),
        field_info(&P::sm_trap_qp),
        field_info(&P::sa_qp),
        field_info(&P::port_mode),
        field_info(&P::max_nest_level_tx_enabled),
        field_info(&P::min_initial),
        field_info(&P::min_tail),
        field_info(&P::large_pkt_limit),
        field_info(&P::small_pkt_limit),
        field_info(&P::preemption_limit),
        field_info(&P::port_error_action),
        field_info(&P::multicast_p_key_trap_suppression_enabled)};
    /// The LID and the LMC are those of the host that the port faces.
    static constexpr FieldInfo of_outer_ports[] = {field_info(&P::lid),
                                                   field_info(&P::lmc),
                                                   field_info(&P::flow_control_mask),
                                                   field_info(&P::partition_enforcement_inbound),
                                                   field_info(&P::partition_enforcement_outbound),
                                                   field_info(&P::vl15_credit_rate)};
    /// Zero clears them, and no other value counts.
    static constexpr FieldInfo reasons[] = {field_info(&P::link_down_reason),
                                            field_info(&P::neighbor_link_down_reason)};

    /// A mask in which zero means no change, and the one that bounds it.
    struct Mask {
        FieldInfo enabled;
        FieldInfo supported;
    };

    static constexpr Mask masks[] = {
        {field_info(&P::link_width_enabled), field_info(&P::link_width_supported)},
        {field_info(&P::link_speed_enabled), field_info(&P::link_speed_supported)},
        {field_info(&P::port_ltp_crc_mode_enabled), field_info(&P::port_ltp_crc_mode_supported)},
        {field_info(&P::port_packet_formats_enabled),
         field_info(&P::port_packet_formats_supported)},
        {field_info(&P::distance_enabled), field_info(&P::distance_supported)}};
    static constexpr Mask downgrades{field_info(&P::link_width_downgrade_enabled),
                                     field_info(&P::link_width_downgrade_supported)};

    bool is_outer() const {
        return state_.fabric().node_of(port_).is_switch() && port_.number != 0;
    }
    void put(const FieldInfo& field, u64 value) {
        write_bits(next_.bytes(), field.offset, field.width, value);
    }

    bool take_settings(View<P> asked) {
        for (const FieldInfo& field : of_every_port) put(field, field.read(asked.bytes()));
        for (const FieldInfo& field : reasons) {
            if (field.read(asked.bytes()) == 0) put(field, 0);
        }
        if (asked.get(&P::link_init_reason) != opa::LinkInitReason::none)
            next_.copy(&P::link_init_reason, asked, &P::link_init_reason);
        if (asked.get(&P::operational_vl) > data_lanes) return false;
        if (asked.get(&P::operational_vl) != 0)
            next_.copy(&P::operational_vl, asked, &P::operational_vl);
        if (is_outer()) {
            for (const FieldInfo& field : of_outer_ports) put(field, field.read(asked.bytes()));
            std::ranges::copy(asked.get(&P::xmit_q).bytes(), next_.get(&P::xmit_q).bytes().begin());
        }
        return take_mtus(asked);
    }

    /// The management lane keeps its 2,048 bytes.
    bool take_mtus(View<P> asked) {
        for (u8 lane = 0; lane < data_lanes; ++lane) {
            const Mtu mtu = asked.get(&P::neighbor_mtus)[lane];
            if (mtu > mtu_cap(port_) || !next_.get(&P::neighbor_mtus).try_set(lane, mtu))
                return false;
        }
        return true;
    }

    bool take_modes(View<P> asked) {
        for (const Mask& mask : masks) {
            if (mask.enabled.read(asked.bytes()) != 0 && !take_mask(mask, asked)) return false;
        }
        return take_mask(downgrades, asked);
    }

    /// All ones, in the field or in its low byte, is all that is supported.
    bool take_mask(const Mask& mask, View<P> asked) {
        const u64 supported = mask.supported.read(next_.bytes());
        u64 wanted = mask.enabled.read(asked.bytes());
        if (wanted == all_ones(mask.enabled.width) || wanted == 0xFF) wanted = supported;
        put(mask.enabled, wanted);
        return (wanted & ~supported) == 0;
    }

    /// The switches forward 16-bit LIDs, as those of Omni-Path's first generation do.
    bool take_addresses(View<P> asked) {
        if (is_outer()) return true;
        for (const opa::Lid lid : {asked.get(&P::lid), asked.get(&P::master_sm_lid)}) {
            if (lid.value() > Lid::last_unicast.value() ||
                (lid == opa::Lid{} && now_ > PortState::init))
                return false;
        }
        for (const Twin& twin : violation_twins) {
            if (twin.own.read(asked.bytes()) == 0)
                write_bits(home_.bytes(), twin.home.offset, twin.home.width, 0);
        }
        return std::ranges::all_of(address_twins, [&](const Twin& twin) {
            return twin.home.write(home_.bytes(), twin.own.read(asked.bytes()));
        });
    }

    /// Asking for the present state changes nothing, and nor does arming an active port.
    bool take_state(PortState wanted) {
        if (wanted == PortState::no_change || wanted == now_ ||
            (wanted == PortState::armed && now_ == PortState::active))
            return true;
        const bool may_arm = wanted == PortState::armed && now_ == PortState::init &&
                             next_.get(&P::is_sm_configuration_started);
        const bool may_activate = wanted == PortState::active && now_ == PortState::armed &&
                                  state_.is_neighbor_normal(port_);
        if (!may_arm && !may_activate) return false;
        if (port_.number == 0) set_checked(next_, &P::port_state, wanted);
        else set_checked(home_, &PortInfo::port_state, wanted);
        activates_ = may_activate;
        return true;
    }

    void note_reason(opa::LinkDownReason reason) {
        next_.set(&P::link_down_reason, reason);
        const NodePort* peer = state_.fabric().peer_of(port_);
        if (peer == nullptr) return;
        state_.write(*peer, 0, state_.own<P>(*peer).set(&P::neighbor_link_down_reason, reason));
    }

    bool commit() {
        state_.write(port_, 0, next_);
        if (home_ != state_.nodes().read<PortInfo>(port_))
            std::ranges::copy(home_.bytes(), state_.nodes().edit<PortInfo>(port_).bytes().begin());
        const NodePort* peer = state_.fabric().peer_of(port_);
        if (activates_ && peer != nullptr) wake(*peer);
        return true;
    }

    /// An armed port in this mode goes active when its neighbour does.
    void wake(const NodePort& peer) const {
        if (state_.own<P>(peer).get(&P::port_mode).has(opa::PortMode::active_optimize))
            state_.nodes().edit<PortInfo>(peer).set(&PortInfo::port_state, PortState::active);
    }

    State state_;
    Links& links_;
    const NodePort& port_;
    PortState now_;
    Value<P> next_;
    Value<PortInfo> home_;
    bool activates_ = false;
};

}  // namespace ibwire::fake::detail::omni_path
