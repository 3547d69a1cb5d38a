// The status word of a MAD. `mad/status_text.hpp` puts it in words.
#pragma once

#include <ibwire/core/ids.hpp>

namespace ibwire {

/// IBA 13.4.7: two flags, a code that all classes share, and a byte that each class defines.
struct Status : Strong<Status, u16> {
    using Strong::Strong;

    static constexpr u16 common_mask = 0x001C;
    static constexpr u16 class_mask = 0xFF00;

    static const Status success, busy, redirect;
    static const Status unsupported_version, unsupported_method, unsupported_attribute;
    static const Status invalid_field;

    constexpr bool is_ok() const { return value() == 0; }
    constexpr bool is_busy() const { return (value() & busy.value()) != 0; }
    constexpr bool is_redirect() const { return (value() & redirect.value()) != 0; }

    /// Success, one of the `unsupported_` statuses, `invalid_field` or a reserved code.
    constexpr Status common_code() const { return Status{static_cast<u16>(value() & common_mask)}; }

    /// The class's own code, to compare with `sa_status` or `dm_status`.
    constexpr Status class_code() const { return Status{static_cast<u16>(value() & class_mask)}; }

    friend std::string to_string(Status status) { return to_hex(status.value(), 4); }
};

inline constexpr Status Status::success{0x0000};
inline constexpr Status Status::busy{0x0001};
inline constexpr Status Status::redirect{0x0002};
inline constexpr Status Status::unsupported_version{0x0004};
inline constexpr Status Status::unsupported_method{0x0008};
inline constexpr Status Status::unsupported_attribute{0x000C};
inline constexpr Status Status::invalid_field{0x001C};

}  // namespace ibwire
