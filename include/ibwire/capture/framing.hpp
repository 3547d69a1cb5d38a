// Finding the MAD in a frame.
#pragma once

#include <ibwire/capture/frame.hpp>
#include <ibwire/capture/packet_headers.hpp>
#include <ibwire/mad/codes.hpp>
#include <ibwire/mad/message.hpp>

#include <algorithm>

namespace ibwire {

/// What a frame holds.
enum class Traffic : u8 { mad, rdma, network, opa_16b, snapped, damaged, unknown_link };

inline constexpr Name traffic_names[] = {
    {Traffic::mad, "MADs"},
    {Traffic::rdma, "other InfiniBand, RoCE or Omni-Path packets"},
    {Traffic::network, "other Ethernet or IP packets"},
    {Traffic::opa_16b, "Omni-Path 16B packets, which are not decoded"},
    {Traffic::snapped, "cut inside their headers by the snap length"},
    {Traffic::damaged, "too short for their own headers"},
    {Traffic::unknown_link, "of a link type that carries no MADs"},
};
constexpr Names names_of(Traffic /*tag*/) { return traffic_names; }

namespace detail {

/// Peels one frame. Each function reads a header and hands the rest to the next.
class Unwrapping {
public:
    Unwrapping(const Frame& frame, Message& message, std::string& error)
        : rest_{frame.bytes}, snapped_{frame.original_size > frame.bytes.size()}, message_{message},
          error_{error} {}

    Traffic unwrap(LinkType type) {
        const Traffic found = link(type);
        return found == bth_follows ? bth() : found;
    }

private:
    using Erf = packet::Erf;
    using Lrh = packet::Lrh;
    using Grh = packet::Grh;
    using Bth = packet::Bth;

    static constexpr Traffic bth_follows = Traffic::mad;  // As far as the outer headers can tell.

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
            if (packet::OpaSnoop::is_bypass(*snoop)) return Traffic::opa_16b;
        }
        return lrh();
    }

    Traffic link_header(std::size_t size, std::size_t ether_type_at) {
        if (rest_.size() < size) return too_short();
        u16 type = load_big<2>(&rest_[ether_type_at]);
        skip(size);
        while (type == 0x8100 || type == 0x88A8 || type == 0x9100) {  // VLAN tags.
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
        return udp(ip->get(&Ipv4Header::protocol));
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
        return udp(next);
    }

    Traffic udp(u8 protocol) {
        using packet::Udp;
        if (protocol != Udp::ip_protocol) return Traffic::network;
        const auto header = take<Udp>();
        if (!header) return too_short();
        return header->get(&Udp::destination_port) == Udp::roce_port ? bth_follows
                                                                     : Traffic::network;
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
        if (!rest_.empty() && byte(0) != Bth::ud_send) return Traffic::rdma;
        const auto header = take<Bth>();
        const auto deth = header ? take<packet::Deth>() : std::nullopt;
        if (!deth) return too_short();
        message_.source.qp = deth->get(&packet::Deth::source_qp);
        message_.destination.qp = header->get(&Bth::destination_qp);
        message_.source.p_key = message_.destination.p_key = header->get(&Bth::p_key);
        // One end may be another QP, after a redirect or for a private subscription.
        if (message_.source.qp > 1 && message_.destination.qp > 1) return Traffic::rdma;
        // A link type such as raw InfiniBand does not tell the two fabrics apart; the MAD does.
        const bool varies =
            on_omni_path_ || (!rest_.empty() && Dialect{byte(0)} == Dialect::omni_path &&
                              message_.source.lid != Lid{});
        return mad(varies ? stated_size(header->get(&Bth::pad_count)) : ib_mad_size);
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
    std::ptrdiff_t after_packet_ = 0;  // Bytes captured past the packet's end; negative if cut.
    Message& message_;
    std::string& error_;
};

}  // namespace detail

/// Says what `frame` holds. If that is a MAD, `datagram` becomes it; `error` stores its error text.
[[gnu::flatten]] inline Traffic unwrap(const Frame& frame, Message& datagram, std::string& error) {
    datagram.frame = frame.number;
    datagram.time_ns = frame.time_ns;
    for (Address* end : {&datagram.source, &datagram.destination}) {
        end->lid = {};
        end->sl = 0;
        end->gid.reset();
    }
    datagram.error = {};
    return detail::Unwrapping{frame, datagram, error}.unwrap(frame.link);
}

}  // namespace ibwire
