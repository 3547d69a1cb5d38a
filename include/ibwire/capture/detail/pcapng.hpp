// The pcapng file format: sections of either byte order, with interfaces of any kind and clock.
#pragma once

#include <ibwire/capture/frame.hpp>
#include <ibwire/core/function_ref.hpp>

#include <algorithm>
#include <vector>

namespace ibwire::detail::pcapng {

enum class Block : u32 {
    interface = 1,
    obsolete_packet = 2,
    simple_packet = 3,
    packet = 6,
    journal = 9,
    custom = 0xBAD,
    section = 0x0A0D'0D0A,
    private_custom = 0x4000'0BAD,
};

enum class Option : u16 { end = 0, comment = 1, description = 3, resolution = 9, time_offset = 14 };

inline constexpr u32 byte_order_magic = 0x1A2B'3C4D;
inline constexpr std::size_t block_overhead = 12;  // A type, and the length at both ends.

constexpr std::size_t padded(std::size_t size) { return (size + 3) / 4 * 4; }

/// An interface's clock: ticks of 10^-n or 2^-n seconds since some second.
class Clock {
public:
    void set_resolution(u8 code) {
        const bool binary = (code & 0x80) != 0;
        per_second_ = 1;
        ns_per_tick_ = 0;
        for (int n = std::min(code & 0x7F, binary ? 63 : 19); n > 0; --n) {
            per_second_ *= binary ? 2 : 10;
        }
        if (ns_per_second % per_second_ == 0) ns_per_tick_ = ns_per_second / per_second_;
    }

    void set_offset(u64 seconds) { offset_ns_ = seconds * ns_per_second; }

    u64 to_ns(u64 ticks) const {
        if (ns_per_tick_ != 0) return offset_ns_ + ticks * ns_per_tick_;
        if (per_second_ % ns_per_second == 0)
            return offset_ns_ + ticks / (per_second_ / ns_per_second);
        const u64 coarse = std::max<u64>(1, per_second_ >> 34);  // Keeps the product in 64 bits.
        const u64 fraction = ticks % per_second_ / coarse * ns_per_second / (per_second_ / coarse);
        return offset_ns_ + ticks / per_second_ * ns_per_second + fraction;
    }

private:
    u64 per_second_ = 1'000'000;
    u64 ns_per_tick_ = 1000;  // Zero if that is not a whole number.
    u64 offset_ns_ = 0;
};

class Format {
public:
    static bool recognises(u32 magic) { return Block{magic} == Block::section; }

    Step read(ByteSpan bytes, Frame& frame, std::string& damage) {
        if (bytes.size() < block_overhead) return {block_overhead};
        // Nearly every block is this, and with constants most of `read_block` folds away.
        constexpr FileOrder usual{.little = true};
        if (order_.little && Block{usual.load<4>(bytes, 0)} == Block::packet) [[likely]]
            return read_block(usual, Block::packet, bytes, frame, damage);
        return read_any(bytes, frame, damage);
    }

    /// Of the interface of the latest frame.
    std::string_view description() const {
        return current_ < interfaces_.size() ? interfaces_[current_].description
                                             : std::string_view{};
    }

    /// The first comment of the frame that is being delivered.
    std::string_view comment() const {
        std::string_view first;
        for_each_option(options_, [&](Option option, ByteSpan value) {
            if (option == Option::comment && first.empty()) first = as_text(value);
        });
        return first;
    }

    /// Called when the bytes of the latest frame go away.
    void forget_frame() { options_ = {}; }

private:
    struct Interface {
        LinkType link;
        std::size_t snap_length;
        Clock clock;
        std::string description;
    };

    static constexpr const char* too_short = "a block is too short for its contents";
    static constexpr const char* no_interface = "a packet names an interface that is not described";

    static std::string_view as_text(ByteSpan bytes) {
        return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    }

    /// False if an option overruns `rest`, which is whole words.
    bool for_each_option(ByteSpan rest, FunctionRef<void(Option, ByteSpan)> visit) const {
        while (!rest.empty()) {
            const Option option{order_.load<2>(rest, 0)};
            const std::size_t size = order_.load<2>(rest, 2);
            if (option == Option::end) break;
            if (size > rest.size() - 4) return false;
            visit(option, rest.subspan(4, size));
            rest = rest.subspan(4 + padded(size));
        }
        return true;
    }

    static Step fail(std::string& damage, std::string_view why) {
        damage = why;
        return {};
    }

