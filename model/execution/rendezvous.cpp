#include "execution/rendezvous.h"

#include <algorithm>

namespace warpsim {

void Rendezvous::clear() {
  waiting_ = 0;
  meetings_.clear();
  left_.reset();
}

/// The meeting for which these lanes run again, if they do.
Rendezvous::Meeting* Rendezvous::attend(LaneMask lanes) {
  for (Meeting& meeting : meetings_) {
    if ((meeting.pending & lanes) == 0) continue;
    meeting.pending &= ~lanes;
    return &meeting;
  }
  return nullptr;
}

void Rendezvous::wait(LaneMask lanes) {
  waiting_ |= lanes;
  if (!left_) left_ = std::make_unique<Left>();
}

bool Rendezvous::try_gather(LaneMask lanes, LaneMask live) {
  if (attend(lanes) != nullptr || lanes == live) return true;
  wait(lanes);
  for (const uint32_t lane : Bits(lanes)) left_->members[lane] = kAllLanes;
  return false;
}

bool Rendezvous::try_run(const Instruction& instruction, Operands& operands, LaneMask lanes,
                         LaneMask live) {
  const size_t value_rows = std::min<size_t>(instruction.source_count - 1, 2);
  if (Meeting* meeting = attend(lanes)) {
    operands.peers = meeting->peers;
    for (size_t i = 0; i < value_rows; ++i) operands.sources[1 + i] = &meeting->values[i];
    return true;
  }

  const Row& members = *operands.sources[0];
  LaneMask needed = 0;
  for (const uint32_t lane : Bits(lanes)) needed |= members[lane];
  operands.peers = lanes;
  if ((needed & live & ~lanes) == 0) return true;

  wait(lanes);
  for (const uint32_t lane : Bits(lanes)) {
    left_->members[lane] = members[lane];
    for (size_t i = 0; i < value_rows; ++i)
      left_->values[i][lane] = (*operands.sources[1 + i])[lane];
  }
  return false;
}

LaneMask Rendezvous::complete(LaneMask live) {
  LaneMask ready = 0;
  for (const uint32_t lane : Bits(waiting_)) {
    LaneMask missing = left_->members[lane] & live;
    for (const uint32_t other : Bits(waiting_)) {
      if (left_->members[other] == left_->members[lane]) missing &= ~lane_bit(other);
    }
    if (missing == 0) ready |= lane_bit(lane);
  }
  if (ready != 0) {
    waiting_ &= ~ready;
    std::erase_if(meetings_, [](const Meeting& meeting) { return meeting.pending == 0; });
    meetings_.push_back({ready, ready, left_->values});
  }
  return ready;
}

LaneMask Rendezvous::awaited(LaneMask live) const {
  LaneMask needed = 0;
  for (const uint32_t lane : Bits(waiting_)) needed |= left_->members[lane];
  return needed & live & ~waiting_;
}

}  // namespace warpsim
