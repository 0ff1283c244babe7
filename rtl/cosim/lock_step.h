#pragma once

#include <array>
#include <string>

#include "isa/program.h"
#include "rtl/cosim/decoder.h"
#include "rtl/cosim/lane.h"

namespace warpsim::rtl {

/// One warp instruction on its way through RTL, beside what the C++ lanes make of it.
class LockStep {
 public:
  struct Expected {
    uint64_t result = 0;
    bool flag = false;
  };

  /// Latches the sources, and computes the reference for the threads of `lanes`.
  void start(const Instruction& instruction, const LaneOperation& operation,
             const Operands& operands, LaneMask lanes);

  /// Sets the control, the enable and the operands of one thread.
  void drive(uint32_t thread, LaneInputs& inputs) const;
  /// Keeps a thread's result. Returns whether it is right, as any of a masked thread is.
  bool take(uint32_t thread, const LaneOutputs& outputs);

  [[nodiscard]] bool computes() const { return operation_.control.op != Op::kNone; }
  /// The threads that have a result.
  [[nodiscard]] LaneMask checked_lanes() const { return computes() ? lanes_ : 0; }
  /// For one of those. What is not checked is 0.
  [[nodiscard]] Expected expected(uint32_t thread) const { return on_pins(expected_, thread); }
  /// The RTL's, a row for each destination.
  Row* results() { return results_.data(); }
  /// The operands and both values of a thread that has been taken.
  [[nodiscard]] std::string describe(uint32_t thread) const;

 private:
  /// Two words and a flag at most.
  using Results = std::array<Row, 3>;

  [[nodiscard]] Expected on_pins(const Results& rows, uint32_t thread) const;
  [[nodiscard]] std::string result_text(const Results& rows, uint32_t thread) const;

  LaneOperation operation_;
  uint32_t control_ = 0;
  LaneMask lanes_ = 0;
  std::array<std::array<uint64_t, kWarpSize>, 3> operands_{};
  Results expected_{};
  Results results_{};
};

}  // namespace warpsim::rtl
