// Knowing a pasted frame, whose link type nothing states.
#pragma once

#include <ibwire/capture/detail/unwrapping.hpp>

namespace ibwire::detail {

inline constexpr LinkType pasted_links[] = {LinkType::infiniband,   LinkType::ethernet,
                                            LinkType::linux_cooked, LinkType::linux_cooked_2,
                                            LinkType::raw_ip,       LinkType::erf};

struct PastedFrame {
    Frame frame;
    Message datagram;
    u32 psn = 0;
};

/// A whole frame, as Wireshark copies it: nothing but checksums may follow its MAD.
inline std::optional<PastedFrame> as_frame(ByteSpan bytes) {
    constexpr std::size_t longest_trailer = 12;
    std::string error;
    Message datagram;
    for (const LinkType link : pasted_links) {
        const Frame frame{0, 0, link, bytes, bytes.size()};
        Unwrapping packet{frame, datagram, error};
        if (packet.unwrap(link) != Traffic::mad) continue;
        const auto used =
            static_cast<std::size_t>(datagram.bytes.data() - bytes.data()) + datagram.bytes.size();
        if (datagram.error.empty() && bytes.size() - used <= longest_trailer)
            return PastedFrame{frame, datagram, packet.psn()};
    }
    return std::nullopt;
}

/// The size that an IP header, or a GRH, gives its packet. Zero if `bytes` start with neither.
inline std::size_t ip_size(ByteSpan bytes) {
    if (bytes.size() < packet::Ipv4Header::wire_size) return 0;
    const u8 first = load_big<1>(bytes.data());
    if (first >> 4 == 6) return packet::Grh::wire_size + load_big<2>(&bytes[4]);
    return first >= 0x45 && first <= 0x4F ? load_big<2>(&bytes[2]) : 0;
}

/// The size of a frame whose link header ends at `start`, and has its EtherType at `type_at`.
inline std::size_t linked_size(ByteSpan bytes, std::size_t start, std::size_t type_at) {
    if (bytes.size() < start + 4) return 0;
    u16 type = load_big<2>(&bytes[type_at]);
    for (; is_vlan_tag(type) && bytes.size() >= start + 4; start += 4)
        type = load_big<2>(&bytes[start + 2]);
    // ARP, pause frames, LACP, LLDP and PTP are common beside RoCE, and have no length field here.
    for (const int control : {0x0806, 0x8808, 0x8809, 0x88CC, 0x88F7}) {
        if (type == control) return bytes.size();
    }
    constexpr u16 longest_llc = 1500, spanning_tree = 0x4242, snap = 0xAAAA;
    const u16 saps = bytes.size() >= start + 2 ? load_big<2>(&bytes[start]) : 0;
    if (type <= longest_llc && (saps == spanning_tree || saps == snap)) return start + type;
    const bool ip = type == 0x0800 || type == 0x86DD || type == 0x8915;
    const std::size_t size = ip ? ip_size(bytes.subspan(start)) : 0;
    return size != 0 ? start + size : 0;
}

/// The size that its own headers give a frame on `link`. Zero if `bytes` do not start as one does.
inline std::size_t stated_size(ByteSpan bytes, LinkType link) {
    if (link == LinkType::ethernet) return linked_size(bytes, 14, 12);
    if (link == LinkType::linux_cooked) return linked_size(bytes, 16, 14);
    if (link == LinkType::linux_cooked_2) return linked_size(bytes, 20, 0);
    if (link == LinkType::raw_ip) return ip_size(bytes);
    const auto lrh = view<packet::Lrh>(bytes);
    if (link != LinkType::infiniband || !lrh || lrh->get(&packet::Lrh::link_version) != 0) return 0;
    const bool has_bth = lrh->get(&packet::Lrh::next_header) >= packet::Lrh::bth_follows;
    return has_bth ? lrh->get(&packet::Lrh::packet_length) * std::size_t{4} : 0;
}

/// What `bytes` hold, if they are a frame without a MAD. Its size must be the one that it states,
/// unless it `may_be_snapped`; else a MAD's frame that lost a line could pass for one.
inline std::optional<Traffic> as_other_frame(ByteSpan bytes, bool may_be_snapped) {
    constexpr u64 bare_arp = 0x0001'0800'0604;  // `tcpdump -x` leaves out the link header.
    if (bytes.size() >= 28 && load_big<6>(bytes.data()) == bare_arp) return Traffic::network;
    for (const LinkType link : pasted_links) {
        const std::size_t stated = stated_size(bytes, link);
        const bool on_fabric = link == LinkType::infiniband;
        constexpr std::size_t checksum_size = 4, padded_size = 68;
        const bool whole =
            bytes.size() >= stated &&
            bytes.size() <= std::max(stated + checksum_size, on_fabric ? 0 : padded_size);
        const bool snapped = may_be_snapped && !on_fabric && bytes.size() < stated;
        if (stated == 0 || !(whole || snapped)) continue;
        Message unused;
        std::string error;
        const Traffic kind = Unwrapping{{0, 0, link, bytes, stated}, unused, error}.unwrap(link);
        if (kind != Traffic::mad && kind != Traffic::damaged) return kind;
    }
    return std::nullopt;
}

}  // namespace ibwire::detail
