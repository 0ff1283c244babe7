#include "compiler/registers/spilling.h"

#include <functional>
#include <map>
#include <utility>
#include "compiler/ir/flow_graph.h"
#include "compiler/ir/liveness.h"
#include "compiler/registers/frame_slots.h"

namespace warpsim {
namespace {

/// What a use counts for, for each loop round it.
constexpr double kLoopWeight = 8;
/// Making a value again is this much cheaper than a trip to memory.
constexpr double kRemakeWeight = 1.0 / 8;
constexpr double kUnspillable = -1;

template <class Visit>
void for_each_point(const Body& body, const std::vector<RegisterSet>& at_end, Visit visit) {
  RegisterSet live;
  for (size_t block = 0; block < body.blocks.size(); ++block) {
    live = at_end[block];
    for (auto node = body.blocks[block].rbegin(); node != body.blocks[block].rend(); ++node) {
      visit(block, *node, live);
      step_back(*node, live);
    }
  }
}

/// By register: its one maker, if that needs no other register and gives the same at any time.
std::map<uint32_t, Node> remakes_of(const Body& body) {
  const std::vector<uint32_t> writes = count_writes(body);
  std::map<uint32_t, Node> remakes;
  for_each_node(body, [&](const Node& node) {
    const Opcode opcode = node.operation.opcode;
    const bool one_instruction = opcode == Opcode::kMove || opcode == Opcode::kReadSpecial ||
                                 opcode == Opcode::kAnd || opcode == Opcode::kShiftLeft ||
                                 opcode == Opcode::kShiftRight || opcode == Opcode::kAdd ||
                                 opcode == Opcode::kSubtract;
    bool reads = node.loaded_source != kNoSource;
    for_each_read(node, [&](uint32_t /*reg*/) { reads = true; });
    if (one_instruction && !reads && !keeps_its_place(node) && node.destination_count == 1 &&
        writes[node.destination_slots[0]] == 1)
      remakes.emplace(node.destination_slots[0], node);
  });
  return remakes;
}

/// By register: the cost of spilling it, for each point at which that frees a register.
std::vector<double> spill_prices(const Body& body, const std::vector<RegisterSet>& at_end,
                                 const std::map<uint32_t, Node>& remakes) {
  const std::vector<uint32_t> depths = loop_depths(body);
  std::vector<double> prices(body.register_count());
  std::vector<uint32_t> lengths(body.register_count(), 1);
  for_each_point(body, at_end, [&](size_t block, const Node& node, const RegisterSet& live) {
    for_each_register(node, [&](uint32_t reg) { prices[reg] += 1 + kLoopWeight * depths[block]; });
    for (const uint32_t reg : live) ++lengths[reg];
  });
  for (uint32_t reg = 0; reg < prices.size(); ++reg)
    prices[reg] *= (remakes.contains(reg) ? kRemakeWeight : 1) / lengths[reg];
  return prices;
}

void mark_cheapest(std::vector<uint32_t>& candidates, size_t count,
                   const std::vector<double>& prices, std::vector<bool>& marks) {
  std::stable_sort(candidates.begin(), candidates.end(),
                   [&](uint32_t a, uint32_t b) { return prices[a] < prices[b]; });
  candidates.resize(std::min(candidates.size(), count));
  for (const uint32_t reg : candidates) marks[reg] = true;
}

/// A register whose price is kUnspillable stays.
std::vector<bool> choose_spills(const Body& body, const std::vector<RegisterSet>& at_end,
                                const std::vector<bool>& competes, uint32_t limit,
                                const std::vector<double>& prices) {
  std::vector<bool> spilled(body.register_count());
  std::vector<uint32_t> passing;
  const auto relieve = [&](const RegisterSet& live, auto is_own) {
    if (live.size() <= limit) return;
    uint32_t count = 0;
    passing.clear();
    for (const uint32_t reg : live) {
      const bool own = is_own(reg);
      if (!competes[reg] || (spilled[reg] && !own)) continue;
      ++count;
      if (!own && prices[reg] != kUnspillable) passing.push_back(reg);
    }
    if (count > limit) mark_cheapest(passing, count - limit, prices, spilled);
  };
  RegisterSet before;
  for_each_point(body, at_end, [&](size_t /*block*/, const Node& node, const RegisterSet& after) {
    // The node's own operands need registers in any case, its sources before it and results after.
    relieve(after, [&](uint32_t reg) { return node.writes(reg); });
    before = after;
    step_back(node, before);
    relieve(before, [&](uint32_t reg) { return node.reads(reg); });
  });
  return spilled;
}

class SpillWriter {
 public:
  SpillWriter(Body& body, const std::vector<bool>& spilled, const std::map<uint32_t, Node>& remakes,
              UniformPool& uniforms)
      : body_(body), spilled_(spilled), remakes_(remakes), slots_(body, uniforms) {}

