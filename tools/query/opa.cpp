#include "query/opa.hpp"

#include <ibwire/client/opa_queries.hpp>

#include <algorithm>

namespace ibwire::tool {
namespace {

constexpr std::pair<std::string_view, FieldInfo> opa_lists[] = {
    {"lid", field_info(&opa::NodeRecord::lid)},
    {"desc", field_info(&opa::NodeRecord::node_description)},
    {"systemguid", field_info(&opa::NodeRecord::node_info, &opa::NodeInfo::system_image_guid)},
    {"nodeguid", field_info(&opa::NodeRecord::node_info, &opa::NodeInfo::node_guid)},
    {"portguid", field_info(&opa::NodeRecord::node_info, &opa::NodeInfo::port_guid)},
};

/// If `usual` is a query of `layout`, copies each of its fields that `query` lacks. Any one field
/// names the source of a path.
template <Record R>
void fill_in(const RecordInfo& layout, UntypedQuery& query, const Query<R>& usual) {
    if (&layout != &info<R>) return;
    const auto is_given = [&](const FieldInfo& field) {
        return (field.mask() & query.component_mask) != 0;
    };
    const bool has_source = std::ranges::any_of(layout.fields, [&](const FieldInfo& field) {
        return field.role == Role::source && is_given(field);
    });
    const ByteSpan values = usual.record().bytes();
    for (const FieldInfo& field : layout.fields) {
        if ((field.mask() & usual.component_mask()) == 0 || is_given(field)) continue;
        if (field.role == Role::source && has_source) continue;
        if (field.is_number())
            write_bits(std::span{query.record}, field.offset, field.width, field.read(values));
        else std::ranges::copy(field.slice(values), &query.record[field.offset / 8]);
        query.component_mask |= field.mask();
    }
}

}  // namespace

void take_list_names(SaOptions& options) {
    for (const auto& [word, field] : opa_lists) {
        const std::string column{field.name};
        const std::string typed = options.record;
        if (!same_name(typed, word) && !same_name(typed, column) && !same_name(typed, column + 's'))
            continue;
        options.record = opa::NodeRecord::about.name;
        if (options.fields.empty()) options.fields.push_back(column);
    }
}

void complete_for_omni_path(const RecordInfo& layout, UntypedQuery& query, Gid local) {
    fill_in(layout, query, opa::paths_from(local));
    fill_in(layout, query, opa::cable_description);
}

}  // namespace ibwire::tool
