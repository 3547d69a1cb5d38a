// Keeps the real fabric from every program of a run, even from one that ignores the preload.
#pragma once

#include <ibwire/core/error.hpp>

namespace ibwire::tool {

/// Covers /dev/infiniband with an empty folder, for this process and all that it starts. Does
/// nothing on a machine without one. After a failure, this process is fit only to report it.
Result<> hide_real_devices();

}  // namespace ibwire::tool
