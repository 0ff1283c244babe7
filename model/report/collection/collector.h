#pragma once

#include <memory>
#include "probe/probe.h"
#include "trace/context.h"

namespace warpsim {

/// Gathers what the report needs beyond the statistics.
std::unique_ptr<Observer> make_report_collector(TraceContext& context);

}  // namespace warpsim
