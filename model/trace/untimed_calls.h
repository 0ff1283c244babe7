#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace warpsim {

/// How often the host did each of cuBLAS's calls in the device's stead, by the call's name.
using UntimedCalls = std::map<std::string, uint64_t>;

/// What the figures of a run leave out: "3 cuBLAS calls, which took no simulated time (...)".
std::string describe_untimed_calls(const UntimedCalls& calls);

}  // namespace warpsim
