#include "compiler/passes/scheduling.h"

#include <numeric>
#include <tuple>
#include "compiler/ir/dependencies.h"
#include "compiler/ir/liveness.h"

namespace warpsim {
namespace {

/// The most nodes that are ordered together, which bounds the time taken.
constexpr size_t kRegionNodes = 256;
/// Longer than any arithmetic, which is all that a compiler needs to know of memory.
constexpr Cycle kLongLoadCycles = 400;

RegisterCounts count_by_kind(const RegisterSet& live, const Body& body) {
  RegisterCounts counts{};
  for (const uint32_t reg : live) ++counts.of(body.kinds[reg]);
  return counts;
}

/// Orders some consecutive nodes, by playing them as one warp would issue them.
class RegionScheduler {
 public:
  RegionScheduler(const Body& body, const RegisterCounts& limits, const GpuConfig& config)
      : body_(body), limits_(limits), config_(config), registers_(body.register_count()) {}

  void reorder(std::span<Node> nodes, const RegisterSet& live_after) {
    begin(nodes, live_after);
    std::vector<Node> ordered;
    ordered.reserve(nodes.size());
    for (bool moved = true; !left_.empty();) {
      if (moved) measure_pressure();
      const size_t position = choose();
      moved = position != 0;
      ordered.push_back(nodes[left_[position]]);
      take(position);
    }
    std::copy(ordered.begin(), ordered.end(), nodes.begin());
  }

 private:
  struct Register {
    Cycle ready = 0;
    uint32_t reads_left = 0;
    bool live_after = false;
    bool live = false;
  };

  void begin(std::span<const Node> nodes, const RegisterSet& live_after) {
    nodes_ = nodes;
    followers_ = dependencies_of(nodes);
    at_end_ = count_by_kind(live_after, body_);
    left_.resize(nodes.size());
    std::iota(left_.begin(), left_.end(), 0);
    awaited_.assign(nodes.size(), 0);
    urgent_.assign(nodes.size(), false);
    pressure_.resize(nodes.size());
    now_ = 0;
    for (const Node& node : nodes)
      for_each_register(node, [&](uint32_t reg) {
        registers_[reg] = {0, 0, live_after.contains(reg)};
      });
    for (size_t i = nodes.size(); i-- > 0;) {
      for_each_read(nodes[i], [&](uint32_t reg) { ++registers_[reg].reads_left; });
      urgent_[i] = is_long_load(nodes[i]);
      for (const uint32_t follower : followers_[i]) {
        ++awaited_[follower];
        urgent_[i] = urgent_[i] || urgent_[follower];
      }
    }
  }

  /// What is live before each node that is left, were they to keep their order.
  void measure_pressure() {
    for (const uint32_t i : left_)
      for_each_register(nodes_[i],
                        [&](uint32_t reg) { registers_[reg].live = registers_[reg].live_after; });
    RegisterCounts counts = at_end_;
    const auto set_live = [&](uint32_t reg, bool live) {
      if (reg < kFirstVirtualRegister || std::exchange(registers_[reg].live, live) == live) return;
      live ? ++counts.of(body_.kinds[reg]) : --counts.of(body_.kinds[reg]);
    };
    for (auto i = left_.rbegin(); i != left_.rend(); ++i) {
      const Node& node = nodes_[*i];
      for (const uint32_t reg : node.destinations()) {
        if (node.overwrites()) set_live(reg, false);
      }
      for_each_read(node, [&](uint32_t reg) { set_live(reg, true); });
      pressure_[*i] = counts;
    }
  }

  /// The registers that running the node now would make live, less those that it would free.
  [[nodiscard]] RegisterCounts growth_of(const Node& node) const {
    RegisterCounts growth{};
    for (const uint32_t reg : node.destinations()) {
      if (reg >= kFirstVirtualRegister && node.overwrites() && !node.reads(reg))
        ++growth.of(body_.kinds[reg]);
    }
    for_each_read(node, [&](uint32_t reg) {
      const bool dies = registers_[reg].reads_left == 1 && !registers_[reg].live_after;
      uint32_t& count = growth.of(body_.kinds[reg]);
      if (reg >= kFirstVirtualRegister && dies && !node.writes(reg) && count != 0) --count;
    });
    return growth;
  }

