// What a field is for, where code that serves every record has to know.
#pragma once

#include <ibwire/core/bits.hpp>

namespace ibwire {

/// Given after a field's name: `Field<u8, 8, 8> port_select{this, "port_select", Role::port}`.
enum class Role : u8 {
    none,
    port,            ///< Names the port that a request is about.
    counter_select,  ///< Its bits name the counters that a Set clears.
    counter,         ///< Counts up, and stops at its largest value.
    data_counter,    ///< A counter of 4-byte words.
    selector,        ///< Says how an SA compares the field after it.
};

}  // namespace ibwire
