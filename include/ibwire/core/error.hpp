// Failures are values: nothing in ibwire throws or asserts on bad input.
#pragma once

#include <ibwire/core/detail/bug.hpp>
#include <ibwire/core/detail/config.hpp>
#include <ibwire/core/detail/join.hpp>
#include <ibwire/core/status.hpp>

#include <boost/outcome/basic_result.hpp>

#include <system_error>
#include <utility>

namespace ibwire {

/// Why something failed, in words and in a form that a program can act on.
struct Error {
    enum class Kind : u8 {
        malformed,  ///< Bytes or text that break their format or a limit. See `offset`.
        remote,     ///< The other end answered with an error. See `status`.
        transport,  ///< Nothing usable was sent or came back. See `cause`.
    };

    Kind kind = Kind::malformed;
    std::string message;  ///< Whole and ready to show, in lower case and without a full stop.
    u64 offset = 0;       ///< In bytes from the start of the input.
    Status status;
    std::errc cause{};

    [[gnu::cold, gnu::noinline]] static Error malformed(std::string message, u64 offset = 0) {
        return {Kind::malformed, std::move(message), offset, {}, {}};
    }
    [[gnu::cold, gnu::noinline]] static Error remote(std::string message, Status status) {
        return {Kind::remote, std::move(message), 0, status, {}};
    }
    [[gnu::cold, gnu::noinline]] static Error transport(std::string message, std::errc cause) {
        return {Kind::transport, std::move(message), 0, {}, cause};
    }

    friend std::string to_string(const Error& error) { return error.message; }

    template <class Traits>
    friend auto& operator<<(std::basic_ostream<char, Traits>& out, const Error& error) {
        return out << error.message;
    }
};

namespace detail {

/// Outcome's policy for asking a result for the side that it does not hold.
struct AbortWithReason : boost::outcome_v2::policy::base {
    static constexpr void wide_value_check(const auto& result) {
        if (_has_value(result)) return;
        caller_bug("the value of a failed result was taken: ", _error(result).message.c_str());
    }
    static constexpr void wide_error_check(const auto& result) {
        if (!_has_error(result)) caller_bug("the error of a successful result was taken");
    }
};

template <class T>
using Outcome = boost::outcome_v2::basic_result<T, Error, AbortWithReason>;

}  // namespace detail

/// A `T` or an `Error`: Boost.Outcome's result, with `*` and `->`. Asking for the side that it
/// does not hold aborts, with the error's message.
///
/// A temporary gives its contents by value, so that a variable or a range-for owns them.
template <class T = void>
class [[nodiscard]] Result : public detail::Outcome<T> {
    using Base = detail::Outcome<T>;

public:
    using detail::Outcome<T>::Outcome;

    decltype(auto) value() & IBWIRE_LIFETIMEBOUND { return Base::value(); }
    decltype(auto) value() const& IBWIRE_LIFETIMEBOUND { return Base::value(); }
    T value() && { return static_cast<Base&&>(*this).value(); }
    T value() const&& { return Base::value(); }

    Error& error() & { return Base::error(); }
    const Error& error() const& { return Base::error(); }
    Error error() && { return std::move(Base::error()); }
    Error error() const&& { return Base::error(); }

    decltype(auto) operator*() & IBWIRE_LIFETIMEBOUND { return value(); }
    decltype(auto) operator*() const& IBWIRE_LIFETIMEBOUND { return value(); }
    T operator*() && { return std::move(*this).value(); }
    T operator*() const&& { return value(); }

    auto* operator->() & { return &value(); }
    auto* operator->() const& { return &value(); }

    /// A `T` that hands out views of itself says, as `T::Temporary`, what is safe to reach here.
    auto operator->() && {
        if constexpr (requires { typename T::Temporary; }) return typename T::Temporary{value()};
        else return &value();
    }
};

/// What a `Result<>` returns when all went well.
inline Result<> success() { return boost::outcome_v2::success(); }

}  // namespace ibwire
