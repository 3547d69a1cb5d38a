// A pcapng file whose frames are handed over a little out of order.
#pragma once

#include <ibwire/capture/writer.hpp>

#include <functional>
#include <map>

namespace ibwire::detail {

class OrderedBlocks {
public:
    /// Where a packet block has its size, and its interface.
    static constexpr std::size_t size_at = 4, interface_at = 8;

    OrderedBlocks(std::function<void(ByteSpan)> write, std::size_t window)
        : write_{std::move(write)}, window_{window} {
        append_section(start_);
    }

    /// The number of an interface, which is described in the file at its first use.
    u32 interface(LinkType link, std::string_view description) {
        if (!interfaces_.empty() && latest_->first.first == link &&
            latest_->first.second == description)
            return latest_->second;
        // Past the limit of a section, interfaces are told apart only by their link types.
        if (interfaces_.size() >= max_interfaces / 2) description = {};
        const auto number = static_cast<u32>(interfaces_.size());
        latest_ = interfaces_.try_emplace({link, std::string{description}}, number).first;
        if (latest_->second == number) append_interface(start_, link, description);
        return latest_->second;
    }

    /// `blocks` are whole packet blocks, which belong at the place of `frame`.
    void add(u64 frame, ByteSpan blocks) {
        for (std::size_t at = 0; at < blocks.size(); at += load_big<4>(&blocks[at + size_at]))
            ++frames_;
        waiting_.emplace_hint(waiting_.end(), frame, std::vector(blocks.begin(), blocks.end()));
        size_ += blocks.size();
        while (size_ > window_) write_oldest();
    }

    void write_before(u64 frame) {
        write_start();
        while (!waiting_.empty() && waiting_.begin()->first < frame) write_oldest();
    }

    u64 finish() {
        if (interfaces_.empty()) interface(LinkType::erf, {});
        while (!waiting_.empty()) write_oldest();
        write_start();
        return frames_;
    }

private:
    using Interfaces = std::map<std::pair<LinkType, std::string>, u32>;

    void write_start() {
        if (!start_.empty()) write_(std::exchange(start_, {}));
    }

    void write_oldest() {
        write_start();
        const auto oldest = waiting_.extract(waiting_.begin());
        size_ -= oldest.mapped().size();
        write_(oldest.mapped());
    }

    std::function<void(ByteSpan)> write_;
    std::size_t window_;
    std::vector<std::byte> start_;  // The section and the interfaces that are not yet written.
    Interfaces interfaces_;
    Interfaces::iterator latest_;
    std::multimap<u64, std::vector<std::byte>> waiting_;
    std::size_t size_ = 0;
    u64 frames_ = 0;
};

}  // namespace ibwire::detail
