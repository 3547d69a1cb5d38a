// The status codes that belong to one class, and any status in words.
#pragma once

#include <ibwire/core/detail/join.hpp>
#include <ibwire/mad/codes.hpp>

namespace ibwire {

namespace sa_status {
inline constexpr Status no_resources{0x0100};
inline constexpr Status invalid_request{0x0200};
inline constexpr Status no_records{0x0300};
inline constexpr Status too_many_records{0x0400};
inline constexpr Status invalid_gid{0x0500};
inline constexpr Status insufficient_components{0x0600};
inline constexpr Status denied{0x0700};
inline constexpr Status priority_suggested{0x0800};
}  // namespace sa_status

namespace dm_status {
inline constexpr Status no_ioc_response{0x0100};
inline constexpr Status no_service_entries{0x0200};
inline constexpr Status ioc_failure{0x8000};
}  // namespace dm_status

namespace detail {

inline constexpr Name common_status_names[] = {
    {Status::unsupported_version.value(), "unsupported class version"},
    {Status::unsupported_method.value(), "unsupported method"},
    {Status::unsupported_attribute.value(), "unsupported method and attribute"},
    {Status::invalid_field.value(), "invalid attribute or modifier value"},
};

inline constexpr Name sa_status_names[] = {
    {sa_status::no_resources.value(), "no resources"},
    {sa_status::invalid_request.value(), "invalid request"},
    {sa_status::no_records.value(), "no records"},
    {sa_status::too_many_records.value(), "too many records"},
    {sa_status::invalid_gid.value(), "invalid GID"},
    {sa_status::insufficient_components.value(), "insufficient components"},
    {sa_status::denied.value(), "request denied"},
    {sa_status::priority_suggested.value(), "priority suggested"},
};

inline constexpr Name dm_status_names[] = {
    {dm_status::no_ioc_response.value(), "I/O controller not responding"},
    {dm_status::no_service_entries.value(), "no service entries"},
    {dm_status::ioc_failure.value(), "I/O controller failure"},
};

}  // namespace detail

/// "success", "no records", "busy, redirect". Bits that have no name are given in hexadecimal.
[[gnu::cold]] inline std::string status_text(Status status, MgmtClass mgmt_class) {
    if (status.is_ok()) return "success";
    std::string text;
    u64 unnamed = status.value();
    const auto add = [&](Status part, std::string_view words) {
        if (words.empty()) return;
        text.append(text.empty() ? "" : ", ").append(words);
        unnamed &= ~u64{part.value()};
    };
    const auto add_from = [&](Names names, Status part) {
        add(part, find_name(names, part.value()));
    };
    if (status.is_busy()) add(Status::busy, "busy");
    if (status.is_redirect()) add(Status::redirect, "redirect");
    add_from(detail::common_status_names, status.common_code());
    if (mgmt_class == MgmtClass::subn_adm) add_from(detail::sa_status_names, status.class_code());
    if (mgmt_class == MgmtClass::dev_mgt) add_from(detail::dm_status_names, status.class_code());
    if (unnamed != 0) add(status, detail::join("status ", to_hex(unnamed, 4)));
    return text;
}

}  // namespace ibwire
