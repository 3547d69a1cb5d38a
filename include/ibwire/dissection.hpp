// What a message says, for any class and attribute: which records count, and what is wrong with it.
#pragma once

#include <ibwire/fields/record_view.hpp>
#include <ibwire/nvidia/attributes.hpp>
#include <ibwire/registry.hpp>

#include <memory>

namespace ibwire {

/// The layout of what a MAD's class adds to the common header, or null.
inline const RecordInfo* class_header(Mad mad) {
    const RecordInfo* const header = mad.facts().header;
    if (header == nullptr || header->size <= mad.bytes().size()) return header;
    return nullptr;
}

/// Makes `Dissection` faster for a long capture. In most messages the header alone decides what the
/// payload is, so this remembers that for the headers that it has seen. It serves one thread.
class DissectionCache {
public:
    explicit DissectionCache(const Registry& known = registry) : known_{known} {}

private:
    friend class Dissection;

    struct Finding {
        u64 header = 0;  // Its versions, class, method, status and attribute.
        std::size_t size = 0;
        const Registry::Entry* attribute = nullptr;
        const RecordInfo* layout = nullptr;
        std::size_t record_at = 0, record_size = 0;
        // Of a payload whose records depend on more than the header. Its `size` is then zero.
        const Registry::Entry* varying = nullptr;
    };

    Registry known_;
    std::array<Finding, 128> findings_{};
};

/// What a message says: its attribute, the records that count, and what is wrong with it.
class Dissection {
public:
    /// `message` must outlive this.
    explicit Dissection(const Message& message IBWIRE_LIFETIMEBOUND,
                        const Registry& known = registry);

    /// The same, with the attributes that `cache` knows.
    Dissection(const Message& message IBWIRE_LIFETIMEBOUND, DissectionCache& cache)
        : message_{&message}, mad_{Mad::over(message.bytes)} {
        if (!mad_) [[unlikely]] {
            explain_headers();
            return;
        }
        const u64 header = load_big<8>(message.bytes.data()) >> 16 << 16 | mad_->attribute_id();
        Finding& earlier = cache.findings_[header * 0x9E37'79B9'7F4A'7C15 >> 57];
        if (earlier.header == header && earlier.size == message.bytes.size()) [[likely]]
            adopt(earlier);
        else find_and_remember(cache.known_, header, earlier);
    }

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
        const ByteSpan bytes = records_[index];
        return {*layout_, bytes};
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
    using Finding = DissectionCache::Finding;

    void adopt(const Finding& earlier) {
        attribute_ = earlier.attribute;
        layout_ = earlier.layout;
        if (layout_ != nullptr)
            records_ = RawTable::of_one(
                message_->bytes.subspan(earlier.record_at, earlier.record_size), 0);
    }

    void find(const Registry& known);
    void find_and_remember(const Registry& known, u64 header, Finding& finding);
    bool follows_from_header() const;
    bool is_shared_attribute() const;
    bool is_selective() const;
    bool has_payload() const;
    void find_records(const Registry::Entry& payload);
    bool mend_report();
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
    std::shared_ptr<const void> mended_;  // The record, if it is not the message's own bytes.
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/detail/dissection.ipp>
#endif
