// Whether a link runs at the width and speed that its port enables.
#pragma once

#include <ibwire/ib/detail/extended_speeds.hpp>

#include <bit>

namespace ibwire::detail {

/// Widths and speeds as two sets of bits, in which a higher bit is a better mode.
struct ModeBits {
    u16 widths = 0;
    u16 speeds = 0;

    static ModeBits enabled_on(View<PortInfo> port) {
        using P = PortInfo;
        const auto both = [port](auto enabled, auto supported) -> unsigned {
            return port.get(enabled).value() & port.get(supported).value();
        };
        return of(port, both(&P::link_width_enabled, &P::link_width_supported),
                  both(&P::link_speed_enabled, &P::link_speed_supported),
                  extended_speeds_enabled(port),
                  both(&P::link_speed_ext_enabled2, &P::link_speed_ext_supported2));
    }

    /// Its highest bits are the link's: the older speed fields keep a value under the newer ones.
    static ModeBits active_on(View<PortInfo> port) {
        using P = PortInfo;
        const auto code = [port](auto field) { return static_cast<unsigned>(port.get(field)); };
        return of(port, code(&P::link_width_active), code(&P::link_speed_active),
                  code(&P::link_speed_ext_active), code(&P::link_speed_ext_active2));
    }

    /// Whether `other` has a better width or a better speed.
    bool is_below(ModeBits other) const {
        return is_below(widths, other.widths) || is_below(speeds, other.speeds);
    }

    ModeBits operator&(ModeBits other) const {
        return {static_cast<u16>(widths & other.widths), static_cast<u16>(speeds & other.speeds)};
    }

    /// The best of each: "4x EDR".
    friend std::string to_string(ModeBits modes) {
        using W = LinkWidth;
        using S = LinkSpeed;
        constexpr W width_of[] = {W{}, W::x1, W::x2, W::x4, W::x8, W::x12};
        constexpr S speed_of[] = {S::unknown, S::sdr, S::ddr, S::qdr, S::fdr,
                                  S::edr,     S::hdr, S::ndr, S::xdr};
        return join(ibwire::to_string(width_of[std::bit_width(modes.widths)]), " ",
                    name_of(speed_of[std::bit_width(modes.speeds)]));
    }

private:
    static bool is_below(unsigned mine, unsigned other) {
        return mine != 0 && (other & ~mine) > mine;
    }

    static ModeBits of(View<PortInfo> port, unsigned widths, unsigned base, unsigned extended,
                       unsigned extended2) {
        // A switch's external ports have no capability mask, and are taken at their word.
        const auto capabilities = port.get(&PortInfo::capability_mask);
        const bool has_extended =
            !capabilities.any() || capabilities.has(PortCapability::extended_speeds);
        const unsigned newer = has_extended ? (extended & 0xF) | (extended2 & 1) << 4 : 0;
        // 2x came last, and so has the highest code.
        return {static_cast<u16>((widths & 1) | (widths >> 3 & 2) | (widths & 0xE) << 1),
                static_cast<u16>((base & 7) | newer << 3)};
    }
};

}  // namespace ibwire::detail
