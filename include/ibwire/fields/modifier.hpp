// The ports and blocks that an attribute's modifier names.
#pragma once

#include <ibwire/mad/attribute.hpp>

namespace ibwire {

/// What a modifier holds, by the `Modifier` in its attribute's `Usage`.
struct ModifierParts {
    std::optional<u32> input_port = std::nullopt;  ///< Where there are two; `port` is the output.
    std::optional<u32> port = std::nullopt;
    std::optional<u32> block = std::nullopt;
    std::optional<u32> position = std::nullopt;
    std::optional<u32> address = std::nullopt;
    std::optional<u32> length = std::nullopt;  ///< In bytes: one more than is on the wire.
    std::optional<u32> count = std::nullopt;
    u32 rest = 0;  ///< The bits that are none of these.
};

namespace detail {

/// Calls `visit(name, part, bits, least)` for each part. Its least value is zero on the wire.
constexpr void for_each_part(auto& parts, const Modifier& form, auto visit) {
    visit("input_port", parts.input_port, form.input_port_bits, 0U);
    visit("port", parts.port, form.port_bits, 0U);
    visit("block", parts.block, form.block_bits, 0U);
    visit("position", parts.position, form.position_bits, 0U);
    visit("address", parts.address, form.address_bits, 0U);
    visit("length", parts.length, form.length_bits, 1U);
    visit("count", parts.count, form.count_bits, 0U);
}

}  // namespace detail

/// Takes `modifier` apart. `attribute` is null if it is unknown.
constexpr ModifierParts modifier_parts(const AttributeInfo* attribute, u32 modifier) {
    ModifierParts parts{.rest = modifier};
    if (attribute == nullptr) return parts;
    const auto take = [&](const auto& /*name*/, std::optional<u32>& part, u32 bits, u32 least) {
        if (bits != 0) part = std::optional{Modifier::read(modifier, bits) + least};
        parts.rest &= ~bits;
    };
    detail::for_each_part(parts, attribute->usage.modifier, take);
    return parts;
}

/// The reverse. Nothing if a part is too large for its bits, or the attribute has no such part.
constexpr std::optional<u32> modifier_of(const AttributeInfo& attribute,
                                         const ModifierParts& parts) {
    u32 modifier = parts.rest;
    bool fits = true;
    const auto put = [&](const auto& /*name*/, std::optional<u32> part, u32 bits, u32 least) {
        if (!part) return;
        fits = fits && bits != 0 && *part - least <= Modifier::read(bits, bits);
        modifier |= (*part - least) * (bits & (0 - bits));
    };
    detail::for_each_part(parts, attribute.usage.modifier, put);
    return fits ? std::optional{modifier} : std::nullopt;
}

/// `modifier`, with what its attribute cannot do without: a count of `count` if it has none, and
/// the block of a variant.
constexpr u32 completed_modifier(const AttributeInfo& attribute, u32 modifier, u8 count = 1) {
    const Usage& usage = attribute.usage;
    const auto fill = [&modifier](u32 bits, u32 number) {
        if ((modifier & bits) == 0) modifier |= number * (bits & (0 - bits));
    };
    fill(usage.modifier.count_bits, count);
    fill(usage.modifier.block_bits, usage.only_block.value_or(0));
    return modifier;
}

}  // namespace ibwire
