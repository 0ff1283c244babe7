#pragma once

#include <string>

#include "cli/options/run_options.h"

namespace warpsim::cli {

struct ValidateOptions {
  GpuOptions gpu;
  /// Each preset that has no recordings in turn takes the place of `gpu.gpu`.
  bool every_preset = false;
  /// Only quantities or, against silicon, programs whose name contains it.
  std::string filter;
  /// Of a chip that was measured on silicon, with commas between; empty for the default ones.
  std::string suites;
  bool as_json = false;
  bool as_markdown = false;
};

/// One chip whose preset has recordings is held against those, and any other against published
/// figures. Returns 1 if a gating row is outside its tolerance or could not be measured, and else
/// 0.
int validate(const ValidateOptions& options);

}  // namespace warpsim::cli
