// A record that owns its bytes.
#pragma once

#include <ibwire/core/owned.hpp>

namespace ibwire {

/// The bytes of an `R`, zero at first, with the members of `View`. It never allocates.
///
/// Nothing that points into a temporary can be had from it: `get` and `bytes` then give copies,
/// and `view` and the conversion to `View` do not compile.
template <Record R>
class Value {
public:
    using record_type = R;
    using ConstView = View<R>;

    constexpr Value() = default;

    /// Copies the bytes of `source`.
    template <ByteLike Byte>
    constexpr explicit Value(View<R, Byte> source) {
        detail::write_at<R::wire_size * 8>(bytes_.data(), source.bytes());
    }

    constexpr View<R> view() const& IBWIRE_LIFETIMEBOUND { return View<R>{bytes()}; }
    constexpr MutableView<R> view() & IBWIRE_LIFETIMEBOUND { return MutableView<R>{bytes()}; }
    constexpr operator View<R>() const& IBWIRE_LIFETIMEBOUND { return view(); }
    constexpr std::span<const std::byte, R::wire_size> bytes() const& { return bytes_; }
    constexpr std::span<std::byte, R::wire_size> bytes() & { return bytes_; }
    constexpr std::array<std::byte, R::wire_size> bytes() const&& { return bytes_; }

    void view() const&& = delete;         ///< It would dangle: give the value a name.
    operator View<R>() const&& = delete;  ///< It would dangle: give the value a name.

    /// A field, or with several arguments a field of a nested record, as `View::get` gives it.
    constexpr auto get(auto... path) const& { return view().get(path...); }
    constexpr auto get(auto... path) & { return view().get(path...); }

    /// From a temporary, text is an `OwnedText`, an array an `OwnedArray`, a nested record a
    /// `Value`, and bytes a `std::array`.
    template <class Owner, class T, unsigned Offset, unsigned Width>
    constexpr auto get(Field<T, Offset, Width> Owner::* field, auto... inner) const&& {
        [[maybe_unused]] const auto borrowed = view().get(field);
        if constexpr (NumberCoded<T> || std::same_as<T, Gid>) return borrowed;
        else if constexpr (sizeof...(inner) > 0) return Value<T>{borrowed}.get(inner...);
        else return detail::copy_at<T, Width>(bytes_.data() + Offset / 8);
    }

    /// As `View::set`. It returns the value, so that calls chain.
    template <class Owner, class T, unsigned Offset, unsigned Width>
    constexpr Value& set(Field<T, Offset, Width> Owner::* field,
                         std::type_identity_t<Fitting<T, Width>> value) & {
        view().set(field, value);
        return *this;
    }

    template <class Owner, class T, unsigned Offset, unsigned Width>
    constexpr Value set(Field<T, Offset, Width> Owner::* field,
                        std::type_identity_t<Fitting<T, Width>> value) && {
        return set(field, value);
    }

    /// As `View::try_set`.
    [[nodiscard]] constexpr bool try_set(auto field, const auto& value) {
        return view().try_set(field, value);
    }

    /// As `View::copy`.
    constexpr Value& copy(auto field, const auto& source, auto source_field) & {
        view().copy(field, source, source_field);
        return *this;
    }

    constexpr Value copy(auto field, const auto& source, auto source_field) && {
        return copy(field, source, source_field);
    }

    friend constexpr bool operator==(const Value&, const Value&) = default;

    /// What `->` reaches on a temporary `Result`.
    struct Temporary {
        const Value& value;

        constexpr auto get(auto... path) const { return std::move(value).get(path...); }
        constexpr const Temporary* operator->() const { return this; }
    };

private:
    std::array<std::byte, R::wire_size> bytes_{};
};

/// A `View` or a `Value`.
template <class T>
concept RecordHolder =
    Record<typename T::record_type> && requires(const T& holder) { holder.bytes(); };

/// The type for a parameter that is read only during the call. It is a `View` to which a temporary
/// `Value` converts too.
template <Record R>
class ViewArgument : public View<R> {
public:
    constexpr ViewArgument(const std::convertible_to<View<R>> auto& view) : View<R>{view} {}
    constexpr ViewArgument(const Value<R>& value IBWIRE_LIFETIMEBOUND) : View<R>{value.view()} {}
};

/// In place of hundreds of candidates, the compiler shows this line.
template <class Traits, RecordHolder T>
void operator<<(std::basic_ostream<char, Traits>&, const T&) = delete;  // Include print/record.hpp

}  // namespace ibwire
