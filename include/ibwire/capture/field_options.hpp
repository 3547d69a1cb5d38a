// What a condition or a column may know of a message.
#pragma once

#include <ibwire/registry.hpp>

namespace ibwire {

class NodeDirectory;

/// What the fields that someone names are looked up in.
struct FieldOptions {
    bool show_keys = false;  ///< Whether keys may be compared and printed.
    /// For `source.name` and `destination.name`. It must outlive what is made with it.
    const NodeDirectory* names = nullptr;
    const Registry* known = &registry;  ///< The same that the messages are dissected with.
};

}  // namespace ibwire
