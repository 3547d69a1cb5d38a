// Any text as the JSON of messages.
#include "checks.hpp"

#include <ibwire/capture/json_reader.hpp>
#include <ibwire/capture/writer.hpp>
#include <ibwire/print/message.hpp>

using namespace ibwire;
using namespace ibwire::fuzz;

namespace {

struct Encoded {
    std::string json;  ///< Of the messages that decode without an error.
    std::string refusals;

    bool operator==(const Encoded&) const = default;
};

Encoded encode(std::string_view text, std::size_t chunk_size) {
    Encoded result;
    Output out;
    MessagePrinter printer{out, {Style::json, true}};
    u64 printed = 0;
    const auto take = [&](Message message) {
        std::vector<std::byte> file;
        require(bool{append_message(file, message)}, "each message fits a capture");
        message.frame = printed + 1;
        const Dissection seen{message};
        require(seen.mad().has_value(), "each message has its headers");
        if (seen.error().empty()) ++printed, printer.print(seen);
    };
    const auto refuse = [&](const Error& error) { result.refusals += error.message + '\n'; };
    JsonReader reader{refuse, {.show_keys = true}};
    in_chunks(std::as_bytes(std::span{text}), chunk_size,
              [&](ByteSpan chunk) { return bool{reader.feed(chunk, take)}; });
    if (const Result<> whole = reader.finish(take); !whole) refuse(whole.error());
    result.json = out.text();
    return result;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    constexpr std::size_t at_once = 1 << 20;
    const std::string text(data, data + size);
    const Encoded first = encode(text, at_once);
    require_harmless_text(first.refusals);
    if (text.find('\0') == std::string::npos)
        require(encode(text, 7) == first, "other chunks give the same messages");
    const Encoded second = encode(first.json, at_once);
    require(second.refusals.empty(), "what is decoded can be encoded");
    // The first may spell U+FFFD in either of two ways.
    require(encode(second.json, at_once) == second, "and then decodes the same");
    return 0;
}
