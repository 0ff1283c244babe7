#include "compiler/passes/offset_folder.h"

namespace warpsim {

void OffsetFolder::fold(Node& node) const {
  const Space space = node.access.space;
  if (!has_address(node.operation.opcode) || space == Space::kGeneric || space == Space::kGlobal)
    return;
  for (Operand& address = node.source_slots[0];;) {
    std::optional<Sum> sum = remembered(address);
    if (!sum) sum = as_sum(rewriter_.maker_of(address));
    if (!sum) return;
    address = sum->base;
    node.access.offset =
        static_cast<int32_t>(static_cast<uint32_t>(node.access.offset) + sum->addend);
  }
}

void OffsetFolder::remember(const Node& node) {
  const std::optional<Sum> sum = as_sum(&node);
  if (!sum || node.guard != Guard::kAlways || !rewriter_.is_fixed(result_of(node)) ||
      !rewriter_.is_fixed(sum->base))
    return;
  const Sum earlier = remembered(sum->base).value_or(Sum{sum->base});
  const uint32_t reg = result_of(node).index;
  if (reg >= fixed_sums_.size()) fixed_sums_.resize(reg + 1);
  fixed_sums_[reg] = Sum{earlier.base, earlier.addend + sum->addend};
}

std::optional<OffsetFolder::Sum> OffsetFolder::as_sum(const Node* node) const {
  if (node == nullptr || !is_plain(*node, Opcode::kAdd, 32)) return std::nullopt;
  const std::optional<uint32_t> addend = rewriter_.known(node->source_slots[1]);
  return addend ? std::optional(Sum{node->source_slots[0], *addend}) : std::nullopt;
}

std::optional<OffsetFolder::Sum> OffsetFolder::remembered(Operand operand) const {
  if (operand.uniform || operand.index >= fixed_sums_.size()) return std::nullopt;
  return fixed_sums_[operand.index];
}

}  // namespace warpsim
