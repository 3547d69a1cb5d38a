#pragma once

#include <ibwire/fields/spelling.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

namespace ibwire {
namespace detail {

/// The insertions, deletions and replacements that turn `a` into `b`.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char c : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t replaced = diagonal + (c == b[i - 1] ? 0 : 1);
            diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
        }
    }
    return row.back();
}

}  // namespace detail

IBWIRE_INLINE std::string detail::folded(std::string_view name) {
    std::string plain;
    for (const char c : name) {
        if (c >= 'A' && c <= 'Z') plain += static_cast<char>(c - 'A' + 'a');
        else if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '.') plain += c;
    }
    return plain;
}

IBWIRE_INLINE bool same_name(std::string_view a, std::string_view b) {
    return detail::folded(a) == detail::folded(b);
}

IBWIRE_INLINE std::vector<std::string_view> split(std::string_view text,
                                                  std::string_view separators) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1) {
        parts.push_back(text.substr(start, text.find_first_of(separators, start) - start));
    }
    return parts;
}

IBWIRE_INLINE std::string comma_separated(std::span<const std::string> names) {
    std::string text;
    for (const std::string& name : names) text.append(text.empty() ? "" : ", ").append(name);
    return text;
}

IBWIRE_INLINE const std::string* nearest_name(std::string_view typed,
                                              std::span<const std::string> names) {
    const std::string word = detail::folded(typed.substr(0, 100));
    std::size_t least = std::max<std::size_t>(2, word.size() / 3) + 1;
    const std::string* best = nullptr;
    for (const std::string& name : names) {
        const std::string plain = detail::folded(name);
        std::size_t distance = detail::edit_distance(word, plain);
        if (word.size() > 2 && plain.find(word) != std::string::npos) {
            distance = std::min<std::size_t>(distance, 2);
        }
        // Of equally near names, one with the same letters is likelier: two keys were swapped.
        const bool swapped =
            std::is_permutation(word.begin(), word.end(), plain.begin(), plain.end());
        if (distance < least || (distance == least && best != nullptr && swapped)) {
            least = distance;
            best = &name;
        }
    }
    return best;
}

IBWIRE_INLINE std::string suggestion(std::string_view typed, std::span<const std::string> names) {
    const std::string* const near = nearest_name(typed, names);
    return near != nullptr ? detail::join("did you mean ", *near, "?")
                           : detail::join("choose from ", comma_separated(names));
}

}  // namespace ibwire
