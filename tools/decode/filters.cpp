#include "decode/filters.hpp"

#include <ibwire/fields/record_names.hpp>
#include <ibwire/fields/values.hpp>

namespace ibwire::tool {
namespace {

/// A class or a method, by its name or its number.
template <NamedEnum E>
Result<E> parse_code(const std::string& what, std::string_view typed) {
    const Result<u64> code = ibwire::parse_code(names_of(E{}), typed);
    if (code && *code <= 0xFF) return static_cast<E>(*code);
    return Error::malformed("unknown " + what + ' ' + in_quotes(typed) + ": " +
                            (code ? "a number goes up to 0xff" : code.error().message));
}

Result<> add_class(Filter& filter, std::string_view typed) {
    static constexpr Name aliases[] = {
        {MgmtClass::subn_adm, "sa"}, {MgmtClass::subn, "smp"}, {MgmtClass::subn_directed, "dr"},
        {MgmtClass::perf, "perf"},   {MgmtClass::perf, "pm"},  {MgmtClass::cm, "commgt"},
        {MgmtClass::dev_mgt, "dm"},
    };
    const auto* alias = std::find_if(std::begin(aliases), std::end(aliases),
                                     [&](const Name& name) { return same_name(name.text, typed); });
    const Result<MgmtClass> found = alias != std::end(aliases)
                                        ? static_cast<MgmtClass>(alias->code)
                                        : parse_code<MgmtClass>("class", typed);
    if (!found) return found.error();
    filter.classes.push_back(*found);
    // The specification calls both kinds of SMP by this name. The number 1 is the LID-routed kind.
    if (*found == MgmtClass::subn && !parse_number(typed))
        filter.classes.push_back(MgmtClass::subn_directed);
    return success();
}

Result<> add_method(Filter& filter, std::string_view typed) {
    const Result<Method> found = parse_code<Method>("method", typed);
    if (!found) return found.error();
    filter.methods.push_back(*found);
    return success();
}

Result<> add_attribute(Filter& filter, std::string_view typed) {
    if (const auto id = parse_number<u16>(typed))
        return filter.attributes.push_back({MgmtClass::any, *id}), success();
    const std::size_t before = filter.attributes.size();
    for (const nvidia::NamedAttribute& named : nvidia::named_attributes) {
        if (same_name(named.name, typed)) filter.attributes.push_back(named.attribute);
    }
    const auto found = find_records(registry.entries(), typed);
    if (!found) return filter.attributes.size() > before ? success() : found.error();
    for (const Registry::Entry& entry : *found) filter.attributes.push_back(entry.attribute);
    return success();
}

Result<> add_lid(Filter& filter, std::string_view typed) {
    const auto lid = Lid::parse(typed);
    if (!lid) return Error::malformed(in_quotes(typed) + " is no LID: give a number up to 0xffff");
    filter.lids.push_back(*lid);
    return success();
}

Result<> add_tid(Filter& filter, std::string_view typed) {
    // Logs write a TID as they do a GUID: 16 hexadecimal digits, with or without 0x.
    const auto tid = Guid::parse(typed);
    if (!tid)
        return Error::malformed(in_quotes(typed) + " is no TID: give a number, after 0x if in hex");
    filter.tids.push_back(tid->value());
    return success();
}

}  // namespace

Result<Filter> parse_filter(const FilterOptions& options) {
    Filter filter;
    filter.errors_only = options.errors;
    for (const auto& [values, add] : {std::pair{&options.classes, &add_class},
                                      {&options.methods, &add_method},
                                      {&options.attributes, &add_attribute},
                                      {&options.lids, &add_lid},
                                      {&options.tids, &add_tid}}) {
        for (const std::string& typed : *values) {
            if (const Result<> added = add(filter, typed); !added) return added.error();
        }
    }
    return filter;
}

}  // namespace ibwire::tool
