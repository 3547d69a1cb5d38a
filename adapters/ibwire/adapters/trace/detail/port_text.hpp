// A port as one line of text, which a trace holds as the description of its interface.
#pragma once

#include <ibwire/client/transport.hpp>
#include <ibwire/print/parse.hpp>

namespace ibwire::detail {

inline constexpr std::string_view port_text_mark = "ibwire port:";

/// Whether a port's text is that of a trace of version 0.1, which names no format.
inline bool is_first_format(std::string_view text) {
    return text.starts_with(port_text_mark) && text.find(" format=") == std::string_view::npos;
}

inline std::string port_text(const Port& port) {
    std::string text{port_text_mark};
    const auto add = [&](std::string_view name, const std::string& value) {
        text.append(" ").append(name).append("=").append(value);
    };
    add("format", "2");
    add("lid", to_string(port.lid));
    add("lmc", std::to_string(port.lmc));
    add("number", std::to_string(port.number));
    add("guid", to_string(port.guid));
    add("node_guid", to_string(port.node_guid));
    add("prefix", to_hex(port.prefix, 16));
    add("base_version", to_hex(static_cast<u8>(port.dialect), 2));
    add("sm_lid", to_string(port.sm_lid));
    add("sm_sl", std::to_string(port.sm_sl));
    if (port.sm_gid) add("sm_gid", to_string(*port.sm_gid));
    // A table is mostly unused entries, and those at its end say nothing.
    std::size_t used = port.p_keys.size();
    while (used > 1 && port.p_keys[used - 1] == PKey{}) --used;
    for (const PKey key : std::span{port.p_keys}.first(used)) add("p_key", to_string(key));
    return text;
}

/// 0xC000 and above is never a port's own LID on InfiniBand.
inline AnyLid lid_in(std::string_view text) { return AnyLid::parse(text).value_or(AnyLid{}); }

/// Nothing for another program's description. Names that a later version may add are skipped.
inline std::optional<Port> parse_port_text(std::string_view text) {
    if (!text.starts_with(port_text_mark)) return std::nullopt;
    Port port;
    port.p_keys.clear();
    for (const std::string_view word : split(text, " ")) {
        const std::string_view name = word.substr(0, word.find('='));
        const std::string_view value = word.substr(word.find('=') + 1);
        const u64 number = parse_number(value).value_or(0);
        if (name == "lid") port.lid = lid_in(value);
        else if (name == "lmc") port.lmc = number & 7;
        else if (name == "number") port.number = static_cast<u8>(number);
        else if (name == "guid") port.guid = Guid{number};
        else if (name == "node_guid") port.node_guid = Guid{number};
        else if (name == "prefix") port.prefix = number;
        else if (name == "base_version") port.dialect = Dialect{static_cast<u8>(number)};
        else if (name == "sm_lid") port.sm_lid = lid_in(value);
        else if (name == "sm_sl") port.sm_sl = number & 15;
        else if (name == "sm_gid") port.sm_gid = Gid::parse(value);
        else if (name == "p_key") port.p_keys.emplace_back(static_cast<u16>(number));
    }
    return port;
}

}  // namespace ibwire::detail
