// The names of nodes, beside the LIDs, GUIDs, GIDs and routes of a message.
#pragma once

#include <ibwire/capture/node_directory.hpp>
#include <ibwire/print/message.hpp>

namespace ibwire {

/// Prints ` ("leaf0")`, or nothing for null.
inline void print_node_name(Output& out, const NamedNode* node) {
    if (node == nullptr) return;
    print_quoted(out << " (", node->name);
    out << ')';
}

/// For `MessageOptions::labels`. In JSON an address gains `name`, and a field such as `lid` is
/// followed by `lid_name`.
class NodeLabels final : public MessageLabels {
public:
    explicit NodeLabels(const NodeDirectory& names IBWIRE_LIFETIMEBOUND) : names_{names} {}

    void print_end(Output& out, const Message& message, bool source, Style style) const override;
    void print_field(Output& out, RecordView record, const FieldInfo& field,
                     Style style) const override;

private:
    const NodeDirectory& names_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/print/detail/node_labels.ipp>
#endif
