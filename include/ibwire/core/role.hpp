// What a field is for, where code that serves every record has to know.
#pragma once

#include <ibwire/core/bits.hpp>

namespace ibwire {

/// Given after a field's name: `Field<u8, 8, 8> port_select{this, "port_select", Role::port}`.
enum class Role : u8 {
    none,
    lid,    ///< Every field of a LID's type has this role, unless it is given another.
    p_key,  ///< The same for a P_Key.
    guid,   ///< The same for a GUID.
    qpn,    ///< The number of a queue pair.
    trap,   ///< The number of a trap.

    // In a query to the SA.
    selector,      ///< Says how the SA compares the field after it.
    capabilities,  ///< Finds what has these bits, and perhaps more.
    parameter,     ///< Tells the SA what to do, and need not come back in its records.
    source,        ///< Names the start of a path.
    host_order,    ///< OpenSM answers with this number in the byte order of its host.

    // In PerfMgt.
    port,            ///< Names the port that a request is about.
    port_mask,       ///< Has a bit for each of them. Port 0 is the lowest bit of the last word.
    vl_mask,         ///< Has a bit for each VL that a request is about.
    counter_select,  ///< Its bits name the counters that a Set clears.
    counter,         ///< Counts up, and stops at its largest value.
    data_counter,    ///< A counter of 4-byte words.
    flit_counter,    ///< A counter of Omni-Path's 8-byte flits.
    error_counter,   ///< A counter that stays at zero on a sound link.
};

/// Whether it is any kind of counter.
constexpr bool is_counter(Role role) { return role >= Role::counter; }

/// The bytes that one count stands for. Zero for what counts no data.
constexpr unsigned bytes_per_count(Role role) {
    return role == Role::data_counter ? 4 : role == Role::flit_counter ? 8 : 0;
}

}  // namespace ibwire
