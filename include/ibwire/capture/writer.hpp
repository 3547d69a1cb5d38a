// Messages in, the bytes of a pcapng capture out. Packets are framed in ERF, as ibdump's are.
#pragma once

#include <ibwire/capture/detail/pcapng.hpp>
#include <ibwire/capture/detail/wrapping.hpp>
#include <ibwire/mad/message.hpp>
#include <ibwire/mad/rmpp_segments.hpp>

namespace ibwire {
namespace detail {

inline void append(std::vector<std::byte>& out, ByteSpan bytes) {
    // Not `insert`, on which g++ 12 raises a false alarm.
    out.resize(out.size() + bytes.size());
    std::copy_backward(bytes.begin(), bytes.end(), out.end());
}

/// Appends big-endian numbers, which the section header declares to be the file's byte order.
template <std::unsigned_integral... Numbers>
void append_numbers(std::vector<std::byte>& out, Numbers... numbers) {
    std::array<std::byte, (sizeof(Numbers) + ...)> bytes{};
    std::byte* at = bytes.data();
    ((store_big<sizeof(Numbers)>(at, numbers), at += sizeof(Numbers)), ...);
    append(out, bytes);
}

inline void append_block(std::vector<std::byte>& out, pcapng::Block type, auto&& append_body) {
    const std::size_t start = out.size();
    append_numbers(out, static_cast<u32>(type), u32{0});
    append_body();
    out.resize(start + pcapng::padded(out.size() - start));
    const auto size = static_cast<u32>(out.size() - start + 4);
    store_big<4>(&out[start + 4], size);
    append_numbers(out, size);
}

inline void append_option(std::vector<std::byte>& out, pcapng::Option option,
                          std::string_view text) {
    append_numbers(out, static_cast<u16>(option), static_cast<u16>(text.size()));
    append(out, std::as_bytes(std::span{text}));
    out.resize(out.size() + pcapng::padded(text.size()) - text.size());
}

/// Follows a frame of `frame_size` bytes in its packet block.
inline void append_comment(std::vector<std::byte>& out, std::size_t frame_size,
                           std::string_view comment) {
    if (comment.empty()) return;
    out.resize(out.size() + pcapng::padded(frame_size) - frame_size);
    append_option(out, pcapng::Option::comment, comment.substr(0, max_description_size));
    append_option(out, pcapng::Option::end, {});
}

inline void append_section(std::vector<std::byte>& out) {
    append_block(out, pcapng::Block::section, [&] {
        constexpr u64 unknown_length = ~u64{0};
        append_numbers(out, pcapng::byte_order_magic, u16{1}, u16{0}, unknown_length);
    });
}

inline void append_interface(std::vector<std::byte>& out, LinkType link,
                             std::string_view description) {
    append_block(out, pcapng::Block::interface, [&] {
        append_numbers(out, static_cast<u16>(link), u16{0}, u32{0xFFFF});
        append_option(out, pcapng::Option::resolution, "\x09");  // Nanoseconds.
        if (!description.empty()) {
            append_option(out, pcapng::Option::description,
                          description.substr(0, max_description_size));
        }
        append_option(out, pcapng::Option::end, {});
    });
}

/// One packet. Its CRCs are zero.
inline Result<> append_frame(std::vector<std::byte>& out, const Message& message, ByteSpan mad,
                             Dialect link, std::string_view comment) {
    const Result<Wrapping> wrapping = Wrapping::of(message, mad, link);
    if (!wrapping) return wrapping.error();
    const u32 frame_size = wrapping->frame_size();
    append_block(out, pcapng::Block::packet, [&] {
        append_numbers(out, u32{0}, message.time_ns, frame_size, frame_size);
        const std::size_t end = out.size() + frame_size;
        append(out, wrapping->headers());
        append(out, mad);
        out.resize(end);
        append_comment(out, frame_size, comment);
    });
    return success();
}

}  // namespace detail

/// Appends the start of a capture: a section with one interface, which `description` describes.
inline void append_capture_header(std::vector<std::byte>& out, std::string_view description = {}) {
    detail::append_section(out);
    detail::append_interface(out, LinkType::erf, description);
}

/// Appends `message` as one frame or, if its RMPP header is active, as its DATA segments. The SL
/// and P_Key are the destination's. An Omni-Path MAD goes on an Omni-Path link whatever `link` is.
/// So does a message with a long LID, in a 16B packet.
/// Its `frame` becomes the PSN, by which a reader tells a retry from a copy: count your messages.
/// Each frame gets `comment`, which Wireshark shows.
inline Result<> append_message(std::vector<std::byte>& out, const Message& message,
                               Dialect link = Dialect::infiniband, std::string_view comment = {}) {
    if (message.bytes.empty()) return Error::malformed("a message is empty");
    const auto mad = Mad::over(message.bytes);
    const bool opa = Dialect{static_cast<u8>(message.bytes[0])} == Dialect::omni_path;
    if (opa || message.source.lid.is_long() || message.destination.lid.is_long())
        link = Dialect::omni_path;

    const bool too_long = message.bytes.size() > (opa ? opa_mad_size : ib_mad_size);
    const auto rmpp = mad ? mad->rmpp() : std::nullopt;
    const bool is_data = rmpp && rmpp->get(&RmppHeader::rmpp_type) <= RmppType::data;
    if (!is_data && !too_long)
        return detail::append_frame(out, message, message.bytes, link, comment);
    if (!mad || !uses_rmpp(mad->mgmt_class())) {
        return Error::malformed("a message is too long for one MAD, and its class has no RMPP");
    }
    const RmppSegments segments{*mad};
    RmppSegments::Buffer buffer;
    for (u32 number = 1; number <= segments.size(); ++number) {
        const ByteSpan segment = segments.write(number, buffer);
        if (Result<> done = detail::append_frame(out, message, segment, link, comment); !done)
            return done;
    }
    return success();
}

}  // namespace ibwire
