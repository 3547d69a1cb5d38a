// A transfer as Linux hands it over. Linux takes every vendor's headers to be 40 bytes long. Those
// of Omni-Path's PA have 56, so that it leaves the last 16 of them between the segments.
#pragma once

#include <ibwire/mad/mad.hpp>

#include <algorithm>
#include <vector>

namespace ibwire {
namespace detail {

/// The end of the headers that Linux takes for data. Empty if one segment holds the message.
inline ByteSpan headers_unknown_to_linux(ByteSpan message) {
    const std::optional<Mad> mad =
        message.size() > opa_mad_size ? Mad::over(message) : std::nullopt;
    return mad && mad->rmpp() ? mad->headers().subspan(data_offset(mad->mgmt_class())) : ByteSpan{};
}

/// Cuts `message` into its first segment and then pieces of `size` bytes, and puts what `edit`
/// appends for each of those into `room`.
ByteSpan edit_segments(ByteSpan message, std::size_t size, std::vector<std::byte>& room,
                       auto edit) {
    room.assign(message.begin(), message.begin() + opa_mad_size);
    for (ByteSpan rest = message.subspan(opa_mad_size); !rest.empty();) {
        const ByteSpan piece = rest.first(std::min(size, rest.size()));
        edit(piece);
        rest = rest.subspan(piece.size());
    }
    return room;
}

}  // namespace detail

/// A whole message as `umad_send` takes it and `umad_recv` gives it. That is `message` itself,
/// except for a long transfer of the PA, which is built in `room`.
inline ByteSpan to_linux_form(ByteSpan message, std::vector<std::byte>& room) {
    const ByteSpan repeated = detail::headers_unknown_to_linux(message);
    if (repeated.empty()) return message;
    const std::size_t data_size = opa_mad_size - Mad::over(message)->headers_size();
    return detail::edit_segments(message, data_size, room, [&](ByteSpan data) {
        room.insert(room.end(), repeated.begin(), repeated.end());
        room.insert(room.end(), data.begin(), data.end());
    });
}

/// The reverse: the headers once, and then only data.
inline ByteSpan from_linux_form(ByteSpan message, std::vector<std::byte>& room) {
    const std::size_t repeated = detail::headers_unknown_to_linux(message).size();
    if (repeated == 0) return message;
    const std::size_t data_size = opa_mad_size - Mad::over(message)->headers_size();
    return detail::edit_segments(message, repeated + data_size, room, [&](ByteSpan piece) {
        const ByteSpan data = piece.subspan(std::min(repeated, piece.size()));
        room.insert(room.end(), data.begin(), data.end());
    });
}

}  // namespace ibwire