  [[nodiscard]] Cycle start_of(const Node& node) const {
    Cycle start = now_;
    for_each_read(node, [&](uint32_t reg) { start = std::max(start, registers_[reg].ready); });
    if (node.guard == Guard::kAlways || registers_[node.guard_register].ready == 0) return start;
    return std::max(start, registers_[node.guard_register].ready + config_.sm.guard_cycles);
  }

  /// The position among those left of the node that can start first. Loads and what they wait for
  /// win a tie, and keep the spare registers from other nodes.
  [[nodiscard]] size_t choose() const {
    RegisterCounts crossed{};
    using Rank = std::tuple<Cycle, bool, size_t>;
    Rank best{kNever, true, 0};
    Rank best_if_urgent = best;
    bool any_urgent = false;
    for (size_t position = 0; position < left_.size(); ++position) {
      const uint32_t i = left_[position];
      for (size_t kind = 0; kind < kRegisterKindCount; ++kind)
        crossed[kind] = std::max(crossed[kind], pressure_[i][kind]);
      if (awaited_[i] != 0) continue;
      const RegisterCounts growth = position == 0 ? RegisterCounts{} : growth_of(nodes_[i]);
      bool fits = true;
      for (size_t kind = 0; kind < kRegisterKindCount; ++kind)
        fits = fits && (growth[kind] == 0 || crossed[kind] + growth[kind] <= limits_[kind]);
      if (!fits) continue;
      const Rank rank{start_of(nodes_[i]), !urgent_[i], position};
      best = std::min(best, rank);
      if (urgent_[i] || growth.of(RegisterKind::kOrdinary) == 0)
        best_if_urgent = std::min(best_if_urgent, rank);
      any_urgent = any_urgent || urgent_[i];
    }
    return std::get<2>(any_urgent ? best_if_urgent : best);
  }

  void take(size_t position) {
    const uint32_t i = left_[position];
    const Node& node = nodes_[i];
    left_.erase(left_.begin() + static_cast<ptrdiff_t>(position));
    for (const uint32_t follower : followers_[i]) --awaited_[follower];
    const Cycle start = start_of(node);
    now_ = start + divide_up(config_.sm.warp_issue_interval_cycles, config_.sm.issue_width);
    Cycle latency = node.latency_cycles;
    if (is_memory(node.operation.opcode))
      latency = is_long_load(node) ? kLongLoadCycles : config_.shared.latency_cycles;
    for_each_read(node, [&](uint32_t reg) { --registers_[reg].reads_left; });
    for (const uint32_t reg : node.destinations()) registers_[reg].ready = start + latency;
  }

  const Body& body_;
  RegisterCounts limits_;
  const GpuConfig& config_;
  std::vector<Register> registers_;
  std::span<const Node> nodes_;
  RegisterCounts at_end_{};
  Cycle now_ = 0;
  /// The nodes not yet placed, in their first order.
  std::vector<uint32_t> left_;
  // By node.
  Graph followers_;
  std::vector<uint32_t> awaited_;
  std::vector<bool> urgent_;
  std::vector<RegisterCounts> pressure_;
};

}  // namespace

uint32_t peak_pressure(const Body& body) {
  std::vector<RegisterSet> at_end = live_at_block_ends(body);
  uint32_t peak = 0;
  for (size_t block = 0; block < body.blocks.size(); ++block) {
    for (auto node = body.blocks[block].rbegin(); node != body.blocks[block].rend(); ++node) {
      step_back(*node, at_end[block]);
      peak = std::max(peak, count_by_kind(at_end[block], body).of(RegisterKind::kOrdinary));
    }
  }
  return peak;
}

void schedule_nodes(Body& body, const RegisterCounts& limits, const GpuConfig& config) {
  std::vector<RegisterSet> at_end = live_at_block_ends(body);
  RegionScheduler scheduler(body, limits, config);
  // The steps of a clock read are part of what it measures.
  const auto stays = [](const Node& node) {
    return keeps_its_place(node) || node.cost == CostClass::kClock;
  };
  for (size_t index = 0; index < body.blocks.size(); ++index) {
    BasicBlock& block = body.blocks[index];
    for (size_t end = block.size(); end != 0;) {
      size_t first = end - 1;
      while (first != 0 && end - first < kRegionNodes && !stays(block[first]) &&
             !stays(block[first - 1]))
        --first;
      if (end - first > 1)
        scheduler.reorder(std::span(block).subspan(first, end - first), at_end[index]);
      while (end != first) step_back(block[--end], at_end[index]);
    }
  }
}

}  // namespace warpsim
