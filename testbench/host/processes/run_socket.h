#pragma once

#include <filesystem>
#include <string>

// The socket in a run's folder, down which processes send their records. It has a name, since an
// inherited one would not reach the children of Python.
namespace warpsim {

/// Throws InputError.
int listen_for_processes(const std::filesystem::path& run_folder);

/// `name` is that of the process's folder. Returns -1 if it fails.
int connect_to_run(const std::filesystem::path& run_folder, const std::string& name);

/// The name that the other end gave. Empty if it ended first.
std::string name_of_caller(int connection);

}  // namespace warpsim
