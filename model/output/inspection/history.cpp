#include "output/inspection/history.h"

#include <fmt/format.h>
#include <algorithm>
#include <set>

#include "driver/diagnostics.h"

namespace warpsim {

void History::start_block(size_t place, std::span<const Warp> warps,
                          std::span<const uint8_t> /*shared*/) {
  blocks_.resize(std::max(blocks_.size(), place + 1));
  blocks_[place].index = warps[0].id().block;
  blocks_[place].threads.resize(warps.size() * kWarpSize);
  for (Ring& ring : blocks_[place].threads) ring.steps.clear();
}

bool History::before(const WarpStep& step) {
  for (const uint32_t lane : Bits(stepping_lanes(step))) {
    Ring& ring = ring_of(step, lane);
    ring.newest = ring.steps.size() < length_ ? ring.steps.size() : (ring.newest + 1) % length_;
    ring.steps.size() < length_ ? ring.steps.emplace_back(step, lane)
                                : ring.steps[ring.newest] = {step, lane};
  }
  return false;
}

void History::after(const WarpStep& step) {
  for (const uint32_t lane : Bits(stepping_lanes(step))) {
    Ring& ring = ring_of(step, lane);
    ring.steps[ring.newest].take_results(step, lane);
  }
  explain_findings();
}

void History::explain_findings() {
  if (findings_ == nullptr) return;
  for (CheckFinding& finding : findings_->take_fresh()) {
    if (finding.sides.empty() || finding.sides.back().program != launch_.program) continue;
    finding.history = text_of(finding.sides.back().block, finding.sides.back().thread);
  }
}

void History::end_grid(Outcome& outcome) {
  constexpr size_t kMostThreads = 4;
  const bool has_finding = findings_ != nullptr && findings_->has_fresh();
  explain_findings();
  if (!outcome.fault || has_finding) return;
  if (outcome.fault->pc != kNoPc) {
    outcome.history = text_of(outcome.fault->block, outcome.fault->thread);
    return;
  }
  std::set<uint32_t> lines;
  for (const StuckLanes& lanes : outcome.stuck) {
    if (lines.size() == kMostThreads ||
        !lines.insert(launch_.program->code[lanes.pc].origin).second)
      continue;
    outcome.history += text_of(
        lanes.block, launch_.block.coordinates_of(lanes.warp * kWarpSize + lowest(lanes.lanes)));
  }
}

std::string History::text_of(const Dim3& block, const Dim3& thread) {
  const auto found = std::ranges::find(blocks_, launch_.grid.index_of(block), &Block::index);
  if (found == blocks_.end() || found->threads.empty()) return "";
  const Ring& ring = found->threads[launch_.block.index_of(thread)];
  std::string text = fmt::format("the last instructions of block {}, thread {}:\n",
                                 coordinates(block), coordinates(thread));
  StepPrinter printer(*launch_.program, sources_);
  for (size_t i = 1; i <= ring.steps.size(); ++i)
    text += printer.text_of(ring.steps[(ring.newest + i) % ring.steps.size()]);
  return text;
}

}  // namespace warpsim
