// Capture files and every framing in them.
#include "transcript.hpp"

#include <ibwire/capture/reader.hpp>

using namespace ibwire;
using namespace ibwire::fuzz;

namespace {

std::string decoded(ByteSpan file, std::size_t chunk_size) {
    CaptureReader reader;
    Transcript transcript;
    const auto see_data = [&](const Message& packet) { transcript.see_data(packet); };
    reader.watch_data(see_data);
    in_chunks(file, chunk_size, [&](ByteSpan chunk) {
        // An allocation of its own, so that the sanitizer sees a view that outlives it.
        return bool{reader.feed(std::vector(chunk.begin(), chunk.end()), transcript)};
    });
    const Result<> whole = reader.finish(transcript);
    require(whole || whole.error().offset <= file.size(), "damage lies inside the file");
    return transcript.finish() + to_string(reader.counts()) +
           std::string{reader.interface_description()} + (whole ? "" : whole.error().message);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const ByteSpan file = bytes_of(data, size);
    require(decoded(file, size + 1) == decoded(file, 1 + size % 97), "chunks do not matter");
    return 0;
}
