#pragma once

#include <string>
#include "config/gpu_config.h"
#include "isa/program.h"
#include "report/analysis/source_lines.h"

namespace warpsim::cli {

/// A lowered kernel for reading: what it takes, then each instruction with its unit and cost, under
/// the line of source that it came from.
std::string list_program(const Program& program, const GpuConfig& config, SourceLines& lines);

}  // namespace warpsim::cli
