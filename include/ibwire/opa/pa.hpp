// Every record of Omni-Path's performance administrator (PA), whose ClassPortInfo is `opa::ClassPortInfo`.
#pragma once

#include <ibwire/core/record_list.hpp>
#include <ibwire/opa/fabric.hpp>
#include <ibwire/opa/pa_counters.hpp>
#include <ibwire/opa/pa_focus.hpp>
#include <ibwire/opa/pa_groups.hpp>

namespace ibwire::opa {

using PaRecords = RecordList<PaGroupList, PaGroupInfo, PaGroupConfig, PaPortCounters, PaClearPortCounters, PaClearAllPortCounters, PaConfig,
                             PaFreezeImage, PaReleaseImage, PaRenewImage, PaFocusPorts, PaImageInfo, PaMoveFreeze, PaVFList, PaVFInfo,
                             PaVFConfig, PaVFPortCounters, PaClearVFPortCounters, PaVFFocusPorts, PaMultiFocusPorts, PaGroupNodeInfo,
                             PaGroupLinkInfo, PaGroupList2, PaVFList2>;

}  // namespace ibwire::opa
