#pragma once

#include <array>
#include <memory>
#include <vector>

#include "execution/functional/watcher.h"

namespace warpsim {

/// Where an undefined value came from: a read of memory that nothing wrote, or a shuffle from a
/// lane that took no part.
struct TaintOrigin {
  /// For a shuffle, that lane.
  uint64_t address = 0;
  uint32_t pc = 0;
  uint16_t thread = 0;
  Space space{};
  /// It has been more than copied since.
  bool computed = false;
};

/// The undefined bits of one lane of a register.
struct Taint {
  uint32_t bits = 0;
  TaintOrigin origin{};
};

using TaintRow = std::array<Taint, kWarpSize>;

/// Follows undefined values through a warp's registers. They are no finding while they only lie
/// there, since compilers and libraries load and compute much that they then throw away.
class Taints {
 public:
  void start(size_t rows);

  [[nodiscard]] bool any() const { return tainted_rows_ != 0; }
  [[nodiscard]] LaneMask lanes_of(Operand operand) const {
    return operand.uniform ? 0 : lanes_[operand.index];
  }
  [[nodiscard]] Taint of(Operand operand, uint32_t lane) const {
    return (lanes_of(operand) & lane_bit(lane)) != 0 ? (*rows_[operand.index])[lane] : Taint{};
  }
  void set(uint32_t row, uint32_t lane, const Taint& taint);
  void clear(uint32_t row, LaneMask lanes) {
    if (lanes_[row] == 0) return;
    lanes_[row] &= ~lanes;
    if (lanes_[row] == 0) --tainted_rows_;
  }
  void clear_results(const WarpStep& step) {
    if (!any()) return;
    for (const uint32_t row : step.instruction.destinations()) clear(row, step.lanes);
  }

  /// Gives each of the lanes of a load what others with its address have got.
  void repeat_results(const WarpStep& step, LaneMask lanes);

  /// For an instruction that computes its lanes' results from their own sources.
  void follow(const WarpStep& step);
  /// For a shuffle, vote or the like.
  void follow_collective(const WarpStep& step);
  /// For an mma or wgmma. `tiles` has all bits set in what is undefined of shared memory.
  void follow_product(const WarpStep& step, const MatrixTiles* tiles,
                      const TaintOrigin* tiles_origin);

 private:
  using ResultBits = std::array<Row, kMaxDestinations>;

  [[nodiscard]] LaneMask tainted_lanes(const WarpStep& step, size_t first_source) const;
  [[nodiscard]] Row bits_of_source(const WarpStep& step, size_t slot) const;
  [[nodiscard]] ResultBits probe(const WarpStep& step, LaneMask lanes) const;
  /// The product's result, with all bits set in what is undefined of C, and of A or else of B.
  [[nodiscard]] std::vector<Row> probe_product(const WarpStep& step, const MatrixTiles* tiles,
                                               bool of_a) const;
  [[nodiscard]] LaneMask lanes_reaching(const WarpStep& step, size_t slot, size_t word) const;
  void gather(const WarpStep& step, size_t word, LaneMask lanes);
  [[nodiscard]] Taint selected(const WarpStep& step, uint32_t lane) const;
  void follow_shuffle(const WarpStep& step);
  void set_results(uint32_t row, const TaintRow& results, LaneMask lanes);

  std::vector<LaneMask> lanes_;
  std::vector<std::unique_ptr<TaintRow>> rows_;
  uint32_t tainted_rows_ = 0;
  /// Those of an instruction, until its sources have been read.
  std::vector<TaintRow> results_;
};

}  // namespace warpsim
