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
/// lines. It writes to the file. After a crash, that code may be no caller but the culprit itself.
std::string find_host_line(const std::filesystem::path& scratch_file, bool after_crash);

}  // namespace warpsim
