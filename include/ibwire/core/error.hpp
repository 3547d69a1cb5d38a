// Failures are values: nothing in ibwire throws or asserts on bad input.
#pragma once

#include <ibwire/core/status.hpp>

#include <boost/outcome/basic_result.hpp>

#include <system_error>
#include <utility>

namespace ibwire {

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

    static Error malformed(std::string message, u64 offset = 0) {
        return {Kind::malformed, std::move(message), offset, {}, {}};
    }
    static Error remote(std::string message, Status status) {
        return {Kind::remote, std::move(message), 0, status, {}};
    }
    static Error transport(std::string message, std::errc cause) {
        return {Kind::transport, std::move(message), 0, {}, cause};
    }

    friend std::string to_string(const Error& error) { return error.message; }

    template <class Traits>
    friend auto& operator<<(std::basic_ostream<char, Traits>& out, const Error& error) {
        return out << error.message;
    }
};

namespace detail {
template <class T>
using Outcome = boost::outcome_v2::basic_result<T, Error, boost::outcome_v2::policy::terminate>;
}

/// A `T` or an `Error`: Boost.Outcome's result, with `*` and `->`. Asking for the side that it
/// does not hold aborts.
template <class T = void>
class [[nodiscard]] Result : public detail::Outcome<T> {
public:
    using detail::Outcome<T>::Outcome;

    decltype(auto) operator*() & { return this->value(); }
    decltype(auto) operator*() const& { return this->value(); }
    T operator*() && { return std::move(*this).value(); }  // By value, so a range-for can own it.
    auto* operator->() { return &this->value(); }
    auto* operator->() const { return &this->value(); }
};

/// What a `Result<>` returns when all went well.
inline Result<> success() { return boost::outcome_v2::success(); }

}  // namespace ibwire
