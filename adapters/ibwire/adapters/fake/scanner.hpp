// Taking one line of a topology file apart, from left to right.
#pragma once

#include <ibwire/core/digits.hpp>

namespace ibwire::fake {

/// Every call skips blanks first, so that it does not matter what became of the tabs, and consumes
/// nothing else unless it succeeds.
class Scanner {
public:
    explicit Scanner(std::string_view text) : rest_{text} {}

    std::string_view rest() {
        constexpr std::string_view no_break_space = "\xC2\xA0";
        while (!rest_.empty()) {
            if (rest_[0] == ' ' || rest_[0] == '\t') rest_.remove_prefix(1);
            else if (rest_.starts_with(no_break_space)) rest_.remove_prefix(no_break_space.size());
            else break;
        }
        return rest_;
    }

    bool take(std::string_view word) {
        const bool found = rest().starts_with(word);
        if (found) rest_.remove_prefix(word.size());
        return found;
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
        const std::string_view found = rest().substr(0, rest().find_first_of(" \t\xC2"));
        rest_.remove_prefix(found.empty() && !rest_.empty() ? 1 : found.size());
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

}  // namespace ibwire::fake
