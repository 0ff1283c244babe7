#pragma once

#include <algorithm>
#include <vector>

#include "hardware/protocol/sm_payloads.h"

namespace warpsim::rtl {

/// An instruction that waits in front of lanes that are not ready. A scheduler's source rows do
/// not last, so it points the instruction at copies.
class HeldWork {
 public:
  explicit HeldWork(Execution& execution) : execution_(&execution) {
    const Instruction& instruction = *execution.instruction;
    // A special register is in the first slot without being counted.
    sources_.resize(std::max<size_t>(instruction.source_count, 1));
    for (size_t slot = 0; slot < sources_.size(); ++slot) {
      const Row*& source = execution.operands.sources[slot];
      source = &(sources_[slot] = *source);
    }
  }

  [[nodiscard]] Execution& execution() const { return *execution_; }

 private:
  Execution* execution_;
  std::vector<Row> sources_;
};

}  // namespace warpsim::rtl
