#include "run/channel.hpp"

#include "common/command.hpp"

#include <poll.h>

namespace ibwire::tool {

bool Channel::has_work() const {
    return rings_->to_fabric.unread() != 0 ||
           (is_blocked() && rings_->to_program.unread() < Ring::capacity);
}

bool Channel::read_frames(FrameSink take) {
    Ring& ring = rings_->to_fabric;
    const std::size_t size = ring.unread();
    if (size == 0) return true;
    input_.resize(input_.size() + size);
    ring.peek(std::span{input_}.last(size));
    ring.consume(size);  // The server takes the bell's byte when it next polls.

    ByteSpan rest = input_;
    while (rest.size() >= frame_header_size) {
        ib_user_mad_t header{};
        std::memcpy(&header, rest.data(), frame_header_size);
        const std::size_t mad_size = header.length - frame_header_size;
        if (mad_size > max_sent_size) return false;
        if (rest.size() < header.length) break;
        take(header, rest.subspan(frame_header_size, mad_size));
        rest = rest.subspan(header.length);
    }
    input_.erase(input_.begin(), input_.end() - std::ssize(rest));
    return true;
}

bool Channel::is_closed() const {
    pollfd closed{socket_, POLLRDHUP, 0};
    return poll(&closed, 1, 0) > 0;
}

void Channel::post(const ib_user_mad_t& header, ByteSpan mad) {
    if (output_.size() - written_ < max_backlog) append_frame(output_, header, mad);
    else if (!std::exchange(has_dropped_, true))
        warn("a program has left 64 MiB unread on its port, and loses MADs until it reads");
}

void Channel::flush() {
    if (!is_blocked()) return;
    Ring& ring = rings_->to_program;
    written_ = output_.size() - ring.write(ByteSpan{output_}.subspan(written_)).size();
    if (ring.sleepers != 0) ring_bell();
    if (2 * written_ >= output_.size()) {
        const auto done = static_cast<std::ptrdiff_t>(std::exchange(written_, 0));
        output_.erase(output_.begin(), output_.begin() + done);
    }
}

void Channel::ring_bell() {
    if (rings_->to_program.ring()) send(socket_, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
}

}  // namespace ibwire::tool
