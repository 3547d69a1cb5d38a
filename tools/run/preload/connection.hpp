// What the parts of the fabric's preload share.
#pragma once

#include "run/protocol.hpp"

namespace ibwire::tool {

inline Visit visit(Purpose purpose) { return Visit{Hello::of_own_node(purpose)}; }

/// The port answers to any device name, so that a command line from another machine works.
inline bool is_port(const Greeting& greeting, int number) {
    return number == UMAD_ANY_PORT || number == greeting.port.portnum;
}

/// As most of libibumad fails.
inline int failure(int cause) { return -(errno = cause); }

}  // namespace ibwire::tool
