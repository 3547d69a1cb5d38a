#pragma once

#include <ibwire/fabric/detail/topology_reader.hpp>
#include <ibwire/fabric/parse.hpp>

namespace ibwire {

IBWIRE_INLINE Result<Topology> topology_from_text(std::string_view text) {
    if (text.size() > max_topology_bytes) {
        return Error::malformed("a topology is at most 256 MiB long");
    }
    detail::TopologyReader reader;
    detail::TextLines lines;  // The reader keeps views of them.
    const Result<> read =
        lines.read(text, [&](std::string_view line, const detail::TextPlace& place) {
            return reader.read(line, place);
        });
    if (!read) return read.error();
    if (!reader.is_empty()) return std::move(reader).finish();
    if (text.find('\0') != std::string_view::npos) return detail::not_text();
    return Error::malformed("no nodes were found; is this the output of ibnetdiscover?");
}

}  // namespace ibwire
