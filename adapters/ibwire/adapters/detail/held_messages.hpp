// A chunk of a file, with the messages that it completes.
#pragma once

#include <ibwire/mad/message.hpp>

#include <algorithm>
#include <memory>
#include <vector>

namespace ibwire::detail {

/// Keeps messages after their reader has moved on. Most lie in the chunk; the others are copied.
class HeldMessages {
public:
    explicit HeldMessages(std::size_t chunk_size)
        : memory_{new std::byte[chunk_size + spare_size]}, chunk_{memory_.get(), chunk_size} {}

    MutableByteSpan chunk() const { return chunk_; }
    std::span<const Message> all() const { return messages_; }

    /// Takes a message that lies in the chunk, if that needs no allocation.
    bool add_in_place(const Message& message) {
        if (!lies_in(chunk_, message.bytes) || !message.error.empty() ||
            messages_.size() == messages_.capacity()) [[unlikely]]
            return false;
        messages_.push_back(message);
        return true;
    }

    /// False if there is no room for a copy, so that `message` lasts no longer than it did.
    bool add(const Message& message) { return copy_views(messages_.emplace_back(message)); }

    void clear() {
        messages_.clear();
        copied_ = 0;
    }

private:
    static constexpr std::size_t spare_size = std::size_t{512} << 10;

    bool copy_views(Message& message) {
        if (message.bytes.size() + message.error.size() > spare_size - copied_) return false;
        message.bytes = copy(message.bytes);
        const ByteSpan error = copy(std::as_bytes(std::span{message.error}));
        message.error = {reinterpret_cast<const char*>(error.data()), error.size()};
        return true;
    }

    ByteSpan copy(ByteSpan bytes) {
        std::byte* const start = chunk_.data() + chunk_.size() + copied_;
        copied_ += bytes.size();
        return {start, std::copy(bytes.begin(), bytes.end(), start)};
    }

    std::unique_ptr<std::byte[]> memory_;  // The chunk, then the copies.
    MutableByteSpan chunk_;
    std::size_t copied_ = 0;
    std::vector<Message> messages_;
};

}  // namespace ibwire::detail
