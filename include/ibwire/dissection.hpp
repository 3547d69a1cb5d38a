// What a message says, for any class and attribute: which records count, and what is wrong with it.
#pragma once

#include <ibwire/fields/keys.hpp>

namespace ibwire {

/// The layout of what a MAD's class adds to the common header, or null.
inline const RecordInfo* class_header(Mad mad) {
    const RecordInfo* const header = mad.facts().header;
    if (header == nullptr || header->size <= mad.bytes().size()) return header;
    return nullptr;
}

/// What a message says: its attribute, the records that count, and what is wrong with it.
class Dissection {
public:
    /// `message` must outlive this.
    [[gnu::flatten]] explicit Dissection(const Message& message IBWIRE_LIFETIMEBOUND,
                                         const Registry& known = registry)
        : message_{&message}, mad_{Mad::over(message.bytes)} {
        if (!mad_) [[unlikely]] {
            explain_headers();
            return;
        }
        attribute_ = known.find(*mad_);
        has_mask_ = is_selective();
        if (has_mask_) mask_ = mad_->sa()->get(&SaHeader::component_mask);
        if (!has_payload()) return;
        const Registry::Entry* payload = Registry::payload_of(*mad_, attribute_);
        if (payload != nullptr) find_records(*payload);
        else find_data(known);
    }

    const Message& message() const { return *message_; }

    /// Nothing if even the headers are unreadable.
    const std::optional<Mad>& mad() const { return mad_; }

    /// Null if the attribute is unknown.
    const AttributeInfo* attribute() const { return attribute_; }

    /// Empty if the attribute is unknown.
    std::string_view attribute_name() const {
        return attribute_ != nullptr ? attribute_->record->name : std::string_view{};
    }

    /// The layout of `records()`. Null if the attribute is unknown or the payload means nothing.
    const RecordInfo* layout() const { return layout_; }
    const RawTable& records() const { return records_; }

    /// One of `records()`. An index out of range is the caller's bug, and aborts.
    RecordView record(std::size_t index) const {
        return *RecordView::over(*layout_, records_[index]);
    }

    /// The component mask of an SA request, outside of which its record means nothing.
    /// Null for any other message.
    const u64* mask() const { return has_mask_ ? &mask_ : nullptr; }

    /// The payload of an unknown attribute.
    ByteSpan data() const { return data_; }

    /// How many bytes at the start of `data()` may be a key.
    std::size_t secret_size() const { return secret_size_; }

    /// Empty, or why the message is damaged or incomplete.
    std::string_view error() const {
        return message_->error.empty() ? own_error_ : message_->error;
    }

    /// Whether it is damaged or has an error status.
    bool failed() const { return !error().empty() || !mad_->status().is_ok(); }

private:
    bool is_shared_attribute() const { return is_common_attribute(mad_->attribute_id()); }

    bool is_selective() const {
        if (mad_->mgmt_class() != MgmtClass::subn_adm || mad_->is_response()) return false;
        return mad_->method() != Method::report &&
               (mad_->method() != Method::set || !is_shared_attribute());
    }

    bool has_payload() const {
        if (mad_->is_response()) return mad_->status().is_ok();
        if (mad_->mgmt_class() == MgmtClass::subn_adm) return !has_mask_ || mask_ != 0;
        if (mad_->method() != Method::get) return true;
        const ClassInfo facts = mad_->facts();
        return facts.has(ClassInfo::asks_in_data) &&
               (facts.has(ClassInfo::vendor) || !is_shared_attribute());
    }

    void find_records(const Registry::Entry& payload) {
        layout_ = payload.record;
        if (mad_->scan(payload, records_) != Mad::Fault::none) [[unlikely]] {
            explain_records(payload);
        }
    }

    [[gnu::noinline]] void explain_headers() {
        own_error_ = Mad::parse(message_->bytes).error().message;
    }

    [[gnu::noinline]] void explain_records(const Registry::Entry& payload) {
        own_error_ = mad_->records(payload).error().message;
    }

    [[gnu::noinline]] void find_data(const Registry& known) {
        data_ = mad_->payload();
        secret_size_ = ibwire::secret_size(*mad_, known);
    }

    const Message* message_;
    std::optional<Mad> mad_;
    const Registry::Entry* attribute_ = nullptr;
    const RecordInfo* layout_ = nullptr;
    RawTable records_;
    ByteSpan data_;
    u64 mask_ = 0;
    std::size_t secret_size_ = 0;
    bool has_mask_ = false;
    std::string own_error_;
};

}  // namespace ibwire
