// Finding the MAD in a frame.
#pragma once

#include <ibwire/capture/detail/header_16b.hpp>
#include <ibwire/capture/detail/packet_headers.hpp>
#include <ibwire/capture/frame.hpp>
#include <ibwire/capture/traffic.hpp>
#include <ibwire/mad/codes.hpp>
#include <ibwire/mad/message.hpp>

#include <algorithm>

namespace ibwire::detail {

constexpr bool is_vlan_tag(u16 ether_type) {
    return ether_type == 0x8100 || ether_type == 0x88A8 || ether_type == 0x9100;
}

/// Peels one frame. Each function reads a header and hands the rest to the next.
class Unwrapping {
public:
    /// If the frame holds a MAD, `message` becomes it, and `error` stores its error text. Of a
    /// connection's packet, `message` gets the addresses and the destination's QP.
    Unwrapping(const Frame& frame, Message& message, std::string& error)
        : rest_{frame.bytes}, snapped_{frame.original_size > frame.bytes.size()}, message_{message},
          error_{error} {
        message.frame = frame.number;
        message.time_ns = frame.time_ns;
        message.error = {};
        forget_addresses();
    }

    Traffic unwrap(LinkType type) {
        Traffic found = link(type);
        if (found == tunnel_follows) [[unlikely]]
            found = tunnels();
        return found == bth_follows ? bth() : found == mad_found ? Traffic::mad : found;
    }

    /// Of a MAD's packet, or `Bth::no_psn`.
    u32 psn() const { return psn_; }

    /// Whether the frame is a packet of a connected QP.
    bool is_connected() const { return is_connected_; }

private:
    using Erf = packet::Erf;
    using Lrh = packet::Lrh;
    using Grh = packet::Grh;
    using Bth = packet::Bth;

    static constexpr Traffic bth_follows = Traffic::mad;  // As far as the outer headers can tell.
    static constexpr Traffic mad_found = Traffic::copy;   // All headers are behind us.
    static constexpr Traffic tunnel_follows = Traffic::too_deep;  // `inside_` says what it holds.

    void forget_addresses() {
        for (Address* end : {&message_.source, &message_.destination}) {
            end->lid = {};
            end->sl = 0;
            end->gid.reset();
        }
    }

    Traffic tunnels() {
        Traffic found = tunnel_follows;
        for (unsigned depth = 0; found == tunnel_follows && depth < max_tunnel_depth; ++depth) {
            forget_addresses();
            found = link(inside_);
        }
        return found;
    }

    Traffic enter(LinkType inside, std::size_t header_size = 0) {
        inside_ = inside;
        return skip(header_size) ? tunnel_follows : too_short();
    }

    Traffic link(LinkType type) {
        switch (type) {
        case LinkType::erf: return erf();
        case LinkType::infiniband: return lrh();
        case LinkType::ethernet: return link_header(14, 12);
        case LinkType::linux_cooked: return link_header(16, 14);
        case LinkType::linux_cooked_2: return link_header(20, 0);
        case LinkType::raw_ip:
        case LinkType::ipv4:
        case LinkType::ipv6: return !rest_.empty() && byte(0) >> 4 == 4 ? ipv4() : ipv6();
        default: return Traffic::unknown_link;
        }
    }

    u8 byte(std::size_t at) const { return static_cast<u8>(rest_[at]); }
    Traffic too_short() const { return snapped_ ? Traffic::snapped : Traffic::damaged; }

    bool skip(std::size_t size) {
        if (rest_.size() < size) return false;
        rest_ = rest_.subspan(size);
        return true;
    }

    template <Record Header>
    MaybeView<Header> take() {
        const auto header = view<Header>(rest_);
        skip(Header::wire_size);
        return header;
    }

