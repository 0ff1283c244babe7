#pragma once

#include <array>
#include <vector>

#include "hardware/sm/scheduler/scoreboard.h"
#include "isa/operation.h"

namespace warpsim {

/// One warp's copies and wgmma that go on after their issue, in the groups that it waits for.
/// Instructions are known by their ids, which go up.
class AsyncGroups {
 public:
  void clear();
  void begin(Token token);
  void end(Token token, uint64_t id, Cycle cycle);
  void commit(Token token, uint64_t id);

  /// Waits for all but the `spared` newest groups and then `latency_cycles` more, and at least
  /// until `earliest`.
  void await(Token token, uint32_t spared, uint32_t latency_cycles, Cycle earliest);
  /// It has such a wait, and take_wait has yet to know its end.
  [[nodiscard]] bool waits() const { return awaited_ != Token::kNone; }
  Wait take_wait();

 private:
  struct Group {
    /// Of the commit that closed it.
    uint64_t last_id = UINT64_MAX;
    uint32_t unfinished = 0;
    Cycle end_cycle = 0;
  };

  /// Oldest first. The last is open.
  std::vector<Group>& groups_of(Token token);
  static void merge_oldest(std::vector<Group>& groups, size_t count);

  std::array<std::vector<Group>, static_cast<size_t>(Token::kNone)> groups_;
  Token awaited_ = Token::kNone;
  uint32_t latency_cycles_ = 0;
  Cycle earliest_ = 0;
};

}  // namespace warpsim
