// Several SMA attributes in one SMP.
#pragma once

#include <ibwire/mad/attribute.hpp>

namespace ibwire::opa {

/// The head of the first part, then its data and the other parts. Any of them may be a PortInfo.
struct Aggregate : Layout<Aggregate, 8> {
    static constexpr About     about{"Aggregate", {}, "All after the first part's head counts as a key, since a part may hold one."};
    static constexpr Attribute attribute{MgmtClass::subn, 0x0080, Dialect::omni_path};

    Field<Hex<u16>, 0, 16>                    part_attribute_id{this, "part_attribute_id", Summary::always};
    Field<bool, 16, 1>                        part_failed{this, "part_failed"};
    Reserved<17, 8>                           reserved_17{this};
    Field<u8, 25, 7>                          part_words{this, "part_words"};
    Field<u32, 32, 32>                        part_modifier{this, "part_modifier"};
    Field<Array<Secret<Hex<u64>>, 64>, 64, 0> parts{this, "parts"};
};

/// The attributes of an Omni-Path node that have a layout.
using SmaRecords = RecordList<Aggregate>;

}  // namespace ibwire::opa
