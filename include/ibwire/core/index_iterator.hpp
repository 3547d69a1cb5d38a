// The iterator of arrays and tables.
#pragma once

#include <cstddef>
#include <span>  // For the iterator tags; <iterator> is slow to compile.
#include <utility>

namespace ibwire {

/// Walks a small view that has `operator[]`, which it copies so that it cannot dangle.
template <class Range>
class IndexIterator {
public:
    using value_type = decltype(std::declval<const Range&>()[0]);
    using difference_type = std::ptrdiff_t;
    using iterator_concept = std::forward_iterator_tag;
    using iterator_category = std::input_iterator_tag;

    constexpr IndexIterator() = default;
    constexpr IndexIterator(Range range, std::size_t index) : range_{range}, index_{index} {}

    constexpr value_type operator*() const { return range_[index_]; }
    constexpr IndexIterator& operator++() { return ++index_, *this; }
    constexpr IndexIterator operator++(int) { return {range_, index_++}; }
    constexpr bool operator==(const IndexIterator& other) const { return index_ == other.index_; }

private:
    Range range_;
    std::size_t index_ = 0;
};

}  // namespace ibwire
