#include "compiler/passes/fusion.h"

#include "compiler/ir/liveness.h"
#include "compiler/ir/rewriter.h"

namespace warpsim {
namespace {

/// The truth tables of a lookup table's three operands.
constexpr std::array<uint32_t, 3> kInputTables{0xf0, 0xcc, 0xaa};

bool is_on_words(const Node& node) {
  const Operation& operation = node.operation;
  return (operation.type == Type::kU32 || operation.type == Type::kS32) && operation.modifiers == 0;
}

bool is_word_sum(const Node& node) {
  const Opcode opcode = node.operation.opcode;
  return is_on_words(node) && (opcode == Opcode::kAdd || opcode == Opcode::kSubtract);
}

bool is_word_logic(const Node& node) {
  const Opcode opcode = node.operation.opcode;
  return is_on_words(node) && opcode >= Opcode::kAnd && opcode <= Opcode::kNot;
}

uint32_t apply_logic(Opcode opcode, uint32_t a, uint32_t b) {
  if (opcode == Opcode::kNot) return ~a & 0xff;
  if (opcode == Opcode::kAnd) return a & b;
  return opcode == Opcode::kOr ? a | b : a ^ b;
}

class Fuser {
 public:
  Fuser(Body& body, UniformPool& uniforms) : reads_(count_reads(body)), rewriter_(body, uniforms) {}

  void run() {
    rewriter_.run([this](Node& node) {
      if (node.source_count > 2) return;
      for (size_t slot = 0; slot < node.source_count; ++slot) {
        const Operand source = node.source_slots[slot];
        if (!rewriter_.made_here(source) || reads_[source.index] != 1) continue;
        const Node* maker = rewriter_.maker_of(source);
        if (maker != nullptr && (fuse_sums(node, slot, *maker) || fuse_logic(node, slot, *maker) ||
                                 fuse_comparison(node, slot, *maker)))
          return;
      }
    });
  }

 private:
  /// An instruction has room for one literal.
  [[nodiscard]] bool fits(const Node& maker, Operand other) const {
    const auto is_literal = [this](Operand operand) {
      return rewriter_.known(operand).has_value();
    };
    return !is_literal(other) ||
           std::none_of(maker.sources().begin(), maker.sources().end(), is_literal);
  }

  bool fuse_sums(Node& node, size_t slot, const Node& maker) const {
    const Operand other = node.source_slots[1 - slot];
    if (!is_word_sum(node) || !is_word_sum(maker) || !fits(maker, other)) return false;
    uint32_t negated = maker.operation.opcode == Opcode::kSubtract ? 0b010 : 0;
    if (node.operation.opcode == Opcode::kSubtract) negated ^= slot == 0 ? 0b100 : 0b011;
    node.become(Operation{Opcode::kAddThree}.with_variant(negated),
                {maker.source_slots[0], maker.source_slots[1], other});
    return true;
  }

  bool fuse_logic(Node& node, size_t slot, const Node& maker) {
    if (!is_word_logic(node) || !is_word_logic(maker)) return false;
    const Operand zero = rewriter_.literal(0);
    const Operand other = node.source_count == 2 ? node.source_slots[1 - slot] : zero;
    if (other != zero && !fits(maker, other)) return false;
    const uint32_t inner = apply_logic(maker.operation.opcode, kInputTables[0], kInputTables[1]);
    const uint32_t table = apply_logic(node.operation.opcode, inner, kInputTables[2]);
    node.become({Opcode::kLookupTable},
                {maker.source_slots[0], maker.source_count == 2 ? maker.source_slots[1] : zero,
                 other, rewriter_.literal(table)});
    return true;
  }

  static bool fuse_comparison(Node& node, size_t slot, const Node& maker) {
    const Opcode opcode = node.operation.opcode;
    if (node.operation.type != Type::kPred || (opcode != Opcode::kAnd && opcode != Opcode::kOr) ||
        maker.operation.opcode != Opcode::kCompare)
      return false;
    Operation fused = maker.operation;
    fused.opcode = opcode == Opcode::kAnd ? Opcode::kCompareAnd : Opcode::kCompareOr;
    if (find_form(fused) == nullptr) return false;
    node.become(fused, {maker.source_slots[0], maker.source_slots[1], node.source_slots[1 - slot]});
    return true;
  }

  std::vector<uint32_t> reads_;
  Rewriter rewriter_;
};

}  // namespace

void fuse_operations(Body& body, UniformPool& uniforms) { Fuser(body, uniforms).run(); }

}  // namespace warpsim
