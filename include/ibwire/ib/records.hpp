// Every InfiniBand attribute.
#pragma once

#include <ibwire/core/record_list.hpp>
#include <ibwire/ib/node.hpp>

namespace ibwire {

using IbRecords = RecordList<NodeDescription, NodeInfo, NodeRecord>;

}  // namespace ibwire
