// The ports and blocks that an attribute's modifier names.
#pragma once

#include <ibwire/mad/attribute.hpp>

namespace ibwire {

/// What a modifier holds, by its attribute's `Usage`.
struct ModifierParts {
    std::optional<u32> input_port = std::nullopt;  ///< Where there are two; `port` is the output.
    std::optional<u32> port = std::nullopt;
    std::optional<u32> block = std::nullopt;
    u32 rest = 0;  ///< The bits that are none of these.
};

/// Takes `modifier` apart. `attribute` is null if it is unknown.
constexpr ModifierParts modifier_parts(const AttributeInfo* attribute, u32 modifier) {
    const u32 high = modifier >> 16, low = modifier & 0xFFFF;
    switch (attribute != nullptr ? attribute->usage.modifier : Modifier::other) {
    case Modifier::port: return {.port = low & 0xFF, .rest = modifier & ~u32{0xFF}};
    case Modifier::block: return {.block = low, .rest = modifier - low};
    case Modifier::port_and_block: return {.port = high, .block = low};
    case Modifier::block_and_port: return {.port = low, .block = high};
    case Modifier::two_ports: return {low >> 8, low & 0xFF, std::nullopt, modifier - low};
    default: return {.rest = modifier};
    }
}

}  // namespace ibwire
