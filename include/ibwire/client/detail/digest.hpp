// Sixty-four bits that stand for a destination or a question, the same on every platform.
#pragma once

#include <ibwire/mad/message.hpp>

#include <bit>

namespace ibwire::detail {

class Digest {
public:
    /// The multiplications do not wait for each other, which makes this quick.
    Digest& add(u64 word) {
        state_ = std::rotl(state_, 29) ^ (word + 1) * golden_ratio;
        return *this;
    }

    Digest& add(ByteSpan bytes) {
        Digest sum = *this;  // Bytes may alias a member, which could then not stay in a register.
        for (; bytes.size() >= 8; bytes = bytes.subspan(8)) sum.add(load_big<8>(bytes.data()));
        u64 rest = 1;
        for (const std::byte byte : bytes) rest = rest << 8 | static_cast<u8>(byte);
        return *this = sum.add(rest);
    }

    Digest& add(const Address& address) {
        add(u64{address.lid.value()} << 48 | u64{address.p_key.value()} << 32 | address.qp);
        if (address.lid.is_long()) add(address.lid.value());
        return address.gid ? add(address.gid->prefix).add(address.gid->guid.value()) : *this;
    }

    /// Stirs, so that each bit depends on all that was added. Gives another value each time.
    u64 next() {
        state_ = (state_ ^ state_ >> 32) * golden_ratio + 1;
        return state_ = (state_ ^ state_ >> 29) * golden_ratio;
    }

private:
    static constexpr u64 golden_ratio = 0x9E37'79B9'7F4A'7C15;

    u64 state_ = 0;
};

}  // namespace ibwire::detail
