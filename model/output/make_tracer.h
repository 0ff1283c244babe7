#pragma once

#include <memory>

#include "trace/tracer.h"

namespace warpsim {

namespace rtl {
class CoSimulation;
}

/// With every view that the settings ask for; null if that is none. `lanes` is null for a chip
/// that cannot have any from RTL.
std::unique_ptr<Tracer> make_tracer(const GpuConfig& config, const TraceSettings& settings,
                                    RecordSink& sink, const rtl::CoSimulation* lanes = nullptr);

}  // namespace warpsim
