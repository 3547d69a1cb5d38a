// Taking one line of a topology file apart, from left to right.
#pragma once

#include <ibwire/core/digits.hpp>

#include <algorithm>
#include <deque>

namespace ibwire::detail {

/// `line` as the tool printed it, before a terminal coloured it or an editor set its spaces and
/// punctuation. A result that differs is kept in `store`.
inline std::string_view as_printed(std::string_view line, std::deque<std::string>& store) {
    const auto is_added = [](char c) { return c == '\x1B' || static_cast<u8>(c) >= 0x80; };
    if (std::none_of(line.begin(), line.end(), is_added)) return line;

    constexpr std::pair<std::string_view, char> typeset[] = {
        {"\u00A0", ' '}, {"\u2018", '\''}, {"\u2019", '\''}, {"\u201C", '"'},
        {"\u201D", '"'}, {"\u2013", '-'},  {"\u2014", '-'}};
    // Where the plain quotes are still there, curly ones and dashes are part of a name.
    const bool has_plain_quotes = line.find_first_of("'\"") != std::string_view::npos;
    const auto undone = std::span{typeset}.first(has_plain_quotes ? 1 : std::size(typeset));
    std::string& plain = store.emplace_back();
    while (!line.empty()) {
        const std::size_t colour_end =
            line.starts_with("\x1B[") ? line.find_first_not_of("0123456789;", 2) : line.size();
        if (colour_end < line.size() && (line[colour_end] == 'm' || line[colour_end] == 'K')) {
            line.remove_prefix(colour_end + 1);
            continue;
        }
        const auto found = std::find_if(undone.begin(), undone.end(), [&](const auto& pair) {
            return line.starts_with(pair.first);
        });
        plain += found != undone.end() ? found->second : line.front();
        line.remove_prefix(found != undone.end() ? found->first.size() : 1);
    }
    return plain;
}

/// Every call skips blanks first, so that it does not matter what became of the tabs, and consumes
/// nothing else unless it succeeds.
class Scanner {
public:
    explicit Scanner(std::string_view text) : rest_{text} {}

    std::string_view rest() {
        while (!rest_.empty() && (rest_[0] == ' ' || rest_[0] == '\t')) rest_.remove_prefix(1);
        return rest_;
    }

    bool take(std::string_view word) {
        rest();
        return take_prefix(rest_, word);
    }

    /// Hexadecimal may start with `0x`. A number too large for 64 bits is none.
    std::optional<u64> number(int base = 10) {
        std::string_view digits = rest();
        if (base == 16 && digits.starts_with("0x")) digits.remove_prefix(2);
        u64 value = 0;
        const auto [end, error] =
            std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
        if (error != std::errc{}) return std::nullopt;
        rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
        return value;
    }

    /// A number with text on either side of it: `[12]`, `(2c903)`, `lid 7`.
    std::optional<u64> number(std::string_view before, std::string_view after = {}, int base = 10) {
        Scanner ahead = *this;
        const auto value = ahead.take(before) ? ahead.number(base) : std::nullopt;
        if (!value || !ahead.take(after)) return std::nullopt;
        *this = ahead;
        return value;
    }

    /// Up to the next blank.
    std::string_view word() {
        const std::string_view found = rest().substr(0, rest().find_first_of(" \t"));
        rest_.remove_prefix(found.size());
        return found;
    }

    /// Text between two `quote`s: the next, or with `greedy` the line's last.
    std::optional<std::string_view> quoted(char quote = '"', bool greedy = false) {
        if (!rest().starts_with(quote)) return std::nullopt;
        const std::size_t end = greedy ? rest_.rfind(quote) : rest_.find(quote, 1);
        if (end == 0 || end == std::string_view::npos) return std::nullopt;
        const std::string_view text = rest_.substr(1, end - 1);
        rest_.remove_prefix(end + 1);
        return text;
    }

private:
    std::string_view rest_;
};

}  // namespace ibwire::detail
