// Putting a MAD into a frame.
#pragma once

#include <ibwire/capture/detail/header_16b.hpp>
#include <ibwire/capture/detail/packet_headers.hpp>
#include <ibwire/capture/frame.hpp>
#include <ibwire/core/error.hpp>
#include <ibwire/core/value.hpp>
#include <ibwire/mad/codes.hpp>

#include <algorithm>

namespace ibwire::detail {

/// The ERF record around one MAD: the headers before it, and then zeros up to `frame_size`.
class Wrapping {
public:
    static Result<Wrapping> of(const Message& message, ByteSpan mad, Dialect link) {
        Wrapping wrapping{message, mad, link};
        if (wrapping.too_long_ && !wrapping.put_lids_in_gids())
            return Error::malformed("a packet cannot hold both a GID and a LID above 24 bits");
        if (!wrapping.add_headers(message))
            return Error::malformed("an SL or QP number is too large for a packet");
        return wrapping;
    }

    ByteSpan headers() const { return ByteSpan{headers_}.first(size_); }
    u16 frame_size() const { return static_cast<u16>(Erf::wire_size + wire_size()); }

private:
    using Erf = packet::Erf;
    using Lrh = packet::Lrh;
    using Grh = packet::Grh;
    using Bth = packet::Bth;
    using Deth = packet::Deth;
    using OpaSnoop = packet::OpaSnoop;
    using Header16B = packet::Header16B;

    Wrapping(const Message& message, ByteSpan mad, Dialect link)
        : from_{message.source}, to_{message.destination}, opa_{link == Dialect::omni_path},
          // Wireshark dissects an InfiniBand MAD only at its full size, on either link.
          mad_size_{Dialect{static_cast<u8>(mad[0])} == Dialect::omni_path ? mad.size()
                                                                           : ib_mad_size} {
        const bool needs_16b = from_.lid.is_long() || to_.lid.is_long() || (opa_ && to_.sl > 15);
        too_long_ = needs_16b && !(Header16B::holds(from_.lid) && Header16B::holds(to_.lid));
        is_16b_ = needs_16b && !too_long_;
    }

    /// No real packet has such a LID. Ours keeps it as Linux takes it, beside its low 16 bits.
    bool put_lids_in_gids() {
        for (Address* end : {&from_, &to_}) {
            if (!end->lid.is_long()) continue;
            if (end->gid && !opa::has_lid_in_gid(*end)) return false;
            end->gid = opa::address_of(opa::Lid{end->lid}, {}).gid;
            end->lid = Lid{static_cast<u16>(end->lid.value())};
        }
        return true;
    }

    bool is_global() const { return from_.gid || to_.gid; }
    std::size_t tail_size() const { return is_16b_ ? Header16B::tail_size : 0; }

    /// The headers and the ICRC are together whole words or, in a 16B packet, whole flits.
    std::size_t pad_count() const { return (0 - mad_size_ - tail_size()) % (is_16b_ ? 8 : 4); }

    std::size_t after_grh() const {
        return Bth::wire_size + Deth::wire_size + mad_size_ + pad_count() + packet::icrc_size +
               tail_size();
    }

    std::size_t packet_size() const {
        return (is_16b_ ? Header16B::wire_size : Lrh::wire_size) +
               (is_global() ? Grh::wire_size : 0) + after_grh();
    }

    std::size_t wire_size() const {
        constexpr std::size_t vcrc_size = 2;
        return packet_size() + (is_16b_ ? OpaSnoop::wire_size : opa_ ? 0 : vcrc_size);
    }

    /// Gives true, so that it may end a chain of `try_set`.
    bool add(ByteSpan header) {
        std::copy(header.begin(), header.end(), &headers_[size_]);
        size_ += header.size();
        return true;
    }

    bool add_headers(const Message& message) {
        return add_erf(message.time_ns) && (is_16b_ ? add_16b() : add_lrh()) &&
               (!is_global() || add_grh()) && add_bth(message.frame) && add_deth();
    }

    bool add_erf(u64 time_ns) {
        const u64 fraction = ((time_ns % ns_per_second << 32) + ns_per_second / 2) / ns_per_second;
        Value<Erf> erf;
        erf.set(&Erf::timestamp, time_ns / ns_per_second << 32 | fraction)
            .set(&Erf::flags, Erf::varying_length)
            .set(&Erf::record_length, frame_size())
            .set(&Erf::wire_length, static_cast<u16>(wire_size()));
        const u8 type = is_16b_ ? Erf::opa_snoop : opa_ ? Erf::opa_9b : Erf::infiniband;
        return erf.try_set(&Erf::type, type) && add(erf.bytes());
    }

    bool add_lrh() {
        Value<Lrh> lrh;
        lrh.set(&Lrh::slid, from_.lid).set(&Lrh::dlid, to_.lid);
        return lrh.try_set(&Lrh::vl, to_.qp == 0 ? 15 : 0) && lrh.try_set(&Lrh::sl, to_.sl) &&
               lrh.try_set(&Lrh::next_header, is_global() ? Lrh::grh_follows : Lrh::bth_follows) &&
               lrh.try_set(&Lrh::packet_length, packet_size() / 4) && add(lrh.bytes());
    }

    /// With a BTH, since the management form has no PSN, no GRH and no exact length.
    bool add_16b() {
        Value<OpaSnoop> snoop;
        snoop.set(&OpaSnoop::port, 1).set(&OpaSnoop::hardware_status, OpaSnoop::sent_bypass);
        const Header16B header{.slid = from_.lid,
                               .dlid = to_.lid,
                               .packet_size = static_cast<u16>(packet_size()),
                               .p_key = to_.p_key,
                               .sc = to_.qp == 0 ? Header16B::smp_sc : to_.sl,
                               .l4 = is_global() ? Header16B::grh_follows : Header16B::bth_follows};
        return to_.sl <= Header16B::last_sc && add(snoop.bytes()) && add(header.bytes());
    }

    bool add_grh() {
        Value<Grh> grh;
        grh.set(&Grh::ip_version, 6)
            .set(&Grh::payload_length, static_cast<u16>(after_grh()))
            .set(&Grh::next_header, Grh::bth_follows)
            .set(&Grh::sgid, from_.gid.value_or(Gid{}))
            .set(&Grh::dgid, to_.gid.value_or(Gid{}));
        return add(grh.bytes());
    }

    bool add_bth(u64 frame) {
        Value<Bth> bth;
        bth.set(&Bth::opcode, Bth::ud_send)
            .set(&Bth::four_more_pads, pad_count() >= 4)
            .set(&Bth::p_key, is_16b_ ? PKey{} : to_.p_key);
        return bth.try_set(&Bth::pad_count, pad_count() % 4) &&
               bth.try_set(&Bth::psn, frame & all_ones(24)) &&
               bth.try_set(&Bth::destination_qp, to_.qp) && add(bth.bytes());
    }

    bool add_deth() {
        Value<Deth> deth;
        deth.set(&Deth::q_key, to_.qp == 0 ? 0 : Deth::gsi_q_key);
        return deth.try_set(&Deth::source_qp, from_.qp) && add(deth.bytes());
    }

    Address from_, to_;
    bool opa_;
    std::size_t mad_size_;
    bool is_16b_ = false;
    bool too_long_ = false;  // For any packet's header.
    std::array<std::byte, Erf::wire_size + OpaSnoop::wire_size + Header16B::wire_size +
                              Grh::wire_size + Bth::wire_size + Deth::wire_size>
        headers_{};
    std::size_t size_ = 0;
};

}  // namespace ibwire::detail
