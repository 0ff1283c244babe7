#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpsim::sweep {

/// The subcommand that calls run_points. Every executor runs points through it.
inline constexpr const char* kPointCommand = "sweep-point";

/// What run_points prints once it has written a point's result, unless the point is lost.
std::string finishing_line(const std::string& point);

/// Runs the jobs in these folders of a sweep in turn, and writes each one's result. On SIGTERM it
/// ends the running point and leaves it without one. Returns the exit status.
int run_points(const std::filesystem::path& sweep_folder, const std::vector<std::string>& points);

}  // namespace warpsim::sweep
