#pragma once

#include <memory>
#include "probe/probe.h"
#include "trace/context.h"

namespace warpsim {

/// Sends the events of a trace-event file, each after a comma: kernels, copies, blocks and warps.
std::unique_ptr<Observer> make_timeline(TraceContext& context);

}  // namespace warpsim
