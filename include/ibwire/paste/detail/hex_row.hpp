// One line of pasted text: a row of some hex dump, or something else.
#pragma once

#include <ibwire/core/digits.hpp>
#include <ibwire/paste/detail/literal.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

namespace ibwire::detail {

/// Parses a line that is in lower case, with no quoting, and with spaces for all its blanks.
class HexRow {
public:
    enum class Kind : u8 {
        prose,   ///< A log line, or a blank one.
        bytes,   ///< `digits`, perhaps at an `offset`.
        repeat,  ///< `*`: the row before goes on up to the next offset.
        odd,     ///< Hex that cannot be read safely: see `problem`.
        stray,   ///< The same, after other text, and so no part of the dump before it.
    };

    Kind kind = Kind::prose;
    std::optional<u64> offset;
    std::string digits;
    std::string_view problem;
    bool opens_block = false;  ///< It has the brace of a C array, or a label before its bytes.

    /// `original` is the line as it was, since letter case and blanks count in a string literal.
    void parse(std::string_view line, std::string_view original) {
        kind = Kind::prose;
        offset.reset();
        digits.clear();
        opens_block = false;
        if (line == "*") kind = Kind::repeat;
        if (kind == Kind::repeat || as_offset_row(line) || as_literal(original)) return;
        opens_block = line.find('{') != std::string_view::npos;
        if (!as_c_row(line)) as_plain_row(line);
        if (kind == Kind::prose) as_labelled_row(line);
    }

    /// Fills `bytes` from the first of the digits.
    void decode(MutableByteSpan bytes) const {
        const char* const pairs = digits.data();
        for (std::size_t i = 0; i < bytes.size(); ++i)
            bytes[i] = static_cast<std::byte>(byte_of(pairs + 2 * i));
    }

private:
    /// By a table, since digits and letters come in no order that a branch could learn.
    static bool is_digit(char c) {
        static constexpr auto table = [] {
            std::array<bool, 256> all{};
            for (const char digit : std::string_view{"0123456789abcdef"})
                all[static_cast<u8>(digit)] = true;
            return all;
        }();
        return table[static_cast<u8>(c)];
    }

    static u8 value_of(char digit) { return static_cast<u8>((digit & 15) + (digit > '9' ? 9 : 0)); }
    static u8 byte_of(const char* pair) {
        return static_cast<u8>(value_of(pair[0]) << 4 | value_of(pair[1]));
    }

    /// As a tidied text column shows the byte of two digits.
    static char character_of(const char* pair) {
        const u8 byte = byte_of(pair);
        if (byte < ' ' || byte > '~') return '.';
        return static_cast<char>(byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte);
    }

    static constexpr std::size_t widest_dump = 256;  // Bytes in a row: the most that xxd allows.

    static bool is_hex(std::string_view word) {
        return !word.empty() && std::all_of(word.begin(), word.end(), is_digit);
    }

    static void skip_spaces(std::string_view& text) {
        while (text.starts_with(' ')) text.remove_prefix(1);
    }

    /// Removes the next word from `text`. Words are too short for `find_first_of` to pay.
    static std::string_view next_word(std::string_view& text, std::string_view separators = " ") {
        const auto separates = [separators](char c) {
            return !is_digit(c) &&
                   std::find(separators.begin(), separators.end(), c) != separators.end();
        };
        std::size_t start = 0;
        while (start < text.size() && separates(text[start])) ++start;
        std::size_t end = start;
        while (end < text.size() && !separates(text[end])) ++end;
        const std::string_view word{text.data() + start, end - start};
        text.remove_prefix(end);
        return word;
    }

    /// How many digits `text` starts with.
    static std::size_t count_hex(std::string_view text) {
        std::size_t size = 0;
        while (size < text.size() && is_digit(text[size])) ++size;
        return size;
    }

