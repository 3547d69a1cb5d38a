#include "query/plan.hpp"

#include "query/askable.hpp"

#include <ibwire/fields/mad_names.hpp>
#include <ibwire/fields/record_names.hpp>
#include <ibwire/opa/lid.hpp>

#include <algorithm>

namespace ibwire::tool {
namespace {

/// Numbers and ranges, apart or between commas: "5", "5,8", "1-100".
Result<> parse_numbers(const std::vector<std::string>& texts, std::string_view what, u32 least,
                       u32 most, std::vector<u32>& numbers) {
    for (const std::string& text : texts) {
        for (const std::string_view part : split(text, ",")) {
            const auto ends = split(part, "-");
            const auto first = parse_number<u32>(ends.front());
            const auto last = parse_number<u32>(ends.back());
            if (ends.size() > 2 || !first || !last || *first < least || *first > *last ||
                *last > most) {
                return Error::malformed(in_quotes(part) + " is no " + std::string{what} +
                                        ": give numbers or ranges from " + std::to_string(least) +
                                        " to " + std::to_string(most));
            }
            // One past the limit is enough for the plan to be refused.
            for (u64 each = *first; each <= *last && numbers.size() <= Plan::most_requests; ++each)
                numbers.push_back(static_cast<u32>(each));
        }
    }
    return success();
}

/// Says why a record that `ibwire layout` lists is none of a node's.
Error not_of_a_node(std::string_view typed, const Error& unknown, Dialect dialect) {
    const bool opa = dialect == Dialect::omni_path;
    const Result<AttributeInfo> foreign =
        find_record(node_attributes(opa ? Dialect::infiniband : Dialect::omni_path), typed);
    if (foreign) {
        return Error::malformed(std::string{foreign->record->name} +
                                (opa ? " is InfiniBand's, and this fabric is Omni-Path"
                                     : " is Omni-Path's: with --fake, add --opa"));
    }
    const Result<AttributeInfo> other = find_record(registry.entries(), typed);
    if (!other) return unknown;
    const std::string name{other->record->name};
    const Attribute& attribute = other->attribute;
    if (attribute.mgmt_class != MgmtClass::subn_adm && attribute.facts().has(ClassInfo::tables))
        return Error::malformed(name + " is the performance administrator's, not a node's");
    if (!is_sa_record(*other)) {
        return Error::malformed(name + " is only ever sent or reported, so it cannot be read");
    }
    return Error::malformed("the SA has " + name + ", not a node: use `ibwire sa " + name +
                            " FIELD=VALUE`");
}

/// The attribute and its class. One that every class has is PerfMgt's, unless another is named.
Result<Plan> choose_attribute(const GetOptions& options, Dialect dialect) {
    const auto forms = find_records(node_attributes(dialect), options.attribute);
    if (!forms) return not_of_a_node(options.attribute, forms.error(), dialect);
    Plan plan{forms->front(), forms->front().attribute.mgmt_class, dialect};
    if (plan.mgmt_class == MgmtClass::any) plan.mgmt_class = MgmtClass::perf;
    if (!options.mgmt_class) return plan;

    const Result<MgmtClass> named = parse_class(*options.mgmt_class);
    if (!named) return named.error();
    plan.mgmt_class = *named;
    if (plan.is_smp()) plan.mgmt_class = MgmtClass::subn;
    for (const AttributeInfo& form : *forms) {
        if (form.attribute.mgmt_class == plan.mgmt_class) return plan.attribute = form, plan;
    }
    return plan;
}

Result<> parse_nodes(const GetOptions& options, Plan& plan) {
    for (const std::string& text : options.routes) {
        const std::optional<Route> route = Route::parse(text);
        if (!route) {
            return Error::malformed(in_quotes(text) +
                                    " is no route: give 0, then up to 63 ports, as in 0,1,3");
        }
        plan.routes.push_back(*route);
    }
    if (!plan.is_smp() && !plan.routes.empty()) {
        return Error::malformed(std::string{plan.attribute.record->name} +
                                " cannot be read by directed route: use --lid");
    }
    for (const std::string& text : options.guids) {
        for (const std::string_view part : split(text, ",")) {
            const std::optional<Guid> guid = Guid::parse(part);
            if (!guid) return Error::malformed(in_quotes(part) + " is no GUID");
            plan.guids.push_back(*guid);
        }
    }
    plan.names = options.names;
    const u32 last = plan.dialect == Dialect::omni_path ? opa::Lid::last_unicast.value()
                                                        : Lid::last_unicast.value();
    return parse_numbers(options.lids, "LID", 1, last, plan.lids);
}

/// An option that fills some bits of the modifier.
struct PartOption {
    std::string_view option, name;
    std::vector<std::string> GetOptions::* given;
    u32 Modifier::* bits;
    std::optional<u32> ModifierParts::* part;
    u32 least = 0;
};

constexpr PartOption part_options[] = {
    {"--input-port", "input_port", &GetOptions::input_ports, &Modifier::input_port_bits,
     &ModifierParts::input_port},
    {"--block", "block", &GetOptions::blocks, &Modifier::block_bits, &ModifierParts::block},
    {"--position", "position", &GetOptions::positions, &Modifier::position_bits,
     &ModifierParts::position},
    {"--address", "address", &GetOptions::addresses, &Modifier::address_bits,
     &ModifierParts::address},
    {"--length", "length", &GetOptions::lengths, &Modifier::length_bits, &ModifierParts::length, 1},
};

Result<> parse_part(const GetOptions& options, const PartOption& each, Plan& plan) {
    const u32 bits = plan.attribute.usage.modifier.*each.bits;
    const u32 most = Modifier::read(bits, bits) + each.least;
    PartNumbers part{each.name, each.part, {}};
    if ((options.*each.given).empty()) {
        // A size is as large as it can be, unless a whole modifier says otherwise.
        if (bits == 0 || each.least == 0 || !options.modifiers.empty()) return success();
        part.numbers = {most};
    } else if (bits == 0) {
        return Error::malformed(std::string{each.option} + " does not apply to " +
                                std::string{plan.attribute.record->name});
    }
    Result<> parsed = parse_numbers(options.*each.given, each.name, each.least, most, part.numbers);
    plan.parts.push_back(std::move(part));
    return parsed;
}

Result<> parse_vls(const GetOptions& options, Plan& plan) {
    if (!options.vls.empty() && !has_vls(plan.attribute))
        return Error::malformed("--vl does not apply to " +
                                std::string{plan.attribute.record->name});
    std::vector<u32> vls;
    Result<> parsed = parse_numbers(options.vls, "VL", 0, 31, vls);
    for (const u32 vl : vls) plan.vls |= 1U << vl;
    return parsed;
}

Result<> parse_parts(const GetOptions& options, Plan& plan) {
    const std::string name{plan.attribute.record->name};
    if (!options.ports.empty() && !has_ports(plan.attribute)) {
        return Error::malformed("--port does not apply to " + name);
    }
    plan.all_ports = options.ports.size() == 1 && same_name(options.ports[0], "all");
    Result<> parsed =
        plan.all_ports ? success() : parse_numbers(options.ports, "port", 0, 255, plan.ports);
    for (const PartOption& each : part_options) {
        if (parsed) parsed = parse_part(options, each, plan);
    }
    if (parsed) parsed = parse_vls(options, plan);
    if (parsed) parsed = parse_numbers(options.modifiers, "modifier", 0, ~u32{0}, plan.modifiers);
    return parsed;
}

/// Builds one request, so that what would fail them all is wrong usage.
Result<> try_request(const Plan& plan) {
    const Result<UntypedCall> call =
        UntypedCall::get(plan.attribute, Recipient::at(Lid{1}, plan.mgmt_class));
    return call ? success() : call.error();
}

}  // namespace

Result<> Plan::check_size(std::size_t port_count) const {
    double count = static_cast<double>(port_count);
    for (const PartNumbers& part : parts) count *= static_cast<double>(part.numbers.size());
    count *= static_cast<double>(std::max<std::size_t>(modifiers.size(), 1));
    if (count <= most_requests) return success();
    return Error::malformed("that is more than " + std::to_string(most_requests) + " requests");
}

Result<Plan> make_plan(const GetOptions& options, Dialect dialect) {
    Result<Plan> plan = choose_attribute(options, dialect);
    if (!plan) return plan;
    // It may come from the environment, and so be meant for another class.
    const bool takes_key = !plan->is_smp() && class_info(plan->mgmt_class).key_offset != 0;
    if (options.key && takes_key) plan->key = parse_number(*options.key);
    if (options.key && takes_key && !plan->key) {
        return Error::malformed("a key is a decimal number, or a hexadecimal one after 0x");
    }
    Result<> parsed = parse_nodes(options, *plan);
    if (parsed) parsed = parse_parts(options, *plan);
    if (parsed) parsed = try_request(*plan);
    const std::size_t nodes =
        plan->lids.size() + plan->routes.size() + plan->guids.size() + plan->names.size();
    if (parsed)
        parsed = plan->check_size(std::max<std::size_t>(nodes, 1) *
                                  std::max<std::size_t>(plan->ports.size(), 1));
    if (!parsed) return parsed.error();
    return plan;
}

}  // namespace ibwire::tool
