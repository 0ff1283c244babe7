#include <optional>

#include "compiler/translate/handlers.h"
#include "isa/soft_float.h"

namespace warpsim {
namespace {

constexpr uint8_t kOrdered = kLess | kEqual | kGreater;

uint8_t take_relations(Suffixes& suffixes) {
  // A position in this list is a set of Relations.
  if (const auto relations =
          suffixes.take_one_of({"", "lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ",
                                "leu", "gtu", "neu", "geu"})) {
    return *relations;
  }
  return suffixes.require_one_of({"", "lo", "", "ls", "hi", "", "hs"});
}

Operand compare_values(Builder& builder, const Operation& operation, Value a, Value b) {
  if (words_of(operation.type) == 1) return builder.compute(operation, {a.low, b.low}, Type::kPred);
  return builder.compute(operation, {a.low, a.high, b.low, b.high}, Type::kPred);
}

Value select_value(Builder& builder, Type type, Value a, Value b, Operand predicate) {
  const Operand low = builder.compute({Opcode::kSelect}, {a.low, b.low, predicate});
  if (words_of(type) == 1) return builder.word(low);
  return {low, builder.compute({Opcode::kSelect}, {a.high, b.high, predicate})};
}

/// The two predicates of set and setp: for the halves of a pair, or else the result and, if
/// `want_second`, its opposite. Each is combined with operand 3 if there is one.
std::array<Operand, 2> predicates_of(Translator& translator, Operation operation,
                                     bool want_second) {
  Builder& builder = translator.builder();
  operation.variant = take_relations(translator.suffixes());
  const std::optional<uint8_t> logic = translator.suffixes().take_one_of({"and", "or", "xor"});
  translator.expect_operands(logic ? 4 : 3);
  const Value a = translator.read(1, operation.type);
  const Value b = translator.read(2, operation.type);
  const bool pair = is_pair(operation.type);
  operation.type = operation.source_type = element_of(operation.type);

  std::array<Operand, 2> results{compare_values(builder, operation, a, b)};
  if (pair) {
    const auto upper = [&](Value both) {
      return builder.word(builder.compute({Opcode::kShiftRight}, {both.low, builder.literal(16)}));
    };
    const Value upper_a = upper(a);
    results[1] = compare_values(builder, operation, upper_a, upper(b));
  } else if (want_second) {
    results[1] = builder.compute({Opcode::kNot, Type::kPred}, {results[0]}, Type::kPred);
  }
  for (size_t i = 0; logic && i < (pair || want_second ? 2 : 1); ++i) {
    const Opcode opcode = std::array{Opcode::kAnd, Opcode::kOr, Opcode::kXor}[*logic];
    results[i] = builder.compute({opcode, Type::kPred},
                                 {results[i], translator.read_word(3, Type::kPred)}, Type::kPred);
  }
  return results;
}

void translate_setp(Translator& translator, const Mnemonic& mnemonic) {
  const auto& operands = translator.instruction().operands;
  const bool two = !operands.empty() && operands[0].kind == ptx::Operand::Kind::kPair;
  const auto results =
      predicates_of(translator, translator.suffixes().take_operation(mnemonic.opcode), two);
  translator.write_word(two ? operands[0].parts[0] : operands[0], results[0], Type::kPred);
  if (two) translator.write_word(operands[0].parts[1], results[1], Type::kPred);
}

void translate_set(Translator& translator, const Mnemonic& mnemonic) {
  Builder& builder = translator.builder();
  const Type type = translator.suffixes().take_type();
  const Operation operation = translator.suffixes().take_operation(mnemonic.opcode);
  const auto results = predicates_of(translator, operation, false);
  uint32_t truth = is_float(type) ? low_word(format_of(type).one()) : ~0U;
  if (is_pair(operation.type)) truth &= 0xffff;
  const auto pick = [&](uint32_t bits, Operand predicate) {
    return builder.compute({Opcode::kSelect},
                           {builder.literal(bits), builder.literal(0), predicate});
  };
  Operand word = pick(truth, results[0]);
  if (is_pair(operation.type))
    word = builder.compute({Opcode::kOr}, {word, pick(truth << 16, results[1])});
  translator.write_word(translator.operand(0), word, type);
}

void translate_select(Translator& translator, const Mnemonic& mnemonic) {
  Builder& builder = translator.builder();
  const Type type = translator.suffixes().take_type();
  std::optional<Operation> by_sign;
  if (mnemonic.name == "slct") {
    by_sign =
        translator.suffixes().take_operation(Opcode::kCompare).with_variant(kOrdered & ~kLess);
  }
  translator.expect_operands(4);
  const Operand predicate =
      by_sign ? compare_values(builder, *by_sign, translator.read(3, by_sign->type),
                               builder.literal64(0))
              : translator.read_word(3, Type::kPred);
  const Value a = translator.read(1, type);
  translator.write(0, select_value(builder, type, a, translator.read(2, type), predicate), type);
}

constexpr auto kComparisonMnemonics = std::to_array<Mnemonic>({
    {"setp", translate_setp, Opcode::kCompare},
    {"set", translate_set, Opcode::kCompare},
    {"selp", translate_select},
    {"slct", translate_select},
});

}  // namespace

std::span<const Mnemonic> comparison_mnemonics() { return kComparisonMnemonics; }

}  // namespace warpsim
