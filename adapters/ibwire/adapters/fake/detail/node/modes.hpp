// The widths and speeds that a port has, and how PortInfo codes them.
#pragma once

#include <ibwire/fabric/node.hpp>

namespace ibwire::fake::detail {

/// A speed in PortInfo's three fields. Faster links still show QDR in the oldest.
struct SpeedCodes {
    BaseSpeed base = BaseSpeed::qdr;
    ExtendedSpeed extended = ExtendedSpeed::none;
    ExtendedSpeed2 extended2 = ExtendedSpeed2::none;
};

constexpr SpeedCodes codes_of(LinkSpeed speed) {
    switch (speed) {
    case LinkSpeed::sdr: return {BaseSpeed::sdr};
    case LinkSpeed::ddr: return {BaseSpeed::ddr};
    case LinkSpeed::gbps_12_5:
    case LinkSpeed::fdr: return {BaseSpeed::qdr, ExtendedSpeed::fdr};
    case LinkSpeed::gbps_25:
    case LinkSpeed::edr: return {BaseSpeed::qdr, ExtendedSpeed::edr};
    case LinkSpeed::hdr: return {BaseSpeed::qdr, ExtendedSpeed::hdr};
    case LinkSpeed::ndr: return {BaseSpeed::qdr, ExtendedSpeed::ndr};
    case LinkSpeed::xdr: return {BaseSpeed::qdr, ExtendedSpeed::none, ExtendedSpeed2::xdr};
    default: return {};
    }
}

/// The speeds of `modes` as the masks of those fields.
struct SpeedMasks {
    Flags<BaseSpeed> base;
    Flags<ExtendedSpeed> extended;
    Flags<ExtendedSpeed2> extended2;

    explicit SpeedMasks(LinkModes modes) {
        for (u8 code = 1; modes.speeds >> code != 0; ++code) {
            if (!modes.has(LinkSpeed{code})) continue;
            const SpeedCodes codes = codes_of(LinkSpeed{code});
            base = base | codes.base;
            extended = extended | codes.extended;
            extended2 = extended2 | codes.extended2;
        }
    }
};

/// What the topology says that the port enables. Otherwise it was made for its link, and can do all
/// that is less: but only from HDR on is there 2x, and FDR10 is on no standard's ladder.
inline LinkModes modes_of(const NodePort& port, const Link& link) {
    LinkModes modes = port.enabled.with(link.speed);
    modes.widths = modes.widths | link.width;
    if (port.enabled.speeds != 0 || link.is_omni_path()) return modes;
    for (u8 code = 1; LinkSpeed{code} < link.speed; ++code) {
        if (LinkSpeed{code} != LinkSpeed::fdr10) modes = modes.with(LinkSpeed{code});
    }
    for (const LinkWidth width : {LinkWidth::x1, LinkWidth::x2, LinkWidth::x4, LinkWidth::x8}) {
        const bool exists = width != LinkWidth::x2 || link.speed >= LinkSpeed::hdr;
        if (exists && lanes(width) < lanes(link.width)) modes.widths = modes.widths | width;
    }
    return modes;
}

/// The best that both ends enable and the `cable` carries. Nothing if there is none.
inline std::optional<Link> negotiate(LinkModes a, LinkModes b, const Link& cable) {
    Link link{{}, {}, cable.mtu};
    for (const LinkWidth width : link_widths) {
        if ((a.widths & b.widths).has(width) && lanes(width) <= lanes(cable.width))
            link.width = width;
    }
    for (u8 code = 1; LinkSpeed{code} <= cable.speed; ++code) {
        if (a.has(LinkSpeed{code}) && b.has(LinkSpeed{code})) link.speed = LinkSpeed{code};
    }
    return link.width != LinkWidth{} && link.speed != LinkSpeed{} ? std::optional{link}
                                                                  : std::nullopt;
}

}  // namespace ibwire::fake::detail
