#include "hardware/sm/scheduler/async_groups.h"

#include <algorithm>

namespace warpsim {

void AsyncGroups::clear() {
  for (std::vector<Group>& groups : groups_) groups.clear();
  awaited_ = Token::kNone;
}

std::vector<AsyncGroups::Group>& AsyncGroups::groups_of(Token token) {
  std::vector<Group>& groups = groups_[static_cast<size_t>(token)];
  // The first is closed and empty, so that a wait always has one to look at.
  if (groups.empty()) groups = {{.last_id = 0}, {}};
  return groups;
}

void AsyncGroups::begin(Token token) { ++groups_of(token).back().unfinished; }

void AsyncGroups::end(Token token, uint64_t id, Cycle cycle) {
  Group& group = *std::ranges::lower_bound(groups_of(token), id, {}, &Group::last_id);
  --group.unfinished;
  group.end_cycle = std::max(group.end_cycle, cycle);
}

void AsyncGroups::commit(Token token, uint64_t id) {
  // A warp that never waits must not pile them up. No wait spares so many.
  constexpr size_t kMostGroups = 256;
  std::vector<Group>& groups = groups_of(token);
  groups.back().last_id = id;
  groups.emplace_back();
  if (groups.size() > 2 * kMostGroups) merge_oldest(groups, kMostGroups);
}

void AsyncGroups::merge_oldest(std::vector<Group>& groups, size_t count) {
  Group& merged = groups[count - 1];
  for (const Group& group : std::span(groups).first(count - 1)) {
    merged.unfinished += group.unfinished;
    merged.end_cycle = std::max(merged.end_cycle, group.end_cycle);
  }
  groups.erase(groups.begin(), groups.begin() + static_cast<ptrdiff_t>(count - 1));
}

void AsyncGroups::await(Token token, uint32_t spared, uint32_t latency_cycles, Cycle earliest) {
  std::vector<Group>& groups = groups_of(token);
  const size_t closed = groups.size() - 1;
  if (closed > spared) merge_oldest(groups, closed - spared);
  awaited_ = token;
  latency_cycles_ = latency_cycles;
  earliest_ = earliest;
}

Wait AsyncGroups::take_wait() {
  const Group& oldest = groups_of(awaited_).front();
  const Stall cause = awaited_ == Token::kMultiply ? Stall::kTensor : Stall::kAsyncCopy;
  if (oldest.unfinished != 0) return {Wait::kUnknown, cause};
  awaited_ = Token::kNone;
  return {std::max(earliest_, oldest.end_cycle + latency_cycles_), cause};
}

}  // namespace warpsim
