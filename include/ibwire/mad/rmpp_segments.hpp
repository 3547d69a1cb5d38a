// Cutting a message into RMPP segments (IBA 13.6).
#pragma once

#include <ibwire/mad/mad.hpp>

#include <algorithm>

namespace ibwire {

/// The DATA segments of a message whose class uses RMPP. Each repeats the message's headers.
///
///     const RmppSegments segments{mad};
///     RmppSegments::Buffer buffer;
///     for (u32 n = 1; n <= segments.size(); ++n) send(segments.write(n, buffer));
class RmppSegments {
public:
    using Buffer = std::array<std::byte, opa_mad_size>;

    /// A message with no data, such as an empty table, is one segment.
    constexpr explicit RmppSegments(Mad message)
        : data_{message.payload()}, headers_{message.headers()}, dialect_{message.dialect()} {
        if (!uses_rmpp(message.mgmt_class())) std::abort();
    }

    constexpr u32 size() const {
        return static_cast<u32>(std::max<std::size_t>(1, (data_.size() + room() - 1) / room()));
    }

    /// Builds segment `number`, from 1 to `size()`. Only Omni-Path's last segment is short.
    constexpr ByteSpan write(u32 number, Buffer& buffer) const {
        if (number == 0 || number > size()) std::abort();
        const ByteSpan rest = data_.subspan((number - 1) * room());
        const ByteSpan data = rest.first(std::min(rest.size(), room()));
        const bool padded = dialect_ == Dialect::infiniband;
        const auto segment =
            std::span{buffer}.first(headers_.size() + (padded ? room() : data.size()));
        const auto after_headers = std::copy(headers_.begin(), headers_.end(), segment.begin());
        std::fill(std::copy(data.begin(), data.end(), after_headers), segment.end(), std::byte{});

        // PayloadLength counts the class's own header, once for each segment that it covers.
        const std::size_t class_header = headers_.size() - RmppHeader::wire_size;
        const std::size_t length = number == 1        ? data_.size() + class_header * size()
                                   : number == size() ? data.size() + class_header
                                                      : 0;
        const auto rmpp = *view<RmppHeader>(segment);
        rmpp.set(&RmppHeader::rmpp_version, u8{1});
        rmpp.set(&RmppHeader::rmpp_type, RmppType::data);
        rmpp.set(&RmppHeader::active, true);
        rmpp.set(&RmppHeader::first, number == 1);
        rmpp.set(&RmppHeader::last, number == size());
        rmpp.set(&RmppHeader::rmpp_status, RmppStatus::normal);
        rmpp.set(&RmppHeader::segment_number, number);
        rmpp.set(&RmppHeader::payload_length, static_cast<u32>(length));
        return segment;
    }

private:
    constexpr std::size_t room() const { return mad_size(dialect_) - headers_.size(); }

    ByteSpan data_;
    ByteSpan headers_;
    Dialect dialect_;
};

}  // namespace ibwire
