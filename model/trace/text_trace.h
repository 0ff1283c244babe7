#pragma once

#include <memory>
#include "probe/probe.h"
#include "trace/context.h"

namespace warpsim {

/// Sends a line of text for each instruction issued.
std::unique_ptr<Observer> make_text_trace(TraceContext& context);

}  // namespace warpsim
