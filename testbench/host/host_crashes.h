#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

namespace warpsim {

/// Has `explain(address)` called if the process touches an address that is not mapped, and then
/// lets that take its course. There can be one such function.
void explain_host_crashes(std::function<void(uint64_t)> explain);

/// "FILE:LINE" of the innermost caller in the program's own executable, or nothing if that has no
/// lines. It writes to the file.
std::string find_crash_line(const std::filesystem::path& scratch_file);

}  // namespace warpsim
