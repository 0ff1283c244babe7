#pragma once

#include "cudart/runtime.h"

// From the host address by which a program names a kernel. Each throws ApiError if it names none.
namespace warpsim::cudart {

Registry::Found find_kernel(Runtime& runtime, const void* kernel);

/// Lowers it on first use.
const Program& program_of(Runtime& runtime, const void* kernel);

/// A size of all zeros asks for nothing.
std::optional<Dim3> named_cluster(const Dim3& size);

/// Adds what the runtime knows of a kernel that program_of has found. Throws ApiError if the
/// shape's cluster is not the one that cudaFuncSetAttribute has required.
LaunchShape with_attributes(LaunchShape shape, Runtime& runtime, const void* kernel);

/// The same, and throws ApiError if the launch would be refused.
LaunchShape checked_shape(Runtime& runtime, const void* kernel, const LaunchShape& shape);

/// Checks a launch, and copies its arguments. The driver API may give them in `extra` instead.
KernelAction action_of(Runtime& runtime, const void* kernel, const LaunchShape& shape,
                       void** arguments, void** extra);

}  // namespace warpsim::cudart
