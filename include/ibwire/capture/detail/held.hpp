// Bytes that are kept for as long as a request is open.
#pragma once

#include <ibwire/capture/transactions.hpp>
#include <ibwire/core/detail/packed.hpp>

namespace ibwire::detail {

/// By the request's frame. Past the limit of open requests, the oldest is forgotten.
class HeldBytes {
public:
    void hold(u64 frame, ByteSpan bytes) {
        forget(frame);
        if (held_.size() > max_open_requests) held_.erase(*held_.oldest());
        std::unique_ptr<std::byte[]> packed{new std::byte[packed_size(bytes)]};
        pack(bytes, packed.get());
        held_.insert({frame}, std::move(packed));
    }

    /// Moves what is held for `frame` to `bytes`. False if there is nothing.
    bool take(u64 frame, std::vector<std::byte>& bytes) {
        auto* const entry = held_.find({frame});
        if (entry == nullptr) return false;
        unpack(entry->value.get(), bytes);
        held_.erase(*entry);
        return true;
    }

    void forget(u64 frame) {
        if (auto* const entry = held_.find({frame})) held_.erase(*entry);
    }

    /// The frame that was held first, or the highest number if there is none.
    u64 first_frame() { return held_.size() != 0 ? held_.oldest()->key.frame : ~u64{0}; }

private:
    struct Key {
        u64 frame = 0;

        u64 hash() const { return hash_words(frame); }
        bool operator==(const Key&) const = default;
    };

    AgingMap<Key, std::unique_ptr<std::byte[]>> held_;
};

}  // namespace ibwire::detail
