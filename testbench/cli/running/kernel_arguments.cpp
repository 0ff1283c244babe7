#include "cli/running/kernel_arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "check/memory/tracked_memory.h"
#include "support/error.h"
#include "support/files.h"
#include "support/output_files.h"

namespace warpsim::cli {

KernelArguments::KernelArguments(const std::vector<std::string>& arguments, const Program& program,
                                 Device& device)
    : parameters_(program.parameter_bytes) {
  if (arguments.size() != program.parameters.size()) {
    throw InputError(fmt::format("the kernel has {} parameters, so it needs as many --arg, not {}",
                                 program.parameters.size(), arguments.size()));
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    const KernelParameter& parameter = program.parameters[i];
    try {
      const std::string bytes =
          bytes_of_argument(parse_argument(arguments[i], parameter.type), device);
      if (bytes.size() != parameter.bytes) {
        throw InputError(fmt::format("it is {} bytes, but parameter {} takes {}", bytes.size(),
                                     i + 1, parameter.bytes));
      }
      std::copy(bytes.begin(), bytes.end(), parameters_.begin() + parameter.offset);
    } catch (const InputError& error) {
      throw InputError(fmt::format("--arg {}: {}", arguments[i], error.what()));
    }
  }
}

std::string KernelArguments::bytes_of_argument(const ArgumentSyntax& argument, Device& device) {
  if (argument.is_buffer) {
    const uint64_t address = add_buffer(argument, device);
    return {reinterpret_cast<const char*>(&address), sizeof address};
  }
  return argument.input ? read_file(*argument.input, kWindowBytes) : argument.bytes;
}

uint64_t KernelArguments::add_buffer(const ArgumentSyntax& argument, Device& device) {
  const std::string contents =
      argument.input ? read_file(*argument.input, device.memory().free_device_bytes()) : "";
  const uint64_t bytes = argument.input ? contents.size() : argument.zero_bytes;
  const Allocation* allocation = device.memory().allocate(bytes, MemoryKind::kDevice);
  if (allocation == nullptr)
    throw InputError(fmt::format("{} bytes do not fit in device memory", bytes));
  std::memcpy(allocation->region.data, contents.data(), contents.size());
  if (TrackedMemory* tracker = device.memory().tracker)
    tracker->mark_written(allocation->region.address, bytes);
  if (argument.output)
    check_writable(outputs_.emplace_back(Output{*argument.output, allocation->region}).path);
  return allocation->region.address;
}

void KernelArguments::save_outputs() const {
  for (const Output& output : outputs_) {
    write_whole(output.path,
                {reinterpret_cast<const char*>(output.region.data), output.region.bytes});
  }
}

}  // namespace warpsim::cli
