// The parts of a `Topology`: a node, a port, and the link on a cable.
#pragma once

#include <ibwire/ib/link.hpp>
#include <ibwire/ib/node.hpp>
#include <ibwire/mad/any_lid.hpp>

namespace ibwire {

/// A place in a topology's list of nodes or of ports.
using Index = u32;

/// The place of what is not there.
inline constexpr Index nowhere = ~Index{0};

/// How a cable runs. A part that is zero is not known.
struct Link {
    LinkWidth width = LinkWidth::x4;
    LinkSpeed speed = LinkSpeed::edr;
    Mtu mtu = Mtu::bytes_4096;

    /// The link of which nothing is known.
    static constexpr Link unknown() { return {{}, {}, {}}; }

    friend constexpr bool operator==(const Link&, const Link&) = default;

    /// Whether it has a width or a speed that InfiniBand lacks.
    constexpr bool is_omni_path() const { return width == LinkWidth::x3 || speed > LinkSpeed::xdr; }

    /// "4x", or "Unknown".
    std::string width_name() const {
        return lanes(width) != 0 ? std::to_string(lanes(width)) + 'x' : "Unknown";
    }

    /// "EDR", "25Gb" as Omni-Path's tools write it, or "Unknown".
    constexpr std::string_view speed_name() const {
        if (speed == LinkSpeed::gbps_12_5) return "12.5Gb";
        return speed == LinkSpeed::gbps_25 ? "25Gb" : name_of(speed);
    }

    /// "4xEDR", as `ibnetdiscover` writes it, with question marks for what is not known.
    friend std::string to_string(const Link& link) {
        return (lanes(link.width) != 0 ? link.width_name() : "??")
            .append(link.speed != LinkSpeed::unknown ? link.speed_name() : "???");
    }
};

/// The widths and speeds at which a port is set to run. Empty if they are not known.
struct LinkModes {
    Flags<LinkWidth> widths = {};
    u16 speeds = 0;  ///< Bit n stands for `LinkSpeed{n}`.

    /// These modes and one more speed.
    constexpr LinkModes with(LinkSpeed speed) const {
        return {widths, static_cast<u16>(speeds | 1U << static_cast<u8>(speed))};
    }

    /// Whether `speed` is among them.
    constexpr bool has(LinkSpeed speed) const { return with(speed).speeds == speeds; }
};

/// A switch, a host's channel adapter, or a router.
struct Node {
    NodeType type = NodeType::channel_adapter;
    std::string name = {};  ///< Its NodeDescription: text from the wire, so escape it.
    u8 port_count = 1;      ///< Without a switch's port 0.
    Guid guid = {};
    Guid system_image_guid = {};
    u32 vendor_id = 0;
    u16 device_id = 0;
    bool enhanced_port0 = false;
    Index first_port = nowhere;  ///< In `Topology::ports()`.

    bool is_switch() const { return type == NodeType::switch_; }
    u8 first_port_number() const { return is_switch() ? 0 : 1; }
};

/// One port of a node.
struct NodePort {
    Guid guid;             ///< All ports of a switch go by that of its port 0.
    Index node = nowhere;  ///< In `Topology::nodes()`.
    Index peer = nowhere;  ///< In `Topology::ports()`: the other end of its cable.
    Lid lid;               ///< Only an end port has one, once a subnet manager has given it.
    u8 number = 0;
    u8 lmc = 0;
    Link link = Link::unknown();
    bool is_end = false;
    LinkModes enabled;
    u32 long_lid = 0;  ///< An Omni-Path LID above 0xBFFF, for which `lid` is zero.

    /// Its LID, on either fabric.
    AnyLid whole_lid() const { return long_lid != 0 ? AnyLid::numbered(long_lid) : AnyLid{lid}; }

    /// Sets `lid` and `long_lid`.
    void set_lid(AnyLid whole) {
        lid = whole;
        long_lid = whole.is_long() ? whole.value() : 0;
    }

    /// Whether MADs can be addressed to it: a switch's port 0, or a host's port on the fabric.
    bool is_end_port() const { return is_end; }

    /// How many LIDs it has, from `lid` upwards.
    unsigned lid_count() const { return 1U << lmc; }
};

}  // namespace ibwire
