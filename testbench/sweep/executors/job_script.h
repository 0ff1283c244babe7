#pragma once

#include <string>
#include <vector>

namespace warpsim::sweep {

/// The batch script of a Slurm job array with `tasks` tasks, numbered from 0. Each runs `command`
/// with its share of `items` as further arguments. Every word reaches the command as it is.
std::string job_array_script(const std::vector<std::string>& command,
                             const std::vector<std::string>& items, size_t tasks);

}  // namespace warpsim::sweep
