// A new capture of some of a capture's messages, as `ibwire decode --write` makes it.
#pragma once

#include <ibwire/capture/frame.hpp>
#include <ibwire/capture/transactions.hpp>
#include <ibwire/registry.hpp>

#include <functional>
#include <memory>

namespace ibwire {

/// Writes pcapng with the frames of chosen messages: every segment of a transfer, and the request
/// of each reply. Frames stay as they were and in their order, but for their keys.
///
///     CaptureCut cut{write};
///     const auto watch = [&](const MadFrame& frame) { cut.see(frame); };
///     reader.watch_mads(watch);
///     ... cut.add(message, pairing, is_wanted) for every message, and then cut.finish()
class CaptureCut {
public:
    /// A request is put in its place if its reply comes within this many bytes of chosen frames,
    /// and otherwise just before that reply.
    static constexpr std::size_t ordering_window = std::size_t{4} << 20;

    /// `write` takes the file piece by piece. Unless `show_keys`, the keys that `known` tells of
    /// are zeroed, and with them the checksums at the end of their frames.
    explicit CaptureCut(std::function<void(ByteSpan)> write, bool show_keys = false,
                        const Registry& known IBWIRE_LIFETIMEBOUND = registry);
    CaptureCut(CaptureCut&& other) noexcept;
    CaptureCut& operator=(CaptureCut&& other) noexcept;
    ~CaptureCut();

    /// Takes each frame that holds a MAD, before the message that it completes.
    void see(const MadFrame& frame);

    /// Takes every message. One whose frames it has not seen, such as pasted hex, gets new ones;
    /// it is an error if it fits none.
    Result<> add(const Message& message, const Pairing& pairing, bool chosen);

    /// Takes every request that goes unanswered, which may be `chosen` only now.
    void add(const Unanswered& lost, bool chosen);

    /// For a live capture: writes the frames before the first that may yet be chosen, which is an
    /// open request or a segment of an unfinished transfer. The frames' order stays the same.
    void flush();

    /// Writes what is still held back, and gives the number of frames in the file.
    u64 finish();

private:
    class Cutter;
    std::unique_ptr<Cutter> cutter_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/capture/detail/cut.ipp>
#endif
