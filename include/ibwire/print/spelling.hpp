// Names as people type them: in any case, with any separators, and sometimes wrong.
#pragma once

#include <ibwire/print/text.hpp>

#include <numeric>
#include <utility>
#include <vector>

namespace ibwire {

/// Lower-case letters, digits and dots, so that `PortGID`, `port-gid` and `port_gid` are one name.
inline std::string folded(std::string_view name) {
    std::string plain;
    for (const char c : name) {
        if (c >= 'A' && c <= 'Z') plain += static_cast<char>(c - 'A' + 'a');
        else if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '.') plain += c;
    }
    return plain;
}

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

/// "a, b, c"
inline std::string comma_separated(std::span<const std::string> names) {
    std::string text;
    for (const std::string& name : names) text.append(text.empty() ? "" : ", ").append(name);
    return text;
}

/// The one of `names` that is most like `typed`, or null if none is close.
inline const std::string* nearest_name(std::string_view typed, std::span<const std::string> names) {
    const std::string word = folded(typed.substr(0, 100));
    std::size_t least = std::max<std::size_t>(2, word.size() / 3) + 1;
    const std::string* best = nullptr;
    for (const std::string& name : names) {
        const std::string plain = folded(name);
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

/// "did you mean x?" if one of `names` is close to `typed`, or else all of them.
inline std::string suggestion(std::string_view typed, std::span<const std::string> names) {
    const std::string* const near = nearest_name(typed, names);
    return near != nullptr ? "did you mean " + *near + "?"
                           : "choose from " + comma_separated(names);
}

}  // namespace ibwire
