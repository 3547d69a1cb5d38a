// What may be printed beside the addresses and the fields of a message.
#pragma once

#include <ibwire/fields/record_view.hpp>
#include <ibwire/print/output.hpp>
#include <ibwire/print/style.hpp>

namespace ibwire {

struct Message;

/// Adds the names of nodes to what a `MessagePrinter` prints: see `NodeLabels`. As an interface, it
/// costs nothing to compile for a program that has no names.
class MessageLabels {
public:
    virtual ~MessageLabels() = default;

    /// Follows the source's address, or the destination's.
    virtual void print_end(Output& out, const Message& message, bool source, Style style) const = 0;

    /// Follows the value of a field of one of the message's records. It must depend on that value
    /// alone, since a printer may use the text again.
    virtual void print_field(Output& out, RecordView record, const FieldInfo& field,
                             Style style) const = 0;
};

}  // namespace ibwire
