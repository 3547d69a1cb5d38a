// Pasted hex and raw MADs.
#include "checks.hpp"

#include <ibwire/paste/pasted.hpp>
#include <ibwire/paste/reader.hpp>
#include <ibwire/print/output.hpp>

using namespace ibwire;
using namespace ibwire::fuzz;

namespace {

struct Reading {
    std::vector<std::vector<std::byte>> messages;
    std::string complaints;

    bool operator==(const Reading&) const = default;
};

Reading read(ByteSpan text, std::size_t chunk_size) {
    Reading found;
    PasteReader reader{[&](const Error& error) { found.complaints += error.message + '\n'; }};
    const auto keep = [&](const Message& message) {
        found.messages.emplace_back(message.bytes.begin(), message.bytes.end());
    };
    in_chunks(text, chunk_size, [&](ByteSpan chunk) { return bool{reader.feed(chunk, keep)}; });
    if (const Result<> whole = reader.finish(keep); !whole)
        found.complaints += whole.error().message;
    require_harmless_text(found.complaints);
    return found;
}

/// Any bytes at all, dumped with offsets, are read back as they are.
void require_a_dump_to_read_back(ByteSpan bytes) {
    Output dump;
    for (std::size_t at = 0; at < bytes.size(); at += 16) {
        const ByteSpan row = bytes.subspan(at, std::min<std::size_t>(16, bytes.size() - at));
        dump << to_hex(at, 8).substr(2) << ": " << row << "  ";
        for (const std::byte byte : row)
            dump << (byte >= std::byte{' '} && byte <= std::byte{'~'} ? static_cast<char>(byte)
                                                                      : '.');
        dump << '\n';
    }
    std::vector<std::byte> back;
    const auto keep = [&](const HexBlock& block) { back = block.bytes; };
    HexReader reader{ends_pasted_mad};
    require(reader.feed(dump.text(), keep) && reader.finish(keep) &&
                std::ranges::equal(back, bytes),
            dump.text());
}

void read_as_records(ByteSpan text) {
    const Registry::Entry as = registry.entries()[text.size() % registry.entries().size()];
    const auto check = [&](const HexBlock& block) {
        const Result<RawTable> records = pasted_records(block, as);
        require(!records || records->size() * as.record->size <= block.bytes.size(),
                "records fit their block");
    };
    BlockReader reader{
        [&](ByteSpan so_far, ByteSpan) { return fits_as_records(so_far.size(), as); }};
    if (reader.feed(text, check)) static_cast<void>(reader.finish(check));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const ByteSpan text = bytes_of(data, size);
    require(read(text, size + 1) == read(text, 1 + size % 97), "chunks do not matter");
    require_a_dump_to_read_back(text.first(std::min<std::size_t>(size, 40)));
    read_as_records(text);
    return 0;
}
