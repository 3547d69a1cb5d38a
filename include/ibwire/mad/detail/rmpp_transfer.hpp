// The segments of one RMPP transfer, as they come in.
#pragma once

#include <ibwire/mad/mad.hpp>

#include <algorithm>
#include <map>
#include <vector>

namespace ibwire::detail {

/// A DATA segment without the padding that a last one has.
inline ByteSpan without_padding(Mad segment) {
    const View<RmppHeader> rmpp = *segment.rmpp();
    const std::size_t size = RmppHeader::wire_size + rmpp.get(&RmppHeader::payload_length);
    // Like Linux, keep the padding if the length makes no sense.
    const bool sane = size >= segment.headers_size() && size <= segment.bytes().size();
    return rmpp.get(&RmppHeader::last) && sane ? segment.bytes().first(size) : segment.bytes();
}

class RmppTransfer {
public:
    /// Takes a DATA segment in any order. A repeat changes nothing. If it `may_leap`, it may
    /// reserve up to eight times what it has.
    void add(Mad segment, bool may_leap = false) {
        const u32 number = segment.rmpp()->get(&RmppHeader::segment_number);
        const ByteSpan whole = without_padding(segment);
        const ByteSpan data = whole.subspan(segment.headers_size());
        if (number < next_) return;
        if (number == 1 || bytes_.empty()) bytes_.assign(whole.begin(), data.begin());
        if (number == 1) announced_ = segment.rmpp()->get(&RmppHeader::payload_length);
        if (segment.rmpp()->get(&RmppHeader::last)) last_ = number;
        if (number > next_) {
            if (early_.try_emplace(number, data.begin(), data.end()).second) {
                early_size_ += data.size() + node_overhead;
            }
            return;
        }
        append(data, may_leap);
        while (!is_complete() && !early_.empty() && early_.begin()->first == next_) {
            const auto node = early_.extract(early_.begin());
            early_size_ -= node.mapped().size() + node_overhead;
            append(node.mapped(), may_leap);
        }
    }

    bool has_first() const { return next_ > 1; }
    bool is_complete() const { return last_ != 0 && next_ > last_; }
    std::size_t memory() const { return bytes_.size() + early_size_; }

    /// The headers, and the data up to the first segment that is missing.
    ByteSpan bytes() const { return bytes_; }

    /// "segment 3 is missing, 5 arrived"
    std::string progress() const {
        return join("segment ", next_, " is missing, ", next_ - 1 + early_.size(), " arrived");
    }

private:
    static constexpr std::size_t node_overhead = 96;

    void append(ByteSpan data, bool may_leap) {
        const std::size_t size = bytes_.size() + data.size();
        if (size > bytes_.capacity()) bytes_.reserve(room_for(size, may_leap));
        // A large table's room is in no cache, or in another core's.
        constexpr std::size_t ahead = 2048, line = 64;
        for (std::size_t at = size + ahead - ib_mad_size;
             at < std::min(size + ahead, bytes_.capacity()); at += line)
            __builtin_prefetch(bytes_.data() + at, 1);
        bytes_.insert(bytes_.end(), data.begin(), data.end());
        ++next_;
    }

    /// Growing by half, not double, keeps the peak near the reassembler's limit. A leap to the size
    /// that the first segment announced spares most of the copying.
    std::size_t room_for(std::size_t size, bool may_leap) const {
        const std::size_t whole = RmppHeader::wire_size + announced_;
        return may_leap && size <= whole && whole / 8 <= size ? whole : size + size / 2;
    }

    std::vector<std::byte> bytes_;
    std::map<u32, std::vector<std::byte>> early_;
    std::size_t early_size_ = 0;
    u32 announced_ = 0;
    u32 next_ = 1;
    u32 last_ = 0;  // Zero until the last segment is seen.
};

}  // namespace ibwire::detail
