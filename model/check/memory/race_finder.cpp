#include "check/memory/race_finder.h"

#include <algorithm>

namespace warpsim {
namespace {

/// How wide a barrier would have to be to order the two.
uint32_t distance_between(const Access& a, const Access& b) {
  if (a.command != b.command) return 3;
  if (a.block != b.block) return 2;
  return a.agent != b.agent ? 1 : 0;
}

}  // namespace

bool RaceFinder::plan_suits(const AccessId* cell, uint32_t slots, uint32_t lane) const {
  if (slots <= 2) return slots == 1 ? plan_->suits<1>(cell, lane) : plan_->suits<2>(cell, lane);
  return slots == 3 ? plan_->suits<3>(cell, lane) : plan_->suits<4>(cell, lane);
}

void RaceFinder::touch(Shadow::Page& page, uint32_t offset, uint32_t bytes, uint32_t lane) {
  page.fit(offset, bytes);
  page.admit(crowd);
  for (const uint32_t end = offset + bytes; offset < end; offset += page.cell_bytes()) {
    if (!plan_suits(page.cell(offset), page.slots(), lane)) {
      std::swap(plan_, last_plan_);
      if (!plan_suits(page.cell(offset), page.slots(), lane)) make_plan(page, offset, lane);
    }
    plan_->apply(page.cell(offset), id_ + lane);
    if (plan_->settles && page.cell_bytes() >= kWordBytes &&
        page.unwritten(offset, page.cell_bytes()) == 0)
      page.settle(offset);
  }
}

void RaceFinder::touch(const std::array<Shadow::Page*, kWarpSize>& pages, const Row& offsets,
                       uint32_t first, uint32_t bytes, LaneMask lanes) {
  constexpr std::array kBySlots{&RaceFinder::touch_by_plan<1>, &RaceFinder::touch_by_plan<2>,
                                &RaceFinder::touch_by_plan<3>, &RaceFinder::touch_by_plan<4>};
  while (lanes != 0) {
    const uint32_t lane = lowest(lanes);
    touch(*pages[lane], offsets[lane] + first, bytes, lane);
    lanes &= lanes - 1;
    if (lanes != 0 && pages[lowest(lanes)] == pages[lane] && pages[lane]->cell_bytes() == bytes)
      lanes = (this->*kBySlots[pages[lane]->slots() - 1])(pages, offsets, first, lanes);
  }
}

/// The usual case: lanes that have a cell each in one page, all with one plan. Returns the rest.
template <uint32_t kSlots>
LaneMask RaceFinder::touch_by_plan(const std::array<Shadow::Page*, kWarpSize>& pages,
                                   const Row& offsets, uint32_t first, LaneMask lanes) const {
  // Copies, which a store to a cell cannot be taken to change.
  const Plan plan = *plan_;
  const AccessId id = id_;
  Shadow::Page* page = pages[lowest(lanes)];
  AccessId* cells = page->cell(0);
  const uint32_t shift = lowest(page->cell_bytes());
  const bool settles = plan.settles && page->cell_bytes() >= kWordBytes;
  for (; lanes != 0; lanes &= lanes - 1) {
    const uint32_t lane = lowest(lanes);
    if (pages[lane] != page) break;
    AccessId* cell = cells + size_t{(offsets[lane] + first) >> shift} * kSlots;
    if (!plan.suits<kSlots>(cell, lane)) break;
    plan.apply(cell, id + lane);
    if (settles && page->unwritten(offsets[lane] + first, page->cell_bytes()) == 0)
      page->settle(offsets[lane] + first);
  }
  return lanes;
}

LaneMask RaceFinder::lanes_before(const Access& other) const {
  const View& view = from_.view;
  // libcu++ lets one lane speak for the arrivals of all that it has just voted with.
  const bool writes = other.kind.writes && !other.kind.of_mbarrier;
  LaneMask lanes = 0;
  if (is_in_own_block(other)) {
    if (from_.block == nullptr) return kAllLanes;
    if (other.agent < kFirstCopier && other.instant <= from_.block->barrier_instant()) {
      lanes = kAllLanes;
      // A thread that has exited has read all that it will, but nothing says that its writes
      // landed.
      for (const BlockOrder::Absence& absence : from_.block->absences(other.warp))
        lanes &= writes && other.instant > absence.since ? ~absence.lanes : kAllLanes;
      if (lanes == kAllLanes) return lanes;
    }
    lanes |= view.met.lanes_covered(other.agent, other.instant, writes) |
             view.shuffled.lanes_covered(other.agent, other.instant, writes);
  }
  const CheckedCommand& command = log_.commands[other.command];
  if (other.command != access_.command &&
      view.known.lanes_covered(command.chain, kEveryone, other.instant, true) != 0)
    return kAllLanes;
  if (command.program == nullptr) return 0;
  return lanes | view.known.lanes_covered(command.first_block + other.block, other.agent,
                                          other.instant, writes);
}

/// For one that is before this access.
bool RaceFinder::is_before_crowd(const Access& other) const {
  if (other.command != access_.command) return true;
  const bool is_fellow = other.kind.updates && !other.kind.block_scope && access_.kind.updates;
  return is_fellow || (!spans_blocks && from_.block != nullptr && other.agent < kFirstCopier &&
                       other.instant <= from_.block->barrier_instant() &&
                       from_.block->absences(other.warp).empty());
}

/// For an access by the lane of the same number.
bool RaceFinder::follows_own(const Access& other) const {
  if (!is_in_own_block(other)) return false;
  if (other.agent == agent_of(kFirstCopier, access_.warp) &&
      other.instant <= from_.view.copies_until)
    return true;
  // Asynchronous reads end in order, as far as anyone can tell.
  const bool both_read = !other.kind.writes && !access_.kind.writes;
  return other.agent == agent_of(kFirstWarp, access_.warp) ||
         (both_read && other.agent == access_.agent);
}

/// Whether two concurrent accesses are allowed.
bool RaceFinder::tolerates(const Access& other) const {
  const AccessKind own = access_.kind;
  const AccessKind theirs = other.kind;
  // A kernel may poll for what the host copies.
  if (other.pc == kNoPc) return own.strong && !own.writes;
  if (access_.pc == kNoPc) return theirs.strong && !theirs.writes;
  if (!own.strong || !theirs.strong) return false;
  if (own.block_scope || theirs.block_scope) return is_in_own_block(other);
  return !suspects_volatile || !theirs.is_volatile || own.writes == theirs.writes;
}

void RaceFinder::survey_slot(Survey& survey, uint32_t slot, AccessId id, uint32_t lane,
                             uint32_t offset) {
  const Access& other = log_[id];
  const AccessKind own = access_.kind;
  const LaneMask covered = lanes_before(other);
  const bool before =
      (covered & lane_bit(lane_of(id))) != 0 || (lane_of(id) == lane && follows_own(other));
  survey.is_unique |= covered != 0 && covered != kAllLanes;
  if (covered == 0 && follows_own(other)) survey.by_lane |= 1U << slot;
  if (lane_of(id) == lane) survey.own |= 1U << slot;
  if (own.swaps && !other.kind.writes && covered == 0 && before) guess_pc = other.pc;
  if ((own.writes || other.kind.writes) && before && !is_before_crowd(other))
    survey.is_contested = true;
  if (before) {
    const bool replaced = (own.writes || !other.kind.writes) && (!own.strong || other.kind.strong);
    (replaced ? survey.free : survey.before) |= 1U << slot;
  } else if (survey_concurrent(survey, slot, other)) {
    const bool told =
        !clashes_.empty() && clashes_.back().earlier == id && clashes_.back().lane == lane;
    if (!told) clashes_.push_back({id, lane, offset});
  }
}

bool RaceFinder::survey_concurrent(Survey& survey, uint32_t slot, const Access& other) {
  const AccessKind own = access_.kind;
  const bool is_peer = own.writes == other.kind.writes && own.strong == other.kind.strong;
  if (is_peer) survey.peers |= 1U << slot;
  if (is_peer && other.agent < kFirstCopier)
    survey.is_crowded |= distance_between(access_, other) > (spans_blocks ? 1 : 0);
  if (other.kind.writes != own.writes || other.kind.block_scope) survey.is_contested = true;
  if (!own.writes && !other.kind.writes) return false;
  if (tolerates(other)) {
    if (!observes || !other.kind.writes) return false;
    survey.free |= 1U << slot;
    if (other.command != access_.command) heard_from = other;
    return false;
  }
  survey.is_unique = true;
  if (own.writes && !own.strong) survey.free |= 1U << slot;
  return true;
}

void RaceFinder::make_plan(Shadow::Page& page, uint32_t offset, uint32_t lane) {
  const AccessId* cell = page.cell(offset);
  const uint32_t slots = page.slots();
  Survey survey;
  uint32_t empty = 0;
  for (uint32_t slot = 0; slot < slots; ++slot) {
    if (cell[slot] == 0) {
      empty |= 1U << slot;
    } else {
      survey_slot(survey, slot, cell[slot], lane, offset);
    }
  }
  Plan& plan = *plan_;
  plan.slots = survey.is_unique ? 0 : slots;
  for (uint32_t slot = 0; slot < slots; ++slot) plan.past[slot] = cell[slot];
  plan.by_lane = survey.by_lane;
  plan.own = survey.own;
  plan.forgotten = survey.free & (survey.free - 1);
  const uint32_t peers = survey.peers & ~survey.free;
  // Cells of one or two bytes have fewer slots, which bounds the host's memory for each byte.
  const uint32_t most_slots =
      roomy ? Shadow::kMostSlots : std::min(page.cell_bytes() + 1, Shadow::kMostSlots);
  if (survey.free != 0) {
    plan.slot = lowest(survey.free);
  } else if ((peers & (peers - 1)) != 0) {
    plan.slot = choose_among_peers(cell, peers);
  } else if (empty != 0) {
    plan.slot = lowest(empty);
  } else if (slots < most_slots) {
    page.add_slot();
    plan.slot = slots;
    plan.slots = 0;
  } else {
    plan.slot = choose_victim(cell, slots, survey.before);
  }
  plan.settles = crowd != 0 && survey.is_crowded && !survey.is_contested && !survey.is_unique &&
                 plan.slot != kNoSlot;
}

/// The first stays, and the latest that is no nearer to it.
uint32_t RaceFinder::choose_among_peers(const AccessId* cell, uint32_t peers) const {
  const Access& first = log_[cell[lowest(peers)]];
  const uint32_t second = lowest(peers & (peers - 1));
  return distance_between(first, access_) >= distance_between(first, log_[cell[second]]) ? second
                                                                                         : kNoSlot;
}

/// The oldest of those that it follows. Failing that, a write takes the place of the oldest of all.
uint32_t RaceFinder::choose_victim(const AccessId* cell, uint32_t slots, uint32_t before) const {
  uint32_t victim = kNoSlot;
  for (const uint32_t slot :
       Bits(before == 0 && access_.kind.writes ? first_lanes(slots) : before)) {
    const Access& other = log_[cell[slot]];
    // Without this launch's write, a read would miss the likeliest race of all.
    if (!access_.kind.writes && other.kind.writes && other.command == access_.command &&
        slots < Shadow::kMostSlots)
      continue;
    if (victim == kNoSlot || other.instant < log_[cell[victim]].instant) victim = slot;
  }
  return victim;
}

}  // namespace warpsim
