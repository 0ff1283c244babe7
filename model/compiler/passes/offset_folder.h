#pragma once

#include <optional>
#include <vector>

#include "compiler/ir/rewriter.h"

namespace warpsim {

/// Folds sums with a literal into the offsets of accesses, during a Rewriter's run. Only for the
/// spaces whose addresses are one word, where the sum wraps in the same way.
class OffsetFolder {
 public:
  explicit OffsetFolder(const Rewriter& rewriter) : rewriter_(rewriter) {}

  void fold(Node& node) const;
  /// Takes each node in its final form. Unrolled code steps a pointer thousands of times, and this
  /// saves every access from following all the steps back.
  void remember(const Node& node);

 private:
  struct Sum {
    Operand base;
    uint32_t addend = 0;
  };

  [[nodiscard]] std::optional<Sum> as_sum(const Node* node) const;
  [[nodiscard]] std::optional<Sum> remembered(Operand operand) const;

  const Rewriter& rewriter_;
  /// By register: what it always holds.
  std::vector<std::optional<Sum>> fixed_sums_;
};

}  // namespace warpsim
