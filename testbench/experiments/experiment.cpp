#include "experiments/experiment.h"

#include <fmt/format.h>

#include "support/error.h"
#include "support/nearest.h"

namespace warpsim::experiments {
namespace {

/// What the GPU would have to be for a claim to speak of it, unless it is that.
std::optional<std::string> unmet_scope(Scope scope, const Lab& lab) {
  const uint32_t generation = lab.config().gpu.compute_major;
  if (scope == Scope::kTesla && generation != 1) return "a Tesla";
  if (scope == Scope::kFermi && generation != 2) return "a Fermi";
  if (scope == Scope::kGtx280 && !lab.is_card("gtx280")) return "a GTX 280";
  return std::nullopt;
}

}  // namespace

GpuChoice Experiment::choose_gpu(const std::optional<std::string>& gpu,
                                 const std::vector<std::string>& settings) const {
  GpuChoice choice = gpu ? GpuChoice{*gpu} : default_gpu;
  choice.settings.insert(choice.settings.end(), settings.begin(), settings.end());
  return choice;
}

Result Experiment::run(const Lab& lab) const {
  Result result = measure(lab);
  for (const Claim& claim : claims) {
    Finding& finding = result.findings.at(claim.number);
    if (const std::optional<std::string> needed = unmet_scope(claim.scope, lab)) {
      finding = {Verdict::kDoesNotApply,
                 fmt::format("This GPU is not {}. {}", *needed, finding.reason)};
    }
  }
  return result;
}

std::vector<Experiment> all_experiments() {
  return {warp_experiment(),      partial_warp_experiment(), fill_experiment(),
          latency_experiment(),   residency_experiment(),    block_size_experiment(),
          registers_experiment(), fermi_core_experiment(),   divergence_experiment(),
          placement_experiment(), core_count_experiment()};
}

std::vector<Experiment> select_experiments(const std::string& name) {
  std::vector<std::string> names{"all"};
  if (name == names[0]) return all_experiments();
  for (const Experiment& experiment : all_experiments()) {
    if (experiment.name == name) return {experiment};
    names.push_back(experiment.name);
  }
  throw InputError(
      fmt::format("unknown experiment '{}'; did you mean '{}'? `warpsim experiment` lists them",
                  name, nearest(name, names)));
}

}  // namespace warpsim::experiments
