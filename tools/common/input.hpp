// The bytes of a file or of standard input, gunzipped if need be.
#pragma once

#include <ibwire/capture/reader.hpp>

#include <functional>

namespace ibwire::tool {

struct Chunk {
    ByteSpan bytes;
    /// How much of the file has been read, from 0 to 1. Nothing for a pipe, which may be live.
    std::optional<double> progress;
};

/// Calls `take` for each chunk until it returns false. The path "-" is standard input. An error is
/// of kind `transport` if the file cannot be read, and `malformed` if its compression is damaged.
Result<> read_chunks(const std::string& path, const std::function<bool(const Chunk&)>& take);

/// As `read_capture`, but for a capture that may be gzipped.
Result<> read_messages(const std::string& path, CaptureReader& reader,
                       const std::function<void(const Message&)>& deliver);

}  // namespace ibwire::tool
