// Requests that are kept until it is known whether they get a reply.
#pragma once

#include <ibwire/capture/detail/held.hpp>

namespace ibwire {

/// `Transactions` says which requests go unanswered, long after they were read. This keeps the
/// messages until then, in about 150 bytes each.
class WaitingRequests {
public:
    /// Give it every message with its pairing. It keeps a request only if that is `wanted`.
    void add(const Message& message, const Pairing& pairing, bool wanted) {
        if (pairing.closes) held_.forget(pairing.request.frame);
        if (!pairing.opens || !wanted) return;
        const Sizes sizes{message.time_ns, message.bytes.size()};
        bytes_.clear();
        put(sizes), put(message.source), put(message.destination);
        bytes_.insert(bytes_.end(), message.bytes.begin(), message.bytes.end());
        const ByteSpan error = std::as_bytes(std::span{message.error});
        bytes_.insert(bytes_.end(), error.begin(), error.end());
        held_.hold(message.frame, bytes_);
    }

    /// The request, if it was wanted. Its views last until the next call of either function.
    std::optional<Message> take(const Unanswered& lost) {
        if (!held_.take(lost.request.frame, bytes_)) return std::nullopt;
        ByteSpan rest = bytes_;
        const auto sizes = get<Sizes>(rest);
        const auto source = get<Address>(rest), destination = get<Address>(rest);
        const ByteSpan error = rest.subspan(sizes.mad);
        return Message{lost.request.frame,
                       sizes.time_ns,
                       source,
                       destination,
                       rest.first(sizes.mad),
                       {reinterpret_cast<const char*>(error.data()), error.size()}};
    }

private:
    struct Sizes {
        u64 time_ns = 0;
        std::size_t mad = 0;
    };

    void put(const auto& value) {
        bytes_.resize(bytes_.size() + sizeof value);
        std::memcpy(&bytes_[bytes_.size() - sizeof value], &value, sizeof value);
    }

    template <class T>
    static T get(ByteSpan& bytes) {
        static_assert(std::is_trivially_copyable_v<T>);
        T value;
        std::memcpy(&value, bytes.data(), sizeof value);
        bytes = bytes.subspan(sizeof value);
        return value;
    }

    detail::HeldBytes held_;
    std::vector<std::byte> bytes_;
};

}  // namespace ibwire
