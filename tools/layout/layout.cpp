#include "layout/layout.hpp"

#include "common/standard_output.hpp"
#include "layout/reference.hpp"

#include <ibwire/print/lookup.hpp>

namespace ibwire::tool {
namespace {

/// The layouts of that name or, if there are none, the SA record or CM message that it is short
/// for. Several classes have a Notice. An Omni-Path record is found without `opa::` if it has no
/// twin.
std::vector<Listed> named(const std::vector<Listed>& layouts, std::string_view wanted) {
    const std::string name = folded(wanted);
    const std::string message = name.starts_with("cm") ? name.substr(2) : name;
    std::vector<Listed> found;
    for (const std::string& guess :
         {name, name + "record", message, "opa" + name, "opa" + name + "record"}) {
        for (const Listed& listed : layouts) {
            if (folded(listed.name()) == guess) found.push_back(listed);
        }
        if (!found.empty()) break;
    }
    return found;
}

void print_list(Output& out, const std::vector<Listed>& layouts) {
    out << "name                                     class    id      bytes\n";
    for (const Listed& listed : layouts) {
        out.label(0, listed.name(), 41).label(0, listed.mgmt_class(), 9);
        out.label(0, listed.attribute ? to_hex(listed.attribute->id, 4) : "", 8);
        out.right_aligned(listed.record->size, 5) << '\n';
    }
}

void draw(Output& out, const std::vector<Listed>& layouts) {
    for (const Listed& listed : layouts) {
        if (&listed != &layouts.front()) out << '\n';
        out << listed.name() << ": " << listed.description() << '\n';
        if (!listed.record->note.empty()) out << listed.record->note << '\n';
        if (!listed.record->fields.empty()) out << '\n';
        print_diagram(out, *listed.record, listed.has_mask());
    }
}

}  // namespace

int run_layout(const LayoutOptions& options) {
    std::vector<Listed> layouts = all_layouts();
    if (options.opa) std::erase_if(layouts, [](const Listed& listed) { return !listed.is_opa(); });
    if (!options.record.empty()) {
        std::vector<std::string> names(layouts.size());
        std::transform(layouts.begin(), layouts.end(), names.begin(),
                       [](const Listed& listed) { return listed.record->name; });
        layouts = named(layouts, options.record);
        if (layouts.empty())
            return fail(exit_usage, unknown_name("record", options.record, names).message);
    }

    StandardOutput out;
    if (options.markdown) {
        print_markdown(out, layouts);
    } else if (options.json) {
        for (const Listed& listed : layouts) print_json(out, listed);
    } else if (options.record.empty()) {
        print_list(out, layouts);
    } else {
        draw(out, layouts);
    }
    return out.close(exit_done);
}

}  // namespace ibwire::tool
