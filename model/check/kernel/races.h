#pragma once

#include <functional>

#include "check/kernel/locator.h"
#include "check/memory/race_finder.h"

namespace warpsim {

/// Finds and reports the races of one launch's accesses.
class Races {
 public:
  explicit Races(CheckedGrid& grid) : grid_(grid) {}

  /// For the bytes from `first` on of each lane's access. It must not have been made yet.
  void check(const WarpStep& step, AccessId id, const Located& located, uint32_t first,
             uint32_t bytes);
  /// Takes out of `located` the lanes whose access could change nothing, since many like it have
  /// been made. Their bytes are written too.
  void drop_settled(const WarpStep& step, AccessKind kind, Located& located);
  /// For memory that goes away, and so is as good as written. `address` is that of its shadow's
  /// first byte. Only clashes with accesses that `counts` accepts are reported.
  void check_end_of(Shadow& shadow, Space space, uint64_t address, AccessId id, Standpoint from,
                    const std::function<bool(const Access&)>& counts);

 private:
  /// One lane's, at an address.
  struct Conflict {
    AccessId earlier;
    AccessId own;
    Space space;
    uint64_t address;
  };

  Shadow::Crowd crowd_of(const WarpStep& step, AccessKind kind, const Located& located);
  void hear(const WarpStep& step, const Access& writer);
  void judge(const WarpStep& step, const Located& located, const Conflict& conflict);
  [[nodiscard]] bool swaps_word_around(const Access& swap, const Access& part) const;
  [[nodiscard]] bool stores_same_value(const WarpStep& step, const Located& located,
                                       uint32_t lane) const;
  void report(CheckFinding::Kind kind, const Conflict& conflict, const char* remark,
              std::optional<uint32_t> barrier_pc = {});

  CheckedGrid& grid_;
  std::vector<Clash> clashes_;
};

}  // namespace warpsim
