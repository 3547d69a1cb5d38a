#pragma once

#include <dlfcn.h>

namespace ibwire::tool {

/// The function `name` of the next preloaded library, or else the real one.
template <class Function>
Function* next(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace ibwire::tool
