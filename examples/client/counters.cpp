// Discovers the fabric, and reads the counters at both ends of every link, many at a time.
#include <ibwire/adapters/umad.hpp>
#include <ibwire/fabric/counters.hpp>
#include <ibwire/fabric/discover.hpp>

#include <iostream>

using namespace ibwire;

int main() {
    Result<Umad> umad = Umad::open();
    if (!umad) return std::cerr << umad.error().message << '\n', 1;
    Client client{*umad};
    const Result<Discovery> found = discover(client);
    if (!found) return std::cerr << found.error().message << '\n', 1;

    int status = found->unreached.empty() ? 0 : 1;
    for (const PortReading& reading : sweep_counters(client, found->topology)) {
        const auto [lid, port] = port_at(found->topology, *reading.port);
        std::cout << "LID " << lid << " port " << unsigned{port} << ": ";
        if (!reading.counters) {
            std::cout << reading.counters.error().message << '\n';
            status = 1;
            continue;
        }
        // Every node has this counter. One that a node lacks has no value.
        const Count errors = reading.counters->get(&PortCounters::symbol_error_counter);
        std::cout << (errors.saturated ? "at least " : "") << errors.value.value_or(0)
                  << " symbol errors\n";
    }
    return status;
}
