// Counts over time, when the span is not known in advance.
#pragma once

#include <ibwire/core/bits.hpp>

#include <algorithm>
#include <array>

namespace ibwire {

/// At most 64 intervals of one length, which doubles whenever a time falls outside them.
class Timeline {
public:
    static constexpr std::size_t most_intervals = 64;

    /// Times may come in any order.
    void add(u64 time_ns) {
        if (size_ == 0) first_ = time_ns >> shift_;
        if ((time_ns >> shift_) - first_ >= most_intervals) [[unlikely]]
            cover(time_ns);
        const std::size_t index = (time_ns >> shift_) - first_;
        size_ = std::max(size_, index + 1);
        ++counts_[index];
    }

    u64 start_ns() const { return first_ << shift_; }
    u64 interval_ns() const { return u64{1} << shift_; }
    std::span<const u64> counts() const { return {counts_.data(), size_}; }

private:
    void cover(u64 time_ns) {
        const u64 low = std::min(time_ns, start_ns());
        const u64 high = std::max(time_ns, (first_ + size_ - 1) << shift_);
        Timeline wider;
        wider.shift_ = shift_;
        while ((high >> wider.shift_) - (low >> wider.shift_) >= most_intervals) ++wider.shift_;
        wider.first_ = low >> wider.shift_;
        for (std::size_t i = 0; i < size_; ++i) {
            const std::size_t index = ((first_ + i) << shift_ >> wider.shift_) - wider.first_;
            wider.counts_[index] += counts_[i];
            wider.size_ = index + 1;
        }
        *this = wider;
    }

    std::array<u64, most_intervals> counts_{};
    std::size_t size_ = 0;
    u64 first_ = 0;  // The number of the first interval, counted from 1970.
    unsigned shift_ = 10;
};

}  // namespace ibwire
