#pragma once

#include "config/parameter_list.h"

namespace warpsim {

inline constexpr uint32_t kMaxLatency = 60000;
inline constexpr uint32_t kMaxEntries = 4096;
inline constexpr uint32_t kMaxExtent = (1U << 31) - 1;

/// The tables from [sm] to [tma].
void describe_sm(ParameterList& list, GpuConfig& config);
/// The tables from [l1] to [dram].
void describe_memory_system(ParameterList& list, GpuConfig& config);

}  // namespace warpsim
