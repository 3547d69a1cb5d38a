// The grammar of a condition. What its names and values mean is left to the caller.
#pragma once

#include <ibwire/core/error.hpp>
#include <ibwire/fields/condition_limits.hpp>
#include <ibwire/fields/spelling.hpp>

#include <algorithm>

namespace ibwire::detail {

enum class Relation : u8 {
    alone,  ///< A name without a value.
    equal,
    unequal,
    less,
    at_most,
    greater,
    at_least,
    contains,
    has_all,
    has_any,
};

/// One comparison, as it was typed.
struct Term {
    std::string name;
    Relation relation = Relation::alone;
    std::string value = {};
    bool is_list = false;  ///< The value has a comma, and is not in quotes.
};

/// `and`, `or` and `not`, as the term to try after each one. That is always a later term.
class Logic {
public:
    /// `test(i)` says whether term `i` holds. It is asked only where that matters.
    bool holds(auto&& test) const {
        u32 at = 0;
        while (at < yes) at = next_[2 * at + (test(at) ? 1 : 0)];
        return at == yes;
    }

private:
    friend class ExpressionParser;
    static constexpr u32 no = ~u32{0}, yes = no - 1;

    std::vector<u32> next_;  // For each term: where to go if it fails, and if it holds.
};

struct Expression {
    std::vector<Term> terms;
    Logic logic;
};

constexpr bool is_name_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           std::string_view{"_.[]"}.find(c) != std::string_view::npos;
}

class ExpressionParser {
public:
    static Result<Expression> parse(std::string_view text) {
        if (text.size() > max_condition_size) {
            return Error::malformed(join("a condition has at most ", max_condition_size, " bytes"));
        }
        ExpressionParser parser{text};
        const Result<Exits> whole = parser.either(0);
        if (!whole) return whole.error();
        if (!parser.rest().empty()) return parser.expected_joiner("");
        parser.lead(whole->held, Logic::yes);
        parser.lead(whole->failed, Logic::no);
        return std::move(parser.parsed_);
    }

private:
    static constexpr std::string_view blanks = " \t\r\n";

    /// The places in `Logic::next_` by which a part is left, and which lead nowhere yet.
    struct Exits {
        std::vector<u32> failed, held;
    };

    explicit ExpressionParser(std::string_view text) : size_{text.size()}, rest_{text} {}

    Result<Exits> either(unsigned depth) {
        return series("or", "||", &Exits::failed, &Exits::held, [&] { return both(depth); });
    }

    Result<Exits> both(unsigned depth) {
        return series("and", "&&", &Exits::held, &Exits::failed, [&] { return single(depth); });
    }

    /// The exits `onward` of each part lead to the next part, and the others leave the series.
    Result<Exits> series(std::string_view word, std::string_view sign,
                         std::vector<u32> Exits::* onward, std::vector<u32> Exits::* out,
                         auto part) {
        Result<Exits> all = part();
        while (all && (take_word(word) || take(sign))) {
            lead((*all).*onward, static_cast<u32>(parsed_.terms.size()));
            const Result<Exits> next = part();
            if (!next) return next.error();
            (*all).*onward = (*next).*onward;
            for (const u32 exit : (*next).*out) ((*all).*out).push_back(exit);
        }
        return all;
    }

    Result<Exits> single(unsigned depth) {
        if (depth > max_condition_depth) {
            return error(join("brackets and `not` nest at most ", max_condition_depth, " deep"));
        }
        if (take_word("not") || take("!")) {
            Result<Exits> inner = single(depth + 1);
            if (inner) inner->held.swap(inner->failed);
            return inner;
        }
        if (!take("(")) return term();
        Result<Exits> inner = either(depth + 1);
        if (inner && !take(")")) return rest().empty() ? expected("`)`") : expected_joiner("`)`, ");
        return inner;
    }

