#include "decode/selection.hpp"

#include "common/command.hpp"
#include "decode/filters.hpp"

#include <ibwire/adapters/descriptor.hpp>
#include <ibwire/adapters/names_file.hpp>
#include <ibwire/fields/spelling.hpp>

namespace ibwire::tool {
namespace {

Result<> check_inputs(const DecodeOptions& options) {
    if (std::ranges::count(options.files, "-") + std::ranges::count(options.names, "-") > 1)
        return Error::malformed("standard input can be read only once");
    for (const std::string& path : options.files) {
        if (path != "-" && ::access(path.c_str(), R_OK) != 0)
            return os_error("cannot open " + printable(path), errno);
    }
    return success();
}

Result<MessageCondition> condition_of(std::string_view option, const std::string& text,
                                      const FieldOptions& fields) {
    Result<MessageCondition> parsed = MessageCondition::parse(text, fields);
    if (!parsed) parsed.error().message.insert(0, std::string{option} + ": ");
    return parsed;
}

/// The hour and the minute, of a time in UTC that has no date.
std::optional<std::pair<u64, u64>> time_of_day(const std::optional<std::string>& typed) {
    if (!typed || typed->find_first_of("+-") != std::string::npos) return std::nullopt;
    const std::vector<std::string_view> parts = split(*typed, ":Z");
    const auto hour = parse_number(parts[0]);
    const auto minute = parts.size() > 1 ? parse_number(parts[1]) : std::nullopt;
    return hour && minute ? std::optional{std::pair{*hour, *minute}} : std::nullopt;
}

/// RoCE has no sweep, so the advice to give names would lead nowhere.
Result<> refuse_ip_addresses(std::span<const std::string> nodes) {
    for (const std::string& typed : nodes) {
        const std::optional<Gid> address = Gid::parse(typed);
        if (!address || !address->is_ipv4()) continue;
        std::string advice = "--node takes a name or a GUID; for an address, use --where ";
        advice.append("'source.gid=").append(typed).append(" or destination.gid=").append(typed);
        return Error::malformed(advice + "'");
    }
    return success();
}

}  // namespace

Result<MessageSelection> MessageSelection::of(const DecodeOptions& options) {
    const FilterOptions& typed = options.filter;
    Result<Filter> parsed = parse_filter(typed);
    if (!parsed) return parsed.error();
    MessageSelection made;
    Filter& filter = made.filter_ = *std::move(parsed);
    made.fields_.show_keys = options.show_keys;
    if (Result<> done = check_inputs(options); !done) return done.error();
    if (Result<> done = made.add_names(options); !done) return done.error();
    if (Result<> done = made.add_conditions(typed); !done) return done.error();

    made.takes_all_ = !filter.errors_only && filter.selects_all();
    if (!typed.lids.empty()) {
        made.without_lids_ = filter;
        made.without_lids_->lid_ranges.clear();
    }
    made.is_by_time_ = typed.since || typed.until;
    made.has_blind_spots_ = made.is_by_time_ || made.without_lids_;
    return made;
}

Result<> MessageSelection::add_names(const DecodeOptions& options) {
    if (options.names.empty() && options.filter.nodes.empty()) return success();
    Result<LoadedNames> loaded = load_names(options.names, options.files);
    if (!loaded && options.names.empty()) {
        if (Result<> named = refuse_ip_addresses(options.filter.nodes); !named) return named;
        loaded.error().message += "; --node needs --names FILE";
    }
    if (!loaded) return loaded.error();
    for (const std::string& warning : loaded->warnings) warn(warning);
    for (const std::string& typed : options.filter.nodes) {
        const Result<std::vector<Guid>> nodes = loaded->directory.find(typed);
        if (!nodes) return nodes.error();
        filter_.nodes.insert(filter_.nodes.end(), nodes->begin(), nodes->end());
    }
    directory_ = std::make_shared<FabricDirectory>(std::move(loaded->directory));
    filter_.names = directory_.get();
    if (!options.names.empty()) fields_.names = directory_.get();
    return success();
}

Result<> MessageSelection::add_conditions(const FilterOptions& options) {
    const auto since = time_of_day(options.since), until = time_of_day(options.until);
    if (since && until && *until < *since)
        return Error::malformed("--until is before --since; across midnight, give the dates too");

    // Each is read alone first, so that an error shows what was typed.
    std::string all;
    const auto add = [&](std::string_view option, const std::string& text) -> Result<> {
        Result<MessageCondition> alone = condition_of(option, text, fields_);
        if (!alone) return alone.error();
        const bool is_first = all.empty();
        all.append(is_first ? "(" : " and (").append(text) += ')';
        if (!is_first) alone = condition_of(option, all, fields_);
        if (!alone) return alone.error();
        condition_ = *std::move(alone);
        return success();
    };
    Result<> done = success();
    if (options.since) done = add("--since", "time>=" + in_quotes(*options.since));
    if (done && options.until) done = add("--until", "time<=" + in_quotes(*options.until));
    for (const std::string& text : options.conditions) {
        if (done) done = add("--where", text);
    }
    if (done && condition_) {
        filter_.where = [condition = *condition_](const Dissection& seen, const Pairing& pairing) {
            return condition.holds(seen, pairing);
        };
    }
    return done;
}

void MessageSelection::count_unseen(const Dissection& seen, const Pairing& pairing) {
    if (seen.message().time_ns == 0) ++untimed_;
    else has_times_ = true;
    if (!without_lids_ || !seen.mad() || seen.mad()->mgmt_class() != MgmtClass::subn_directed)
        return;
    if (without_lids_->passes(seen, pairing) && !filter_.passes(seen, pairing)) ++directed_;
}

void MessageSelection::remark() const {
    // A made-up capture may start at zero, so one message among others with times says nothing.
    if (is_by_time_ && untimed_ > (has_times_ ? 1 : 0)) {
        warn("--since and --until cannot tell of " + std::to_string(untimed_) +
             (untimed_ == 1 ? " message that has" : " messages that have") +
             " no time, as pasted hex has none");
    }
    if (directed_ == 0) return;
    warn("--lid passed over " + std::to_string(directed_) + " directed-route " +
         (directed_ == 1 ? "message, which names" : "messages, which name") +
         " no LID; --node NAME selects a node's traffic, routes included");
}

}  // namespace ibwire::tool
