#pragma once

#include <memory>
#include "probe/probe.h"
#include "trace/context.h"

namespace warpsim {

/// Sends the signals of a waveform, and a layout that shows them in GTKWave.
std::unique_ptr<Observer> make_wave_view(TraceContext& context);

}  // namespace warpsim
