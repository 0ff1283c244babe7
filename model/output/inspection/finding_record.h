#pragma once

#include <nlohmann/json_fwd.hpp>

#include "check/findings.h"

namespace warpsim {

/// As the statistics have it.
nlohmann::ordered_json record_of(const CheckFinding& finding);

}  // namespace warpsim
