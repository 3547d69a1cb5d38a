// Reading the messages of a capture file.
#pragma once

#include <ibwire/adapters/chunked_file.hpp>
#include <ibwire/capture/reader.hpp>

namespace ibwire {

/// Feeds a file to `reader`, which calls `deliver` for what it finds: a `CaptureReader`, or an
/// `InputReader` to take pasted hex as well. After each chunk, and while a pipe is silent,
/// `go_on(const ChunkedFile&)` is asked; if it says no, the reading ends there, without an error.
Result<> read_capture(const std::string& path, auto&& deliver, auto& reader, auto&& go_on) {
    Result<ChunkedFile> file = ChunkedFile::open(path);
    if (!file) return file.error();
    bool wanted = true;
    const auto is_wanted = [&] { return wanted = wanted && go_on(std::as_const(*file)); };
    do {
        const Result<ByteSpan> chunk = file->read(is_wanted);
        if (!wanted) break;
        if (!chunk || chunk->empty() || !reader.feed(*chunk, deliver)) {
            const Result<> whole = reader.finish(deliver);
            return chunk ? whole : chunk.error();
        }
    } while (is_wanted());
    return success();
}

/// The same for a file that others follow, as if they were one capture: frames are numbered on, and
/// a transfer may end in the next. Read the last with `read_capture`.
Result<> read_capture_part(const std::string& path, auto&& deliver, auto& reader, auto&& go_on) {
    struct Part {
        decltype(reader) whole;

        Result<> feed(ByteSpan chunk, MessageSink sink) { return whole.feed(chunk, sink); }
        Result<> finish(MessageSink sink) { return whole.end_file(sink); }
    } part{reader};
    return read_capture(path, deliver, part, go_on);
}

/// As `read_capture`, to the end of the file.
Result<> read_capture(const std::string& path, auto&& deliver, auto& reader) {
    return read_capture(path, deliver, reader, [](const ChunkedFile&) { return true; });
}

/// Calls `deliver(const Message&)` for each message of a pcap, pcapng or ERF file. An error comes
/// after every message before the damage. `ChunkedFile` says when the file may be compressed.
Result<> read_capture(const std::string& path, auto&& deliver) {
    CaptureReader reader;
    return read_capture(path, deliver, reader);
}

}  // namespace ibwire