    /// The size of the first word of `text`, or zero if that is not hex.
    static std::size_t hex_word_size(std::string_view text) {
        const std::size_t size = count_hex(text);
        return size == text.size() || text[size] == ' ' ? size : 0;
    }

    bool refuse(std::string_view why) {
        kind = Kind::odd;
        problem = why;
        return true;
    }

    /// xxd, hexdump -C, od -t x1, Wireshark. Without a colon, an offset is wider than the groups.
    bool as_offset_row(std::string_view rest) {
        const bool prefixed = rest.starts_with("0x");  // tcpdump.
        if (prefixed) rest.remove_prefix(2);
        const std::string_view first = rest.substr(0, count_hex(rest));
        rest.remove_prefix(first.size());
        const bool colon = rest.starts_with(": ");
        const bool is_set_off = colon || (!prefixed && rest.starts_with(' '));
        if (first.size() < 4 || first.size() > 8 || !is_set_off) return false;
        rest.remove_prefix(1);
        skip_spaces(rest);

        const std::string_view group = rest.substr(0, hex_word_size(rest));
        if (group.empty() || group.size() % 2 != 0) return false;
        if (!colon && first.size() == 7 && group.size() == 4) {
            return refuse("hexdump and od swap the bytes of each word: use hexdump -C");
        }
        // The last row of a dump in groups of four digits can be "0001 02".
        if (!colon && (group.size() != 2 || (first.size() == 4 && first.back() != '0') ||
                       (first.size() == 4 && rest == group))) {
            return false;
        }

        offset = std::accumulate(first.begin(), first.end(), u64{0},
                                 [](u64 high, char digit) { return high << 4 | value_of(digit); });
        kind = Kind::bytes;
        if (take_groups(rest, group.size())) return true;
        return refuse("the text beside the hex does not match it: were digits changed or lost?");
    }

    /// Takes groups of at most `widest` digits. False if more than a text column follows them.
    bool take_groups(std::string_view rest, std::size_t widest) {
        const char opening = character_of(&rest.front());  // It starts with a group.
        const auto may_be_text = [opening](char c) { return c == opening || opening == ' '; };
        for (; !rest.empty(); skip_spaces(rest)) {
            const std::size_t size = hex_word_size(rest);
            const bool is_group =
                size != 0 && size % 2 == 0 && size <= widest && digits.size() < 2 * widest_dump;
            // The text column may look like more hex, so it is known by what it should say.
            if ((!is_group || may_be_text(rest[0])) && is_text_column(rest)) return true;
            if (!is_group) return false;
            for (const char digit : rest.substr(0, size)) digits.push_back(digit);
            rest.remove_prefix(size);
            if (widest == 2 && opening != ' ') take_single_bytes(rest, opening);
        }
        return true;
    }

    /// A short cut through " 01 03 02", the usual row, up to any `opening` of its text column.
    void take_single_bytes(std::string_view& text, char opening) {
        std::array<char, 2 * widest_dump> taken;
        const std::size_t most =
            std::min(text.size() / 3, widest_dump - std::min(widest_dump, digits.size() / 2));
        std::size_t count = 0;
        const char* at = text.data();
        for (;
             count < most && at[0] == ' ' && at[1] != opening && is_digit(at[1]) && is_digit(at[2]);
             ++count, at += 3)
            std::memcpy(&taken[2 * count], at + 1, 2);
        if (count > 0 && 3 * count < text.size() && *at != ' ') --count;  // A longer word.
        digits.append(taken.data(), 2 * count);
        text.remove_prefix(3 * count);
    }

    /// Blanks do not count, since mail changes them, nor does the frame that some tools draw.
    bool is_text_column(std::string_view column) const {
        if (spells_the_bytes(column)) return true;
        const bool framed =
            column.size() >= 2 && ((column.front() == '|' && column.back() == '|') ||
                                   (column.front() == '>' && column.back() == '<'));
        return framed && spells_the_bytes(column.substr(1, column.size() - 2));
    }

