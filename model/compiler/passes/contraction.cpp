#include "compiler/passes/contraction.h"

#include <map>
#include <optional>

#include "compiler/ir/liveness.h"
#include "compiler/ir/rewriter.h"

namespace warpsim {
namespace {

class Contractor {
 public:
  Contractor(Body& body, UniformPool& uniforms)
      : body_(body), uniforms_(uniforms), other_reads_(count_reads(body)) {}

  void run() {
    // A negation is no use of its own, if its result has none.
    std::map<uint32_t, uint32_t> negations;
    Rewriter counter(body_, uniforms_);
    counter.run([&](Node& node) {
      for (size_t term = 0; term < 2; ++term) {
        const std::optional<Term> found = product_in(node, term, counter);
        if (!found) continue;
        const uint32_t read = node.source_slots[term * words_of(node.operation.type)].index;
        --other_reads_[read];
        if (found->negated) negations[read] = found->product->destination_slots[0];
      }
    });
    for (const auto& [negated, product] : negations)
      other_reads_[product] -= other_reads_[negated] == 0 ? 1U : 0U;

    Rewriter rewriter(body_, uniforms_);
    rewriter.run([&](Node& node) {
      for (size_t term = 0; term < 2; ++term) {
        const std::optional<Term> found = product_in(node, term, rewriter);
        if (found && other_reads_[found->product->destination_slots[0]] == 0)
          fuse(node, term, *found);
      }
    });
  }

 private:
  struct Term {
    const Node* product;
    bool negated;
  };

  static const Node* maker_here(const Node& user, size_t slot, const Rewriter& rewriter) {
    const Operand source = user.source_slots[slot];
    const Node* maker = rewriter.made_here(source) ? rewriter.maker_of(source) : nullptr;
    if (maker == nullptr || maker->operation.type != user.operation.type) return nullptr;
    for (size_t word = 0; word < words_of(user.operation.type); ++word) {
      if (user.source_slots[slot + word] != result_of(*maker, word)) return nullptr;
    }
    return maker;
  }

  static std::optional<Term> product_in(const Node& sum, size_t term, const Rewriter& rewriter) {
    const Operation& operation = sum.operation;
    if (!sum.contracts ||
        (operation.opcode != Opcode::kAdd && operation.opcode != Opcode::kSubtract))
      return std::nullopt;
    const Node* maker = maker_here(sum, term * words_of(operation.type), rewriter);
    const bool negated = maker != nullptr && maker->operation.opcode == Opcode::kNegate;
    if (negated) maker = maker_here(*maker, 0, rewriter);
    if (maker == nullptr || !maker->contracts || maker->operation.opcode != Opcode::kMultiply ||
        maker->operation.modifiers != (operation.modifiers & kFlushToZero))
      return std::nullopt;
    return Term{maker, negated};
  }

  static void fuse(Node& sum, size_t term, const Term& found) {
    const Node before = sum;
    const size_t words = words_of(sum.operation.type);
    const bool subtracts = sum.operation.opcode == Opcode::kSubtract;
    Operation fused = sum.operation;
    fused.opcode = Opcode::kMultiplyAdd;
    if (found.negated != (subtracts && term == 1)) fused.modifiers |= kNegatedProduct;
    if (subtracts && term == 0) fused.modifiers |= kNegatedAddend;
    sum.become(fused, {});
    for (const Operand factor : found.product->sources()) sum.add_source(factor);
    for (const Operand addend : before.sources().subspan((1 - term) * words, words))
      sum.add_source(addend);
  }

  Body& body_;
  UniformPool& uniforms_;
  /// By register, those that cannot be fused.
  std::vector<uint32_t> other_reads_;
};

}  // namespace

void contract_products(Body& body, UniformPool& uniforms) {
  Contractor(body, uniforms).run();
  remove_dead_code(body);
}

}  // namespace warpsim
