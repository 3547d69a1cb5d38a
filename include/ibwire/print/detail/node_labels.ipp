#pragma once

#include <ibwire/print/detail/message_parts.hpp>
#include <ibwire/print/node_labels.hpp>

namespace ibwire {
namespace detail {

struct NodeNote {
    const NodeDirectory* names;
    bool json;

    void operator()(Output& out, RecordView record, const FieldInfo& field) const {
        if (may_name_node(field)) print(out, record, field);
    }

    [[gnu::noinline]] void print(Output& out, RecordView record, const FieldInfo& field) const {
        const NamedNode* const node = names->node_in(record, field);
        if (!json || node == nullptr) return print_node_name(out, node);
        print_json_string(out << ",\"" << field.name << node_name_suffix << "\":", node->name);
    }
};

}  // namespace detail

IBWIRE_INLINE void NodeLabels::print_end(Output& out, const Message& message, bool source,
                                         Style style) const {
    const NamedNode* const node = names_.end_of(message, source);
    if (style != Style::json || node == nullptr) print_node_name(out, node);
    else print_json_string(out << R"(,"name":)", node->name);
}

IBWIRE_INLINE void NodeLabels::print_fields(Output& out, RecordView record, const u64* mask,
                                            Style style, bool show_keys) const {
    using namespace detail;
    const NodeNote note{&names_, style == Style::json};
    const auto print = [&](auto printer) { printer.fields(record, mask, record_indent); };
    if (style == Style::json) print(RecordPrinter<Style::json, NodeNote>{out, show_keys, note});
    else if (style == Style::listing)
        print(RecordPrinter<Style::listing, NodeNote>{out, show_keys, note});
    else print(RecordPrinter<Style::summary, NodeNote>{out, show_keys, note});
}

}  // namespace ibwire
