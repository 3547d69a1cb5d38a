// Percentiles in bounded memory.
#pragma once

#include <ibwire/core/bits.hpp>

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

namespace ibwire {

/// Percentiles are exact up to `exact_samples`, and within 0.4% after that. The maximum is exact.
class Latencies {
public:
    static constexpr std::size_t exact_samples = 8192;

    void add(u64 ns, u64 frame) {
        if (count_ == 0 || ns > max_) max_ = ns, slowest_frame_ = frame;
        if (++count_ <= exact_samples) return samples_.push_back(ns);
        if (buckets_.empty()) {
            buckets_.resize(bucket_of(~u64{0}) + 1);
            for (const u64 sample : std::exchange(samples_, {})) ++buckets_[bucket_of(sample)];
        }
        ++buckets_[bucket_of(ns)];
    }

    u64 count() const { return count_; }
    u64 max() const { return max_; }
    u64 slowest_frame() const { return slowest_frame_; }

    /// The least sample that `percent` of all do not exceed. Zero if there are none.
    u64 percentile(unsigned percent) const {
        if (count_ == 0) return 0;
        const u64 rank = std::max<u64>(1, (count_ * percent + 99) / 100);
        if (buckets_.empty()) {
            std::vector<u64> sorted = samples_;
            const auto nth = sorted.begin() + static_cast<std::ptrdiff_t>(rank - 1);
            std::nth_element(sorted.begin(), nth, sorted.end());
            return *nth;
        }
        std::size_t bucket = 0;
        for (u64 seen = buckets_[0]; seen < rank;) seen += buckets_[++bucket];
        return std::min(middle_of(bucket), max_);
    }

private:
    static constexpr unsigned kept_bits = 8;  // Of a sample, counted from its top one.
    static constexpr std::size_t per_doubling = 1 << (kept_bits - 1);

    static constexpr std::size_t bucket_of(u64 ns) {
        const auto shift = static_cast<unsigned>(std::bit_width(ns >> kept_bits));
        return shift * per_doubling + (ns >> shift);
    }

    static constexpr u64 middle_of(std::size_t bucket) {
        const std::size_t shift = std::max<std::size_t>(bucket / per_doubling, 1) - 1;
        return (u64{bucket - shift * per_doubling} << shift) + (u64{1} << shift) / 2;
    }

    std::vector<u64> samples_;
    std::vector<u64> buckets_;
    u64 count_ = 0;
    u64 max_ = 0;
    u64 slowest_frame_ = 0;
};

}  // namespace ibwire
