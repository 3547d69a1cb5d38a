// An event, as a node traps it and as the SA reports it.
#pragma once

#include <ibwire/core/value.hpp>
#include <ibwire/ib/notice.hpp>
#include <ibwire/opa/traps.hpp>

namespace ibwire::opa {

/// In a vendor's notice, `producer_type` is the vendor's OUI and `trap_number` its device id.
/// Read the details with their layout: `view<opa::LinkStateTrap>(notice.get(&opa::Notice::data_details))`.
struct Notice : Layout<Notice, 96> {
    static constexpr About     about{"Notice"};
    static constexpr Attribute attribute{MgmtClass::any, 0x0002, Dialect::omni_path};
    static constexpr Usage     usage{.methods = {Method::get, Method::set, Method::trap, Method::report}};

    Field<u8, 0, 1>           is_generic{this, "is_generic"};
    Field<NoticeType, 1, 7>   type{this, "type", Summary::always};
    Field<u32, 8, 24>         producer_type{this, "producer_type"};
    Field<TrapNumber, 32, 16> trap_number{this, "trap_number", Role::trap, Summary::always};
    Field<bool, 48, 1>        notice_toggle{this, "notice_toggle"};
    Field<u16, 49, 15>        notice_count{this, "notice_count"};
    Field<Lid, 64, 32>        issuer_lid{this, "issuer_lid", Summary::always};
    Reserved<96, 32>          reserved_96{this};
    Field<Gid, 128, 128>      issuer_gid{this, "issuer_gid"};
    Field<Overlay, 256, 512>  data_details{this, "data_details", Summary::always};

    static constexpr const RecordInfo* overlay(auto self) {
        return self.get(&Notice::is_generic) != 0 ? trap_details(self.get(&Notice::trap_number)) : nullptr;
    }

    /// opa-fm's Report has only so many bytes of it.
    static constexpr std::size_t reported_size = 64;

    /// opa-fm names a group as the issuer and not in the details, and in its host's byte order.
    static constexpr void mend(auto self) {
        const u16  number = self.get(&Notice::trap_number);
        const auto details = *view<GidTrap>(self.get(&Notice::data_details));
        const bool is_of_group = number == trap::multicast_group_created || number == trap::multicast_group_deleted;
        if (self.get(&Notice::is_generic) == 0 || !is_of_group || !details.get(&GidTrap::gid_addr).is_zero()) return;

        const Gid sent = self.get(&Notice::issuer_gid);
        const Gid turned{swap_bytes(sent.guid.value(), 8), Guid{swap_bytes(sent.prefix, 8)}};
        // An MGID may end in 0xff too, but then seldom after the flags and scope of one.
        const u64 start = turned.prefix >> 48;
        if (start > 0xFF00 && start < 0xFF20) self.set(&Notice::issuer_gid, turned);
        details.set(&GidTrap::gid_addr, self.get(&Notice::issuer_gid));
    }
};

/// The notice that opa-fm meant, with zeros for what it left off.
template <class N = Notice>
constexpr Value<N> mended_notice(ByteSpan sent) {
    Value<N> notice;
    for (std::size_t at = 0; at < sent.size() && at < N::wire_size; ++at) notice.bytes()[at] = sent[at];
    N::mend(*view<N>(notice.bytes()));
    return notice;
}

}  // namespace ibwire::opa
