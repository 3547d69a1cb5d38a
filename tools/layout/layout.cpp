#include "layout/layout.hpp"

#include "common/standard_output.hpp"
#include "layout/reference.hpp"

#include <ibwire/fields/record_names.hpp>

namespace ibwire::tool {
namespace {

bool is_opa(const CatalogueEntry& listed) { return listed.dialect == Dialect::omni_path; }

/// Keeps the layouts that `typed` names. An Omni-Path one needs its `opa::` only if it has a twin.
Result<> keep_named(std::vector<CatalogueEntry>& layouts, std::string_view typed) {
    std::vector<Registry::Entry> all(layouts.size());
    std::ranges::transform(layouts, all.begin(), [](const CatalogueEntry& listed) {
        const auto& own = listed.attribute;
        const auto* known = own ? registry.find(own->mgmt_class, own->id, own->dialect) : nullptr;
        return Registry::Entry{{MgmtClass::any, 0, listed.dialect},
                               listed.record,
                               known != nullptr ? known->usage : Usage{}};
    });
    const auto found = find_records(all, typed);
    if (!found) return found.error();
    std::erase_if(layouts, [&](const CatalogueEntry& listed) {
        return std::ranges::count(*found, listed.record, &Registry::Entry::record) == 0;
    });
    if (!std::ranges::all_of(layouts, is_opa)) std::erase_if(layouts, is_opa);
    return success();
}

void print_list(Output& out, const std::vector<CatalogueEntry>& layouts) {
    out << "name                                     class    id      bytes\n";
    for (const CatalogueEntry& listed : layouts) {
        out.label(0, listed.name(), 41).label(0, listed.mgmt_class(), 9);
        out.label(0, listed.attribute ? to_hex(listed.attribute->id, 4) : "", 8);
        out.right_aligned(listed.record->size, 5) << '\n';
    }
}

void draw(Output& out, const std::vector<CatalogueEntry>& layouts) {
    for (const CatalogueEntry& listed : layouts) {
        if (&listed != &layouts.front()) out << '\n';
        out << listed.name() << ": " << listed.description() << '\n';
        if (!listed.record->note.empty()) out << listed.record->note << '\n';
        if (!listed.record->fields.empty()) out << '\n';
        print_diagram(out, *listed.record, listed.has_mask);
    }
}

}  // namespace

int run_layout(const LayoutOptions& options) {
    std::vector<CatalogueEntry> layouts = catalogue();
    if (options.opa)
        std::erase_if(layouts, [](const CatalogueEntry& listed) { return !is_opa(listed); });
    if (!options.record.empty()) {
        const Result<> kept = keep_named(layouts, options.record);
        if (!kept) return fail(exit_usage, kept.error().message);
    }

    StandardOutput out;
    if (options.markdown) {
        print_markdown(out, layouts);
    } else if (options.json) {
        for (const CatalogueEntry& listed : layouts) print_json(out, listed);
    } else if (options.record.empty()) {
        print_list(out, layouts);
    } else {
        draw(out, layouts);
    }
    return out.close(exit_done);
}

}  // namespace ibwire::tool
