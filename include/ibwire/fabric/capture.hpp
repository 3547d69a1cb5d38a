// The topology that a capture of a sweep shows.
#pragma once

#include <ibwire/fabric/discovery.hpp>
#include <ibwire/mad/message.hpp>

#include <memory>

namespace ibwire {

/// Takes the messages of a capture that was made at one port while OpenSM, `ibnetdiscover` or
/// `discover` swept the fabric. If there are several sweeps, the result is the fabric at the end.
///
///     CapturedSweep sweep;
///     Result<> read = read_capture(path, [&](const Message& message) { sweep.add(message); });
///     Result<Discovery> found = sweep.finish();
class CapturedSweep {
public:
    CapturedSweep();
    CapturedSweep(CapturedSweep&&) noexcept;
    CapturedSweep& operator=(CapturedSweep&&) noexcept;
    ~CapturedSweep();

    /// Passes over whatever says nothing of the topology.
    void add(const Message& message);

    /// What the messages so far show, up to `max_hops` cables from where the sweep started.
    Result<Discovery> finish(std::optional<unsigned> max_hops = {}) const;

private:
    class Heard;
    std::unique_ptr<Heard> heard_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fabric/detail/capture.ipp>
#endif
