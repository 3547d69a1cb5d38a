// library_bench CAPTURE: a user's own loop over messages, beside libpcap's over bare frames.
#include "report.hpp"

#include <ibwire/adapters/capture_file.hpp>
#include <ibwire/adapters/pipeline.hpp>
#include <ibwire/print/message.hpp>

#include <pcap/pcap.h>

using namespace ibwire;

namespace {

/// Prints every message as JSON, and drops the text.
bool print_all(const char* path, unsigned threads) {
    Transactions transactions;
    Stages stages;
    stages.observe = [&](Batch batch) {
        for (Decoded& each : batch) each.pair(transactions);
    };
    stages.printer = [](Output& out) {
        return [printer = MessagePrinter{out, {Style::json}}](Batch batch) mutable {
            for (const Decoded& each : batch) printer.print(each.seen, each.pairing);
        };
    };
    return bool{Pipeline{stages, {threads}}.read(path)};
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    bool whole = true;
    const double ours = bench::best_wall_seconds(5, [&] {
        u64 errors = 0;
        whole &= bool{read_capture(argv[1], [&](const Message& message) {
            const auto mad = Mad::over(message.bytes);
            if (mad && !mad->status().is_ok()) ++errors;
        })};
        benchmark::DoNotOptimize(errors);
    });
    const double libpcap = bench::best_wall_seconds(5, [&] {
        std::array<char, PCAP_ERRBUF_SIZE> error{};
        pcap_t* const file = pcap_open_offline(argv[1], error.data());
        const auto ignore = [](u8*, const pcap_pkthdr*, const u8*) {};
        whole &= file != nullptr && pcap_loop(file, -1, ignore, nullptr) == 0;
        if (file != nullptr) pcap_close(file);
    });
    bench::row("`read_capture`, counting errors", "s", ours, "libpcap, frames only", libpcap, 0);
    const double on_all = bench::best_wall_seconds(3, [&] { whole &= print_all(argv[1], 0); });
    const double on_one = bench::best_wall_seconds(3, [&] { whole &= print_all(argv[1], 1); });
    bench::row("`Pipeline`, printing JSON", "s", on_all, "one thread", on_one, 0);
    return whole ? 0 : 1;
}
