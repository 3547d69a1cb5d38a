// Making whole Reports of opa-fm's, in either dialect's form.
#pragma once

#include <ibwire/fields/detail/restate.hpp>
#include <ibwire/mad/buffer.hpp>
#include <ibwire/opa/notice.hpp>

#include <vector>

namespace ibwire::detail {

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
    const Value<opa::Notice> notice = opa::mended_notice(report.payload());
    return form == Dialect::omni_path ? carrying(report, notice)
                                      : carrying(report, as_on_infiniband(notice));
}

}  // namespace ibwire::detail
