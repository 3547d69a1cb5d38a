// Ending a program that has broken a precondition.
#pragma once

#include <cstdlib>
#if __STDC_HOSTED__
#include <cstdio>
#endif

namespace ibwire::detail {

/// Aborts. These last words are the only output that the codec ever makes.
[[noreturn, gnu::cold]] inline void caller_bug([[maybe_unused]] const char* what,
                                               [[maybe_unused]] const char* why = "") {
#if __STDC_HOSTED__
    std::fprintf(stderr, "ibwire: %s%s\n", what, why);
#endif
    std::abort();
}

}  // namespace ibwire::detail
