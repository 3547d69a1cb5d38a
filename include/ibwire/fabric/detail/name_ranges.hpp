// Many names in few lines, as cluster tools write them.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

namespace ibwire::detail {

/// "1-3,7" for 1, 2, 3 and 7. Each has at most nine digits, and keeps its leading zeros.
inline std::string number_ranges(std::vector<std::string> numbers) {
    std::sort(numbers.begin(), numbers.end(),
              [](auto& a, auto& b) { return std::stoi(a) < std::stoi(b); });
    std::string text;
    for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
        while (last + 1 < numbers.size() &&
               std::stoi(numbers[last + 1]) <= std::stoi(numbers[last]) + 1)
            ++last;
        text += (first == 0 ? "" : ",") + numbers[first];
        if (numbers[last] != numbers[first]) text += "-" + numbers[last];
    }
    return text;
}

/// "node[1-3,7] HCA-1": names share a line if they differ only in the last number of their first
/// word. The largest families come first.
inline std::vector<std::string> name_ranges(const std::vector<std::string>& names) {
    constexpr const char* digits = "0123456789";
    constexpr std::size_t most_digits = 9;
    std::map<std::pair<std::string, std::string>, std::vector<std::string>> families;
    for (const std::string& name : names) {
        const std::size_t end = name.find_last_of(digits, name.find(' ')) + 1;
        const std::size_t start = end == 0 ? 0 : name.find_last_not_of(digits, end - 1) + 1;
        if (end == 0 || end - start > most_digits) families[{name, {}}];
        else
            families[{name.substr(0, start), name.substr(end)}].push_back(
                name.substr(start, end - start));
    }
    std::multimap<std::size_t, std::string, std::greater<>> by_size;
    for (const auto& [around, numbers] : families) {
        const std::string middle = number_ranges(numbers);
        const bool is_one = middle.find_first_of(",-") == std::string::npos;
        by_size.emplace(numbers.size(),
                        around.first + (is_one ? middle : '[' + middle + ']') + around.second);
    }
    std::vector<std::string> lines;
    for (const auto& [size, line] : by_size) lines.push_back(line);
    return lines;
}

}  // namespace ibwire::detail
