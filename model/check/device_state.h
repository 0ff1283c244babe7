#pragma once

#include <functional>

#include "check/findings.h"
#include "check/memory/tracked_memory.h"

namespace warpsim {

/// What the checks of all launches and copies on one device share.
struct CheckedDevice {
  /// Gives a command its chain and its number in the log. `before` is what its predecessors left.
  uint32_t begin(CheckedCommand command, const Knowledge& before);
  /// Adds the command itself to what it leaves to its followers.
  void end(uint32_t command, Knowledge& after);
  /// Whether `known` has all of a command.
  [[nodiscard]] bool covers(const Knowledge& known, uint32_t command) const;
  /// Whether it has all commands that have ended.
  [[nodiscard]] bool covers_all(const Knowledge& known) const;

  [[nodiscard]] CheckFinding::Side side_of(AccessId id) const;
  [[nodiscard]] const void* site_of(const Access& access) const;

  AccessLog log;
  TrackedMemory memory{log};
  Findings findings;
  /// What the host has waited for, and what all commands that have ended left.
  Knowledge host_known;
  Knowledge all_known;
  /// Says what an address is that lies near no allocation.
  std::function<std::string(uint64_t)> describe_wild;
  /// Whether a store at a kernel's end may also be that of an early return.
  std::function<bool(const Program&)> may_return_early;

 private:
  /// The instant at which the last command of each ended, or kNever while one runs.
  std::vector<Instant> chains_;
  /// Chains have the groups below.
  AgentGroup next_block_ = AgentGroup{1} << 32;
};

/// As "store" or "asynchronous copy's read".
std::string action_of(const Instruction& instruction, bool writes);

}  // namespace warpsim