  void append(Node node, BasicBlock& block) {
    const uint32_t first_result = node.destination_slots[0];
    if (node.destination_count == 1 && spilled_[first_result] && remakes_.contains(first_result))
      return;
    std::map<uint32_t, uint32_t> stand_ins;
    const auto reload = [&](uint32_t reg) {
      if (!stand_ins.contains(reg)) stand_ins[reg] = append_reload(reg, node, block);
      return stand_ins[reg];
    };
    for_each_read(node, [&](uint32_t& reg) { reg = spilled_[reg] ? reload(reg) : reg; });
    BasicBlock stores;
    for (uint32_t& reg : node.destinations()) {
      if (!spilled_[reg]) continue;
      // Under a guard some lanes keep the old value, so that must be there to be stored again.
      const uint32_t result =
          node.overwrites() ? body_.new_register(body_.kinds[reg]) : reload(reg);
      stores.push_back(slots_.transfer(Opcode::kStore, result, reg, node));
      reg = result;
    }
    block.push_back(node);
    block.insert(block.end(), stores.begin(), stores.end());
  }

 private:
  uint32_t append_reload(uint32_t reg, const Node& user, BasicBlock& block) {
    const uint32_t stand_in = body_.new_register(body_.kinds[reg]);
    if (remakes_.contains(reg)) {
      block.emplace_back(remakes_.at(reg)).destination_slots[0] = stand_in;
    } else {
      block.push_back(slots_.transfer(Opcode::kLoad, stand_in, reg, user));
    }
    return stand_in;
  }

  Body& body_;
  const std::vector<bool>& spilled_;
  const std::map<uint32_t, Node>& remakes_;
  FrameSlots slots_;
};

/// `stays(reg, cheap)` rules a register out, given whether it can be made again.
bool spill_by_price(Body& body, const std::vector<bool>& competes, uint32_t limit,
                    const std::function<bool(uint32_t, bool)>& stays, UniformPool& uniforms) {
  const std::map<uint32_t, Node> remakes = remakes_of(body);
  std::vector<uint32_t> staying;
  for (uint32_t reg = 0; reg < body.register_count(); ++reg) {
    if (stays(reg, remakes.contains(reg))) staying.push_back(reg);
  }
  if (staying.size() == body.register_count()) return false;
  const std::vector<RegisterSet> at_end = live_at_block_ends(body);
  std::vector<double> prices = spill_prices(body, at_end, remakes);
  for (const uint32_t reg : staying) prices[reg] = kUnspillable;
  const std::vector<bool> spilled = choose_spills(body, at_end, competes, limit, prices);
  if (std::find(spilled.begin(), spilled.end(), true) == spilled.end()) return false;
  SpillWriter writer(body, spilled, remakes, uniforms);
  LimitedCount nodes(kInstructionLimit);
  for (BasicBlock& block : body.blocks) {
    for (const Node& node : take_nodes(block)) {
      const size_t before = block.size();
      writer.append(node, block);
      nodes.add(block.size() - before);
    }
  }
  return true;
}

}  // namespace

bool spill_registers(Body& body, const std::vector<bool>& competes, uint32_t limit,
                     uint32_t first_reload, UniformPool& uniforms) {
  const auto is_reload = [first_reload](uint32_t reg, bool /*cheap*/) {
    return reg >= first_reload;
  };
  return spill_by_price(body, competes, limit, is_reload, uniforms);
}

void remake_cheap_values(Body& body, uint32_t limit, UniformPool& uniforms) {
  // More uses than this would add more instructions than the register is worth.
  constexpr uint32_t kFewReads = 2;
  const std::vector<uint32_t> reads = count_reads(body);
  const std::vector<uint32_t> depths = loop_depths(body);
  const uint32_t deepest = *std::max_element(depths.begin(), depths.end());
  std::vector<bool> hot(body.register_count());
  for (size_t block = 0; block < depths.size(); ++block) {
    if (deepest == 0 || depths[block] != deepest) continue;
    for (const Node& node : body.blocks[block])
      for_each_read(node, [&](uint32_t reg) { hot[reg] = true; });
  }
  std::vector<bool> ordinary;
  ordinary.reserve(body.kinds.size());
  for (const RegisterKind kind : body.kinds) ordinary.push_back(kind == RegisterKind::kOrdinary);
  const auto stays = [&](uint32_t reg, bool cheap) {
    return !cheap || hot[reg] || reads[reg] > kFewReads;
  };
  spill_by_price(body, ordinary, limit, stays, uniforms);
}

}  // namespace warpsim
