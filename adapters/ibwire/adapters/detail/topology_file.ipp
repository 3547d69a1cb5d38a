#pragma once

#include <ibwire/adapters/chunked_file.hpp>
#include <ibwire/adapters/topology_file.hpp>
#include <ibwire/capture/frame_reader.hpp>
#include <ibwire/core/escape.hpp>

namespace ibwire {
namespace detail {

inline Result<std::string> read_text(const std::string& path) {
    Result<ChunkedFile> file = ChunkedFile::open(path);
    if (!file) return file.error();
    std::string text;
    while (text.size() <= max_topology_bytes) {
        const Result<ByteSpan> chunk = file->read();
        if (!chunk) return chunk.error();
        if (chunk->empty()) return text;
        text.append(reinterpret_cast<const char*>(chunk->data()), chunk->size());
    }
    return Error::malformed(printable(path) + ": a topology or a name map is at most 256 MiB long");
}

template <class T>
Result<T> parse_file(const std::string& path, Result<T> (*parse)(std::string_view)) {
    const Result<std::string> text = read_text(path);
    if (!text) return text.error();
    Result<T> parsed = parse(*text);
    if (!parsed && is_capture(std::as_bytes(std::span{*text})))
        parsed = Error::malformed("this is a capture, not a text file");
    if (!parsed) parsed.error().message.insert(0, printable(path) + ": ");
    return parsed;
}

}  // namespace detail

IBWIRE_INLINE Result<Topology> load_topology(const std::string& path) {
    return detail::parse_file(path, topology_from_text);
}

IBWIRE_INLINE Result<NodeNames> load_node_names(const std::string& path) {
    return detail::parse_file(path, NodeNames::parse);
}

}  // namespace ibwire
