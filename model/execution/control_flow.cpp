#include "execution/control_flow.h"

#include <algorithm>

namespace warpsim {

void ControlFlow::start(LaneMask lanes) {
  running_ = {0, lanes};
  stop_pc_ = kNoPc;
  live_ = lanes;
  parked_.clear();
  joins_.clear();
  free_joins_.clear();
}

LaneMask ControlFlow::waiting_for(Wait wait) const {
  if (running_.wait != Wait::kNothing) return running_.wait == wait ? live_ : 0;
  if (running_.lanes == live_) return 0;
  LaneMask lanes = 0;
  for (const Path& path : parked_) lanes |= path.wait == wait ? path.lanes : 0;
  return lanes;
}

uint32_t ControlFlow::depth() const {
  uint32_t depth = 0;
  for (int32_t join = running_.join; join != kNoJoin;
       join = joins_[static_cast<size_t>(join)].parent)
    depth += stop_pc_of(join) != kNoPc ? 1U : 0U;
  // Paths that never meet again have no join.
  return depth == 0 && running_.lanes != live_ ? 1 : depth;
}

std::vector<ControlFlow::Path> ControlFlow::paths() const {
  std::vector<Path> all(parked_.rbegin(), parked_.rend());
  if (running_.wait != Wait::kNothing)
    all.push_back({running_.pc + 1, live_, running_.join, running_.wait});
  if (running_.lanes != 0) all.insert(all.begin(), running_);
  for (const Join& join : joins_) {
    if (join.arrived != 0) all.push_back({join.pc, join.arrived, join.parent, Wait::kJoin});
  }
  return all;
}

void ControlFlow::branch(LaneMask lanes, uint32_t target, uint32_t rejoin) {
  if (lanes == 0 || lanes == running_.lanes) {
    jump(lanes == 0 ? running_.pc + 1 : target);
    return;
  }
  // Each trip round a divergent loop shares the join of the first.
  if (rejoin != kNoPc && rejoin != stop_pc_) open_join(rejoin, false);
  const Path not_taken{running_.pc + 1, running_.lanes & ~lanes, running_.join};
  if (not_taken.pc == stop_pc_) {
    arrive(not_taken.join, not_taken.lanes);
  } else {
    parked_.push_back(not_taken);
  }
  running_.lanes = lanes;
  jump(target);
}

void ControlFlow::call(uint32_t target) {
  open_join(running_.pc + 1, true);
  running_.pc = target;
}

void ControlFlow::return_from_call(LaneMask lanes) {
  if (lanes != 0) {
    int32_t join = running_.join;
    for (; !join_at(join).is_call; join = join_at(join).parent) leave(join, lanes);
    arrive(join, lanes);
  }
  continue_without(lanes);
}

void ControlFlow::exit(LaneMask lanes) {
  if (lanes != 0) {
    for (int32_t join = running_.join; join != kNoJoin; join = join_at(join).parent) {
      leave(join, lanes);
    }
  }
  live_ &= ~lanes;
  continue_without(lanes);
}

void ControlFlow::suspend(Wait wait, uint32_t pc) {
  parked_.push_back({pc, running_.lanes, running_.join, wait});
  running_.lanes = 0;
  settle();
}

void ControlFlow::wake(LaneMask lanes) {
  if (running_.wait != Wait::kNothing) {
    running_ = {running_.pc, live_, running_.join};
    return next();
  }
  const size_t suspended = parked_.size();
  for (size_t i = 0; i < suspended; ++i) {
    const Path woken{parked_[i].pc, parked_[i].lanes & lanes, parked_[i].join};
    if (woken.lanes == 0) continue;
    parked_[i].lanes &= ~lanes;
    size_t twin = suspended;
    while (twin < parked_.size() && !try_merge(woken, twin)) ++twin;
    if (twin == parked_.size()) parked_.push_back(woken);
  }
  std::erase_if(parked_, [](const Path& path) { return path.lanes == 0; });
  settle();
}

void ControlFlow::yield() {
  if (running_.lanes == 0) return;
  parked_.insert(parked_.begin(), running_);
  running_.lanes = 0;
  settle();
}

bool ControlFlow::release_from_joins(LaneMask lanes) {
  bool released = false;
  for (size_t i = 0; i < joins_.size(); ++i) {
    if ((joins_[i].arrived & lanes) == 0) continue;
    dismiss(static_cast<int32_t>(i));
    released = true;
  }
  settle();
  return released;
}

uint32_t ControlFlow::stop_pc_of(int32_t join) const {
  if (join == kNoJoin) return kNoPc;
  const Join& entry = joins_[static_cast<size_t>(join)];
  return entry.is_call ? kNoPc : entry.pc;
}

std::optional<int32_t> ControlFlow::common_join(int32_t first, int32_t second) {
  const auto is_outermost = [this](int32_t join) {
    return join == kNoJoin || join_at(join).is_call;
  };
  for (;; first = join_at(first).parent) {
    int32_t other = second;
    while (other != first && !is_outermost(other)) other = join_at(other).parent;
    if (other == first) return first;
    if (is_outermost(first)) return std::nullopt;
  }
}

/// Paths that have met at one pc need none of the joins that only one of them is in.
bool ControlFlow::try_merge(const Path& path, size_t parked_index) {
  const Path other = parked_[parked_index];
  if (other.pc != path.pc) return false;
  const std::optional<int32_t> common = common_join(path.join, other.join);
  if (!common) return false;
  parked_[parked_index] = {path.pc, path.lanes | other.lanes, *common};
  for (const Path& part : {path, other}) {
    for (int32_t join = part.join; join != *common; join = join_at(join).parent)
      leave(join, part.lanes);
  }
  return true;
}

void ControlFlow::open_join(uint32_t pc, bool is_call) {
  if (free_joins_.empty()) {
    free_joins_.push_back(static_cast<int32_t>(joins_.size()));
    joins_.emplace_back();
  }
  const int32_t join = free_joins_.back();
  free_joins_.pop_back();
  join_at(join) = {pc, running_.lanes, 0, running_.join, is_call};
  running_.join = join;
  stop_pc_ = stop_pc_of(join);
}

void ControlFlow::arrive(int32_t join, LaneMask lanes) {
  Join& entry = join_at(join);
  entry.arrived |= lanes;
  if (entry.arrived == entry.members) dismiss(join);
}

void ControlFlow::leave(int32_t join, LaneMask lanes) {
  join_at(join).members &= ~lanes;
  arrive(join, 0);
}

/// The lanes that have arrived go on as one path.
void ControlFlow::dismiss(int32_t join) {
  Join& entry = join_at(join);
  if (entry.arrived != 0) parked_.push_back({entry.pc, entry.arrived, entry.parent});
  entry.members &= ~entry.arrived;
  entry.arrived = 0;
  if (entry.members == 0) free_joins_.push_back(join);
}

void ControlFlow::continue_without(LaneMask lanes) {
  running_.lanes &= ~lanes;
  ++running_.pc;
  settle();
}

/// Finds a path that can run and is not at its join, if there is one.
void ControlFlow::settle() {
  while (true) {
    if (running_.lanes != 0) {
      stop_pc_ = stop_pc_of(running_.join);
      if (running_.pc != stop_pc_) return;
      arrive(running_.join, running_.lanes);
      running_.lanes = 0;
    }
    const auto runnable = std::find_if(parked_.rbegin(), parked_.rend(), [](const Path& path) {
      return path.wait == Wait::kNothing;
    });
    if (runnable == parked_.rend()) return;
    running_ = *runnable;
    parked_.erase(std::prev(runnable.base()));
  }
}

}  // namespace warpsim
