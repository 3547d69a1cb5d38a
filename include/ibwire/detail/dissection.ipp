#pragma once

#include <ibwire/dissection.hpp>
#include <ibwire/fields/keys.hpp>
#include <ibwire/opa/notice.hpp>

namespace ibwire {

IBWIRE_HOT_LOOP IBWIRE_INLINE Dissection::Dissection(const Message& message, const Registry& known)
    : message_{&message}, mad_{Mad::over(message.bytes)} {
    if (mad_) [[likely]]
        find(known);
    else explain_headers();
}

IBWIRE_HOT_LOOP [[gnu::noinline]] IBWIRE_INLINE void
Dissection::find_and_remember(const Registry& known, u64 header, Finding& finding) {
    if (finding.header == header && finding.varying != nullptr) {
        attribute_ = finding.attribute;
        return find_records(finding.varying->as_of(mad_->modifier()));
    }
    find(known);
    if (has_mask_ || mad_->is_table() || is_oui_vendor(mad_->mgmt_class())) return;
    if (layout_ != nullptr && !attribute_->is_plain()) {
        const bool is_asking =
            attribute_->asked_by != nullptr && layout_ == attribute_->query().record;
        finding = {
            header, 0, attribute_, nullptr, 0, 0, is_asking ? attribute_->asked_by : attribute_};
        return;
    }
    if (!follows_from_header()) return;
    finding = {header, mad_->bytes().size(), attribute_, layout_};
    if (layout_ == nullptr) return;
    finding.record_at = static_cast<std::size_t>(records_.data() - mad_->bytes().data());
    finding.record_size = records_.stride();
}

IBWIRE_INLINE bool Dissection::follows_from_header() const {
    if (layout_ == nullptr) return !has_payload();
    return layout_->whole_size == nullptr && attribute_->variant == nullptr && !records_.empty() &&
           !mended_;
}

IBWIRE_INLINE void Dissection::find(const Registry& known) {
    attribute_ = known.find(*mad_);
    has_mask_ = is_selective();
    if (has_mask_) mask_ = mad_->sa()->get(&SaHeader::component_mask);
    if (!has_payload()) return;
    const Registry::Entry* payload = detail::safe_payload_of(*mad_, attribute_);
    if (payload != nullptr) find_records(*payload);
    else find_data(known);
}

IBWIRE_INLINE bool Dissection::is_shared_attribute() const {
    return is_common_attribute(mad_->attribute_id());
}

IBWIRE_INLINE bool Dissection::is_selective() const {
    if (mad_->mgmt_class() != MgmtClass::subn_adm || mad_->is_response()) return false;
    return mad_->method() != Method::report &&
           (mad_->method() != Method::set || !is_shared_attribute());
}

IBWIRE_INLINE bool Dissection::has_payload() const {
    if (detail::lists_parts(*mad_, attribute_)) return true;
    if (mad_->is_response()) return mad_->status().is_ok();
    if (mad_->mgmt_class() == MgmtClass::subn_adm) return !has_mask_ || mask_ != 0;
    if (mad_->method() != Method::get) return true;
    const ClassInfo facts = mad_->facts();
    return facts.has(ClassInfo::asks_in_data) &&
           (facts.has(ClassInfo::vendor) || !is_shared_attribute());
}

IBWIRE_INLINE void Dissection::find_records(const Registry::Entry& payload) {
    layout_ = payload.record;
    // A refusal may end after the part that failed.
    if (mad_->scan(payload, records_) != Mad::Fault::none &&
        (!mad_->is_response() || mad_->status().is_ok())) [[unlikely]] {
        if (!mend_report()) explain_records(payload);
    }
}

[[gnu::cold, gnu::noinline]] IBWIRE_INLINE bool Dissection::mend_report() {
    using opa::Notice;
    if (layout_ != &info<Notice> || mad_->mgmt_class() != MgmtClass::subn_adm ||
        mad_->payload().size() != Notice::reported_size || !message_->error.empty())
        return false;
    const auto notice = std::make_shared<const Value<Notice>>(opa::mended_notice(mad_->payload()));
    records_ = RawTable::of_one(notice->bytes(), Notice::wire_size);
    mended_ = notice;
    return true;
}

[[gnu::cold, gnu::noinline]] IBWIRE_INLINE void Dissection::explain_headers() {
    own_error_ = Mad::parse(message_->bytes).error().message;
}

[[gnu::cold, gnu::noinline]] IBWIRE_INLINE void
Dissection::explain_records(const Registry::Entry& payload) {
    own_error_ = mad_->records(payload).error().message;
}

[[gnu::noinline]] IBWIRE_INLINE void Dissection::find_data(const Registry& known) {
    data_ = mad_->payload();
    secret_size_ = ibwire::secret_size(*mad_, known);
}

}  // namespace ibwire
