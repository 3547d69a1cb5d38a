// Typed access to bytes that someone else owns.
#pragma once

#include <ibwire/core/detail/bug.hpp>
#include <ibwire/core/fitting.hpp>
#include <ibwire/core/index_iterator.hpp>
#include <ibwire/core/layout.hpp>
#include <ibwire/core/text_view.hpp>

namespace ibwire {

template <class T, unsigned EntryWidth, ByteLike Byte>
class ArrayView;

template <Record R, ByteLike Byte = const std::byte>
class MaybeView;

namespace detail {

/// Reads a value that is not a number, and so starts on a byte.
template <class T, unsigned Width, ByteLike Byte>
constexpr auto read_at(Byte* first) {
    const std::span<Byte, Width / 8> bytes{first, Width / 8};
    if constexpr (requires { typename Coding<T>::Entry; }) {
        constexpr unsigned entry_width = Coding<T>::describe().entry_width;
        return ArrayView<typename Coding<T>::Entry, entry_width, Byte>{bytes};
    } else if constexpr (Record<T>) {
        return View<T, Byte>{bytes};
    } else if constexpr (std::same_as<T, Gid>) {
        return Gid::load(first);
    } else if constexpr (kind_of<T> == Kind::text) {
        return TextView<std::remove_const_t<Byte>>{bytes};
    } else {
        static_assert(!Coding<T>::describe().is_filler(), "reserved bits have no value");
        return bytes;
    }
}

template <unsigned Width, ByteLike Byte, class Wire>
constexpr void write_at(Byte* first, Wire wire) {
    if constexpr (std::same_as<Wire, Gid>) {
        wire.store(first);
    } else {
        for (std::size_t i = 0; i < Width / 8; ++i) {
            first[i] = i < wire.size() ? static_cast<Byte>(wire[i]) : Byte{0};
        }
    }
}

}  // namespace detail

/// The entries of a packed array. An index out of range is the caller's bug, and aborts.
template <class T, unsigned EntryWidth, ByteLike Byte>
class ArrayView {
public:
    constexpr ArrayView() = default;
    constexpr explicit ArrayView(std::span<Byte> bytes) : bytes_{bytes} {}

    constexpr std::size_t size() const { return bytes_.size() * 8 / EntryWidth; }
    constexpr std::span<Byte> bytes() const { return bytes_; }
    constexpr IndexIterator<ArrayView> begin() const { return {*this, 0}; }
    constexpr IndexIterator<ArrayView> end() const { return {*this, size()}; }

    constexpr auto operator[](std::size_t index) const {
        if constexpr (NumberCoded<T>) {
            return Coding<T>::decode(read_bits(bytes_, offset_of(index), EntryWidth));
        } else {
            return detail::read_at<T, EntryWidth>(bytes_.data() + offset_of(index) / 8);
        }
    }

    constexpr void set(std::size_t index, Fitting<T, EntryWidth> value) const {
        write(index, value.wire);
    }

    template <detail::Accepted<T, EntryWidth> V>
    [[nodiscard]] constexpr bool try_set(std::size_t index, const V& value) const {
        const auto [wire, fits] = detail::encode<T, EntryWidth>(value);
        if (fits) write(index, wire);
        return fits;
    }

private:
    constexpr std::size_t offset_of(std::size_t index) const {
        if (index >= size()) detail::caller_bug("an index is past the end of an array");
        return index * EntryWidth;
    }

    constexpr void write(std::size_t index, detail::WireOf<T> wire) const {
        static_assert(!std::is_const_v<Byte>, "cannot write through a view of const bytes");
        if constexpr (NumberCoded<T>) write_bits(bytes_, offset_of(index), EntryWidth, wire);
        else detail::write_at<EntryWidth>(bytes_.data() + offset_of(index) / 8, wire);
    }

    std::span<Byte> bytes_;
};

/// One pointer to the bytes of an `R`. Their length was checked when the view was made.
template <Record R, ByteLike Byte>
class View {
    static_assert(detail::fields<R>.size() <=
                  detail::most_fields);  // Using a record checks its layout.

public:
    using record_type = R;
    using ConstView = View<R>;

    constexpr explicit View(std::span<Byte, R::wire_size> bytes) : bytes_{bytes.data()} {}

    /// Any view converts to `View<R>`, so that is the type for a function to take.
    template <ByteLike Other>
        requires std::same_as<Byte, const std::byte>
    constexpr View(View<R, Other> other) : bytes_{} {
        if constexpr (std::convertible_to<Other*, Byte*>) bytes_ = other.bytes().data();
        else bytes_ = std::as_bytes(other.bytes()).data();
    }

    constexpr auto bytes() const { return std::span<Byte, R::wire_size>{bytes_, R::wire_size}; }

    /// A value for a number or a GID; a view for text, bytes, an array or a nested record.
    template <class Owner, class T, unsigned Offset, unsigned Width>
    constexpr auto get(Field<T, Offset, Width> Owner::* /*field*/) const {
        static_assert(std::same_as<Owner, R>, "this field belongs to another record");
        if constexpr (detail::is_derived<T>) {
            return R::derive(*this);
        } else if constexpr (NumberCoded<T>) {
            return Coding<T>::decode(FixedBits<Offset, Width>::read(bytes_));
        } else {
            static_assert(Width > 0, "read an array that follows its record with trailing()");
            return detail::read_at<T, Width>(bytes_ + Offset / 8);
        }
    }

