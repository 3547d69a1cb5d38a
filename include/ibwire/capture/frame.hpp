// What the formats of capture files have in common.
#pragma once

#include <ibwire/core/error.hpp>
#include <ibwire/mad/message.hpp>

namespace ibwire {

/// Any other code is kept, and its frames are passed over.
enum class LinkType : u16 {
    ethernet = 1,
    raw_ip = 101,
    linux_cooked = 113,
    erf = 197,
    ipv4 = 228,
    ipv6 = 229,
    infiniband = 247,
    linux_cooked_2 = 276,
    none = 0xFFFF,  ///< A pcapng block that Wireshark numbers, although it is no packet.
};

/// One record of a capture file.
struct Frame {
    u64 number = 0;  ///< From 1, as in Wireshark.
    u64 time_ns = 0;
    LinkType link = LinkType::none;
    ByteSpan bytes;
    std::size_t original_size = 0;  ///< Above `bytes.size()` if the snap length cut it.
};

/// A frame that holds a MAD, which may be just a segment of a message.
struct MadFrame {
    const Frame& frame;
    const Message& datagram;                 ///< Its bytes lie inside the frame's.
    std::string_view interface_description;  ///< What a pcapng file says of its interface.
    std::string_view comment = {};           ///< Its first comment on the frame.
};

/// The most that a pcap record or a pcapng block may claim.
inline constexpr std::size_t max_block_size = std::size_t{16} << 20;

inline constexpr std::size_t max_interfaces = 4096;        ///< In one section of a pcapng file.
inline constexpr std::size_t max_description_size = 4096;  ///< Of an interface; the rest is unread.

inline constexpr u64 ns_per_second = 1'000'000'000;

namespace detail {

/// Reads numbers in the byte order of the machine that wrote a file.
struct FileOrder {
    bool little = true;

    template <unsigned N>
    Word<N> load(ByteSpan bytes, std::size_t at) const {
        const Word<N> big = load_big<N>(bytes.data() + at);
        return little ? boost::endian::endian_reverse(big) : big;
    }
};

/// What a file format made of the bytes at the reader's position.
struct Step {
    /// The size of the record or block there. If the bytes are fewer, nothing has been read and
    /// this many are needed to go on. Zero means damage.
    std::size_t size = 0;
    bool is_frame = false;
};

[[gnu::noinline]] inline std::string too_large(std::string_view unit, u64 size) {
    return join("a ", unit, " claims ", size, " bytes, above the limit of ", max_block_size >> 20,
                " MiB");
}

}  // namespace detail
}  // namespace ibwire
