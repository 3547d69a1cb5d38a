// Undoing what a real SA is known to send wrongly, in bytes that no call has read.
#pragma once

#include <ibwire/client/calls/detail/answers.hpp>
#include <ibwire/ib/port_tables.hpp>

namespace ibwire {

/// OpenSM writes a PKeyTableRecord's block number in its host's byte order, so that block 1 reads
/// as 256. This is for a raw reply or a capture. The calls repair what they yield, and it leaves a
/// table that is right as it is.
inline void repair_block_numbers(MutableByteSpan table, std::size_t stride) {
    detail::repair_byte_order(field_info(&PKeyTableRecord::block_num), table, stride,
                              PKeyTableRecord::wire_size);
}

}  // namespace ibwire
