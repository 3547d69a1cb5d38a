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

/// Of an Omni-Path node's performance agent.
namespace opa::pma_status {
inline constexpr Status reply_too_large{0x0100};
inline constexpr Status wrong_port_count{0x0200};
inline constexpr Status operation_failed{0x0300};
}  // namespace opa::pma_status

/// Omni-Path's PA uses the SA's codes too.
namespace opa::pa_status {
inline constexpr Status unavailable{0x0A00};
inline constexpr Status no_group{0x0B00};
inline constexpr Status no_port{0x0C00};
inline constexpr Status no_vf{0x0D00};
inline constexpr Status invalid_parameter{0x0E00};
inline constexpr Status no_image{0x0F00};
inline constexpr Status no_data{0x1000};
inline constexpr Status bad_data{0x1100};
}  // namespace opa::pa_status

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

inline constexpr Name pma_status_names[] = {
    {opa::pma_status::reply_too_large.value(), "the reply would not fit one MAD"},
    {opa::pma_status::wrong_port_count.value(), "the modifier and the mask disagree"},
    {opa::pma_status::operation_failed.value(), "operation failed"},
};

inline constexpr Name pa_status_names[] = {
    {opa::pa_status::unavailable.value(), "the performance manager is not sweeping"},
    {opa::pa_status::no_group.value(), "no such group"},
    {opa::pa_status::no_port.value(), "no such port"},
    {opa::pa_status::no_vf.value(), "no such virtual fabric"},
    {opa::pa_status::invalid_parameter.value(), "invalid parameter"},
    {opa::pa_status::no_image.value(), "no such image"},
    {opa::pa_status::no_data.value(), "the port was not swept"},
    {opa::pa_status::bad_data.value(), "the port's sweep failed"},
};

}  // namespace detail

/// "success", "no records", "busy, redirect". Bits that have no name are given in hexadecimal.
[[gnu::cold]] inline std::string status_text(Status status, MgmtClass mgmt_class,
                                             Dialect dialect = Dialect::infiniband) {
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
    const bool of_pa = dialect == Dialect::omni_path && mgmt_class == MgmtClass::opa_perf_adm;
    const bool of_pma = dialect == Dialect::omni_path && mgmt_class == MgmtClass::perf;
    if (mgmt_class == MgmtClass::subn_adm || of_pa)
        add_from(detail::sa_status_names, status.class_code());
    if (of_pa) add_from(detail::pa_status_names, status.class_code());
    if (of_pma) add_from(detail::pma_status_names, status.class_code());
    if (mgmt_class == MgmtClass::dev_mgt) add_from(detail::dm_status_names, status.class_code());
    if (unnamed != 0) add(status, detail::join("status ", to_hex(unnamed, 4)));
    return text;
}

}  // namespace ibwire
