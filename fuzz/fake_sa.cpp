// The fake SA and its nodes, fed requests end to end.
#include "checks.hpp"

#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/dissection.hpp>

using namespace ibwire;
using namespace ibwire::fuzz;

namespace {

void require_to_be_well_formed(const Received& received, Mad request) {
    const Message message{1, 1, received.from, {}, received.mad, {}};
    const Dissection seen{message};
    require(seen.error().empty(), seen.error());
    const Mad mad = *seen.mad();
    if (!mad.is_response())
        return require(mad.method() == Method::report, "the SA only sends Reports");
    require(static_cast<u32>(mad.tid()) == static_cast<u32>(request.tid()) &&
                mad.mgmt_class() == request.mgmt_class(),
            "a reply is to its request");
}

/// All that comes back.
std::vector<std::byte> conversation(ByteSpan requests) {
    using namespace std::chrono_literals;
    fake::Settings settings;
    if (!requests.empty() && requests[0] == std::byte{0x80}) settings.dialect = Dialect::omni_path;
    const FakeSa sa{*fake::fat_tree({.leaves = 2, .spines = 1, .hosts_per_leaf = 2}), settings};
    FakePort port = sa.connect();
    require(bool{port.listen(MgmtClass::subn_adm, Method::report)}, "listening works");

    std::vector<std::byte> heard;
    in_chunks(requests, ib_mad_size, [&](ByteSpan request) {
        const auto mad = Mad::over(request);
        Address to{port.port()->sm_lid};
        if (mad && !mad->sa())
            to = {Lid{static_cast<u16>(mad->tid() % 9)}, is_smp(mad->mgmt_class()) ? 0U : 1U};
        if (mad && mad->route()) to.lid = Lid::permissive;
        if (!port.send(to, request, 1s)) return true;
        int replies = 0;
        while (const std::optional<Received> received = *port.receive(2s)) {
            heard.insert(heard.end(), received->mad.begin(), received->mad.end());
            if (received->timed_out || !mad) continue;
            require_to_be_well_formed(*received, *mad);
            replies += Mad::over(received->mad)->is_response() ? 1 : 0;
        }
        require(replies <= 1, "a request has at most one reply");
        return true;
    });
    return heard;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    require(conversation(bytes_of(data, size)) == conversation(bytes_of(data, size)),
            "runs repeat exactly");
    return 0;
}
