// Zeroing the keys in a MAD, because traces get attached to bug reports.
#pragma once

#include <ibwire/registry.hpp>

#include <algorithm>

namespace ibwire {
namespace detail {

/// Zeroes what `bytes` holds of `field`, which may be part of it or none.
inline void wipe(const FieldInfo& field, MutableByteSpan bytes) {
    const std::size_t end = std::min<std::size_t>(bytes.size(), (field.offset + field.width) / 8U);
    for (std::size_t i = field.offset / 8U; i < end; ++i) bytes[i] = {};
}

/// `bytes` may end inside the record: a table that was cut short still has keys.
inline void hide_secrets(const RecordInfo& record, MutableByteSpan bytes) {
    for (const FieldInfo& field : record.fields) {
        const bool overlaid = field.kind == Kind::overlay;
        if (field.secret || (overlaid && bytes.size() < record.size)) {
            wipe(field, bytes);
        } else if (const RecordInfo* inner =
                       overlaid ? record.overlay(bytes.data()) : field.record) {
            if (field.offset / 8U < bytes.size())
                hide_secrets(*inner, bytes.subspan(field.offset / 8U));
        }
    }
}

inline void hide_header_key(MgmtClass mgmt_class, MutableByteSpan bytes) {
    if (is_smp(mgmt_class)) wipe(field_info(&SmpHeader::m_key), bytes);
    if (mgmt_class == MgmtClass::subn_adm) wipe(field_info(&SaHeader::sm_key), bytes);
    if (mgmt_class == MgmtClass::baseboard) wipe(field_info(&BaseboardHeader::b_key), bytes);
    if (mgmt_class == MgmtClass::congestion) wipe(field_info(&CongestionHeader::cc_key), bytes);
}

inline void hide_payload_keys(Mad mad, MutableByteSpan bytes) {
    MutableByteSpan payload = bytes.subspan(mad.headers_size(), mad.payload().size());
    const auto wipe_all = [payload] { std::fill(payload.begin(), payload.end(), std::byte{}); };
    // libibmad sends whatever its buffer held before, which may be a PortInfo.
    if (is_smp(mad.mgmt_class()) && mad.method() == Method::get) return wipe_all();

    const auto* const entry = registry.find(mad);
    if (entry == nullptr && registry.may_hide_key(mad)) return wipe_all();
    if (entry == nullptr || !may_hold_key(*entry->record)) return;
    if (entry->attribute.starts_at != 0) payload = bytes.subspan(entry->attribute.starts_at);

    const RecordInfo& record = *entry->record;
    const bool table = mad.is_table() && mad.status().is_ok();
    const std::size_t stride =
        table ? mad.sa()->get(&SaHeader::attribute_offset) * 8U : payload.size();
    const bool continued = mad.rmpp() && !mad.rmpp()->get(&RmppHeader::first) &&
                           mad.rmpp()->get(&RmppHeader::segment_number) > 1;
    // There are keys, but no telling where.
    if (continued || (table && stride < record.size)) return wipe_all();
    for (std::size_t at = 0; at < payload.size(); at += stride)
        hide_secrets(record, payload.subspan(at));
}

}  // namespace detail

/// Zeroes every M_Key, SM_Key, ServiceKey, B_Key and CC_Key in a whole message, even a damaged one.
inline void hide_keys(MutableByteSpan bytes) {
    const auto header = view<MadHeader>(bytes);
    if (!header) return;
    detail::hide_header_key(header->get(&MadHeader::mgmt_class), bytes);
    if (const auto mad = Mad::over(bytes)) detail::hide_payload_keys(*mad, bytes);
}

}  // namespace ibwire
