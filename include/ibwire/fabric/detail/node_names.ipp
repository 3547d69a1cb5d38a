#pragma once

#include <ibwire/core/escape.hpp>
#include <ibwire/fabric/detail/lines.hpp>
#include <ibwire/fabric/node_names.hpp>

namespace ibwire {
namespace detail {

/// Nothing if a quote is left open.
inline std::optional<std::string_view> read_mapped_name(Scanner in) {
    if (in.rest().starts_with('"')) return in.quoted();
    const std::string_view bare = in.rest().substr(0, in.rest().find('#'));
    return bare.substr(0, bare.find_last_not_of(" \t") + 1);
}

}  // namespace detail

IBWIRE_INLINE Result<NodeNames> NodeNames::parse(std::string_view text) {
    if (text.find('\0') != std::string_view::npos) return detail::not_text();
    NodeNames map;
    const auto read = [&](std::string_view line, const detail::TextPlace& place) -> Result<> {
        detail::Scanner in{line};
        if (in.rest().empty() || in.take("#")) return success();
        const std::string_view word = in.rest().substr(0, in.rest().find_first_of(" \t\"#"));
        const std::optional<Guid> guid = Guid::parse(word);
        if (!guid) return place.error(in_quotes(word) + " is no GUID; a comment starts with #");
        in.take(word);
        const std::optional<std::string_view> name = detail::read_mapped_name(in);
        if (!name) return place.error("the name has no closing quote");
        if (!name->empty()) map.names_.try_emplace(*guid, *name);
        return success();
    };
    if (const Result<> whole = detail::TextLines{}.read(text, read); !whole) return whole.error();
    return map;
}

IBWIRE_INLINE const std::string* NodeNames::find(Guid node) const {
    const auto found = names_.find(node);
    return found != names_.end() ? &found->second : nullptr;
}

IBWIRE_INLINE void NodeNames::apply(Topology& topology) const {
    for (const Node& node : topology.nodes()) {
        if (const std::string* name = find(node.guid)) topology.rename(node, *name);
    }
}

}  // namespace ibwire
