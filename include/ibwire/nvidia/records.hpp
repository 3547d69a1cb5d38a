// The attributes of NVIDIA's devices whose layouts an openly licensed source has.
#pragma once

#include <ibwire/core/record_list.hpp>
#include <ibwire/nvidia/general_info.hpp>
#include <ibwire/nvidia/registers.hpp>

namespace ibwire::nvidia {

using AllRecords = RecordList<GeneralInfo, SmpAccessRegister, AccessRegister, AccessRegisterGMP>;

/// The layouts that an `Overlay` field may hold.
using Overlays = RecordList<Versions, Is3Versions>;

}  // namespace ibwire::nvidia
