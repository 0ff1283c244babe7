#pragma once

#include "execution/memory_access.h"
#include "hardware/protocol/sm_payloads.h"
#include "probe/probe.h"

namespace warpsim {

/// Tells the observer where the lanes point, if it wants to know. Call it before the addresses are
/// made physical.
void tell_addresses(Observer& observer, const Execution& execution, const ResolvedAccess& resolved);

}  // namespace warpsim
