#include "measure/rig.h"

#include <fmt/format.h>

#include <cstring>
#include <stdexcept>

#include "compiler/ptx/parser.h"
#include "host/explanations.h"
#include "support/error.h"

namespace warpsim {
namespace {

Buffer buffer_at(const MemoryMap& memory, uint64_t address, uint64_t bytes) {
  return {address,
          {reinterpret_cast<uint32_t*>(memory.locate(address, bytes)), bytes / kWordBytes}};
}

}  // namespace

Buffer Rig::allocate(size_t words) {
  const uint64_t bytes = words * kWordBytes;
  const Allocation* allocation = device_.memory().allocate(bytes, MemoryKind::kDevice);
  if (allocation == nullptr)
    throw InputError(fmt::format("gpu.memory_mib leaves no room for {} bytes", bytes));
  return buffer_at(device_.memory().map(), allocation->region.address, bytes);
}

const Program& Rig::load(const std::string& ptx) {
  last_image_ = &device_.load({ptx::parse(std::string(kRigPtxHeader) + ptx, "rig.ptx")});
  for (const ptx::Symbol& symbol : last_image_->image.symbols()) {
    if (symbol.function != nullptr && symbol.function->is_kernel)
      return device_.program(*last_image_, symbol);
  }
  throw std::logic_error("the PTX has no kernel");
}

Buffer Rig::variable(const std::string& name) {
  const ptx::Variable& found = *last_image_->image.find(name)->variable;
  return buffer_at(device_.memory().map(), last_image_->variables.addresses.at(&found),
                   found.bytes());
}

LaunchResult Rig::run(const Program& program, const LaunchShape& shape,
                      const std::vector<uint64_t>& arguments, Observer* observer) {
  if (const std::optional<Refusal> refusal = check_launch(config(), program, shape))
    throw InputError(fmt::format("kernel {} was not launched: {}", program.name, refusal->reason));
  std::vector<uint8_t> parameters(program.parameter_bytes);
  for (size_t i = 0; i < program.parameters.size(); ++i) {
    const KernelParameter& parameter = program.parameters[i];
    std::memcpy(&parameters[parameter.offset], &arguments.at(i),
                std::min<size_t>(parameter.bytes, sizeof(uint64_t)));
  }
  LaunchResult result = device_.run(program, shape, std::move(parameters), {.observer = observer});
  if (result.outcome.fault)
    throw std::runtime_error(explain_fault(*result.outcome.fault, program, device_.memory()));
  return result;
}

std::string repeat(std::string_view text, size_t times) {
  std::string all;
  all.reserve(text.size() * times);
  for (size_t i = 0; i < times; ++i) all += text;
  return all;
}

}  // namespace warpsim
