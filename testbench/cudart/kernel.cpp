#include "cudart/kernel.h"

#include <algorithm>
#include <cstring>

namespace warpsim::cudart {
namespace {

cudaError_t error_of(const Refusal& refusal) {
  if (refusal.kind == Refusal::Kind::kCooperativeSize) return cudaErrorCooperativeLaunchTooLarge;
  if (refusal.kind == Refusal::Kind::kResources) return cudaErrorLaunchOutOfResources;
  if (refusal.kind == Refusal::Kind::kClusterSize) return cudaErrorInvalidClusterSize;
  return refusal.kind == Refusal::Kind::kShape && convention().api == Api::kRuntime12
             ? cudaErrorInvalidConfiguration
             : cudaErrorInvalidValue;
}

/// The driver API's way to pass arguments: a list of keys and values, with a buffer and its size.
std::vector<void*> arguments_in_buffer(const Program& program, void** extra) {
  constexpr uint64_t kBuffer = 1;
  constexpr uint64_t kSize = 2;
  std::map<uint64_t, void*> values;
  for (; *extra != nullptr; extra += 2) values[address_of(extra[0])] = extra[1];
  require(values[kBuffer] != nullptr && values[kSize] != nullptr);
  std::vector<void*> arguments;
  for (const KernelParameter& parameter : program.parameters) {
    require(parameter.offset + parameter.bytes <= *static_cast<size_t*>(values[kSize]));
    arguments.push_back(static_cast<uint8_t*>(values[kBuffer]) + parameter.offset);
  }
  return arguments;
}

std::vector<uint8_t> parameters_of(const Program& program, void** arguments) {
  require(arguments != nullptr || program.parameters.empty());
  std::vector<uint8_t> parameters(program.parameter_bytes);
  for (size_t i = 0; i < program.parameters.size(); ++i) {
    require(arguments[i] != nullptr);
    std::memcpy(parameters.data() + program.parameters[i].offset, arguments[i],
                program.parameters[i].bytes);
  }
  return parameters;
}

bool can_print(const Program& program) {
  return std::any_of(program.code.begin(), program.code.end(), [](const Instruction& instruction) {
    return instruction.operation.opcode == Opcode::kPrint;
  });
}

}  // namespace

Registry::Found find_kernel(Runtime& runtime, const void* kernel) {
  require(kernel != nullptr, cudaErrorInvalidDeviceFunction);
  const Registry::Found found = runtime.registry.find(kernel, runtime.device());
  if (found.symbol != nullptr && found.symbol->function != nullptr) return found;
  runtime.runner().warn_once(
      "unregistered kernel",
      "the program names a kernel that is not registered; with "
      "separate compilation, a global constructor runs before its file's kernels are");
  throw ApiError{convention().api == Api::kRuntime12 ? cudaErrorInvalidDeviceFunction
                                                     : cudaErrorInvalidResourceHandle};
}

const Program& program_of(Runtime& runtime, const void* kernel) {
  const Registry::Found found = find_kernel(runtime, kernel);
  return runtime.device().program(*found.image, *found.symbol,
                                  runtime.registry.cubin_registers(kernel, runtime.config()));
}

std::optional<Dim3> named_cluster(const Dim3& size) {
  return std::max({size.x, size.y, size.z}) != 0 ? std::optional(size) : std::nullopt;
}

LaunchShape with_attributes(LaunchShape shape, Runtime& runtime, const void* kernel) {
  const GpuConfig& config = runtime.config();
  const KernelSettings& settings = runtime.registry.settings(kernel);
  shape.registers = runtime.registry.cubin_registers(kernel, config);
  if (const std::optional<uint32_t> asked = settings.dynamic_shared_bytes) {
    shape.shared_allowance = uint64_t{*asked} + program_of(runtime, kernel).static_shared_bytes;
  } else if (config.shared.block_bytes != 0) {
    shape.shared_allowance = default_shared_bytes(config);
  }
  shape.large_clusters = settings.large_clusters;
  const auto [x, y, z] = settings.cluster;
  if (const std::optional<Dim3> required = named_cluster({x, y, z})) {
    const Dim3 asked = shape.cluster.value_or(*required);
    require(std::array{asked.x, asked.y, asked.z} == settings.cluster, cudaErrorInvalidClusterSize);
    shape.cluster = required;
  }
  return shape;
}

LaunchShape checked_shape(Runtime& runtime, const void* kernel, const LaunchShape& shape) {
  const Program& program = program_of(runtime, kernel);
  const LaunchShape whole = with_attributes(shape, runtime, kernel);
  if (const std::optional<Refusal> refusal = runtime.runner().check(program, whole))
    throw ApiError{error_of(*refusal)};
  return whole;
}

KernelAction action_of(Runtime& runtime, const void* kernel, const LaunchShape& shape,
                       void** arguments, void** extra) {
  const LaunchShape whole = checked_shape(runtime, kernel, shape);
  const Program& program = program_of(runtime, kernel);
  // Either may be an empty list, for a kernel without parameters.
  const bool packed = extra != nullptr && !program.parameters.empty();
  require(!packed || arguments == nullptr);
  std::vector<void*> unpacked;
  if (packed) unpacked = arguments_in_buffer(program, extra);
  if (can_print(program)) runtime.context.has_printf_buffer = true;
  return {kernel, &program, whole, parameters_of(program, packed ? unpacked.data() : arguments),
          shape.cluster};
}

}  // namespace warpsim::cudart
