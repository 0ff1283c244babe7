#include "cudart/program_code.h"

#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <memory>

#include "compiler/ptx/parser.h"
#include "driver/kernels.h"
#include "host/runner.h"
#include "isa/floating_point_environment.h"
#include "support/error.h"

namespace warpsim::cudart {
namespace {

/// A fat binary's PTX, loaded apart from the device to see what of it can run.
class TrialImage {
 public:
  TrialImage(const void* wrapper, CodeChoice choice)
      : image_(parse_all(extract_ptx(wrapper, choice))),
        variables_(place_variables(
            image_, [this](uint64_t bytes, bool /*managed*/) { return allocate(bytes); })) {}

  /// Why each kernel that is not supported is not, by name.
  [[nodiscard]] std::map<std::string, std::string> refusals(const GpuConfig& config) const {
    std::map<std::string, std::string> reasons;
    for (const ptx::Symbol& symbol : image_.symbols()) {
      if (symbol.function == nullptr || !symbol.function->is_kernel) continue;
      try {
        lower_kernel(image_, symbol, variables_, config);
      } catch (const UnsupportedError& error) {
        reasons[symbol.function->name] = error.what();
      }
    }
    return reasons;
  }

 private:
  static std::vector<ptx::Module> parse_all(const std::vector<std::string>& texts) {
    ptx::Quotas quotas;
    std::vector<ptx::Module> modules;
    modules.reserve(texts.size());
    for (const std::string& text : texts) modules.push_back(ptx::parse(text, kEmbeddedPtx, quotas));
    return modules;
  }

  /// calloc spends nothing on pages that no initializer touches.
  Region allocate(uint64_t bytes) {
    auto* data = static_cast<uint8_t*>(std::calloc(bytes + 1, 1));
    if (data == nullptr) throw InputError("the program's variables do not fit in memory");
    storage_.emplace_back(data, std::free);
    return {reinterpret_cast<uintptr_t>(data), bytes, bytes, data};
  }

  ptx::Image image_;
  std::vector<std::shared_ptr<uint8_t>> storage_;
  VariableLayout variables_;
};

std::optional<std::string> refusal_that_oldest_avoids(const void* wrapper, CodeChoice own,
                                                      const GpuConfig& config) {
  std::map<std::string, std::string> refused;
  try {
    refused = TrialImage(wrapper, own).refusals(config);
  } catch (const UnsupportedError& error) {
    // The module as a whole, for which no kernel is named.
    refused[""] = error.what();
  }
  if (refused.empty()) return std::nullopt;
  for (const auto& entry : TrialImage(wrapper, {own.chip, true}).refusals(config))
    refused.erase(entry.first);
  if (refused.empty()) return std::nullopt;
  return refused.begin()->second;
}

}  // namespace

CodeChoice choose_program_code(const std::vector<const void*>& wrappers, const GpuConfig& config) {
  const DefaultFloatingPoint environment;
  const CodeChoice own = CodeChoice::of(config.gpu);
  for (const void* wrapper : wrappers) {
    std::optional<std::string> refusal;
    try {
      if (holds_older_ptx(wrapper, own)) refusal = refusal_that_oldest_avoids(wrapper, own, config);
    } catch (const std::runtime_error&) {
      // The program may never use this binary. If it does, loading it gives the error.
      continue;
    }
    if (!refusal) continue;
    report("warning", fmt::format("running the program's oldest PTX, since in that for {}: {}",
                                  config.gpu.name, *refusal));
    return {own.chip, true};
  }
  return own;
}

}  // namespace warpsim::cudart
