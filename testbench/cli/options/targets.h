#pragma once

#include <filesystem>
#include "cli/options/run_options.h"
#include "toolchain/target_kind.h"

namespace warpsim::cli {

/// Throws InputError if the targets do not go with each other or with the options.
TargetKind check_targets(const RunOptions& options);

/// The target itself, or what its source compiles to in `scratch`.
std::filesystem::path executable_of(const RunOptions& options, TargetKind kind,
                                    const std::filesystem::path& scratch);

/// Warns of each name in compiler.kernel_registers that fits none of these kernels.
void warn_of_unmatched_kernels(const GpuConfig& config, const std::vector<std::string>& symbols);

}  // namespace warpsim::cli
