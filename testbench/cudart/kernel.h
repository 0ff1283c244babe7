#pragma once

#include "cudart/runtime.h"

// From the host address by which a program names a kernel. Each throws ApiError if it names none.
namespace warpsim::cudart {

Registry::Found find_kernel(Runtime& runtime, const void* kernel);

/// Lowers it on first use.
const Program& program_of(Runtime& runtime, const void* kernel);

/// Adds what the runtime knows of a kernel that program_of has found.
LaunchShape with_attributes(LaunchShape shape, Runtime& runtime, const void* kernel);

/// A cluster of one block is what every launch has, and a size of all zeros asks for nothing.
void check_cluster(const Dim3& cluster, const Dim3& grid);

/// Checks a launch, and copies its arguments.
KernelAction action_of(Runtime& runtime, const void* kernel, const LaunchShape& shape,
                       void** arguments);

}  // namespace warpsim::cudart
