// Reads the counters at both ends of every link, many at a time.
#include <ibwire/adapters/umad.hpp>
#include <ibwire/client.hpp>

#include <iostream>

using namespace ibwire;

int main() {
    Result<Umad> umad = Umad::open();
    if (!umad) return std::cerr << umad.error().message << '\n', 1;
    Client client{*umad};
    const auto links = client.call(sa::get_table<LinkRecord>());
    if (!links) return std::cerr << links.error().message << '\n', 1;

    int status = 0;
    for (const View<LinkRecord> link : *links) {
        const Lid lid = link.get(&LinkRecord::from_lid);
        const u8 port = link.get(&LinkRecord::from_port);
        client.submit(perf::get<PortCounters>(lid, port),
                      [&status, lid, port](const auto& counters) {
                          std::cout << "LID " << lid << " port " << unsigned{port} << ": ";
                          if (counters) {
                              std::cout << counters->get(&PortCounters::symbol_error_counter)
                                        << " symbol errors\n";
                          } else {
                              std::cout << counters.error().message << '\n';
                              status = 1;
                          }
                      });
    }
    client.drain();
    return status;
}
