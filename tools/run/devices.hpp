#pragma once

namespace ibwire::tool {

/// `ibwire devices`.
int show_devices(bool json);

}  // namespace ibwire::tool
