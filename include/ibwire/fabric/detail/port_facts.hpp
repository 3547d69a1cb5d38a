// What a port's attributes say of its link.
#pragma once

#include <ibwire/core/value.hpp>
#include <ibwire/fabric/opa_link.hpp>
#include <ibwire/ib/detail/extended_speeds.hpp>
#include <ibwire/opa/port.hpp>

namespace ibwire::detail {

/// `owner` is the port with the capability bits: the port itself, or port 0 of its switch.
struct PortFacts {
    View<PortInfo> info;
    View<PortInfo> owner;
    bool runs_fdr10 = false;
    bool enables_fdr10 = false;

    Link link() const {
        const LinkWidth width = info.get(&PortInfo::link_width_active);
        const LinkSpeed speed = PortInfo::speed(info, owner);
        const Mtu mtu = info.get(&PortInfo::neighbor_mtu);
        return {!name_of(width).empty() ? width : LinkWidth{},
                speed == LinkSpeed::qdr && runs_fdr10 ? LinkSpeed::fdr10 : speed,
                mtu <= Mtu::bytes_4096 ? mtu : Mtu{}};
    }

    LinkModes enabled() const {
        using P = PortInfo;
        const auto can = owner.get(&P::capability_mask);
        const bool extended = can.has(PortCapability::extended_speeds);
        const bool extended2 =
            extended && can.has(PortCapability::capability_mask2) &&
            owner.get(&P::capability_mask2).has(PortCapability2::extended_speeds2);
        // A mask of all ones means "all that is supported".
        const auto both = [&](auto wished, auto able) { return info.get(wished) & info.get(able); };
        LinkModes modes{both(&P::link_width_enabled, &P::link_width_supported)};
        const auto add = [&](unsigned bits, LinkSpeed lowest) {
            modes.speeds |= static_cast<u16>(bits << static_cast<u8>(lowest));
        };
        add(both(&P::link_speed_enabled, &P::link_speed_supported).value() & 7U, LinkSpeed::sdr);
        add(enables_fdr10 ? 1 : 0, LinkSpeed::fdr10);
        if (extended) add(extended_speeds_enabled(info), LinkSpeed::fdr);
        if (extended2) {
            add(both(&P::link_speed_ext_enabled2, &P::link_speed_ext_supported2).value() & 1U,
                LinkSpeed::xdr);
        }
        return modes;
    }
};

/// Of what two ends say, the lower. An end that says nothing does not count.
inline Link lower_of(const Link& a, const Link& b) {
    const auto lower = []<class T>(T one, T other, bool is_less) {
        return other == T{} || (one != T{} && is_less) ? one : other;
    };
    return {lower(a.width, b.width, lanes(a.width) < lanes(b.width)),
            lower(a.speed, b.speed, a.speed < b.speed), lower(a.mtu, b.mtu, a.mtu < b.mtu)};
}

/// All that discovery needs of an Omni-Path port, none of which depends on another port.
struct OpaPortFacts {
    AnyLid lid;
    u8 lmc = 0;
    bool is_up = false;
    Link link = Link::unknown();
    LinkModes enabled;
    Guid neighbor;  ///< The node at the other end, as it said when the link came up.
    u8 neighbor_port = 0;

    /// Of a port that is down.
    OpaPortFacts() = default;

    template <class P = opa::PortInfo>
    explicit OpaPortFacts(View<opa::PortInfo> info)
        : lid{info.get(&P::lid)}, lmc{info.get(&P::lmc)},
          is_up{info.get(&P::port_state) != PortState::down},
          neighbor{info.get(&P::neighbor_node_guid)},
          neighbor_port{info.get(&P::neighbor_port_num)} {
        const Mtu mtu = info.get(&P::neighbor_mtus)[0];
        link = {{},
                in_topology(info.get(&P::link_speed_active)),
                mtu <= Mtu::bytes_10240 ? mtu : Mtu{}};
        // A link that loses lanes stays up, and its trained width stays too.
        for (const opa::LinkWidth width :
             {info.get(&P::link_width_active), info.get(&P::link_width_downgrade_tx_active),
              info.get(&P::link_width_downgrade_rx_active)}) {
            link = lower_of(link, {in_topology(width), {}, {}});
        }
        const auto widths = info.get(&P::link_width_enabled) & info.get(&P::link_width_supported);
        const auto speeds = info.get(&P::link_speed_enabled) & info.get(&P::link_speed_supported);
        for (const Name& name : opa::link_width_names) {
            const auto width = static_cast<opa::LinkWidth>(name.code);
            if (name.code != 0 && widths.has(width))
                enabled.widths = enabled.widths | in_topology(width);
        }
        for (const auto speed : {opa::LinkSpeed::gbps_12_5, opa::LinkSpeed::gbps_25}) {
            if (speeds.has(speed)) enabled = enabled.with(in_topology(speed));
        }
    }
};

/// MlnxExtendedPortInfo is a vendor's attribute, so only its makers are asked: Mellanox, Voltaire
/// and Bull. Zero is what simulators have.
constexpr bool may_run_fdr10(u32 vendor_id) {
    return vendor_id == 0x02C9 || vendor_id == 0x08F1 || vendor_id == 0x119F || vendor_id == 0;
}

}  // namespace ibwire::detail
