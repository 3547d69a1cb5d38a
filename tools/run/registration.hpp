// What a frame of `Verb::claim` holds in place of a MAD.
#pragma once

#include <ibwire/mad/headers.hpp>

#include <bitset>

namespace ibwire::tool {

/// The requests that an agent takes. Linux grants all of them or none.
struct Registration {
    MgmtClass mgmt_class;
    u8 version;
    u32 oui;  ///< Zero in a class that has none.
    std::bitset<response_bit> methods;
};

}  // namespace ibwire::tool
