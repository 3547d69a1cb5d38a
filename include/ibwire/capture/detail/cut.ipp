#pragma once

#include <ibwire/capture/cut.hpp>
#include <ibwire/capture/detail/held.hpp>
#include <ibwire/capture/detail/key_comment.hpp>
#include <ibwire/capture/detail/ordered_blocks.hpp>
#include <ibwire/fields/keys.hpp>
#include <ibwire/mad/rmpp_reassembler.hpp>

namespace ibwire {

class CaptureCut::Cutter {
public:
    Cutter(std::function<void(ByteSpan)> write, bool show_keys, const Registry& known)
        : file_{std::move(write), ordering_window}, show_keys_{show_keys}, known_{known} {}

    void see(const MadFrame& seen) {
        const Frame& frame = seen.frame;
        const Message& datagram = seen.datagram;
        const u64 time_ns = frame.time_ns != 0 ? frame.time_ns : datagram.time_ns;
        const auto size = static_cast<u32>(frame.bytes.size());
        latest_.number = frame.number;
        latest_.block.clear();
        detail::append_block(latest_.block, detail::pcapng::Block::packet, [&] {
            detail::append_numbers(latest_.block,
                                   file_.interface(frame.link, seen.interface_description), time_ns,
                                   size, static_cast<u32>(frame.original_size));
            const auto start = static_cast<u32>(latest_.block.size());
            latest_.mad_at =
                datagram.bytes.empty()
                    ? start + size
                    : start + static_cast<u32>(datagram.bytes.data() - frame.bytes.data());
            latest_.mad_size = static_cast<u32>(datagram.bytes.size());
            latest_.end = start + size;
            detail::append(latest_.block, frame.bytes);
            detail::append_comment(latest_.block, size, comment_on(datagram, seen.comment));
        });
        latest_mad_ = datagram.bytes.data();
        if (const auto key = transfer_of(datagram)) keep_segment(*key);
    }

    Result<> add(const Message& message, const Pairing& pairing, bool chosen) {
        if (chosen && pairing.refers_back()) release(pairing.request.frame);
        else if (pairing.closes) requests_.forget(pairing.request.frame);

        std::vector<Piece> segments = take_segments(message);
        if (!chosen && !pairing.opens) return success();
        const bool is_latest = latest_.number == message.frame;
        hidden_.clear();
        // Mostly each frame's keys can be hidden in that frame, with no copy of the message.
        const bool is_lone =
            is_latest && message.bytes.data() == latest_mad_ && !transfer_of(message);
        if (!is_lone && (segments.empty() || !is_keyless_table(message))) {
            hidden_.assign(message.bytes.begin(), message.bytes.end());
            if (!show_keys_) hide_keys(hidden_, known_);
        }
        blocks_.clear();
        const auto put = [&](Piece& piece) {
            if (!show_keys_) hide(piece);
            if (chosen) file_.add(piece.number, piece.block);
            else detail::append(blocks_, piece.block);
        };
        if (segments.empty() && !is_latest) {
            if (Result<> framed = frame_anew(message); !framed) return chosen ? framed : success();
            if (chosen) file_.add(message.frame, blocks_);
        }
        for (Piece& segment : segments) {
            put(segment);
            std::exchange(segment.block, {});  // Its memory serves for the next one's copy.
        }
        // It is the message's one frame, or the one that stopped its transfer.
        if (is_latest && (segments.empty() || segments.back().number != message.frame))
            put(latest_);
        if (!chosen) requests_.hold(message.frame, blocks_);
        return success();
    }

    void add(const Unanswered& lost, bool chosen) {
        if (chosen) release(lost.request.frame);
        else requests_.forget(lost.request.frame);
    }

    void flush() {
        u64 undecided = requests_.first_frame();
        transfers_.for_each([&](const Transfer&, const std::vector<Piece>& segments) {
            undecided = std::min(undecided, segments.front().number);
        });
        file_.write_before(undecided);
    }

    u64 finish() { return file_.finish(); }

private:
    /// A frame, as a packet block.
    struct Piece {
        u64 number = 0;
        u32 mad_at = 0, mad_size = 0, end = 0;
        std::vector<std::byte> block;
    };

    struct Transfer {
        Party from, to;
        u64 tid = 0;
        u64 kind = 0;

        u64 hash() const { return detail::hash_words(tid, kind, from.digest(), to.digest()); }
        bool operator==(const Transfer&) const = default;
    };

    using Transfers = detail::AgingMap<Transfer, std::vector<Piece>>;

    /// Replay answers a request that had a key otherwise than one that had none.
    std::string_view comment_on(const Message& message, std::string_view own = {}) const {
        const auto mad = Mad::over(message.bytes);
        const bool hides_key = !show_keys_ && mad && detail::is_keyed_request(*mad);
        return hides_key ? detail::hidden_key_comment : own;
    }

    bool is_keyless_table(const Message& message) const {
        const auto mad = Mad::over(message.bytes);
        if (!mad || !mad->is_table()) return false;
        const AttributeInfo* const entry = detail::safe_payload_of(*mad, known_.find(*mad));
        return entry != nullptr && !may_hold_key(*entry->record);
    }

    static std::optional<Transfer> transfer_of(const Message& message) {
        const auto mad = Mad::over(message.bytes);
        if (!mad || !mad->rmpp() || mad->rmpp()->get(&RmppHeader::rmpp_type) != RmppType::data)
            return std::nullopt;
        return Transfer{Party::host(message.source), Party::host(message.destination), mad->tid(),
                        u64{static_cast<u8>(mad->mgmt_class())} << 1 |
                            (mad->is_response() ? 1U : 0U)};
    }

