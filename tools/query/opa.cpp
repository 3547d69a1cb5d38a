#include "query/opa.hpp"

#include "query/askable.hpp"

#include <ibwire/client/opa_queries.hpp>
#include <ibwire/fields/record_names.hpp>
#include <ibwire/print/parse.hpp>
#include <ibwire/print/record.hpp>

namespace ibwire::tool {
namespace {

struct Alias {
    std::string_view word;
    std::string_view record;
    std::string_view only_field = {};
};

/// Those of opasaquery's types that are not the beginning of a record's name.
constexpr Alias aliases[] = {
    {"lid", "Node", "lid"},
    {"desc", "Node", "node_description"},
    {"systemguid", "Node", "system_image_guid"},
    {"nodeguid", "Node", "node_guid"},
    {"portguid", "Node", "port_guid"},
    {"swinfo", "SwitchInfo"},
    {"scsc", "SCtoSCMappingTable"},
    {"slsc", "SLtoSCMappingTable"},
    {"scsl", "SCtoSLMappingTable"},
    {"scvlt", "SCtoVLtMappingTable"},
    {"scvlr", "SCtoVLrMappingTable"},
    {"scvlnt", "SCtoVLntMappingTable"},
    {"linfdb", "LinearForwardingTable"},
    {"mcfdb", "MulticastForwardingTable"},
    {"conginfo", "CongestionInfo"},
    {"swcongset", "SwitchCongestionSetting"},
    {"swportcong", "SwitchPortCongestionSetting"},
    {"hficongset", "HFICongestionSetting"},
    {"hficongcon", "HFICongestionControlTable"},
    {"bfrctrl", "BufferControlTable"},
    {"portgroup", "PortGroupTable"},
    {"portgroupfdb", "PortGroupForwardingTable"},
    {"dglist", "DeviceGroupName"},
    {"dgmember", "DeviceGroupMember"},
    {"dtree", "DeviceTreeMember"},
    {"swcost", "SwitchCost"},
};

bool is_given(const SaOptions& options, const RecordInfo& layout, std::string_view name) {
    return std::ranges::any_of(options.assignments, [&](std::string_view assignment) {
        const auto named = find_field(layout, assignment.substr(0, assignment.find('=')));
        return named && named->field.name == name;
    });
}

/// Adds each field of `defaults` that the user has not given.
template <Record R>
void fill_in(SaOptions& options, const Query<R>& defaults) {
    for (const FieldInfo& field : info<R>.fields) {
        if ((field.mask() & defaults.component_mask()) == 0 ||
            is_given(options, info<R>, field.name))
            continue;
        if (field.name == "sgid" && is_given(options, info<R>, "slid")) continue;
        Output text;
        print_value(text << field.name << '=', defaults.record(), {field, &info<R>});
        options.assignments.emplace_back(text.text());
    }
}

}  // namespace

void adapt_to_omni_path(SaOptions& options, const Port& local) {
    const std::string word = detail::folded(options.record);
    for (const Alias& alias : aliases) {
        const bool is_list = !alias.only_field.empty();
        const std::string field = detail::folded(alias.only_field);
        if (word != alias.word && !(is_list && (word == field || word == field + 's'))) continue;
        options.record = alias.record;
        if (is_list && options.fields.empty()) options.fields.emplace_back(alias.only_field);
    }

    const Result<Registry::Entry> entry =
        find_record(sa_records(Dialect::omni_path), options.record);
    if (!entry) return;
    if (entry->attribute == PathRecord::attribute ||
        entry->attribute == opa::TraceRecord::attribute) {
        fill_in(options, opa::paths_from(local.gid()));
    } else if (entry->attribute == opa::CableInfoRecord::attribute) {
        fill_in(options, opa::cable_description);
    } else if (entry->attribute == opa::InformInfoRecord::attribute &&
               is_given(options, info<InformInfoRecord>, "subscriber_gid")) {
        options.opa = false;  // Only InfiniBand's form of the record has that field.
    }
}

}  // namespace ibwire::tool
