#pragma once

#include <string>
#include <vector>

#include "cli/options/run_options.h"

// The files that the options of a run name.
namespace warpsim::cli {

/// The configuration's file, and the libraries of its parts.
std::vector<std::string> inputs_of_gpu(const std::string& gpu, const GpuConfig& config);

/// Those that the --arg of a bare kernel read.
std::vector<std::string> inputs_of_kernel(const std::vector<std::string>& arguments);

/// The statistics, traces and report.
std::vector<std::string> records_of(const RunOptions& options);
/// How each of those can start.
std::vector<std::string> record_starts();

/// Throws InputError if an output cannot be written, or would land on an input or another output.
/// The settings must have been loaded.
void check_run_files(const RunOptions& options);

}  // namespace warpsim::cli
