#pragma once

#include <ibwire/fabric/detail/topology_reader.hpp>
#include <ibwire/fabric/parse.hpp>

namespace ibwire {

IBWIRE_INLINE Result<Topology> topology_from_text(std::string_view text) {
    if (text.size() > max_topology_bytes) {
        return Error::malformed("a topology is at most 256 MiB long");
    }
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    detail::TopologyReader reader;
    std::deque<std::string> rewritten;  // The reader keeps views of lines.
    detail::TextPlace line{1, text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0};
    while (line.offset < text.size()) {
        const std::string_view rest = text.substr(line.offset);
        const auto end =
            std::find_if(rest.begin(), rest.end(), [](char c) { return c == '\n' || c == '\r'; });
        const std::string_view content{rest.begin(), end};
        if (Result<> read = reader.read(detail::as_printed(content, rewritten), line); !read)
            return read.error();
        // A line ends with LF, CRLF or, as on the Macintosh, CR.
        const std::size_t ending = rest.substr(content.size()).starts_with("\r\n") ? 2 : 1;
        line = {line.number + 1, line.offset + content.size() + ending};
    }
    if (!reader.is_empty()) return std::move(reader).finish();
    const bool is_text = text.find('\0') == std::string_view::npos;
    return Error::malformed(is_text ? "no nodes were found; is this the output of ibnetdiscover?"
                                    : "this is not UTF-8 text; is it UTF-16, or compressed?");
}

}  // namespace ibwire
