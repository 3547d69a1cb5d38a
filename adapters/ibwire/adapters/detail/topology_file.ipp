#pragma once

#include <ibwire/adapters/capture_file.hpp>
#include <ibwire/adapters/topology_file.hpp>

namespace ibwire {
namespace detail {

/// Stops as soon as it has more than `limit` bytes.
inline Result<std::string> read_text(const std::string& path, std::size_t limit) {
    Result<ChunkedFile> file = ChunkedFile::open(path);
    if (!file) return file.error();
    std::string text;
    while (text.size() <= limit) {
        const Result<ByteSpan> chunk = file->read();
        if (!chunk) return chunk.error();
        if (chunk->empty()) break;
        text.append(reinterpret_cast<const char*>(chunk->data()), chunk->size());
    }
    return text;
}

}  // namespace detail

IBWIRE_INLINE Result<Topology> load_topology(const std::string& path) {
    const Result<std::string> text = detail::read_text(path, max_topology_bytes);
    if (!text) return text.error();
    Result<Topology> topology = topology_from_text(*text);
    if (!topology) topology.error().message.insert(0, path + ": ");
    return topology;
}

}  // namespace ibwire
