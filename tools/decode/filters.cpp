#include "decode/filters.hpp"

#include <ibwire/fields/mad_names.hpp>
#include <ibwire/fields/spelling.hpp>

namespace ibwire::tool {
namespace {

Result<> add_class(Filter& filter, std::string_view typed) {
    const Result<MgmtClass> found = parse_class(typed);
    if (!found) return found.error();
    filter.classes.push_back(*found);
    // The specification calls both kinds of SMP by this name. The number 1 is the LID-routed kind.
    if (*found == MgmtClass::subn && !parse_number(typed))
        filter.classes.push_back(MgmtClass::subn_directed);
    return success();
}

Result<> add_method(Filter& filter, std::string_view typed) {
    const Result<Method> found = parse_method(typed);
    if (!found) return found.error();
    filter.methods.push_back(*found);
    return success();
}

Result<> add_attribute(Filter& filter, std::string_view typed) {
    if (const auto id = parse_number<u16>(typed))
        return filter.attributes.push_back({MgmtClass::any, *id}), success();
    const auto found = find_attributes(typed);
    if (!found) return found.error();
    for (const auto& named : *found) filter.attributes.push_back(named.attribute);
    return success();
}

/// "7", "7-9", or "7-" for all from 7 to `most`.
std::optional<NumberRange> parse_range(std::string_view typed, u64 most) {
    const std::vector<std::string_view> ends = split(typed, "-");
    const auto first = parse_number(ends.front());
    const auto last = ends.back().empty() ? most : parse_number(ends.back());
    if (ends.size() > 2 || !first || !last || *first > *last || *last > most) return std::nullopt;
    return NumberRange{*first, *last};
}

Result<> add_lid(Filter& filter, std::string_view typed) {
    const auto range = parse_range(typed, 0xFFFF'FFFF);
    if (!range) {
        return Error::malformed(
            in_quotes(typed) +
            " is no LID: give a number up to 0xffffffff, or a range such as 10-20");
    }
    if (range->first == range->last) return filter.lid_ranges.push_back(*range), success();
    // RoCE has 0, and a directed route 0xFFFF, for want of a LID.
    filter.lid_ranges.push_back(
        {std::max<u64>(range->first, 1), std::min<u64>(range->last, 0xFFFE)});
    filter.lid_ranges.push_back({std::max<u64>(range->first, 0x1'0000), range->last});
    return success();
}

Result<> add_frame(Filter& filter, std::string_view typed) {
    if (const auto range = parse_range(typed, ~u64{0}))
        return filter.frames.push_back(*range), success();
    return Error::malformed(in_quotes(typed) +
                            " is no frame: give a number, or a range such as 500-520");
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
    filter.unanswered_only = options.unanswered;
    for (const auto& [values, add] : {std::pair{&options.classes, &add_class},
                                      {&options.methods, &add_method},
                                      {&options.attributes, &add_attribute},
                                      {&options.lids, &add_lid},
                                      {&options.frames, &add_frame},
                                      {&options.tids, &add_tid}}) {
        for (const std::string& typed : *values) {
            if (const Result<> added = add(filter, typed); !added) return added.error();
        }
    }
    return filter;
}

}  // namespace ibwire::tool
