// Undoing what a real SA is known to send wrongly. The calls themselves give the wire as it is.
#pragma once

#include <ibwire/ib/port_tables.hpp>
#include <ibwire/mad/table.hpp>

namespace ibwire {

/// OpenSM writes a PKeyTableRecord's block number in its host's byte order, so that block 1 reads
/// as 256. A real block 256 is told from that by the blocks before it, which are in `table` too.
inline void repair_block_numbers(MutableByteSpan table, std::size_t stride) {
    const Table<PKeyTableRecord> records{table, stride};
    for (const View<PKeyTableRecord> record : records) {
        if (record.get(&PKeyTableRecord::block_num) % 256 != 0) return;
    }
    for (std::size_t i = 0; i < records.size(); ++i) {
        const auto block = static_cast<u16>(records[i].get(&PKeyTableRecord::block_num) / 256);
        view<PKeyTableRecord>(table.subspan(i * stride))->set(&PKeyTableRecord::block_num, block);
    }
}

}  // namespace ibwire
