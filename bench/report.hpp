// Timing with Google Benchmark, and the rows that bench/run reads.
#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

namespace ibwire::bench {

/// `target` is the wanted ratio of `peer_value` to `ours`; zero if there is none.
inline void row(const std::string& work, const std::string& unit, double ours,
                const std::string& peer, double peer_value, double target) {
    std::printf("%s\t%s\t%.6g\t%s\t%.6g\t%.6g\n", work.c_str(), unit.c_str(), ours, peer.c_str(),
                peer_value, target);
    std::fflush(stdout);
}

inline constexpr double within_10_percent = 1 / 1.1;

/// The CPU seconds of one call of `work`: the best of several runs.
template <class Work>
double seconds_per_call(Work work) {
    struct Best : benchmark::BenchmarkReporter {
        double seconds = 1e9;

        bool ReportContext(const Context& /*context*/) override { return true; }
        void ReportRuns(const std::vector<Run>& runs) override {
            for (const Run& run : runs) {
                if (run.run_type != Run::RT_Iteration) continue;
                const auto calls = static_cast<double>(run.iterations);
                seconds = std::min(seconds, run.cpu_accumulated_time / calls);
            }
        }
    } best;
    const auto loop = [&work](benchmark::State& state) {
        for ([[maybe_unused]] auto turn : state) work();
    };
    benchmark::RegisterBenchmark("work", loop)->MinTime(0.03)->Repetitions(7);
    benchmark::RunSpecifiedBenchmarks(&best);
    benchmark::ClearRegisteredBenchmarks();
    return best.seconds;
}

/// The wall-clock seconds of `work`, for work that waits: the best of `runs`.
template <class Work>
double best_wall_seconds(int runs, Work work) {
    using Clock = std::chrono::steady_clock;
    std::chrono::duration<double> best{1e9};
    for (int run = 0; run < runs; ++run) {
        const Clock::time_point start = Clock::now();
        work();
        best = std::min<std::chrono::duration<double>>(best, Clock::now() - start);
    }
    return best.count();
}

}  // namespace ibwire::bench
