#pragma once

#include <nlohmann/json_fwd.hpp>

#include "trace/launch_log.h"

namespace warpsim::report_data {

/// The timed launches from the first that overlapped another on, as many as a picture has room
/// for. Empty if none did.
nlohmann::ordered_json describe_overlap(const LaunchLog& log);

}  // namespace warpsim::report_data
