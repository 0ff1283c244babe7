#pragma once

#include <string>

#include "trace/launch_log.h"

namespace warpsim::cli {

/// What --check found. If `quiet`, it leaves out the notes, and says nothing where all is well.
std::string describe_findings(const nlohmann::ordered_json& findings, bool quiet);

/// Those that are not only notes.
size_t count_faults(const nlohmann::ordered_json& findings);

}  // namespace warpsim::cli
