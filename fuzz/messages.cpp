// Whole messages: dissection, each printer, the hiding of keys, and the capture writer.
#include "checks.hpp"

#include <ibwire/capture/reader.hpp>
#include <ibwire/capture/writer.hpp>
#include <ibwire/fields/keys.hpp>
#include <ibwire/mad/rmpp_linux.hpp>
#include <ibwire/print/message.hpp>

using namespace ibwire;
using namespace ibwire::fuzz;

namespace {

Message sent(ByteSpan bytes) { return {1, 1, {Lid{1}}, {Lid{2}}, bytes, {}}; }

std::string printed(ByteSpan bytes, MessageOptions options) {
    Output out;
    MessagePrinter{out, options}.print(sent(bytes));
    return std::string{out.text()};
}

void require_to_survive_a_capture(ByteSpan bytes) {
    const auto mad = Mad::over(bytes);
    std::vector<std::byte> file;
    append_capture_header(file);
    if (!mad || !append_message(file, sent(bytes))) return;
    const bool is_control =
        mad->rmpp() && mad->rmpp()->get(&RmppHeader::rmpp_type) > RmppType::data;

    int messages = 0;
    const auto compare = [&](const Message& read) {
        ++messages;
        if (is_control) return;
        const ByteSpan payload = Mad::over(read.bytes)->payload();
        require(read.error.empty(), read.error);
        require(payload.size() >= mad->payload().size() &&
                    std::ranges::equal(payload.first(mad->payload().size()), mad->payload()),
                "the payload is read as it was written");
    };
    CaptureReader reader;
    require(reader.feed(file, compare) && reader.finish(compare), "our own capture is whole");
    require(messages == 1 || is_control, "one message stays one");
}

void require_to_survive_linux(ByteSpan bytes) {
    std::vector<std::byte> there;
    std::vector<std::byte> back;
    require(std::ranges::equal(from_linux_form(to_linux_form(bytes, there), back), bytes),
            "Linux's form of a transfer loses nothing");
    require(from_linux_form(bytes, back).size() <= bytes.size(), "no bytes are made up");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const ByteSpan bytes = bytes_of(data, size);
    require(bool{Mad::parse(bytes)} == Mad::over(bytes).has_value(), "both ways to read agree");
    require_json_lines(printed(bytes, {Style::json, true}));
    require_harmless_text(printed(bytes, {Style::listing, true}));
    const std::string summary = printed(bytes, {Style::summary});
    require_harmless_text(summary);
    require(summary.find('\n') == summary.size() - 1, "a summary is one line");

    // The printer and the recorder each know where keys lie, and neither may miss one.
    std::vector<std::byte> blanked(bytes.begin(), bytes.end());
    hide_keys(blanked);
    const Message message = sent(bytes);
    // Where it cannot tell, the recorder blanks the whole payload.
    const auto is_blank = [](ByteSpan data) {
        return std::ranges::count(data, std::byte{}) == std::ssize(data);
    };
    if (Dissection{message}.error().empty() &&
        (Dissection{message}.records().empty() || !is_blank(Mad::over(blanked)->payload()))) {
        require(printed(blanked, {Style::json}) == printed(bytes, {Style::json}),
                "no key is printed");
    }
    require_to_survive_a_capture(bytes);
    require_to_survive_linux(bytes);
    return 0;
}
