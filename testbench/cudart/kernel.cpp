#include "cudart/kernel.h"

namespace warpsim::cudart {

Registry::Found find_kernel(Runtime& runtime, const void* kernel) {
  require(kernel != nullptr, cudaErrorInvalidDeviceFunction);
  const Registry::Found found = runtime.registry.find(kernel, runtime.device());
  if (found.symbol != nullptr && found.symbol->function != nullptr) return found;
  runtime.runner().warn_once(
      "unregistered kernel",
      "the program names a kernel that is not registered; with "
      "separate compilation, a global constructor runs before its file's kernels are");
  throw ApiError{kMajorVersion < 13 ? cudaErrorInvalidDeviceFunction
                                    : cudaErrorInvalidResourceHandle};
}

const Program& program_of(Runtime& runtime, const void* kernel) {
  const Registry::Found found = find_kernel(runtime, kernel);
  return runtime.device().program(*found.image, *found.symbol,
                                  runtime.registry.cubin_registers(kernel, runtime.config()));
}

LaunchShape with_attributes(LaunchShape shape, Runtime& runtime, const void* kernel) {
  const GpuConfig& config = runtime.config();
  shape.registers = runtime.registry.cubin_registers(kernel, config);
  if (const std::optional<uint32_t> asked =
          runtime.registry.settings(kernel).dynamic_shared_bytes) {
    shape.shared_allowance = uint64_t{*asked} + program_of(runtime, kernel).static_shared_bytes;
  } else if (config.shared.block_bytes != 0) {
    shape.shared_allowance = default_shared_bytes(config);
  }
  return shape;
}

}  // namespace warpsim::cudart
