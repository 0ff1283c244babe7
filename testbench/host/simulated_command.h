#pragma once

#include "host/run_folder.h"
#include "system/process.h"
#include "trace/records.h"

namespace warpsim {

/// Runs a command that has the simulated_environment() of `folder`. The launches of all its
/// processes end up in the folder's log, and their records go to `traces`, as if they had taken
/// turns on one GPU. Throws InputError.
ExitStatus run_simulated(const Command& command, RunSettings settings, const RunFolder& folder,
                         RecordSink* traces = nullptr);

}  // namespace warpsim
