#pragma once

#include <string>

#include "trace/launch_log.h"

namespace warpsim::cli {

/// What ran in RTL over all launches of a run, and how it compared.
std::string summarize_rtl(const LaunchLog& log);

}  // namespace warpsim::cli
