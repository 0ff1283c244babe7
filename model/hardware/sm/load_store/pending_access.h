#pragma once

#include <array>

#include "execution/atomic_lanes.h"
#include "execution/texture_read.h"
#include "hardware/protocol/sm_payloads.h"

namespace warpsim {

/// A memory instruction, from its issue until the last of its transactions and lookups is answered.
/// It is the note of its requests.
struct alignas(kHostLineBytes) PendingAccess : Trail {
  /// Null for a line of the TMA engine, which knows it by `relayed_note`, and for a fetch.
  const Instruction* instruction = nullptr;
  /// Null once the scheduler has been told that it is complete.
  Execution* execution = nullptr;
  uint32_t unanswered = 0;
  /// Over the banks of L1, if it is a load that has conflicts there. Else 0.
  uint32_t passes = 0;
  /// When the latest of its responses so far arrives.
  Cycle last_answer = 0;
  /// The number of the first transaction after its own.
  uint64_t end_sequence = 0;
  /// The same for the instruction that has to make room for it.
  uint64_t room_sequence = 0;
  AtomicLanes* atomic = nullptr;
  TextureRead* texture = nullptr;
  /// For a global load, where each lane's data lies in its line. Of consecutive words, only lane
  /// 0's is given, whether or not that takes part.
  bool consecutive = false;
  std::array<uint8_t, kWarpSize> offsets{};
  /// It is a cp.async, whose data has yet to land.
  bool lands = false;
  /// So many calls of AccessTable::finish come before the last.
  uint8_t earlier_parts = 0;
  Trail* relayed_note = nullptr;

  /// Its scheduler must hear when it is complete.
  [[nodiscard]] bool is_awaited() const {
    return instruction->destination_count != 0 || lands || instruction->record.holds_warp;
  }

  /// Its scheduler has no more use for it.
  void detach() {
    execution = nullptr;
    leads = {};
  }
};

}  // namespace warpsim
