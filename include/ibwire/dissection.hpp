// What a message says, for any class and attribute: which records count, and what is wrong with it.
#pragma once

#include <ibwire/fields/record_view.hpp>
#include <ibwire/nvidia/attributes.hpp>
#include <ibwire/registry.hpp>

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
    explicit Dissection(const Message& message IBWIRE_LIFETIMEBOUND,
                        const Registry& known = registry);

    const Message& message() const { return *message_; }

    /// Nothing if even the headers are unreadable.
    const std::optional<Mad>& mad() const { return mad_; }

    /// Null if the attribute is unknown.
    const AttributeInfo* attribute() const { return attribute_; }

    /// Empty if the attribute is unknown.
    std::string_view attribute_name() const {
        if (attribute_ != nullptr) return attribute_->record->name;
        return mad_ ? nvidia::attribute_name(*mad_) : std::string_view{};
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

    /// The reason, if its record says no although the status is good, as a CM reject's does.
    std::optional<Name> refusal() const {
        if (layout_ == nullptr || layout_->refusal == nullptr || records_.empty())
            return std::nullopt;
        return layout_->refusal(records_[0].data());
    }

private:
    bool is_shared_attribute() const;
    bool is_selective() const;
    bool has_payload() const;
    void find_records(const Registry::Entry& payload);
    void explain_headers();
    void explain_records(const Registry::Entry& payload);
    void find_data(const Registry& known);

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

#ifndef IBWIRE_COMPILED
#include <ibwire/detail/dissection.ipp>
#endif
