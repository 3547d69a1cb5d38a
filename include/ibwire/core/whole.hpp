// Typed access to a record together with the array that follows it.
#pragma once

#include <ibwire/core/view.hpp>

#include <vector>

namespace ibwire {

template <Record R, ByteLike Byte = const std::byte>
class WholeView;

/// The records in a tail, each with as much of its own tail as it has room for. An index out of
/// range is the caller's bug, and aborts.
template <Record R, ByteLike Byte>
class TailView {
public:
    constexpr TailView() = default;

    /// As many entries of `stride` bytes as `bytes` hold. None, if an `R` is larger than that.
    constexpr TailView(std::span<Byte> bytes, std::size_t stride)
        : bytes_{bytes}, stride_{stride},
          size_{stride >= least_stride ? bytes.size() / stride : 0} {}

    constexpr std::size_t size() const { return size_; }
    constexpr bool empty() const { return size_ == 0; }
    constexpr IndexIterator<TailView> begin() const { return {*this, 0}; }
    constexpr IndexIterator<TailView> end() const { return {*this, size_}; }

    constexpr WholeView<R, Byte> operator[](std::size_t index) const {
        if (index >= size_) detail::caller_bug("an index is past the end of an array");
        return WholeView<R, Byte>{bytes_.subspan(index * stride_, stride_)};
    }

private:
    static constexpr std::size_t least_stride = R::wire_size > 0 ? R::wire_size : 1;

    std::span<Byte> bytes_;
    std::size_t stride_ = 0;
    std::size_t size_ = 0;
};

/// A `View` that also knows the bytes after its record, and so can read its tail.
template <Record R, ByteLike Byte>
class WholeView : public View<R, Byte> {
public:
    /// Nothing if `bytes` are too few for the record, or for the entries that it says it has.
    static constexpr std::optional<WholeView> over(std::span<Byte> bytes) {
        if (bytes.size() < R::wire_size) return std::nullopt;
        ByteSpan own = plain(bytes);
        if constexpr (detail::HasTail<R>) {
            // What lies past its stated size is the next record's.
            const std::size_t size = info<R>.whole_size(own.data(), 0);
            if (size < own.size()) own = own.first(size > R::wire_size ? size : R::wire_size);
        }
        if (!info<R>.has_whole_tail(own)) return std::nullopt;
        return WholeView{bytes};
    }

    /// The record and what follows it.
    constexpr std::span<Byte> whole_bytes() const { return whole_; }

    /// The entries of the trailing array: a `TailView` of records, or an `ArrayView` of the rest.
    template <class T, unsigned EntryWidth, unsigned Offset>
    constexpr auto tail(Field<Array<T, EntryWidth>, Offset, 0> R::* /*field*/) const {
        if constexpr (Record<T>) return tail_of<T>();
        else return ArrayView<T, EntryWidth, Byte>{entry_bytes(shape())};
    }

    /// The entries of a tail whose layout the record chooses. None, unless that layout is `T`.
    template <Record T>
    constexpr TailView<T, Byte> tail_of() const {
        const FieldInfo array = shape();
        if (array.record != &info<T>) return {};
        return {entry_bytes(array), array.entry_width / 8U};
    }

private:
    friend TailView<R, Byte>;

    constexpr explicit WholeView(std::span<Byte> bytes)
        : View<R, Byte>{bytes.template first<R::wire_size>()}, whole_{bytes} {}

    static constexpr ByteSpan plain(std::span<Byte> bytes) {
        if constexpr (std::convertible_to<Byte*, const std::byte*>) return bytes;
        else return std::as_bytes(bytes);
    }

    constexpr FieldInfo shape() const {
        return info<R>.shaped(info<R>.fields.back(), plain(whole_));
    }

    constexpr std::span<Byte> entry_bytes(const FieldInfo& array) const {
        const std::size_t count = info<R>.entries(info<R>.fields.back(), plain(whole_));
        return whole_.subspan(R::wire_size, (count * array.entry_width + 7) / 8);
    }

    std::span<Byte> whole_;
};

/// The record at the start of `buffer` with its tail, or nothing if that is too short for them.
template <Record R, BorrowedBytes Buffer>
constexpr std::optional<WholeView<R, ByteOf<Buffer>>> whole(Buffer&& buffer) {
    return WholeView<R, ByteOf<Buffer>>::over(buffer);
}

/// A copy of a record with its tail. What would point into a temporary does not compile.
template <Record R>
class WholeValue {
public:
    explicit WholeValue(WholeView<R> source)
        : bytes_{source.whole_bytes().begin(), source.whole_bytes().end()} {}

    WholeView<R> view() const& IBWIRE_LIFETIMEBOUND { return *whole<R>(bytes()); }
    ByteSpan bytes() const& IBWIRE_LIFETIMEBOUND { return bytes_; }

    /// As the members of `WholeView`.
    auto get(auto... path) const& { return view().get(path...); }
    auto tail(auto field) const& { return view().tail(field); }

    void view() const&& = delete;
    void bytes() const&& = delete;
    void get(auto... path) const&& = delete;
    void tail(auto field) const&& = delete;

    /// What `->` reaches on a temporary `Result`: nothing, so give that a name.
    struct Temporary {
        const WholeValue& value;

        const Temporary* operator->() const { return this; }
    };

private:
    std::vector<std::byte> bytes_;
};

}  // namespace ibwire
