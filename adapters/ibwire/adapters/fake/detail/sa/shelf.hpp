// All that the SA has of one attribute.
#pragma once

#include <ibwire/adapters/fake/detail/sa/source.hpp>
#include <ibwire/fields/secrets.hpp>

#include <set>

namespace ibwire::fake::detail {

/// The records that a test has added, in the order of their coming.
using Added = std::span<const ByteSpan>;

inline void offer_each(Inquiry& inquiry, Added records) {
    for (const ByteSpan record : records) {
        if (inquiry.matches(record)) inquiry.put(record);
    }
}

/// How the SA serves an attribute until a test says otherwise.
struct Stock {
    enum Trait : u8 {
        plain,
        of_fabric,     ///< An SA without a fabric does not use the source.
        takes_writes,  ///< The source is given Sets and Deletes too.
    };

    const AttributeInfo* about = nullptr;
    void (*source)(Inquiry&) = nullptr;
    Trait trait = of_fabric;
    void (*search_added)(Inquiry&, Added) = offer_each;
    /// Takes the added records, if they become part of what clients have registered.
    Result<> (*adopt)(Registrations&, ByteSpan) = nullptr;
};

class Shelf {
public:
    Shelf(const Stock& stock, bool describes_fabric) : stock_{stock}, about_{*stock.about} {
        if (stock.source != nullptr && (describes_fabric || stock.trait != Stock::of_fabric))
            source_ = stock.source;
    }

    Shelf(const Shelf&) = delete;
    Shelf& operator=(const Shelf&) = delete;

    const AttributeInfo& about() const { return about_; }

    /// The attribute of the records in a reply.
    const AttributeInfo& answer() const {
        return about_.answered_by != nullptr ? *about_.answered_by : about_;
    }

    /// Whether the SA has exactly one, which only a Get reads.
    bool is_singular() const { return about_.read_method() == Method::get; }

    /// Whether a request of this method gets any reply.
    bool hears(Method method) const {
        if (method == Method::set || method == Method::delete_)
            return stock_.trait == Stock::takes_writes;
        return method == Method::get || method == Method::get_table ||
               method == Method::get_multi ||
               (method == Method::get_trace_table && about_.takes(method));
    }

    /// `about` may be another layout. If its size differs, what was kept for the old one goes.
    void serve(const AttributeInfo& about, Source source) {
        const std::size_t old_size = answer().record->size;
        about_ = about;
        source_ = std::move(source);
        public_bits_.clear();
        if (answer().record->size == old_size) return;
        stock_ = {};
        forget_added();
    }

    /// One that is there already is not added again.
    Result<> add(Registrations& registrations, ByteSpan record) {
        if (record.size() != answer().record->size) {
            return Error::malformed(ibwire::detail::join(
                "attribute ", to_hex(about_.attribute.id, 4), " is ", answer().record->name));
        }
        if (stock_.adopt != nullptr) return stock_.adopt(registrations, record);
        if (is_singular()) source_ = nullptr, forget_added();
        const auto [place, is_new] =
            distinct_.insert({reinterpret_cast<const char*>(record.data()), record.size()});
        if (is_new) added_.push_back(std::as_bytes(std::span{*place}));
        return success();
    }

    void search(Inquiry& inquiry) const {
        if (source_) source_(inquiry);
        if (added_.empty()) return;
        inquiry.match_only(~u64{0});
        stock_.search_added(inquiry, added_);
    }

    /// Most layouts have their keys in one place, which is then looked for only once.
    void hide_keys_in(MutableByteSpan records, std::size_t stride) {
        const RecordInfo& layout = *answer().record;
        if (public_bits_.empty()) find_keys(layout);
        for (std::size_t at = 0; has_keys_ && at < records.size(); at += stride) {
            const MutableByteSpan record = records.subspan(at, layout.size);
            for (std::size_t i = 0; i < record.size() && !has_overlay_; ++i)
                record[i] &= public_bits_[i];
            if (has_overlay_) hide_keys(layout, record);
        }
    }

private:
    void forget_added() {
        added_.clear();
        distinct_.clear();
    }

    void find_keys(const RecordInfo& layout) {
        public_bits_.resize(layout.size);
        for (std::byte& each : public_bits_) each = ~std::byte{};
        hide_keys(layout, public_bits_);
        has_keys_ = may_hold_key(layout);
        has_overlay_ = holds_overlay(layout);
    }

    static bool holds_overlay(const RecordInfo& layout) {
        for (const FieldInfo& field : layout.fields) {
            if (field.kind == Kind::overlay ||
                (field.record != nullptr && holds_overlay(*field.record)))
                return true;
        }
        return false;
    }

    Stock stock_;
    AttributeInfo about_;
    Source source_;
    std::set<std::string> distinct_;  // Of vectors, g++ 12 gives a false warning.
    std::vector<ByteSpan> added_;     ///< Into `distinct_`.
    Buffer public_bits_;
    bool has_keys_ = false;
    bool has_overlay_ = false;
};

}  // namespace ibwire::fake::detail
