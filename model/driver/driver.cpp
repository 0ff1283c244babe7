#include "driver/driver.h"

#include <fmt/format.h>

#include <utility>

#include "isa/floating_point_environment.h"
#include "support/error.h"

namespace warpsim {

Driver::Driver(GpuConfig config)
    : config_(std::move(config)), memory_(config_.gpu.memory_bytes()) {}

Region Driver::allocate_internal(uint64_t bytes, MemoryKind kind) {
  const Allocation* allocation = memory_.allocate(bytes, kind, true);
  if (allocation == nullptr) {
    throw InputError(fmt::format(
        "the program's variables or heap need {} bytes more than gpu.memory_mib leaves", bytes));
  }
  return allocation->region;
}

LoadedImage& Driver::load(std::vector<ptx::Module> modules) {
  const DefaultFloatingPoint environment;
  LoadedImage& loaded = *images_.emplace_back(std::make_unique<LoadedImage>(std::move(modules)));
  loaded.variables = place_variables(loaded.image, [&](uint64_t bytes, bool managed) {
    const Region region =
        allocate_internal(bytes, managed ? MemoryKind::kManaged : MemoryKind::kDevice);
    loaded.storage.push_back(region.address);
    return region;
  });
  return loaded;
}

void Driver::unload(LoadedImage& image) {
  for (const uint64_t address : image.storage) memory_.release(*memory_.find(address));
  if (!image.programs.empty()) unloaded_programs_.push_back(std::move(image.programs));
  std::erase_if(images_, [&image](const auto& other) { return other.get() == &image; });
}

const Program& Driver::program(LoadedImage& image, const ptx::Symbol& kernel,
                               uint32_t machine_registers) {
  auto found = image.programs.find(&kernel);
  if (found == image.programs.end()) {
    const DefaultFloatingPoint environment;
    found = image.programs
                .emplace(&kernel, lower_kernel(image.image, kernel, image.variables, config_,
                                               machine_registers))
                .first;
    symbols_.make_unique(found->second);
  }
  return found->second;
}

Launch Driver::plan(const Program& program, const LaunchShape& shape,
                    std::vector<uint8_t> parameters) {
  if (program.uses_heap && services_.heap_address == 0) {
    const Region heap =
        allocate_internal(std::max<uint64_t>(limits_.heap_bytes, kLineBytes), MemoryKind::kDevice);
    services_.heap_address = heap.address;
    services_.heap = {heap.address, heap.bytes};
  }
  Launch launch = plan_launch(config_, program, shape, std::move(parameters), limits_.stack_bytes);
  launch.memory = &memory_.map();
  launch.services = &services_;
  if (shape.cooperative) {
    launch.grid_workspace =
        workspaces_.emplace_back(allocate_internal(kLineBytes, MemoryKind::kDevice).address);
  }
  return launch;
}

void Driver::release_workspaces() {
  for (const uint64_t address : std::exchange(workspaces_, {}))
    memory_.release(*memory_.find(address));
}

void Driver::reset() {
  memory_.release_all();
  images_.clear();
  unloaded_programs_.clear();
  symbols_ = {};
  workspaces_.clear();
  services_ = {};
  limits_ = {};
}

}  // namespace warpsim