    // The record length is not used: real files overstate it.
    Traffic erf() {
        const auto header = take<Erf>();
        if (!header) return too_short();
        // This time is the finer one, and opapacketcapture gets the pcap one wrong.
        const u64 time = header->get(&Erf::timestamp);
        message_.time_ns = (time >> 32) * ns_per_second +
                           (((time & 0xFFFF'FFFF) * ns_per_second + (u64{1} << 31)) >> 32);
        for (bool more = header->get(&Erf::extended); more;) {
            more = !rest_.empty() && (byte(0) & 0x80) != 0;
            if (!skip(8)) return too_short();
        }
        snapped_ = snapped_ || header->get(&Erf::wire_length) > rest_.size();

        const u8 type = header->get(&Erf::type);
        if (type == Erf::infiniband) return lrh();
        if (type == Erf::opa_9b || type == Erf::opa_snoop) return omni_path(type == Erf::opa_snoop);
        if (Erf::is_ethernet(type)) return link_header(2 + 14, 2 + 12);
        return type == Erf::infiniband_link ? Traffic::rdma : Traffic::unknown_link;
    }

    Traffic omni_path(bool snooped) {
        on_omni_path_ = true;
        if (snooped) {
            const auto snoop = take<packet::OpaSnoop>();
            if (!snoop) return too_short();
            if (packet::OpaSnoop::is_bypass(*snoop)) return packet_16b();
        }
        const Traffic found = lrh();
        complete_lids();
        return found;
    }

    /// A trace may have a long LID in a GID, as Linux takes it.
    void complete_lids() {
        opa::complete_lid(message_.source);
        opa::complete_lid(message_.destination);
    }

    Traffic packet_16b() {
        using packet::Header16B;
        if (rest_.size() < Header16B::wire_size) return too_short();
        const std::optional<Header16B> header = Header16B::load(rest_.data());
        if (!header) return Traffic::opa_16b;
        after_packet_ = std::ssize(rest_) - header->packet_size;
        skip(Header16B::wire_size);
        if (header->l4 == Header16B::grh_follows) {
            if (const Traffic found = grh(); found != bth_follows) return found;
        } else if (header->l4 != Header16B::bth_follows && header->l4 != Header16B::qps_follow) {
            return Traffic::rdma;
        }
        message_.source.lid = header->slid;
        message_.destination.lid = header->dlid;
        message_.source.sl = message_.destination.sl = header->sl();
        const Traffic found = header->l4 == Header16B::qps_follow ? management_16b() : bth_16b();
        message_.source.p_key = message_.destination.p_key = header->p_key;
        return found == Traffic::mad ? mad_found : found;
    }

    Traffic bth_16b() {
        const auto header = view<Bth>(rest_);
        const bool more_pads = header && header->get(&Bth::four_more_pads);
        after_packet_ += packet::Header16B::tail_size + (more_pads ? 4 : 0);
        return bth();
    }

    Traffic management_16b() {
        using packet::ManagementQps;
        const auto qps = take<ManagementQps>();
        if (!qps) return too_short();
        message_.source.qp = qps->get(&ManagementQps::source_qp);
        message_.destination.qp = qps->get(&ManagementQps::destination_qp);
        psn_ = Bth::no_psn;
        return mad(stated_size(ManagementQps::pad_count + packet::Header16B::tail_size));
    }

    Traffic link_header(std::size_t size, std::size_t ether_type_at) {
        if (rest_.size() < size) return too_short();
        u16 type = load_big<2>(&rest_[ether_type_at]);
        skip(size);
        while (is_vlan_tag(type)) {
            if (rest_.size() < 4) return too_short();
            type = load_big<2>(&rest_[2]);
            skip(4);
        }
        switch (type) {
        case 0x0800: return ipv4();
        case 0x86DD: return ipv6();
        case 0x8915: return grh();  // RoCE v1.
        default: return Traffic::network;
        }
    }

    Traffic ipv4() {
        using packet::Ipv4Header;
        const auto ip = view<Ipv4Header>(rest_);
        if (!ip || !skip(ip->get(&Ipv4Header::header_words) * std::size_t{4})) return too_short();
        if (ip->get(&Ipv4Header::fragment_offset) != 0) return Traffic::network;
        message_.source.gid = Gid::from_ipv4(ip->get(&Ipv4Header::source));
        message_.destination.gid = Gid::from_ipv4(ip->get(&Ipv4Header::destination));
        return ip_payload(ip->get(&Ipv4Header::protocol));
    }

    Traffic ipv6() {
        const auto ip = take_gids();
        if (!ip) return too_short();
        u8 next = ip->get(&Grh::next_header);
        while (next == 0 || next == 43 || next == 60) {  // Hop-by-hop, routing, destination.
            if (rest_.size() < 2) return too_short();
            next = byte(0);
            if (!skip((byte(1) + std::size_t{1}) * 8)) return too_short();
        }
        return ip_payload(next);
    }

    Traffic ip_payload(u8 protocol) {
        using packet::Udp;
        if (protocol != Udp::ip_protocol) {
            return protocol == packet::Gre::ip_protocol ? gre() : Traffic::network;
        }
        const auto header = take<Udp>();
        if (!header) return too_short();
        const u16 port = header->get(&Udp::destination_port);
        return port == Udp::roce_port    ? bth_follows
               : port == Udp::vxlan_port ? enter(LinkType::ethernet, Udp::vxlan_header_size)
                                         : Traffic::network;
    }

    Traffic gre() {
        using packet::Gre;
        const auto header = take<Gre>();
        if (!header) return too_short();
        if (header->get(&Gre::version) != 0 || header->get(&Gre::has_routing))
            return Traffic::network;
        const bool numbered = header->get(&Gre::has_sequence);
        for (const bool word :
             {header->get(&Gre::has_checksum), header->get(&Gre::has_key), numbered}) {
            if (word && !skip(4)) return too_short();
        }
        switch (header->get(&Gre::protocol)) {
        case Gre::ethernet: return enter(LinkType::ethernet);
        // Type I has neither a sequence number nor a header.
        case Gre::erspan:
            return enter(LinkType::ethernet, numbered ? Gre::erspan_2_header_size : 0);
        case Gre::erspan_3: return erspan_3();
        case Gre::nvidia: return enter(LinkType::ethernet, Gre::nvidia_header_size);
        case 0x0800:
        case 0x86DD: return enter(LinkType::raw_ip);
        default: return Traffic::network;
        }
    }

    Traffic erspan_3() {
        using packet::Erspan3;
        const auto header = take<Erspan3>();
        if (!header) return too_short();
        const u8 type = header->get(&Erspan3::frame_type);
        if (type != Erspan3::ethernet && type != Erspan3::ip) return Traffic::network;
        return enter(type == Erspan3::ip ? LinkType::raw_ip : LinkType::ethernet,
                     header->get(&Erspan3::has_subheader) ? Erspan3::subheader_size : 0);
    }

    Traffic raw_packet() {
        using packet::MirrorHeader;
        const auto header = take<MirrorHeader>();
        const bool mirrored =
            header && header->get(&MirrorHeader::ether_type) == MirrorHeader::mirrored;
        return mirrored ? enter(LinkType::infiniband) : Traffic::rdma;
    }

    Traffic lrh() {
        const std::ptrdiff_t captured = std::ssize(rest_);
        const auto header = take<Lrh>();
        if (!header) return too_short();
        message_.source.lid = header->get(&Lrh::slid);
        message_.destination.lid = header->get(&Lrh::dlid);
        message_.source.sl = message_.destination.sl = header->get(&Lrh::sl);
        after_packet_ = captured - header->get(&Lrh::packet_length) * 4;
        const u8 next = header->get(&Lrh::next_header);
        return next == Lrh::bth_follows   ? bth_follows
               : next == Lrh::grh_follows ? grh()
               : next == Lrh::raw_follows ? raw_packet()
                                          : Traffic::rdma;
    }

    MaybeView<Grh> take_gids() {
        const auto header = take<Grh>();
        if (header) {
            message_.source.gid = header->get(&Grh::sgid);
            message_.destination.gid = header->get(&Grh::dgid);
        }
        return header;
    }

    Traffic grh() {
        const auto header = take_gids();
        if (!header) return too_short();
        return header->get(&Grh::next_header) == Grh::bth_follows ? bth_follows : Traffic::rdma;
    }

    Traffic bth() {
        if (!rest_.empty() && byte(0) != Bth::ud_send) return other_packet();
        const auto header = take<Bth>();
        const auto deth = header ? take<packet::Deth>() : std::nullopt;
        if (!deth) return too_short();
        message_.source.qp = deth->get(&packet::Deth::source_qp);
        message_.destination.qp = header->get(&Bth::destination_qp);
        message_.source.p_key = message_.destination.p_key = header->get(&Bth::p_key);
        psn_ = header->get(&Bth::psn);
        // One end may be another QP, after a redirect or for a private subscription.
        if (message_.source.qp > 1 && message_.destination.qp > 1) return Traffic::rdma;
        // A link type such as raw InfiniBand does not tell the two fabrics apart; the MAD does.
        const bool varies =
            on_omni_path_ || (!rest_.empty() && Dialect{byte(0)} == Dialect::omni_path &&
                              message_.source.lid != Lid{});
        return mad(varies ? stated_size(header->get(&Bth::pad_count)) : ib_mad_size);
    }

    Traffic other_packet() {
        const auto header = take<Bth>();
        is_connected_ = header && Bth::is_connected(header->get(&Bth::opcode));
        if (is_connected_) message_.destination.qp = header->get(&Bth::destination_qp);
        return Traffic::rdma;
    }

    std::size_t stated_size(u8 pad_count) const {
        const auto trailer = static_cast<std::ptrdiff_t>(packet::icrc_size + pad_count);
        const std::ptrdiff_t size = std::ssize(rest_) - after_packet_ - trailer;
        return static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(size, 0, opa_mad_size));
    }

    Traffic mad(std::size_t size) {
        message_.bytes = rest_.first(std::min(size, rest_.size()));
        if (rest_.size() < size) [[unlikely]] {
            message_.error = cut_short(error_, snapped_, rest_.size(), size);
        }
        return Traffic::mad;
    }

    [[gnu::noinline]] static std::string_view cut_short(std::string& text, bool snapped,
                                                        std::size_t present, std::size_t size) {
        return text = (snapped ? "the capture's snap length left only " : "the frame holds only ") +
                      std::to_string(present) + " of the MAD's " + std::to_string(size) + " bytes";
    }

    ByteSpan rest_;
    bool snapped_;
    bool on_omni_path_ = false;
    bool is_connected_ = false;
    LinkType inside_ = LinkType::none;
    u32 psn_ = 0;
    std::ptrdiff_t after_packet_ = 0;  // Bytes captured past the packet's end; negative if cut.
    Message& message_;
    std::string& error_;
};

}  // namespace ibwire::detail
