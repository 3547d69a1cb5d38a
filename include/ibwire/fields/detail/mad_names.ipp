#pragma once

#include <ibwire/fields/mad_names.hpp>
#include <ibwire/fields/record_names.hpp>
#include <ibwire/fields/values.hpp>

namespace ibwire {
namespace detail {

template <NamedEnum E>
Result<E> parse_header_code(std::string_view what, std::string_view typed) {
    const Result<u64> code = parse_code(names_of(E{}), typed);
    if (code && *code <= 0xFF) return static_cast<E>(*code);
    return Error::malformed(join("unknown ", what, " ", in_quotes(typed), ": ",
                                 code ? "a number goes up to 0xff" : code.error().message));
}

}  // namespace detail

IBWIRE_INLINE Result<MgmtClass> parse_class(std::string_view typed) {
    static constexpr Name aliases[] = {
        {MgmtClass::subn_adm, "sa"},      {MgmtClass::subn, "smp"},
        {MgmtClass::subn_directed, "dr"}, {MgmtClass::perf, "perf"},
        {MgmtClass::perf, "pm"},          {MgmtClass::cm, "commgt"},
        {MgmtClass::dev_mgt, "dm"},       {MgmtClass::opa_perf_adm, "pa"},
        {MgmtClass::perf, "pma"},         {MgmtClass::subn, "sma"},
    };
    const std::string word = detail::folded(typed);
    for (const Name& alias : aliases) {
        if (alias.text == word) return static_cast<MgmtClass>(alias.code);
    }
    return detail::parse_header_code<MgmtClass>("class", typed);
}

IBWIRE_INLINE Result<Method> parse_method(std::string_view typed) {
    return detail::parse_header_code<Method>("method", typed);
}

IBWIRE_INLINE Result<std::vector<nvidia::NamedAttribute>> find_attributes(std::string_view typed,
                                                                          const Registry& known) {
    std::vector<nvidia::NamedAttribute> found;
    for (const nvidia::NamedAttribute& named : nvidia::named_attributes) {
        if (same_name(named.name, typed)) found.push_back(named);
    }
    const auto records = find_records(known.entries(), typed);
    if (!records) return found.empty() ? records.error() : Result<decltype(found)>{found};
    for (const Registry::Entry& entry : *records) {
        if (found.empty() || same_name(found.front().name, entry.record->name))
            found.push_back({entry.attribute, entry.record->name});
    }
    return found;
}

}  // namespace ibwire
