// The fake's nodes, fed Sets and failures: their state stays sound, and a manager can mend it.
#include "checks.hpp"
#include "fake/sets.hpp"

using namespace ibwire;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    constexpr std::size_t step_size = test::SetSeries::step_size;
    constexpr std::size_t most_steps = 40;
    test::SetSeries series{size % 2 == 0, fuzz::require};
    for (std::span rest{data, std::min(size, most_steps * step_size)}; rest.size() >= step_size;
         rest = rest.subspan(step_size)) {
        series.take_step(rest.first<step_size>());
    }
    series.mend();
    return 0;
}
