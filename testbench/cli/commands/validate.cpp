#include "cli/commands/validate.h"

#include <fmt/format.h>

#include "config/presets.h"
#include "host/runner.h"
#include "support/error.h"
#include "support/nearest.h"
#include "system/process.h"
#include "validation/printing.h"
#include "validation/silicon/printing.h"
#include "validation/silicon/runs.h"
#include "validation/silicon/summary.h"

namespace warpsim::cli {
namespace {

std::filesystem::path recordings_of(std::string_view preset) {
  return installed_path("share/warpsim/validation") / preset;
}

std::vector<GpuConfig> chips_to_validate(const ValidateOptions& options) {
  if (!options.every_preset) return {options.gpu.load()};
  std::vector<GpuConfig> chips;
  GpuOptions each = options.gpu;
  for (const Preset& preset : presets()) {
    // Its programs need nvcc and take minutes, so they run only when the chip is named.
    if (std::filesystem::exists(recordings_of(preset.name))) continue;
    each.gpu = preset.name;
    try {
      chips.push_back(each.load());
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", preset.name, error.what()));
    }
  }
  return chips;
}

[[noreturn]] void refuse_filter(const std::string& filter, const std::vector<GpuConfig>& chips) {
  std::vector<std::string> quantities;
  for (const GpuConfig& chip : chips) {
    for (const validation::Figure& figure : validation::figures_of(chip.base))
      quantities.push_back(figure.quantity);
  }
  throw InputError(fmt::format("no quantity has '{}' in its name; did you mean '{}'?", filter,
                               nearest(filter, quantities)));
}

int validate_against_silicon(const GpuConfig& chip, const std::filesystem::path& recordings,
                             const ValidateOptions& options) {
  std::vector<silicon::Suite> suites =
      silicon::choose(silicon::read_suites(recordings), options.suites, options.filter);
  try {
    silicon::run_suites(chip, suites);
  } catch (const RunEnded& ended) {
    return ended.exit_status;
  }
  auto* print = silicon::to_text;
  if (options.as_markdown) print = silicon::to_markdown;
  if (options.as_json) print = silicon::to_json;
  fmt::print("{}", print(chip, suites));
  return silicon::passes(suites) ? 0 : 1;
}

}  // namespace

int validate(const ValidateOptions& options) {
  const std::vector<GpuConfig> chips = chips_to_validate(options);
  const std::filesystem::path recordings = recordings_of(chips[0].base);
  if (std::filesystem::exists(recordings))
    return validate_against_silicon(chips[0], recordings, options);
  if (!options.suites.empty())
    throw InputError("--suite needs --gpu with a chip that was measured on silicon");

  std::vector<validation::Validation> results;
  for (const GpuConfig& chip : chips) {
    validation::Validation result = validation::validate(chip, options.filter);
    if (!result.rows.empty()) results.push_back(std::move(result));
  }
  if (results.empty()) refuse_filter(options.filter, chips);

  auto* print = validation::to_text;
  if (options.as_markdown) print = validation::to_markdown;
  if (options.as_json) print = validation::to_json;
  fmt::print("{}", print(results));
  return validation::tally(results).failed == 0 ? 0 : 1;
}

}  // namespace warpsim::cli
