// The lines of a text file, however it was saved.
#pragma once

#include <ibwire/core/error.hpp>
#include <ibwire/fabric/detail/scanner.hpp>

namespace ibwire::detail {

/// A place in the text, for messages.
struct TextPlace {
    std::size_t number = 0;
    std::size_t offset = 0;

    std::string prefix() const { return "line " + std::to_string(number) + ": "; }
    Error error(const std::string& message) const {
        return Error::malformed(prefix() + message, offset);
    }
};

inline Error not_text() {
    return Error::malformed("this is not UTF-8 text; is it UTF-16, or compressed?");
}

/// The lines that it gives out last as long as it and the text do.
class TextLines {
public:
    /// Calls `take(line, place)` for each line, until that gives an error.
    Result<> read(std::string_view text, auto&& take) {
        constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
        TextPlace place{1, text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0};
        while (place.offset < text.size()) {
            const std::string_view rest = text.substr(place.offset);
            const auto end = std::find_if(rest.begin(), rest.end(),
                                          [](char c) { return c == '\n' || c == '\r'; });
            const std::string_view line{rest.begin(), end};
            if (Result<> taken = take(as_printed(line, rewritten_), place); !taken) return taken;
            // A line ends with LF, CRLF or, as on the Macintosh, CR.
            const std::size_t ending = rest.substr(line.size()).starts_with("\r\n") ? 2 : 1;
            place = {place.number + 1, place.offset + line.size() + ending};
        }
        return success();
    }

private:
    std::deque<std::string> rewritten_;
};

}  // namespace ibwire::detail
