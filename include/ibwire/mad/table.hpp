// Records of one type, one after another, as in an SA table.
#pragma once

#include <ibwire/core/view.hpp>

namespace ibwire {

class Mad;
struct AttributeInfo;

/// The distance between records of `size` bytes in a table: a whole number of 8-byte words.
constexpr std::size_t table_stride(std::size_t size) { return (size + 7) / 8 * 8; }

/// The bytes of each record, for code that works from a `RecordInfo`.
class RawTable {
public:
    constexpr RawTable() = default;

    /// The whole records of `record_size` bytes in `bytes`. The last may lack its padding.
    /// A stride of zero, or below the record's size, gives an empty table.
    constexpr RawTable(ByteSpan bytes, std::size_t stride, std::size_t record_size)
        : bytes_{bytes}, stride_{stride} {
        if (stride == 0 || stride < record_size || bytes.size() < record_size) return;
        size_ = (bytes.size() - record_size) / stride + 1;
    }

    /// The record at the start of `bytes`, if it is whole, with all that follows as its padding.
    static constexpr RawTable of_one(ByteSpan bytes, std::size_t record_size) {
        RawTable table;
        table.bytes_ = bytes;
        table.stride_ = bytes.size();
        table.size_ = bytes.size() >= record_size ? 1 : 0;
        return table;
    }

    constexpr std::size_t size() const { return size_; }
    constexpr bool empty() const { return size_ == 0; }
    /// The distance between its records. Where they differ in size, the largest.
    constexpr std::size_t stride() const { return stride_; }
    constexpr const std::byte* data() const { return bytes_.data(); }

    /// A record and its padding. An index out of range is the caller's bug, and aborts.
    constexpr ByteSpan operator[](std::size_t index) const {
        if (index >= size_) detail::caller_bug("an index is past the end of a table");
        // Numbers, not spans: g++ would merge those through memory, and stall.
        std::size_t at = index * stride_, size = stride_;
        if (uneven_ != nullptr) [[unlikely]] {
            for (at = 0, size = size_at(0); index > 0; --index) size = size_at(at += size);
        }
        const std::size_t left = bytes_.size() - at;
        return {bytes_.data() + at, size < left ? size : left};
    }

    /// What follows the last whole record and its padding.
    constexpr ByteSpan leftover() const {
        return size_ * stride_ < bytes_.size() ? bytes_.subspan(size_ * stride_) : ByteSpan{};
    }

    constexpr IndexIterator<RawTable> begin() const { return {*this, 0}; }
    constexpr IndexIterator<RawTable> end() const { return {*this, size_}; }

private:
    friend AttributeInfo;

    /// `record` follows the last, and is as long as the `whole_size` of `layout` says, or is the
    /// end.
    constexpr void append(ByteSpan record, const RecordInfo& layout) {
        if (size_ != 0 && record.size() != stride_) uneven_ = &layout;
        bytes_ = size_++ == 0 ? record : ByteSpan{bytes_.data(), bytes_.size() + record.size()};
        if (record.size() > stride_) stride_ = record.size();
    }

    /// What the uneven record at `at` says of its size.
    constexpr std::size_t size_at(std::size_t at) const {
        if (at + uneven_->size > bytes_.size()) detail::caller_bug("a table's bytes have changed");
        const std::size_t whole = uneven_->whole_size(bytes_.data() + at, 0);
        return whole > uneven_->size ? whole : uneven_->size;
    }

    ByteSpan bytes_;
    std::size_t stride_ = 0;
    std::size_t size_ = 0;
    const RecordInfo* uneven_ = nullptr;  // Their layout, if the records differ in size.
};

/// A range of `View<R>` over someone else's bytes.
template <Record R>
class Table {
public:
    constexpr Table() = default;

    constexpr explicit Table(ByteSpan bytes, std::size_t stride = table_stride(R::wire_size))
        : raw_{bytes, stride, R::wire_size} {}

    template <ExpiringBytes Buffer>
    explicit Table(Buffer&& temporary, std::size_t stride = 0) = delete;

    constexpr std::size_t size() const { return raw_.size(); }
    constexpr bool empty() const { return raw_.empty(); }
    constexpr const RawTable& raw() const { return raw_; }

    constexpr View<R> operator[](std::size_t index) const {
        if (info<R>.whole_size != nullptr) return detail::view_at<R>(raw_[index].data());
        if (index >= size()) detail::caller_bug("an index is past the end of a table");
        return detail::view_at<R>(raw_.data() + index * raw_.stride());
    }

    constexpr IndexIterator<Table> begin() const { return {*this, 0}; }
    constexpr IndexIterator<Table> end() const { return {*this, size()}; }

private:
    friend Mad;

    constexpr explicit Table(const RawTable& raw) : raw_{raw} {}

    RawTable raw_;
};

}  // namespace ibwire

template <class R>
inline constexpr bool std::ranges::enable_borrowed_range<ibwire::Table<R>> = true;
