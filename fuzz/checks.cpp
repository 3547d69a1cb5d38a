#include "checks.hpp"

#include <nlohmann/json.hpp>

#include <iostream>

namespace ibwire::fuzz {

void require(bool holds, std::string_view what) {
    if (holds) return;
    std::cerr << "failed: " << what << '\n';
    std::abort();
}

void require_json_lines(std::string_view text) {
    require_harmless_text(text);
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        require(nlohmann::json::accept(line), line);
        text.remove_prefix(std::min(text.size(), line.size() + 1));
    }
}

void require_harmless_text(std::string_view text) {
    bool ascii = true;
    unsigned char previous = 0;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        const bool c1_control = previous == 0xC2 && byte < 0xA0;
        require((byte >= ' ' || byte == '\n') && byte != 0x7F && !c1_control,
                "no control characters");
        ascii = ascii && byte < 0x80;
        previous = byte;
    }
    if (!ascii) static_cast<void>(nlohmann::json(text).dump());  // Throws on invalid UTF-8.
}

}  // namespace ibwire::fuzz
