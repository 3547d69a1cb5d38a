// The fake's nodes, fed Sets and failures: their state stays sound, and a manager can mend it.
#include "checks.hpp"
#include "fake/opa_sets.hpp"
#include "fake/sets.hpp"

using namespace ibwire;

namespace {

template <class Series>
void take_steps(std::span<const uint8_t> input) {
    constexpr std::size_t step_size = Series::step_size;
    constexpr std::size_t most_steps = 40;
    Series series{input.size() % 2 == 0, fuzz::require};
    for (auto rest = input.first(std::min(input.size(), most_steps * step_size));
         rest.size() >= step_size; rest = rest.subspan(step_size)) {
        series.take_step(rest.template first<step_size>());
    }
    series.mend();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    if (size % 4 < 2) take_steps<test::SetSeries>({data, size});
    else take_steps<test::OpaSetSeries>({data, size});
    return 0;
}
