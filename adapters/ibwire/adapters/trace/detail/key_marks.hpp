// Which requests had a key in their header, in a trace that does not say.
#pragma once

#include <ibwire/capture/detail/key_comment.hpp>
#include <ibwire/mad/message.hpp>

#include <algorithm>
#include <vector>

namespace ibwire::detail {

/// The first format has no comments. But its writer asked for one table twice in a row only to ask
/// with the key and then without, as `multicast::list` does.
class KeyGuess {
public:
    /// Calls `take(message, mad, keyed)` for each message in order, at most one message late.
    void add(const Message& message, Mad mad, auto&& take) {
        const bool keyed = is_keyed_request(mad);
        const bool asks_table =
            mad.sa() && mad.method() == Method::get_table && !keyed && message.error.empty();
        const bool twin = asks_table && held_ && is_twin(mad);
        finish(take, twin);
        if (!asks_table || twin) return take(message, mad, keyed);
        bytes_.assign(message.bytes.begin(), message.bytes.end());
        held_ = message;
        held_->bytes = bytes_;
    }

    void finish(auto&& take, bool keyed = false) {
        if (held_) take(*held_, *Mad::over(bytes_), keyed);
        held_.reset();
    }

private:
    bool is_twin(Mad next) const {
        const Mad first = *Mad::over(bytes_);
        const std::size_t after_tid = field_info(&MadHeader::attribute_id).offset / 8U;
        return next.tid() == first.tid() + 1 &&
               std::ranges::equal(next.bytes().subspan(after_tid),
                                  first.bytes().subspan(after_tid));
    }

    std::optional<Message> held_;
    std::vector<std::byte> bytes_;
};

}  // namespace ibwire::detail