    /// Segments that are sent again after their transfer has ended stay until room is needed.
    void keep_segment(const Transfer& key) {
        auto* entry = transfers_.find(key);
        if (entry == nullptr) entry = &transfers_.insert(key);
        entry->value.push_back(latest_);
        transfers_.make_newest(*entry);
        memory_ += latest_.block.size();
        constexpr RmppLimits limits;
        while (transfers_.size() > limits.open_transfers + 1 || memory_ > 2 * limits.memory)
            take_until(*transfers_.oldest(), ~u64{0});
    }

    std::vector<Piece> take_until(Transfers::Entry& entry, u64 frame) {
        std::vector<Piece> taken = std::exchange(entry.value, {});
        // A first segment that comes now replaces the transfer that is being reported.
        for (; !taken.empty() && taken.back().number > frame; taken.pop_back())
            entry.value.insert(entry.value.begin(), std::move(taken.back()));
        for (const Piece& piece : taken) memory_ -= piece.block.size();
        if (entry.value.empty()) transfers_.erase(entry);
        return taken;
    }

    std::vector<Piece> take_segments(const Message& message) {
        const auto key = transfer_of(message);
        auto* const entry = key ? transfers_.find(*key) : nullptr;
        if (entry == nullptr) return {};
        const bool is_one_frame =
            message.bytes.data() == latest_mad_ && message.frame == latest_.number;
        if (!is_one_frame) return take_until(*entry, message.frame);
        // A segment that was refused leaves the others to their transfer.
        memory_ -= entry->value.back().block.size();
        entry->value.pop_back();
        if (entry->value.empty()) transfers_.erase(*entry);
        return {};
    }

    /// A key may straddle two segments, so their data comes from the whole message.
    void hide(Piece& piece) {
        const MutableByteSpan mad = std::span{piece.block}.subspan(piece.mad_at, piece.mad_size);
        before_.assign(mad.begin(), mad.end());
        hide_keys(mad, known_);
        const auto segment = Mad::over(mad);
        const auto rmpp = segment ? segment->rmpp() : std::nullopt;
        if (rmpp && rmpp->get(&RmppHeader::rmpp_type) == RmppType::data) {
            const std::size_t headers = segment->headers_size();
            const u64 earlier = rmpp->get(&RmppHeader::segment_number) - u64{1};
            const u64 from =
                headers + (earlier & all_ones(32)) * (mad_size(segment->dialect()) - headers);
            if (from < hidden_.size()) {
                const std::size_t size = std::min<u64>(hidden_.size() - from, mad.size() - headers);
                std::copy_n(&hidden_[from], size, mad.subspan(headers).begin());
            }
        }
        // A CRC would give away 32 bits of a key.
        if (!mad.empty() && std::memcmp(mad.data(), before_.data(), mad.size()) != 0)
            std::fill(mad.data() + mad.size(), piece.block.data() + piece.end, std::byte{});
    }

    Result<> frame_anew(Message message) {
        using detail::OrderedBlocks;
        if (!message.error.empty())
            return Error::malformed("it is damaged and has no frames, so it is not saved");
        const std::string_view comment = comment_on(message);
        message.bytes = hidden_;
        Result<> framed = append_message(blocks_, message, Dialect::infiniband, comment);
        if (!framed) return framed;
        const u32 interface = file_.interface(LinkType::erf, {});
        for (std::size_t at = 0; at < blocks_.size();
             at += load_big<4>(&blocks_[at + OrderedBlocks::size_at]))
            store_big<4>(&blocks_[at + OrderedBlocks::interface_at], interface);
        return success();
    }

    void release(u64 request) {
        if (requests_.take(request, blocks_)) file_.add(request, blocks_);
    }

    detail::OrderedBlocks file_;
    bool show_keys_;
    const Registry& known_;
    Piece latest_;
    const std::byte* latest_mad_ = nullptr;  // Where the reader has it.
    Transfers transfers_;
    std::size_t memory_ = 0;  // Of `transfers_`.
    detail::HeldBytes requests_;
    std::vector<std::byte> hidden_, before_, blocks_;
};

IBWIRE_INLINE CaptureCut::CaptureCut(std::function<void(ByteSpan)> write, bool show_keys,
                                     const Registry& known)
    : cutter_{std::make_unique<Cutter>(std::move(write), show_keys, known)} {}
IBWIRE_INLINE CaptureCut::CaptureCut(CaptureCut&& other) noexcept = default;
IBWIRE_INLINE CaptureCut& CaptureCut::operator=(CaptureCut&& other) noexcept = default;
IBWIRE_INLINE CaptureCut::~CaptureCut() = default;

IBWIRE_INLINE void CaptureCut::see(const MadFrame& frame) { cutter_->see(frame); }

IBWIRE_INLINE Result<> CaptureCut::add(const Message& message, const Pairing& pairing,
                                       bool chosen) {
    return cutter_->add(message, pairing, chosen);
}

IBWIRE_INLINE void CaptureCut::add(const Unanswered& lost, bool chosen) {
    cutter_->add(lost, chosen);
}

IBWIRE_INLINE void CaptureCut::flush() { cutter_->flush(); }

IBWIRE_INLINE u64 CaptureCut::finish() { return cutter_->finish(); }

}  // namespace ibwire
