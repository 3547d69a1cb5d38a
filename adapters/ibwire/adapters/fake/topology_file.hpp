// Reading a topology from a file.
#pragma once

#include <ibwire/adapters/capture_file.hpp>
#include <ibwire/adapters/fake/topology.hpp>

namespace ibwire::fake {

/// The path "-" is standard input. An error's message starts with the path.
inline Result<Fabric> read_topology(const std::string& path) {
    Result<ChunkedFile> file = ChunkedFile::open(path);
    if (!file) return file.error();
    std::string text;
    while (text.size() <= max_topology_bytes) {
        const Result<ByteSpan> chunk = file->read();
        if (!chunk) return chunk.error();
        if (chunk->empty()) break;
        text.append(reinterpret_cast<const char*>(chunk->data()), chunk->size());
    }
    Result<Fabric> fabric = parse_topology(text);
    if (!fabric) fabric.error().message.insert(0, path + ": ");
    return fabric;
}

}  // namespace ibwire::fake