    /// A field of a nested record: `get(&NodeRecord::node_info, &NodeInfo::node_guid)`.
    constexpr auto get(auto outer, auto inner, auto... deeper) const {
        return get(outer).get(inner, deeper...);
    }

    /// Compiles only if the value is sure to fit: see `Fitting`.
    template <class Owner, class T, unsigned Offset, unsigned Width>
    constexpr void set(Field<T, Offset, Width> Owner::* field,
                       std::type_identity_t<Fitting<T, Width>> value) const {
        write(field, value.wire);
    }

    /// Writes nothing and returns false if the value is too wide.
    template <class Owner, class T, unsigned Offset, unsigned Width, detail::Accepted<T, Width> V>
    [[nodiscard]] constexpr bool try_set(Field<T, Offset, Width> Owner::* field,
                                         const V& value) const {
        const auto [wire, fits] = detail::encode<T, Width>(value);
        if (fits) write(field, wire);
        return fits;
    }

    /// Sets a number from a field of another view or value, which is no wider and so always fits.
    template <class T, unsigned Offset, unsigned Width, class From, unsigned At, unsigned Narrower>
    constexpr void copy(Field<T, Offset, Width> R::* field, const auto& source,
                        Field<T, At, Narrower> From::* source_field) const {
        static_assert(NumberCoded<T> && Narrower <= Width, "the source may be too wide");
        write(field, Coding<T>::encode(source.get(source_field)));
    }

private:
    template <class Owner, class T, unsigned Offset, unsigned Width>
    constexpr void write(Field<T, Offset, Width> Owner::* /*field*/, detail::WireOf<T> wire) const {
        static_assert(std::same_as<Owner, R>, "this field belongs to another record");
        static_assert(!std::is_const_v<Byte>, "cannot write through a view of const bytes");
        static_assert(Width > 0, "this field has no bits in the record");
        if constexpr (std::is_const_v<Byte>) return;  // Spares the reader a second error.
        else if constexpr (NumberCoded<T>) FixedBits<Offset, Width>::write(bytes_, wire);
        else detail::write_at<Width>(bytes_ + Offset / 8, wire);
    }

    friend MaybeView<R, Byte>;
    constexpr View() = default;

    Byte* bytes_ = nullptr;
};

/// A view or nothing, used like a `std::optional`. It is still one pointer: g++ moves an optional
/// through memory, which costs more than reading the fields.
template <Record R, ByteLike Byte>
class MaybeView {
public:
    constexpr MaybeView(std::nullopt_t /*none*/ = std::nullopt) {}
    constexpr MaybeView(View<R, Byte> view) : view_{view} {}

    constexpr bool has_value() const { return view_.bytes_ != nullptr; }
    constexpr explicit operator bool() const { return has_value(); }

    /// That there is none is the caller's bug, and aborts.
    constexpr View<R, Byte> value() const { return *operator->(); }
    constexpr View<R, Byte> operator*() const { return value(); }
    constexpr const View<R, Byte>* operator->() const {
        if (!has_value()) detail::caller_bug("the bytes were too few for this view");
        return &view_;
    }

    constexpr operator std::optional<View<R, Byte>>() const {
        return has_value() ? std::optional{view_} : std::nullopt;
    }

private:
    View<R, Byte> view_;
};

template <Record R>
using MutableView = View<R, std::byte>;

template <class Buffer>
using ByteOf = std::remove_pointer_t<decltype(std::data(std::declval<Buffer&>()))>;

/// Contiguous bytes that outlive the expression: a span, or a container that is not a temporary.
template <class T>
concept BorrowedBytes =
    ByteLike<ByteOf<T>> &&
    (std::is_lvalue_reference_v<T> || std::ranges::enable_borrowed_range<std::remove_cv_t<T>>);

/// A temporary container, to which no view may point.
template <class T>
concept ExpiringBytes = ByteLike<ByteOf<T>> && !BorrowedBytes<T>;

/// A view of the start of `buffer`, or nothing if that is too short. This is the one bounds check.
template <Record R, BorrowedBytes Buffer>
constexpr MaybeView<R, ByteOf<Buffer>> view(Buffer&& buffer) {
    using Byte = ByteOf<Buffer>;
    const std::span<Byte> bytes{buffer};
    if (bytes.size() < R::wire_size) return std::nullopt;
    return View<R, Byte>{bytes.template first<R::wire_size>()};
}

/// The array that follows a record, or nothing if `buffer` ends before its last entry.
template <class R, class T, unsigned EntryWidth, unsigned Offset, BorrowedBytes Buffer>
constexpr auto trailing(Field<Array<T, EntryWidth>, Offset, 0> R::* /*field*/, Buffer&& buffer) {
    const std::span<ByteOf<Buffer>> bytes{buffer};
    std::optional<ArrayView<T, EntryWidth, ByteOf<Buffer>>> entries;
    if (const auto record = view<R>(bytes)) {
        const std::size_t size = R::entries_in_use(*record) * EntryWidth / 8;
        if (size > bytes.size() - R::wire_size) return entries;
        return decltype(entries){std::in_place, bytes.subspan(R::wire_size, size)};
    }
    return entries;
}

}  // namespace ibwire
