#pragma once

#include <memory>
#include "probe/probe.h"
#include "trace/context.h"

namespace warpsim {

/// Sends for each launch what lay in the chosen cycles: `kernel` if it ran then, the `sms` that
/// held a block, and `issued` if an SM of the text trace issued an instruction.
std::unique_ptr<Observer> make_filter_watch(TraceContext& context);

}  // namespace warpsim
