#pragma once

#include <utility>
#include <vector>

#include "execution/functional/watcher.h"

namespace warpsim {

/// Which variable the lanes of a register point into. It keeps track of one at a time.
struct Pointer {
  uint32_t variable = 0;
  /// Where that starts, in its window.
  uint32_t start = 0;
  LaneMask lanes = 0;
  /// These were made from pointers in a way that says nothing of where they lead.
  LaneMask confused = 0;

  [[nodiscard]] LaneMask any() const { return lanes | confused; }
  void assign(const Pointer& other, LaneMask which) {
    const LaneMask taken = other.lanes & which;
    lanes &= ~which;
    confused = (confused & ~which) | (other.confused & which);
    if (taken == 0) return;
    if (variable != other.variable || start != other.start) confused |= std::exchange(lanes, 0);
    *this = {other.variable, other.start, lanes | taken, confused};
  }
};

/// Follows the addresses of variables through a warp's registers.
class Pointers {
 public:
  void start(size_t rows) { rows_.assign(rows, {}); }
  [[nodiscard]] Pointer of(Operand operand) const {
    return operand.uniform ? Pointer{} : rows_[operand.index];
  }
  void set(uint32_t row, const Pointer& pointer, LaneMask lanes) {
    rows_[row].assign(pointer, lanes);
  }
  void clear_results(const WarpStep& step) {
    for (const uint32_t row : step.instruction.destinations()) set(row, {}, step.lanes);
  }

  /// For an instruction that computes its lanes' results from their own sources.
  void follow(const WarpStep& step) {
    LaneMask involved = 0;
    for (const Operand source : step.instruction.sources()) involved |= of(source).any();
    if ((involved & step.lanes) == 0 && step.instruction.operation.opcode != Opcode::kPointer)
      return clear_results(step);
    const Pointer result = result_of(step, involved);
    clear_results(step);
    set(step.instruction.destination_slots[0], result, step.lanes);
  }

 private:
  [[nodiscard]] Pointer result_of(const WarpStep& step, LaneMask involved) const;

  std::vector<Pointer> rows_;
};

}  // namespace warpsim
