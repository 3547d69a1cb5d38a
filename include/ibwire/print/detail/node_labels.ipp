#pragma once

#include <ibwire/print/node_labels.hpp>

namespace ibwire {

IBWIRE_INLINE void NodeLabels::print_end(Output& out, const Message& message, bool source,
                                         Style style) const {
    const NamedNode* const node = names_.end_of(message, source);
    if (style != Style::json || node == nullptr) print_node_name(out, node);
    else print_json_string(out << R"(,"name":)", node->name);
}

IBWIRE_INLINE void NodeLabels::print_field(Output& out, RecordView record, const FieldInfo& field,
                                           Style style) const {
    const NamedNode* const node = names_.node_in(record, field);
    if (style != Style::json || node == nullptr) print_node_name(out, node);
    else print_json_string(out << ",\"" << field.name << node_name_suffix << "\":", node->name);
}

}  // namespace ibwire