    Result<Exits> term() {
        if (parsed_.terms.size() == max_comparisons) {
            return error(join("a condition has at most ", max_comparisons, " comparisons"));
        }
        const std::string_view name = word();
        if (name.empty() || same_name(name, "and") || same_name(name, "or"))
            return expected("a field's name");
        rest_.remove_prefix(name.size());
        Term read{std::string{name}, relation()};
        if (read.relation != Relation::alone) {
            const bool is_bare = !at_quote();
            Result<std::string> typed = value();
            if (!typed) return typed.error();
            read.is_list = is_bare && typed->find(',') != std::string::npos;
            read.value = *std::move(typed);
        }
        parsed_.terms.push_back(std::move(read));
        std::vector<u32>& next = parsed_.logic.next_;
        next.resize(next.size() + 2);
        return Exits{{static_cast<u32>(next.size() - 2)}, {static_cast<u32>(next.size() - 1)}};
    }

    Relation relation() {
        static constexpr std::pair<std::string_view, Relation> signs[] = {
            {"==", Relation::equal},    {"!=", Relation::unequal}, {"<=", Relation::at_most},
            {">=", Relation::at_least}, {"=", Relation::equal},    {"<", Relation::less},
            {">", Relation::greater},   {"~", Relation::contains}, {"&", Relation::has_any},
        };
        if (rest().starts_with("&&")) return Relation::alone;
        for (const auto& [sign, meaning] : signs) {
            if (take(sign)) return meaning;
        }
        return take_word("has") ? Relation::has_all : Relation::alone;
    }

    bool at_quote() { return rest().starts_with('"') || rest_.starts_with('\''); }

    Result<std::string> value() {
        if (at_quote()) return quoted();
        const std::size_t end = std::min(
            {rest_.find_first_of(" \t\r\n()"), rest_.find("&&"), rest_.find("||"), rest_.size()});
        // `=<`, `=~` and `<>` are slips, and no values.
        if (end == 0 || rest_.find_first_of("=<>~") == 0) return expected("a value");
        const std::string bare{rest_.substr(0, end)};
        // Else `name~gpu,lid=3` would look for all of that in the name, and find nothing.
        if (bare.find_first_of("=<>~") != std::string::npos) {
            return error(join("join comparisons with `and` or `or`, or put ", in_quotes(bare),
                              " in quotes"));
        }
        // These too would be taken as part of a text, and find nothing.
        if (bare.starts_with("\xE2\x80"))  // UTF-8's punctuation, as a mail program puts it in.
            return error("write straight quotes, not typographic ones");
        if (bare.find('*') != std::string::npos)
            return error("there are no wildcards: `~` finds a part, and a real * goes in quotes");
        rest_.remove_prefix(end);
        return bare;
    }

    Result<std::string> quoted() {
        std::string text;
        for (std::size_t at = 1; at < rest_.size(); ++at) {
            if (rest_[at] == rest_[0]) return rest_.remove_prefix(at + 1), text;
            const bool escapes = rest_[at] == '\\' && at + 1 < rest_.size() &&
                                 (rest_[at + 1] == rest_[0] || rest_[at + 1] == '\\');
            text += rest_[escapes ? ++at : at];
        }
        return error("a quote is not closed");
    }

    void lead(const std::vector<u32>& exits, u32 to) {
        for (const u32 exit : exits) parsed_.logic.next_[exit] = to;
    }

    std::string_view rest() {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(blanks), rest_.size()));
        return rest_;
    }

    std::string_view word() {
        const std::string_view text = rest();
        return {text.begin(), std::find_if_not(text.begin(), text.end(), is_name_character)};
    }

    bool take(std::string_view sign) { return !rest().empty() && take_prefix(rest_, sign); }

    bool take_word(std::string_view wanted) {
        const bool found = word().size() == wanted.size() && same_name(word(), wanted);
        if (found) rest_.remove_prefix(wanted.size());
        return found;
    }

    Error error(std::string message) const {
        return Error::malformed(std::move(message), size_ - rest_.size());
    }

    Error expected(std::string_view what) {
        if (rest().empty()) return error(join("the condition ends where it needs ", what));
        return error(join("expected ", what, " before ", in_quotes(rest_)));
    }

    Error expected_joiner(std::string_view also) {
        const bool has_value = parsed_.terms.back().relation != Relation::alone;
        Error wrong = expected(
            join(has_value ? "" : "one of = != < <= > >= ~ & has, or ", also, "`and` or `or`"));
        if (has_value && !word().empty()) wrong.message += "; a value with spaces goes in quotes";
        return wrong;
    }

    std::size_t size_;
    std::string_view rest_;
    Expression parsed_;
};

}  // namespace ibwire::detail
