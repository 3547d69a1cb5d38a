// RMPP reassembly and pairing, on datagrams end to end.
#include "transcript.hpp"

#include <ibwire/mad/rmpp_reassembler.hpp>
#include <ibwire/mad/rmpp_segments.hpp>

using namespace ibwire;
using namespace ibwire::fuzz;

namespace {

/// Cut anew, and sent backwards with each segment twice, it is the same message, once.
void require_to_survive_cutting(Mad whole) {
    const RmppSegments segments{whole};
    RmppSegments::Buffer buffer;
    RmppReassembler reassembler;
    int messages = 0;
    const auto compare = [&](const Message& again) {
        require(++messages == 1 && again.error.empty(), "one message comes back");
        require(std::ranges::equal(Mad::over(again.bytes)->payload(), whole.payload()),
                "with its data");
    };
    for (u32 twice = 2 * segments.size() + 1; twice > 1; --twice) {
        reassembler.push({0, 0, {}, {}, segments.write(twice / 2, buffer), {}}, compare);
    }
    reassembler.finish(compare);
    require(messages == 1, "a message comes back");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    RmppReassembler reassembler{{.open_transfers = 3, .memory = 2000}};
    Transcript transcript;
    std::size_t delivered = 0;
    const auto take = [&](const Message& message) {
        delivered += message.bytes.size();
        transcript(message);
        const auto mad = Mad::over(message.bytes);
        if (mad && mad->rmpp() && message.error.empty()) require_to_survive_cutting(*mad);
    };
    u64 frame = 0;
    in_chunks(bytes_of(data, size), ib_mad_size, [&](ByteSpan datagram) {
        // CM has no response bit, so there the modifier gives the direction.
        const auto mad = Mad::over(datagram);
        const bool back = mad && (mad->is_response() ||
                                  (mad->mgmt_class() == MgmtClass::cm && mad->modifier() != 0));
        const Address host{Lid{2}};
        const Address manager{Lid{1}};
        ++frame;
        reassembler.push({frame,
                          frame << frame % 34,
                          back ? manager : host,
                          back ? host : manager,
                          datagram,
                          {}},
                         take);
        return true;
    });
    reassembler.finish(take);
    require(delivered <= size, "no bytes are made up");
    transcript.finish();
    return 0;
}
