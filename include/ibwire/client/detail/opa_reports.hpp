// Making whole Reports of opa-fm's, in either dialect's form.
#pragma once

#include <ibwire/fields/detail/restate.hpp>
#include <ibwire/mad/buffer.hpp>
#include <ibwire/opa/notice.hpp>

#include <vector>

namespace ibwire::detail {

/// opa-fm leaves off the last 32 bytes of a notice. It names a group as the issuer and not in the
/// details, and in its host's byte order.
inline Value<opa::Notice> mended_notice(ByteSpan sent) {
    using N = opa::Notice;
    Value<N> notice;
    std::ranges::copy(sent.first(std::min(sent.size(), N::wire_size)), notice.bytes().begin());
    const u16 number = notice.get(&N::trap_number);
    const auto details = *view<opa::GidTrap>(notice.get(&N::data_details));
    const bool is_of_group =
        number == trap::multicast_group_created || number == trap::multicast_group_deleted;
    if (notice.get(&N::is_generic) == 0 || !is_of_group ||
        !details.get(&opa::GidTrap::gid_addr).is_zero())
        return notice;

    // An MGID may end in 0xff too, but then seldom after the flags and scope of one.
    const MutableByteSpan issuer =
        field_info(&N::issuer_gid).slice(MutableByteSpan{notice.bytes()});
    const auto starts_mgid = [](std::byte first, std::byte second) {
        return first == std::byte{0xFF} && second != std::byte{} && second < std::byte{0x20};
    };
    if (starts_mgid(issuer[15], issuer[14])) std::ranges::reverse(issuer);
    details.set(&opa::GidTrap::gid_addr, notice.get(&N::issuer_gid));
    return notice;
}

/// Details that InfiniBand has no layout for stay as they are, as far as they fit.
inline Value<SaNotice> as_on_infiniband(const Value<opa::Notice>& notice) {
    Value<SaNotice> same = restated<SaNotice>(notice);
    const RecordInfo* from = info<opa::Notice>.overlay(notice.bytes().data());
    const RecordInfo* to = info<Notice>.overlay(same.bytes().data());
    const ByteSpan given = notice.get(&opa::Notice::data_details);
    const MutableByteSpan made = same.get(&SaNotice::notice).get(&Notice::data_details);
    if (from != nullptr && to != nullptr) restate(*from, given, *to, made);
    else std::ranges::copy(given.first(made.size()), made.begin());
    return same;
}

/// `like` with another record, of either dialect.
template <AttributeRecord R>
std::vector<std::byte> carrying(Mad like, const Value<R>& record) {
    const bool is_padded = R::attribute.dialect == Dialect::infiniband;
    std::vector<std::byte> bytes(is_padded ? ib_mad_size : like.headers_size() + R::wire_size);
    std::ranges::copy(record.bytes(), std::ranges::copy(like.headers(), bytes.begin()).out);
    write_header(*view<MadHeader>(bytes), R::attribute, like.mgmt_class(), like.method(),
                 like.tid());
    return bytes;
}

inline std::vector<std::byte> mended_report(Mad report, Dialect form) {
    const Value<opa::Notice> notice = mended_notice(report.payload());
    return form == Dialect::omni_path ? carrying(report, notice)
                                      : carrying(report, as_on_infiniband(notice));
}

}  // namespace ibwire::detail
