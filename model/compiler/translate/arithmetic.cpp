#include <algorithm>
#include <optional>
#include <vector>

#include "compiler/translate/handlers.h"
#include "compiler/translate/wide.h"

namespace warpsim {
namespace {

Type doubled(Type type) {
  if (type != Type::kU16 && type != Type::kU32 && type != Type::kS16 && type != Type::kS32) {
    throw UndefinedOperation{};
  }
  return static_cast<Type>(static_cast<uint8_t>(type) + 1);
}

Type type_of_letter(char letter, Type type) {
  if (letter == 'w') return doubled(type);
  if (letter == 'p') return Type::kPred;
  return letter == 'u' ? Type::kU32 : type;
}

/// The operation as wide.h builds it, if it is one of those.
std::optional<Value> split(Builder& builder, const Operation& operation,
                           const std::vector<Value>& in) {
  const Opcode opcode = operation.opcode;
  if (is_float(operation.type) || operation.modifiers != 0) return std::nullopt;
  if (bits_of(operation.type) == 32 &&
      (opcode == Opcode::kMultiplyWide || opcode == Opcode::kMultiplyAddWide)) {
    const Value product = multiply_wide_32(builder, in[0].low, in[1].low, operation.type);
    return in.size() == 2 ? product : add_64(builder, Opcode::kAdd, product, in[2]);
  }
  if (bits_of(operation.type) != 64) return std::nullopt;
  switch (opcode) {
    case Opcode::kAdd:
    case Opcode::kSubtract:
      return add_64(builder, opcode, in[0], in[1]);
    case Opcode::kNegate:
      return add_64(builder, Opcode::kSubtract, builder.literal64(0), in[0]);
    case Opcode::kMultiply:
      return multiply_64(builder, in[0], in[1]);
    case Opcode::kMultiplyAdd:
      return add_64(builder, Opcode::kAdd, multiply_64(builder, in[0], in[1]), in[2]);
    case Opcode::kShiftLeft:
    case Opcode::kShiftRight:
      return shift_64(builder, operation, in[0], in[1].low);
    case Opcode::kNot:
      return Value{builder.compute({opcode}, {in[0].low}), builder.compute({opcode}, {in[0].high})};
    case Opcode::kAnd:
    case Opcode::kOr:
    case Opcode::kXor:
      return Value{builder.compute({opcode}, {in[0].low, in[1].low}),
                   builder.compute({opcode}, {in[0].high, in[1].high})};
    default:
      return std::nullopt;
  }
}

/// Reads the sources that `letters` describes and computes. `zero_addend` adds a last source of 0.
Value compute_pattern(Translator& translator, const Operation& operation, std::string_view letters,
                      bool zero_addend = false) {
  Builder& builder = translator.builder();
  std::vector<Value> values;
  std::vector<Operand> words;
  for (size_t i = 1; i < letters.size(); ++i) {
    const Type type = type_of_letter(letters[i], operation.type);
    values.push_back(translator.read(i, type));
    words.push_back(values.back().low);
    if (words_of(type) == 2) words.push_back(values.back().high);
  }
  if (zero_addend) words.push_back(builder.literal(0));
  if (const std::optional<Value> result = split(builder, operation, values)) return *result;
  const Value result =
      builder.compute(operation, words, type_of_letter(letters[0], operation.type));
  builder.body().blocks.back().back().contracts =
      is_float(operation.type) && !operation.has(kDirected) &&
      std::ranges::count(translator.instruction().suffixes, "rn") == 0;
  return result;
}

void apply_pattern(Translator& translator, const Operation& operation, std::string_view letters,
                   bool zero_addend = false) {
  translator.expect_operands(letters.size());
  translator.write(0, compute_pattern(translator, operation, letters, zero_addend),
                   type_of_letter(letters[0], operation.type));
}

void translate_plain(Translator& translator, const Mnemonic& mnemonic) {
  apply_pattern(translator, translator.suffixes().take_operation(mnemonic.opcode),
                mnemonic.operands);
}

/// Ends add.cc, addc, mad.cc and their kin: `a` plus or minus the last operand.
void finish_carry_chain(Translator& translator, const Operation& operation, Value a, bool carry_in,
                        bool carry_out) {
  if (is_float(operation.type) || bits_of(operation.type) < 32 || operation.modifiers != 0)
    throw UndefinedOperation{};
  Builder& builder = translator.builder();
  const Value b = translator.read(translator.instruction().operands.back(), operation.type);
  const Carried sum = add_with_carry(
      builder, operation.opcode == Opcode::kSubtract ? Opcode::kSubtract : Opcode::kAdd, a, b,
      carry_in ? std::optional(Operand{translator.carry_flag()}) : std::nullopt,
      words_of(operation.type));
  translator.write(0, sum.value, operation.type);
  if (carry_out) builder.assign(translator.carry_flag(), sum.carry);
}

void translate_add(Translator& translator, const Mnemonic& mnemonic) {
  if (mnemonic.name == "add" && translate_packed_integers(translator, mnemonic.opcode)) return;
  const bool carry_in = mnemonic.name.ends_with('c');
  const bool carry_out = translator.suffixes().take("cc");
  const Operation operation = translator.suffixes().take_operation(mnemonic.opcode);
  if (!carry_in && !carry_out) {
    apply_pattern(translator, operation, "ttt");
    return;
  }
  translator.expect_operands(3);
  finish_carry_chain(translator, operation, translator.read(1, operation.type), carry_in,
                     carry_out);
}

void translate_multiply(Translator& translator, const Mnemonic& mnemonic) {
  static constexpr std::array kProducts{Opcode::kMultiply, Opcode::kMultiplyHigh,
                                        Opcode::kMultiplyWide};
  static constexpr std::array kSums{Opcode::kMultiplyAdd, Opcode::kMultiplyAddHigh,
                                    Opcode::kMultiplyAddWide};
  Suffixes& suffixes = translator.suffixes();
  Operation operation = suffixes.take_operation(mnemonic.opcode);
  const uint8_t part = is_float(operation.type) ? 0 : suffixes.require_one_of({"lo", "hi", "wide"});
  const bool wide = kProducts[part] == Opcode::kMultiplyWide;
  const bool adds = mnemonic.opcode == Opcode::kMultiplyAdd;
  const bool carry_in = mnemonic.name == "madc";
  const bool carry_out = adds && !wide && suffixes.take("cc");
  if (carry_in || carry_out) {
    translator.expect_operands(4);
    operation.opcode = kProducts[part];
    finish_carry_chain(translator, operation, compute_pattern(translator, operation, "ttt"),
                       carry_in, carry_out);
    return;
  }
  operation.opcode = adds ? kSums[part] : kProducts[part];
  apply_pattern(translator, operation,
                std::string_view(wide ? "wttw" : "tttt").substr(0, adds ? 4 : 3));
}

void translate_multiply24(Translator& translator, const Mnemonic& mnemonic) {
  const bool high = translator.suffixes().require_one_of({"lo", "hi"}) == 1;
  const Opcode opcode = high ? Opcode::kMultiplyAddHigh24 : Opcode::kMultiplyAdd24;
  apply_pattern(translator, translator.suffixes().take_operation(opcode), mnemonic.operands,
                mnemonic.name == "mul24");
}

void translate_dot_product(Translator& translator, const Mnemonic& mnemonic) {
  Suffixes& suffixes = translator.suffixes();
  Operation operation = suffixes.take_operation(mnemonic.opcode);
  operation.source_type = suffixes.take_type();
  if (mnemonic.opcode == Opcode::kDotProduct2Low && suffixes.require_one_of({"lo", "hi"}) == 1) {
    operation.opcode = Opcode::kDotProduct2High;
  }
  apply_pattern(translator, operation, mnemonic.operands);
}

void translate_extreme(Translator& translator, const Mnemonic& mnemonic) {
  if (translate_packed_integers(translator, mnemonic.opcode)) return;
  Suffixes& suffixes = translator.suffixes();
  Operation operation = suffixes.take_operation(mnemonic.opcode);
  if (suffixes.take("xorsign")) {
    suffixes.require_one_of({"abs"});
    operation.modifiers |= kXorSign;
  }
  // Newer chips take three.
  if (translator.instruction().operands.size() == 4) throw UndefinedOperation{};
  if (operation.type != Type::kS32 || operation.modifiers != kRelu) {
    apply_pattern(translator, operation, "ttt");
    return;
  }
  Builder& builder = translator.builder();
  translator.expect_operands(3);
  const Operand chosen = compute_pattern(translator, {mnemonic.opcode, Type::kS32}, "ttt").low;
  translator.write_word(translator.operand(0), builder.compute({Opcode::kMaximum, Type::kS32},
                                                               {chosen, builder.literal(0)}));
}

/// With .and or .or, it also combines whether the result is other than zero with a predicate.
void translate_lookup_table(Translator& translator, const Mnemonic& mnemonic) {
  const std::optional<uint8_t> logic = translator.suffixes().take_one_of({"and", "or"});
  const Operation operation = translator.suffixes().take_operation(mnemonic.opcode);
  if (!logic) {
    apply_pattern(translator, operation, mnemonic.operands);
    return;
  }
  Builder& builder = translator.builder();
  translator.expect_operands(6);
  const ptx::Operand& results = translator.operand(0);
  if (results.kind != ptx::Operand::Kind::kPair) translator.fail("expected two results, as in d|p");
  const Operand word = compute_pattern(translator, operation, mnemonic.operands).low;
  const Operand any = builder.compute(Operation{Opcode::kCompare}.with_variant(kGreater),
                                      {word, builder.literal(0)}, Type::kPred);
  const Operand flag = builder.compute({logic == 0 ? Opcode::kAnd : Opcode::kOr, Type::kPred},
                                       {any, translator.read_word(5, Type::kPred)}, Type::kPred);
  translator.write_word(results.parts[0], word);
  translator.write_word(results.parts[1], flag, Type::kPred);
}

void translate_funnel_shift(Translator& translator, const Mnemonic& mnemonic) {
  const bool left = translator.suffixes().require_one_of({"l", "r"}) == 0;
  apply_pattern(
      translator,
      translator.suffixes().take_operation(left ? Opcode::kFunnelLeft : Opcode::kFunnelRight),
      mnemonic.operands);
}

void translate_permute(Translator& translator, const Mnemonic& mnemonic) {
  Suffixes& suffixes = translator.suffixes();
  const auto mode = suffixes.take_one_of({"", "f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
  apply_pattern(translator, suffixes.take_operation(mnemonic.opcode).with_variant(mode.value_or(0)),
                mnemonic.operands);
}

void translate_test_class(Translator& translator, const Mnemonic& mnemonic) {
  constexpr uint8_t kFinite = kZero | kSubnormal | kNormal;
  static constexpr std::array<uint8_t, 6> kClasses{kFinite, kInfinite,       kFinite | kInfinite,
                                                   kNan,    kZero | kNormal, kSubnormal};
  Suffixes& suffixes = translator.suffixes();
  const uint8_t test = suffixes.require_one_of(
      {"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  apply_pattern(translator, suffixes.take_operation(mnemonic.opcode).with_variant(kClasses[test]),
                mnemonic.operands);
}

constexpr auto kArithmeticMnemonics = std::to_array<Mnemonic>({
    {"add", translate_add, Opcode::kAdd},
    {"addc", translate_add, Opcode::kAdd},
    {"sub", translate_add, Opcode::kSubtract},
    {"subc", translate_add, Opcode::kSubtract},
    {"mul", translate_multiply, Opcode::kMultiply},
    {"mad", translate_multiply, Opcode::kMultiplyAdd},
    {"madc", translate_multiply, Opcode::kMultiplyAdd},
    {"fma", translate_plain, Opcode::kMultiplyAdd, "tttt"},
    {"mul24", translate_multiply24, {}, "ttt"},
    {"mad24", translate_multiply24, {}, "tttt"},
    {"dp4a", translate_dot_product, Opcode::kDotProduct4, "uuuu"},
    {"dp2a", translate_dot_product, Opcode::kDotProduct2Low, "uuuu"},
    {"div", translate_plain, Opcode::kDivide, "ttt"},
    {"rem", translate_plain, Opcode::kRemainder, "ttt"},
    {"abs", translate_plain, Opcode::kAbsolute, "tt"},
    {"neg", translate_plain, Opcode::kNegate, "tt"},
    {"min", translate_extreme, Opcode::kMinimum},
    {"max", translate_extreme, Opcode::kMaximum},
    {"sad", translate_plain, Opcode::kAbsoluteDifferenceAdd, "tttt"},

    {"and", translate_plain, Opcode::kAnd, "ttt"},
    {"or", translate_plain, Opcode::kOr, "ttt"},
    {"xor", translate_plain, Opcode::kXor, "ttt"},
    {"not", translate_plain, Opcode::kNot, "tt"},
    {"cnot", translate_plain, Opcode::kLogicalNot, "tt"},
    {"lop3", translate_lookup_table, Opcode::kLookupTable, "ttttu"},
    {"shl", translate_plain, Opcode::kShiftLeft, "ttu"},
    {"shr", translate_plain, Opcode::kShiftRight, "ttu"},
    {"shf", translate_funnel_shift, {}, "tttu"},
    {"popc", translate_plain, Opcode::kPopulationCount, "ut"},
    {"clz", translate_plain, Opcode::kLeadingZeros, "ut"},
    {"bfind", translate_plain, Opcode::kFindHighestBit, "ut"},
    {"brev", translate_plain, Opcode::kReverseBits, "tt"},
    {"bfe", translate_plain, Opcode::kExtractBits, "ttuu"},
    {"bfi", translate_plain, Opcode::kInsertBits, "tttuu"},
    {"prmt", translate_permute, Opcode::kPermuteBytes, "tttt"},
    {"bmsk", translate_plain, Opcode::kBitMask, "tuu"},
    {"szext", translate_plain, Opcode::kExtend, "ttu"},
    {"fns", translate_plain, Opcode::kFindNthBit, "ttuu"},

    {"rcp", translate_plain, Opcode::kReciprocal, "tt"},
    {"sqrt", translate_plain, Opcode::kSquareRoot, "tt"},
    {"rsqrt", translate_plain, Opcode::kReciprocalSquareRoot, "tt"},
    {"sin", translate_plain, Opcode::kSine, "tt"},
    {"cos", translate_plain, Opcode::kCosine, "tt"},
    {"lg2", translate_plain, Opcode::kLog2, "tt"},
    {"ex2", translate_plain, Opcode::kExp2, "tt"},
    {"tanh", translate_plain, Opcode::kTanh, "tt"},
    {"copysign", translate_plain, Opcode::kCopySign, "ttt"},
    {"testp", translate_test_class, Opcode::kTestClass, "pt"},
});

}  // namespace

std::span<const Mnemonic> arithmetic_mnemonics() { return kArithmeticMnemonics; }

}  // namespace warpsim
