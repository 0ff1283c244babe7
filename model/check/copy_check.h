#pragma once

#include <optional>

#include "check/device_state.h"
#include "check/memory/race_finder.h"

namespace warpsim {

/// Checks one copy, fill or other command that is no kernel, for as long as it lives.
class CopyCheck {
 public:
  /// `order` is what happens before it, and afterwards has it too. `name` must be a literal.
  CopyCheck(CheckedDevice& device, const char* name, uint64_t stream, Knowledge& order);
  ~CopyCheck();
  CopyCheck(const CopyCheck&) = delete;
  CopyCheck& operator=(const CopyCheck&) = delete;

  /// A side without an address is the host's own memory, or a fill's value.
  void move(std::optional<uint64_t> to, std::optional<uint64_t> from, uint64_t bytes);
  /// For memory that goes back to its pool, and that comes from there.
  void free(uint64_t address);
  void renew(uint64_t address) { device_.memory.renew(address); }

 private:
  /// Null, with a finding, if no object holds the range.
  TrackedObject* touch(uint64_t address, uint64_t bytes, bool writes);
  void report_clashes(const TrackedObject& object, uint64_t page_start, AccessId own);
  AccessId access(bool writes);

  CheckedDevice& device_;
  Knowledge& order_;
  uint32_t command_;
  View view_;
  /// Its reads' and its writes'.
  std::array<AccessId, 2> accesses_{};
  std::vector<Clash> clashes_;
  /// It has written what may be a flag, where the host can see that.
  bool may_be_polled_ = false;
};

}  // namespace warpsim
