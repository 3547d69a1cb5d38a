// What a message says, for any class and attribute: which records count, and what is wrong with it.
#pragma once

#include <ibwire/registry.hpp>

namespace ibwire {

/// The layout of what a MAD's class adds to the common header, or null.
inline const RecordInfo* class_header(Mad mad) {
    if (mad.route()) return &info<DirectedRouteHeader>;
    const RecordInfo* header = nullptr;
    switch (mad.mgmt_class()) {
    case MgmtClass::subn: header = &info<SmpHeader>; break;
    case MgmtClass::subn_adm: header = &info<SaHeader>; break;
    case MgmtClass::baseboard: header = &info<BaseboardHeader>; break;
    case MgmtClass::congestion: header = &info<CongestionHeader>; break;
    default: header = is_oui_vendor(mad.mgmt_class()) ? &info<VendorHeader> : nullptr;
    }
    return header != nullptr && header->size <= mad.headers_size() ? header : nullptr;
}

class Dissection {
public:
    /// `message` and `known` must outlive this.
    [[gnu::flatten]] explicit Dissection(const Message& message, const Registry& known = registry)
        : message_{&message}, mad_{Mad::over(message.bytes)} {
        if (!mad_) [[unlikely]] {
            explain_headers();
            return;
        }
        attribute_ = known.find(*mad_);
        has_mask_ = is_selective();
        if (has_mask_) mask_ = mad_->sa()->get(&SaHeader::component_mask);
        if (!has_payload()) return;
        const Registry::Entry* payload = known.payload_of(*mad_, attribute_);
        if (payload != nullptr) find_records(*payload);
        else find_data(known);
    }

    const Message& message() const { return *message_; }

    /// Nothing if even the headers are unreadable.
    const std::optional<Mad>& mad() const { return mad_; }

    /// Empty if the attribute is unknown.
    std::string_view attribute_name() const {
        return attribute_ != nullptr ? attribute_->record->name : std::string_view{};
    }

    /// The layout of `records()`. Null if the attribute is unknown or the payload means nothing.
    const RecordInfo* layout() const { return layout_; }
    const RawTable& records() const { return records_; }

    /// The component mask of an SA request, outside of which its record means nothing.
    /// Null for any other message.
    const u64* mask() const { return has_mask_ ? &mask_ : nullptr; }

    /// The payload of an unknown attribute.
    ByteSpan data() const { return data_; }

    /// Whether `data()` may hold a key, being another version of an attribute that does.
    bool data_is_secret() const { return data_is_secret_; }

    /// Empty, or why the message is damaged or incomplete.
    std::string_view error() const {
        return message_->error.empty() ? own_error_ : message_->error;
    }

    /// Whether it is damaged or has an error status.
    bool failed() const { return !error().empty() || !mad_->status().is_ok(); }

private:
    // ClassPortInfo, Notice and InformInfo.
    bool is_shared_attribute() const { return mad_->attribute_id() <= InformInfo::attribute.id; }

    bool is_selective() const {
        if (mad_->mgmt_class() != MgmtClass::subn_adm || mad_->is_response()) return false;
        return mad_->method() != Method::report &&
               (mad_->method() != Method::set || !is_shared_attribute());
    }

    bool has_payload() const {
        if (mad_->is_response()) return mad_->status().is_ok();
        if (mad_->mgmt_class() == MgmtClass::subn_adm) return !has_mask_ || mask_ != 0;
        if (mad_->method() != Method::get) return true;
        // Only PerfMgt says in a Get's payload what it wants. What vendors do is unknown.
        const MgmtClass own = mad_->mgmt_class();
        return own == MgmtClass::perf ? !is_shared_attribute()
                                      : is_vendor(own) || is_oui_vendor(own);
    }

    void find_records(const Registry::Entry& payload) {
        layout_ = payload.record;
        if (mad_->scan(payload.attribute, layout_->size, records_) != Mad::Fault::none)
            [[unlikely]] {
            explain_records(payload);
        }
    }

    [[gnu::noinline]] void explain_headers() {
        own_error_ = Mad::parse(message_->bytes).error().message;
    }

    [[gnu::noinline]] void explain_records(const Registry::Entry& payload) {
        own_error_ = mad_->records(payload.attribute, layout_->size).error().message;
    }

    [[gnu::noinline]] void find_data(const Registry& known) {
        data_ = mad_->payload();
        data_is_secret_ = known.may_hide_key(*mad_);
    }

    const Message* message_;
    std::optional<Mad> mad_;
    const Registry::Entry* attribute_ = nullptr;
    const RecordInfo* layout_ = nullptr;
    RawTable records_;
    ByteSpan data_;
    u64 mask_ = 0;
    bool has_mask_ = false;
    bool data_is_secret_ = false;
    std::string own_error_;
};

}  // namespace ibwire
