#pragma once

#include <filesystem>
#include <vector>

#include "sweep/study/study.h"

namespace warpsim::cli {

/// Throws InputError if the sweep would replace a file that it, or one of its programs, is told to
/// read. `study_file` is the absolute path of the first target, if any.
void check_sweep_inputs(const sweep::Study& study, const std::vector<sweep::Point>& points,
                        const std::filesystem::path& study_file,
                        const std::filesystem::path& folder);

}  // namespace warpsim::cli
