#include "compiler/passes/folding.h"

#include <bit>
#include "compiler/ir/liveness.h"
#include "compiler/ir/rewriter.h"
#include "compiler/passes/offset_folder.h"

namespace warpsim {
namespace {

void fold_guard(Node& node, const Rewriter& rewriter) {
  if (node.guard == Guard::kAlways) return;
  while (const Node* maker = rewriter.maker_of({node.guard_register})) {
    const bool negates = is_plain(*maker, Opcode::kNot, 1);
    if ((!negates && !maker->is_move()) || maker->source_slots[0].uniform) return;
    node.guard_register = maker->source_slots[0].index;
    if (negates) node.guard = opposite(node.guard);
  }
}

void fold_moves(Node& node, const Rewriter& rewriter) {
  for (Operand& source : node.sources()) {
    const Node* maker = rewriter.maker_of(source);
    if (maker != nullptr && maker->is_move()) source = maker->source_slots[0];
  }
}

void fold_negations(Node& node, const Rewriter& rewriter) {
  if (node.operation.opcode != Opcode::kMultiplyAdd || node.operation.type != Type::kF32) return;
  for (size_t i = 0; i < node.source_count; ++i) {
    const Node* maker = rewriter.maker_of(node.source_slots[i]);
    if (maker == nullptr || maker->operation.opcode != Opcode::kNegate ||
        maker->operation.type != Type::kF32 ||
        (maker->operation.modifiers & ~node.operation.modifiers) != 0) {
      continue;
    }
    node.source_slots[i] = maker->source_slots[0];
    node.operation.modifiers ^= i < 2 ? kNegatedProduct : kNegatedAddend;
  }
}

void simplify_word_arithmetic(Node& node, Rewriter& rewriter) {
  Operand& a = node.source_slots[0];
  Operand& b = node.source_slots[1];
  const Operand& c = node.source_slots[2];
  const bool adds_product = is_plain(node, Opcode::kMultiplyAdd, 32);
  if (adds_product || is_plain(node, Opcode::kMultiply, 32)) {
    if (rewriter.known(a)) std::swap(a, b);
    if (adds_product && rewriter.known(c) == 0U) node.become({Opcode::kMultiply}, {a, b});
    const uint32_t factor = rewriter.known(b).value_or(0);
    if (!std::has_single_bit(factor)) return;
    const Operand count = rewriter.literal(lowest(factor));
    if (node.source_count == 2) {
      node.become({Opcode::kShiftLeft}, {a, count});
    } else {
      const Operand scaled =
          factor == 1 ? a : result_of(rewriter.emit({Opcode::kShiftLeft}, {a, count}));
      node.become({Opcode::kAdd}, {scaled, c});
    }
  }
  const bool adds = is_plain(node, Opcode::kAdd, 32);
  if (adds && rewriter.known(a)) std::swap(a, b);
  if ((adds || is_plain(node, Opcode::kShiftLeft, 32)) && rewriter.known(b) == 0U)
    node.become({Opcode::kMove}, {a});
}

/// The type of the word that a pair is the extension of, if it is one.
std::optional<Type> extended_from(Operand low, Operand high, const Rewriter& rewriter) {
  const Node* sign = rewriter.maker_of(high);
  if (sign != nullptr && sign->operation.opcode == Opcode::kShiftRight &&
      sign->operation.type == Type::kS32 && sign->source_slots[0] == low &&
      rewriter.known(sign->source_slots[1]) == 31U) {
    return Type::kS32;
  }
  return rewriter.known(high) == 0U ? std::optional(Type::kU32) : std::nullopt;
}

void fold_extension(Node& node, Rewriter& rewriter) {
  if (node.operation.opcode > Opcode::kMultiply) return;
  const auto in = node.source_slots;
  if (is_plain(node, Opcode::kMultiply, 64)) {
    const std::optional<Type> type = extended_from(in[0], in[1], rewriter);
    const bool small =
        rewriter.known(in[3]) == 0U && rewriter.known(in[2]).value_or(~0U) < 1U << 31;
    if (type && (small || extended_from(in[2], in[3], rewriter) == type))
      node.become({Opcode::kMultiplyWide, *type}, {in[0], in[2]});
  }
  for (size_t i = 0; i <= 2 && is_plain(node, Opcode::kAdd, 64); i += 2) {
    if (extended_from(in[i], in[i + 1], rewriter) != Type::kS32) continue;
    node.become({Opcode::kMultiplyAddWide, Type::kS32},
                {in[i], rewriter.literal(1), in[2 - i], in[3 - i]});
  }
}

/// For a sum of 32 or 64 bits whose second term is a literal: that term.
std::optional<uint64_t> literal_term(const Node& sum, uint32_t words, const Rewriter& rewriter) {
  if (!is_plain(sum, Opcode::kAdd, 32 * words)) return std::nullopt;
  const std::optional<uint32_t> low = rewriter.known(sum.source_slots[words]);
  const std::optional<uint32_t> high = words == 2 ? rewriter.known(sum.source_slots[3]) : 0U;
  return low && high ? std::optional(join_words(*low, *high)) : std::nullopt;
}

/// The same for the sum in this block that made the node's first operand.
std::optional<uint64_t> term_before(const Node& node, uint32_t words, const Rewriter& rewriter) {
  const Node* maker = rewriter.maker_of(node.source_slots[0]);
  if (maker == nullptr || !rewriter.made_here(node.source_slots[0])) return std::nullopt;
  for (uint32_t word = 0; word < words; ++word) {
    const Operand source = node.source_slots[word];
    if (rewriter.maker_of(source) != maker || result_of(*maker, word) != source)
      return std::nullopt;
  }
  return literal_term(*maker, words, rewriter);
}

void fold_literal_sum(Node& node, Rewriter& rewriter) {
  const bool is_global = has_address(node.operation.opcode) && node.access.space == Space::kGlobal;
  const uint32_t words = is_global ? 2 : words_of(node.operation.type);
  const std::optional<uint64_t> own = is_global ? static_cast<uint64_t>(int64_t{node.access.offset})
                                                : literal_term(node, words, rewriter);
  const std::optional<uint64_t> before = own ? term_before(node, words, rewriter) : std::nullopt;
  if (!own || !before) return;
  const uint64_t total = *own + *before;
  if (is_global && static_cast<int64_t>(total) != static_cast<int32_t>(total)) return;
  std::copy_n(rewriter.maker_of(node.source_slots[0])->source_slots.data(), words,
              node.source_slots.data());
  if (is_global) {
    node.access.offset = static_cast<int32_t>(total);
    return;
  }
  node.source_slots[words] = rewriter.literal(low_word(total));
  if (words == 2) node.source_slots[3] = rewriter.literal(high_word(total));
}

/// How far a value is followed back from its move, which bounds the time taken.
constexpr size_t kCopyReach = 128;

/// `reads` is how often the copy's source is read in the whole body.
bool merge_copy_at(BasicBlock& block, size_t position, uint32_t reads) {
  const uint32_t from = block[position].source_slots[0].index;
  const uint32_t to = block[position].destination_slots[0];
  size_t first = position;
  do {
    if (first == 0 || position - first == kCopyReach) return false;
    const Node& node = block[--first];
    // The maker itself may read the old value.
    if (node.writes(to) || (node.reads(to) && !node.writes(from))) return false;
  } while (!block[first].writes(from));
  if (block[first].guard != Guard::kAlways) return false;

  size_t end = first + 1;
  for (; reads != 0; ++end) {
    if (end == block.size() || end > position + kCopyReach) return false;
    for_each_read(block[end], [&](uint32_t reg) { reads -= reg == from ? 1 : 0; });
    if (reads != 0 && end != position && block[end].writes(to)) return false;
  }
  for (size_t i = first; i < end; ++i)
    for_each_register(block[i], [&](uint32_t& reg) { reg = reg == from ? to : reg; });
  block[first].fresh = false;
  return true;
}

}  // namespace

void fold_into_operands(Body& body, UniformPool& uniforms) {
  Rewriter rewriter(body, uniforms);
  OffsetFolder offsets(rewriter);
  rewriter.run([&](Node& node) {
    fold_guard(node, rewriter);
    fold_moves(node, rewriter);
    fold_negations(node, rewriter);
    offsets.fold(node);
    simplify_word_arithmetic(node, rewriter);
    fold_extension(node, rewriter);
    offsets.remember(node);
  });
}

void fold_literal_sums(Body& body, UniformPool& uniforms) {
  Rewriter rewriter(body, uniforms);
  OffsetFolder offsets(rewriter);
  rewriter.run([&](Node& node) {
    fold_moves(node, rewriter);
    fold_literal_sum(node, rewriter);
    offsets.fold(node);
    simplify_word_arithmetic(node, rewriter);
    offsets.remember(node);
  });
}

void merge_local_copies(Body& body) {
  const std::vector<uint32_t> reads = count_reads(body);
  std::vector<uint32_t> writes = count_writes(body);
  for (BasicBlock& block : body.blocks) {
    for (size_t i = 0; i < block.size(); ++i) {
      const uint32_t from = block[i].source_slots[0].index;
      const uint32_t to = block[i].destination_slots[0];
      if (!block[i].is_copy() || writes[from] != 1 || body.kinds[from] != body.kinds[to]) continue;
      // Its count of reads is now out of date, so it must not be merged in turn.
      if (merge_copy_at(block, i, reads[from])) ++writes[to];
    }
    drop_copies_in_place(block);
  }
}

}  // namespace warpsim