    bool spells_the_bytes(std::string_view column) const {
        // tcpdump shows a space as a dot.
        return spells_the_bytes(column, ' ') || spells_the_bytes(column, '.');
    }

    bool spells_the_bytes(std::string_view column, char space) const {
        for (std::size_t at = 0; at < digits.size(); at += 2) {
            char shown = character_of(&digits[at]);
            if (shown == ' ') shown = space;
            if (shown == ' ') continue;
            skip_spaces(column);
            if (!column.starts_with(shown)) return false;
            column.remove_prefix(1);
        }
        skip_spaces(column);
        return column.empty();
    }

    bool as_literal(std::string_view original) {
        const Literal found = read_literal(original, digits);
        if (found == Literal::none) return digits.clear(), false;
        if (found == Literal::garbled)
            return refuse("this string has an unknown escape, or a character outside ASCII");
        kind = Kind::bytes;
        return true;
    }

    /// `0x01, 0x03,` or `"\x01\x03"`, perhaps after a declaration and before a comment.
    bool as_c_row(std::string_view line) {
        if (line.find('x') == std::string_view::npos) return false;
        line = line.substr(0, std::min(line.find("/*"), line.find("//")));
        if (const std::size_t start = line.find_first_of("{["); start != std::string_view::npos) {
            line.remove_prefix(line.find_last_of("{[") + 1);
        }
        std::size_t wide = 0;
        constexpr std::string_view separators = " ,;}]\"\\";
        for (auto word = next_word(line, separators); !word.empty();
             word = next_word(line, separators)) {
            const std::size_t prefix = word.starts_with("0x") ? 2 : word.starts_with('x') ? 1 : 0;
            if (word == "0") digits += "00";
            else if (prefix == 0 || !is_hex(word.substr(prefix))) return digits.clear(), false;
            else if (word.size() - prefix > 2) ++wide;
            else digits.append(prefix + 2 - word.size(), '0').append(word.substr(prefix));
        }
        if (wide > 1 || (wide == 1 && !digits.empty())) {
            return refuse("these numbers are wider than a byte, and their byte order is unknown");
        }
        if (!digits.empty()) kind = Kind::bytes;
        return !digits.empty();
    }

    /// Groups of digits, or one long run, which may be wrapped in the middle of a byte.
    void as_plain_row(std::string_view line) {
        const std::string_view separators =
            line.find_first_of(":,") == std::string_view::npos ? " " : " :,";
        std::size_t words = 0;
        bool odd = false;
        for (auto word = next_word(line, separators); !word.empty();
             word = next_word(line, separators)) {
            if (!is_hex(word)) return digits.clear();
            odd = odd || word.size() % 2 != 0;
            digits += word;
            ++words;
        }
        // Too little to tell from a time, a date or a few numbers.
        const bool slight = digits.size() < 16;
        if (words == 0 || (slight && words > 1 && (odd || separators.size() > 1)))
            return digits.clear();
        if (odd && words > 1) refuse("a group has an odd number of digits");
        else kind = Kind::bytes;
    }

    /// So much hex after other text is no number in a log, and must not be dropped unheard.
    void as_labelled_row(std::string_view line) {
        constexpr std::size_t longest_digest = 128, digits_in_a_row = 32;
        constexpr std::string_view separators = " =\"',";
        std::size_t grouped = 0;
        for (auto word = next_word(line, separators); !word.empty();
             word = next_word(line, separators)) {
            const bool hex = is_hex(word);
            if (hex && word.size() > longest_digest) {
                opens_block = true;
                kind = Kind::bytes;
                digits += word;
            }
            grouped = hex && (word.size() == 2 || word.size() == 4) ? grouped + word.size() : 0;
            if (grouped < digits_in_a_row) continue;
            refuse("this row of hex has other text before or after it: remove that");
            kind = Kind::stray;
            return;
        }
    }
};

}  // namespace ibwire::detail
