#include "ip/loaded_module.h"

#include <fmt/format.h>

#include <deque>

#include "compiler/ptx/parser.h"
#include "driver/kernels.h"
#include "ip/results.h"
#include "support/error.h"

namespace warpsim {
namespace {

std::vector<ptx::Module> parse_alone(const std::string& text) {
  std::vector<ptx::Module> modules;
  modules.push_back(ptx::parse(text, "ptx"));
  return modules;
}

}  // namespace

LoadedModule::LoadedModule(std::string text, uint64_t variables_address, const GpuConfig& config)
    : config_(config),
      text_(std::move(text)),
      address_(variables_address),
      image_(parse_alone(text_)) {
  place();
  for (const auto& [variable, address] : layout_.addresses) {
    if (variable->alignment <= kAlignment) continue;
    throw UnsupportedError(
        fmt::format("ptx:{}: {} is aligned to over {} bytes, which is not supported in a platform",
                    variable->line, variable->name, kAlignment));
  }
}

void LoadedModule::place() {
  std::deque<std::vector<uint8_t>> pieces;
  uint64_t total = 0;
  layout_ = place_variables(image_, [&](uint64_t bytes, bool /*managed*/) {
    if (bytes > config_.gpu.memory_bytes() - total) {
      throw CommandRefused(registers::kOverLimit,
                           fmt::format("the PTX's variables need more than gpu.memory_mib, {} MiB",
                                       config_.gpu.memory_mib));
    }
    auto& piece = pieces.emplace_back(round_up(bytes, kAlignment));
    const Region region{address_ + total, bytes, piece.size(), piece.data()};
    total += piece.size();
    return region;
  });
  initial_values_.reserve(total);
  for (const auto& piece : pieces)
    initial_values_.insert(initial_values_.end(), piece.begin(), piece.end());
}

registers::Range LoadedModule::find_variable(const std::string& name) const {
  const ptx::Symbol* symbol = image_.find(name);
  if (symbol == nullptr || !layout_.addresses.contains(symbol->variable)) {
    throw CommandRefused(registers::kBadDescriptor,
                         fmt::format("the PTX has no .global or .const variable '{}'", name));
  }
  return {layout_.addresses.at(symbol->variable), symbol->variable->bytes()};
}

const Program& LoadedModule::kernel(const std::string& name,
                                    const std::function<void(Program&)>& on_lowered) {
  const ptx::Symbol* symbol = nullptr;
  try {
    symbol = &choose_kernel(image_, name, "the descriptor");
  } catch (const InputError& error) {
    throw CommandRefused(registers::kBadDescriptor, error.what());
  }
  auto found = programs_.find(symbol);
  if (found == programs_.end()) {
    found = programs_.emplace(symbol, lower_kernel(image_, *symbol, layout_, config_)).first;
    on_lowered(found->second);
  }
  return found->second;
}

}  // namespace warpsim