    Step read_any(ByteSpan bytes, Frame& frame, std::string& damage) {
        const Block type{order_.load<4>(bytes, 0)};
        if (type == Block::section) {
            order_.little = load_big<4>(&bytes[8]) != byte_order_magic;
            if (order_.load<4>(bytes, 8) != byte_order_magic)
                return fail(damage, "a section header has no byte-order mark");
        }
        return read_block(order_, type, bytes, frame, damage);
    }

    Step read_block(FileOrder order, Block type, ByteSpan bytes, Frame& frame,
                    std::string& damage) {
        const std::size_t size = order.load<4>(bytes, 4);
        if (size > max_block_size) [[unlikely]]
            return fail(damage, too_large("block", size));
        if (size < block_overhead || size % 4 != 0) [[unlikely]]
            return fail(damage, join("a block has the impossible length ", size));
        if (bytes.size() < size) return {size};
        if (order.load<4>(bytes, size - 4) != size) [[unlikely]]
            return fail(damage, "the lengths at the two ends of a block differ");

        const ByteSpan body = bytes.subspan(8, size - block_overhead);
        const char* fault = nullptr;
        bool is_frame = true;
        switch (type) {
        case Block::packet:
        case Block::obsolete_packet: fault = read_packet(order, type, body, frame); break;
        case Block::simple_packet: fault = read_simple_packet(body, frame); break;
        case Block::journal:
        case Block::custom:
        case Block::private_custom: options_ = {}; break;
        default: is_frame = false; fault = read_metadata(type, body);
        }
        return fault == nullptr ? Step{size, is_frame} : fail(damage, fault);
    }

    const char* read_packet(FileOrder order, Block type, ByteSpan body, Frame& frame) {
        constexpr std::size_t header_size = 20;
        if (body.size() < header_size) return too_short;
        current_ = type == Block::packet ? order.load<4>(body, 0) : order.load<2>(body, 0);
        if (current_ >= interfaces_.size()) return no_interface;
        const std::size_t captured = order.load<4>(body, 12);
        if (captured > body.size() - header_size) return too_short;
        const u64 ticks = u64{order.load<4>(body, 4)} << 32 | order.load<4>(body, 8);
        frame.time_ns = interfaces_[current_].clock.to_ns(ticks);
        frame.link = interfaces_[current_].link;
        frame.bytes = body.subspan(header_size, captured);
        frame.original_size = order.load<4>(body, 16);
        options_ = body.subspan(header_size + padded(captured));
        return nullptr;
    }

    const char* read_simple_packet(ByteSpan body, Frame& frame) {
        if (body.size() < 4) return too_short;
        if (interfaces_.empty()) return no_interface;
        current_ = 0;
        options_ = {};
        frame.time_ns = 0;
        frame.link = interfaces_[0].link;
        frame.original_size = order_.load<4>(body, 0);
        frame.bytes = body.subspan(
            4, std::min({frame.original_size, interfaces_[0].snap_length, body.size() - 4}));
        return nullptr;
    }

    [[gnu::noinline]] const char* read_metadata(Block type, ByteSpan body) {
        if (type == Block::interface) return read_interface(body);
        if (type != Block::section) return nullptr;
        if (body.size() < 16) return too_short;
        interfaces_.clear();
        return order_.load<2>(body, 4) == 1 ? nullptr : "a section is not of pcapng version 1";
    }

    const char* read_interface(ByteSpan body) {
        if (body.size() < 8) return too_short;
        static_assert(max_interfaces == 4096);
        if (interfaces_.size() == max_interfaces) return "a section has more than 4096 interfaces";
        const u32 snap_length = order_.load<4>(body, 4);
        Interface added{LinkType{order_.load<2>(body, 0)},
                        snap_length == 0 ? max_block_size : snap_length,
                        {},
                        {}};
        const bool whole = for_each_option(body.subspan(8), [&](Option option, ByteSpan value) {
            if (option == Option::resolution && value.size() == 1) {
                added.clock.set_resolution(load_big<1>(value.data()));
            } else if (option == Option::time_offset && value.size() == 8) {
                added.clock.set_offset(order_.load<8>(value, 0));
            } else if (option == Option::description) {
                added.description = as_text(value).substr(0, max_description_size);
            }
        });
        if (!whole) return too_short;
        interfaces_.push_back(std::move(added));
        return nullptr;
    }

    FileOrder order_;
    std::vector<Interface> interfaces_;
    std::size_t current_ = 0;
    ByteSpan options_;  // Of the latest frame.
};

}  // namespace ibwire::detail::pcapng
