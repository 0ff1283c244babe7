#include "report/collection/pictures.h"

#include <nlohmann/json.hpp>

namespace warpsim::report_data {
namespace {

constexpr size_t kMaxBins = 512;
/// About 10 bytes of the page each.
constexpr size_t kMaxSpans = 60000;

WarpState state_of(Stall cause) {
  switch (cause) {
    case Stall::kWarpInterval:
    case Stall::kDependency:
    case Stall::kTensor:
      return WarpState::kDependency;
    case Stall::kSharedMemory:
      return WarpState::kSharedMemory;
    case Stall::kMemory:
    case Stall::kAsyncCopy:
      return WarpState::kMemory;
    case Stall::kBranch:
    case Stall::kFetch:
      return WarpState::kControl;
    case Stall::kBarrier:
    case Stall::kSleep:
      return WarpState::kBarrier;
    default:
      return WarpState::kReady;
  }
}

}  // namespace

void Overview::add(WarpState state, Cycle from, Cycle to) {
  while ((to - 1) >> shift_ >= kMaxBins) merge_pairs();
  bins_.resize(std::max<size_t>(bins_.size(), ((to - 1) >> shift_) + 1));
  while (from < to) {
    const size_t bin = from >> shift_;
    const Cycle end = std::min<Cycle>(to, (bin + 1) << shift_);
    bins_[bin][static_cast<size_t>(state)] += end - from;
    from = end;
  }
}

void Overview::merge_pairs() {
  std::vector<Bin> merged((bins_.size() + 1) / 2);
  for (size_t bin = 0; bin < bins_.size(); ++bin) {
    for (size_t state = 0; state < bins_[bin].size(); ++state)
      merged[bin / 2][state] += bins_[bin][state];
  }
  bins_ = std::move(merged);
  ++shift_;
}

Pictures::Pictures(const TraceContext& context, uint32_t sm, const event::LaunchStarted& start)
    : context_(&context),
      sm_(sm),
      start_(start),
      from_(std::max(context.from, start.cycle)),
      to_(std::min(context.to, kNever - 1) + 1),
      lane_groups_(context.config.sm.lane_groups()) {}

void Pictures::add(const event::WarpChanged& change) {
  using Kind = event::WarpChanged::Kind;
  const WarpId& warp = change.warp;
  slots_.resize(std::max<size_t>(slots_.size(), warp.slot + 1));
  Slot& slot = slots_[warp.slot];
  if (change.kind == Kind::kStarted) {
    slot.occupied = true;
    slot.block = warp.block;
    slot.index_in_block = warp.index_in_block;
    slot.started = slot.known = std::max(slot.known, change.cycle);
  } else if (change.kind == Kind::kRetired) {
    vacate(slot, change.cycle);
  } else if (change.kind != Kind::kLeftBarrier) {
    slot.wait = change.kind == Kind::kEnded ? WarpState::kFinishing : WarpState::kBarrier;
    slot.wait_until = kNever;
  }
}

void Pictures::add(const event::WarpWaits& wait) {
  Slot& slot = slots_[wait.warp.slot];
  slot.wait = state_of(wait.cause);
  slot.wait_until = wait.until;
  slot.pc = wait.pc;
}

void Pictures::add(const event::Issued& issue) {
  // An SM issues in order of time, so closing here leaves no hole in the window.
  if (spans_ >= kMaxSpans && issue.cycle < to_) {
    to_ = std::max(from_, issue.cycle);
    cut_ = true;
  }
  Slot& slot = slots_[issue.work.warp.slot];
  slot.pc = issue.work.pc;
  wait_through(slot, issue.cycle);
  extend(slot, WarpState::kIssuing, issue.cycle + context_->config.sm.issue_interval_cycles);
  // What it waits for next is told at once, unless it has faulted.
  slot.wait = WarpState::kFinishing;
  slot.wait_until = kNever;
}

void Pictures::add(const event::OnLanes& use) {
  if (use.unit != Unit::kSp || use.result_cycle != 0) return;
  const Cycle to = use.start + use.held_cycles;
  // It is kept whole, because a thread's turn is counted from its start.
  if (use.start < from_ || use.start >= to_) return;
  append(lane_groups_[use.group], use.start, to,
         {use.work.warp.slot, use.work.pc, LaneMask{~use.enabled}, use.work.instruction->passes});
}

void Pictures::append(Track& track, Cycle from, Cycle to, std::initializer_list<uint64_t> fields) {
  if (to <= from_ || from >= to_ || from_ >= to_) return;
  from = std::max(from, from_) - from_;
  to -= from_;
  track.numbers.insert(track.numbers.end(), {from - track.end, to - from});
  track.numbers.insert(track.numbers.end(), fields);
  track.end = to;
  ++spans_;
}

void Pictures::extend(Slot& slot, WarpState state, Cycle to) {
  if (to <= slot.known) return;
  overview_.add(state, slot.known - start_.cycle, to - start_.cycle);
  append(slot.states, slot.known, to, {static_cast<uint64_t>(state), slot.pc});
  slot.known = to;
}

void Pictures::wait_through(Slot& slot, Cycle cycle) {
  extend(slot, slot.wait, std::min(slot.wait_until, cycle));
  extend(slot, WarpState::kReady, cycle);
}

void Pictures::vacate(Slot& slot, Cycle cycle) {
  if (!std::exchange(slot.occupied, false)) return;
  wait_through(slot, cycle);
  append(slot.warps, slot.started, slot.known, {slot.block, slot.index_in_block});
}

nlohmann::ordered_json Pictures::finish(Cycle cycle) {
  using Json = nlohmann::ordered_json;
  Json detail{{"states", Json::array()}, {"warps", Json::array()}, {"lanes", Json::array()}};
  for (Slot& slot : slots_) {
    vacate(slot, cycle);
    detail["states"].push_back(slot.states.numbers);
    detail["warps"].push_back(slot.warps.numbers);
  }
  for (const Track& group : lane_groups_) detail["lanes"].push_back(group.numbers);

  // The page counts cycles as --wave-cycles does together with --wave-launch.
  Json pictures{{"launch", context_->launches.at(start_.launch).number},
                {"sm", sm_},
                {"begin", start_.cycle - start_.asked},
                {"end", cycle - start_.asked},
                {"bin_cycles", overview_.bin_cycles()},
                {"bins", overview_.bins()},
                {"spans", spans_}};
  if (spans_ == 0 || from_ >= cycle) return pictures;
  detail["from"] = from_ - start_.asked;
  detail["to"] = std::min(to_, cycle) - start_.asked;
  detail["cut"] = cut_;
  pictures["detail"] = std::move(detail);
  return pictures;
}

}  // namespace warpsim::report_data
