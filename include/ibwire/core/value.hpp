// A record that owns its bytes.
#pragma once

#include <ibwire/core/view.hpp>

namespace ibwire {

/// The bytes of an `R`, zero at first, with the members of `View`. It never allocates.
template <Record R>
class Value {
public:
    using record_type = R;
    using ConstView = View<R>;

    constexpr Value() = default;

    template <ByteLike Byte>
    constexpr explicit Value(View<R, Byte> source) {
        detail::write_at<R::wire_size * 8>(bytes_.data(), source.bytes());
    }

    constexpr View<R> view() const { return View<R>{bytes()}; }
    constexpr MutableView<R> view() { return MutableView<R>{bytes()}; }
    constexpr operator View<R>() const { return view(); }

    constexpr std::span<const std::byte, R::wire_size> bytes() const { return bytes_; }
    constexpr std::span<std::byte, R::wire_size> bytes() { return bytes_; }

    constexpr auto get(auto field) const { return view().get(field); }
    constexpr auto get(auto field) { return view().get(field); }

    /// Returns the value, so that calls chain.
    template <class Owner, class T, unsigned Offset, unsigned Width>
    constexpr Value& set(Field<T, Offset, Width> Owner::* field,
                         std::type_identity_t<Fitting<T, Width>> value) {
        view().set(field, value);
        return *this;
    }

    [[nodiscard]] constexpr bool try_set(auto field, const auto& value) {
        return view().try_set(field, value);
    }

    constexpr Value& copy(auto field, const auto& source, auto source_field) {
        view().copy(field, source, source_field);
        return *this;
    }

    friend constexpr bool operator==(const Value&, const Value&) = default;

private:
    std::array<std::byte, R::wire_size> bytes_{};
};

}  // namespace ibwire
