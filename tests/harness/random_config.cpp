#include "harness/random_config.h"

#include <algorithm>
#include <array>
#include <bit>
#include <random>

#include "config/check.h"
#include "config/load.h"
#include "config/parameters.h"
#include "config/part_slots.h"
#include "config/presets.h"
#include "probe/cost/storage_estimate.h"
#include "support/error.h"

namespace warpsim::test {
namespace {

/// A value that contradicts the others is drawn again this often.
constexpr int kDrawsPerParameter = 8;

/// Keeps a seed within a test's memory and time. Nearly every single end of a range fits, but not
/// the longest latencies together with the longest expansions.
class Budget {
 public:
  Budget(const GpuConfig& config, const std::vector<Parameter>& parameters) : config_(config) {
    for (const Parameter& parameter : parameters) {
      const auto add_to = [&parameter](std::vector<Term>& terms, int64_t weight) {
        terms.push_back({&parameter, std::get<int64_t>(parameter.get()), weight});
      };
      if (parameter.unit == "steps") add_to(steps_, 1);
      if (parameter.unit == "passes") add_to(cycles_, kWarpSize);
      // These are paid once or seldom, whatever the kernel.
      if (parameter.key == "launch.overhead_cycles" || parameter.key == "host.latency_cycles" ||
          parameter.key == "dram.t_refi")
        continue;
      if (parameter.unit == "cycles") add_to(cycles_, 1);
      if (parameter.unit == "command clocks") add_to(dram_clocks_, 1);
    }
  }

  [[nodiscard]] bool is_kept() const {
    const uint32_t modules = config_.gpu.sms * (config_.sm.lane_groups() + config_.sm.schedulers);
    const int64_t dram_clock_cycles = divide_up(
        config_.gpu.clock_mhz * config_.dram.transfers_per_clock, config_.dram.data_rate_mts);
    const int64_t wait_cycles =
        800 + growth_of(cycles_) + (50 + growth_of(dram_clocks_)) * dram_clock_cycles;
    return modules <= 2048 && wait_cycles * (3 + growth_of(steps_)) <= 1 << 18 &&
           estimate_storage_bits(config_).total() <= uint64_t{1} << 32;
  }

 private:
  struct Term {
    const Parameter* parameter;
    int64_t at_first;
    int64_t weight;
  };

  static int64_t growth_of(const std::vector<Term>& terms) {
    int64_t sum = 0;
    for (const auto& [parameter, at_first, weight] : terms)
      sum += weight * std::max<int64_t>(std::get<int64_t>(parameter->get()) - at_first, 0);
    return sum;
  }

  const GpuConfig& config_;
  std::vector<Term> steps_;
  std::vector<Term> cycles_;
  std::vector<Term> dram_clocks_;
};

bool is_consistent(const GpuConfig& config) {
  try {
    check_consistency(config);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// The standard's distributions differ between libraries, and a seed must not.
class ValueSource {
 public:
  explicit ValueSource(uint32_t seed) : random_(seed) {}

  uint64_t below(uint64_t limit) { return random_() % limit; }

  ParameterValue draw(const Parameter& parameter) {
    if (const auto* range = std::get_if<NumberRange>(&parameter.domain)) return number(*range);
    if (const auto* words = std::get_if<Choices>(&parameter.domain))
      return (*words)[below(words->size())];
    if (std::holds_alternative<bool>(parameter.get())) return below(2) == 0;
    const PartSlot* slot = find_slot(parameter.key);
    return slot != nullptr ? slot->built_in[below(slot->built_in.size())] : parameter.get();
  }

 private:
  /// Each order of magnitude is as likely. Half are round, as sizes that must divide need to be.
  int64_t number(const NumberRange& range) {
    const uint64_t kind = below(16);
    if (kind < 3) return range.low;
    if (kind == 3) return range.high;
    const auto least_bits = static_cast<uint64_t>(std::bit_width(std::max(range.low, 1U)));
    const auto most_bits = static_cast<uint64_t>(std::bit_width(std::max(range.high, 1U)));
    const uint64_t power = uint64_t{1} << (least_bits - 1 + below(most_bits - least_bits + 1));
    const uint64_t rest = kind % 2 == 0 ? below(power) : power / 4 * below(4);
    return static_cast<int64_t>(
        std::clamp<uint64_t>(range.powers_of_two ? power : power + rest, range.low, range.high));
  }

  std::mt19937_64 random_;
};

std::string text_of(const ParameterValue& value) {
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? *text : to_toml(value);
}

}  // namespace

RandomConfig::RandomConfig(uint32_t seed) {
  ValueSource source(seed);
  preset = presets()[source.below(presets().size())].name;
  GpuConfig stock = load_config(preset);
  GpuConfig config = stock;
  // A small chip leaves the budget to the other parameters, and the least look-ahead binds none.
  config.gpu.sms = 2;
  config.sim.lookahead_cycles = 1;
  const std::vector<Parameter> parameters = parameters_of(config);
  const Budget budget(config, parameters);
  const uint64_t one_in = std::array<uint64_t, 4>{1, 3, 10, 30}[source.below(4)];

  std::vector<const Parameter*> order;
  for (const Parameter& parameter : parameters) {
    if (source.below(one_in) == 0)
      order.insert(order.begin() + static_cast<ptrdiff_t>(source.below(order.size() + 1)),
                   &parameter);
  }
  for (const Parameter* parameter : order) {
    const ParameterValue before = parameter->get();
    for (int draw = 0; draw < kDrawsPerParameter; ++draw) {
      parameter->set(source.draw(*parameter));
      if (is_consistent(config) && budget.is_kept()) break;
      parameter->set(before);
    }
  }
  if (source.below(4) != 0) config.sim.lookahead_cycles = config.interconnect.latency_cycles;

  const std::vector<Parameter> of_stock = parameters_of(stock);
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].get() != of_stock[i].get())
      settings.push_back(parameters[i].key + "=" + text_of(parameters[i].get()));
  }
}

void RandomConfig::lift_launch_limits() {
  settings.insert(settings.end(), {"launch.oversize_blocks=true",
                                   "launch.max_threads_per_block=512", "launch.max_block_xy=512",
                                   "launch.max_grid_x=512", "launch.max_parameter_bytes=256",
                                   "launch.max_local_bytes=16384", "compiler.registers=0"});
}

}  // namespace warpsim::test
