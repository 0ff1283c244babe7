#pragma once

#include "config/gpu_config.h"

namespace warpsim::validation {

/// Cycles for `j = array[j]`, in `threads` that start `stride_words` apart.
double shared_index_latency(const GpuConfig& config, uint32_t threads, uint32_t stride_words);
/// Cycles for the load alone.
double shared_pointer_latency(const GpuConfig& config);

/// Bytes a cycle that a full SM reads without conflicts.
double shared_read_bandwidth(const GpuConfig& config);
/// Bytes a cycle read and written when each thread copies four words once, between two barriers.
/// The published figure's own kernel is not known.
double shared_copy_bandwidth(const GpuConfig& config);

}  // namespace warpsim::validation
