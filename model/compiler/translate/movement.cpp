#include "compiler/translate/accesses.h"
#include "compiler/translate/handlers.h"
#include "compiler/translate/wide.h"

// Moves and conversions, of values and of addresses.
namespace warpsim {
namespace {

using Parts = std::span<const ptx::Operand>;

/// The type of each part when `bits` are split as `parts` are.
Type part_type(Translator& translator, Parts parts, uint32_t bits) {
  for (const Type part : {Type::kU8, Type::kU16, Type::kU32, Type::kU64}) {
    if (bits_of(part) * parts.size() == bits) return part;
  }
  translator.fail("these parts do not make up the whole value");
}

Value pack(Translator& translator, Parts parts, Type type) {
  Builder& builder = translator.builder();
  if (parts.size() == 1) return translator.read(parts[0], type);
  const Type part = part_type(translator, parts, bits_of(type));
  Value whole = builder.literal64(0);
  uint32_t position = 0;
  for (const ptx::Operand& operand : parts) {
    Operand& word = position < 32 ? whole.low : whole.high;
    const Operand bits = translator.read(operand, part).low;
    word = position % 32 == 0
               ? bits
               : builder.compute({Opcode::kInsertBits}, {bits, word, builder.literal(position % 32),
                                                         builder.literal(bits_of(part))});
    position += bits_of(part);
  }
  return whole;
}

void unpack(Translator& translator, Parts parts, Value whole, Type type) {
  Builder& builder = translator.builder();
  if (parts.size() == 1) {
    translator.write(parts[0], whole, type);
    return;
  }
  const Type part = part_type(translator, parts, bits_of(type));
  uint32_t position = 0;
  for (const ptx::Operand& operand : parts) {
    Value bits = whole;
    if (position >= 32) bits.low = whole.high;
    if (position % 32 != 0)
      bits.low = builder.compute({Opcode::kShiftRight}, {bits.low, builder.literal(position % 32)});
    translator.write(operand, bits, part);
    position += bits_of(part);
  }
}

/// Moves `count` values, each of which takes an equal share of the parts on either side.
void move_several(Translator& translator, Parts to, Parts from, uint32_t count, Type type) {
  Builder& builder = translator.builder();
  if (to.size() % count != 0 || from.size() % count != 0)
    translator.fail("the operand has the wrong number of parts");
  const auto share = [count](Parts parts, size_t index) {
    return parts.subspan(index * (parts.size() / count), parts.size() / count);
  };
  // Through copies, since one may be read from where another goes.
  std::vector<Value> values;
  for (size_t i = 0; i < count; ++i) {
    Value& value = values.emplace_back(pack(translator, share(from, i), type));
    for (Operand* word : {&value.low, &value.high}) {
      if (!word->uniform) *word = builder.compute({Opcode::kMove}, {*word});
    }
  }
  for (size_t i = 0; i < count; ++i) unpack(translator, share(to, i), values[i], type);
}

void translate_move(Translator& translator, const Mnemonic& /*mnemonic*/) {
  Suffixes& suffixes = translator.suffixes();
  const bool halved = suffixes.take("b128");
  const uint32_t count = halved ? 2 : suffixes.take_vector_length();
  const Type type = halved ? Type::kU64 : suffixes.take_type();
  if (!suffixes.empty() || (count != 1 && type == Type::kPred)) throw UndefinedOperation{};
  translator.expect_operands(2);
  const auto side = [&](size_t index) {
    const Parts parts = translator.operands().parts(translator.operand(index));
    return halved && parts.size() == 1 ? translator.operands().halves(parts[0]) : parts;
  };
  if (count == 1) {
    unpack(translator, side(0), pack(translator, side(1), type), type);
  } else {
    move_several(translator, side(0), side(1), count, type);
  }
}

/// Between integers without saturation, where a 64-bit side is only a matter of words.
Value resize_integer(Builder& builder, Value value, Type to, Type from) {
  const Type word_from = words_of(from) == 2 ? Type::kU32 : from;
  const Type word_to = words_of(to) == 2 ? Type::kU32 : to;
  if (words_of(from) == 2 && words_of(to) == 2) return value;
  if (bits_of(word_from) < 32 || bits_of(word_to) < 32) {
    value.low = builder.compute({Opcode::kConvert, word_to, word_from}, {value.low});
  }
  return words_of(to) == 2 ? extend_to_64(builder, value.low, from) : builder.word(value.low);
}

Value convert_value(Builder& builder, const Operation& operation, Value value) {
  if (operation.modifiers == 0 && !is_float(operation.type) && !is_float(operation.source_type)) {
    return resize_integer(builder, value, operation.type, operation.source_type);
  }
  if (operation.modifiers == 0 && operation.type == operation.source_type &&
      bits_of(operation.type) >= 32) {
    return value;
  }
  const std::array words{value.low, value.high};
  return builder.compute(operation, std::span(words).first(words_of(operation.source_type)),
                         operation.type);
}

void translate_convert(Translator& translator, const Mnemonic& mnemonic) {
  if (translate_packing(translator)) return;
  Builder& builder = translator.builder();
  Operation operation = translator.suffixes().take_operation(mnemonic.opcode);
  operation.source_type = translator.suffixes().take_type();
  const Type type = operation.type;
  operation.type = element_of(type);
  translator.expect_operands(is_pair(type) ? 3 : 2);
  Value result = convert_value(builder, operation, translator.read(1, operation.source_type));
  if (is_pair(type)) {
    const Value lower =
        convert_value(builder, operation, translator.read(2, operation.source_type));
    result.low = builder.compute({Opcode::kInsertBits},
                                 {result.low, lower.low, builder.literal(16), builder.literal(16)});
  }
  translator.write(0, result, type);
}

void translate_convert_address(Translator& translator, const Mnemonic& /*mnemonic*/) {
  Builder& builder = translator.builder();
  const bool to_space = translator.suffixes().take("to");
  const uint64_t window = window_of(translator, take_space(translator.suffixes()));
  const Type type = translator.suffixes().take_type();
  translator.expect_operands(2);
  const Value address = translator.read(1, type);
  const uint64_t shift = to_space ? -window : window;
  const std::optional<uint32_t> low = builder.known(address.low);
  const std::optional<uint32_t> high = builder.known(address.high);
  translator.write(0,
                   low && high ? builder.literal64(join_words(*low, *high) + shift)
                               : add_64(builder, Opcode::kAdd, address, builder.literal64(shift)),
                   type);
}

/// Whether `address` is one of the `bytes` from `first` on, which may wrap.
Operand lies_within(Builder& builder, Value address, uint64_t first, uint64_t bytes) {
  const Value offset = add_64(builder, Opcode::kSubtract, address, builder.literal64(first));
  const Value limit = builder.literal64(bytes);
  return builder.compute(Operation{Opcode::kCompare, Type::kU64}.with_variant(kLess),
                         {offset.low, offset.high, limit.low, limit.high}, Type::kPred);
}

/// As on silicon, that is all but shared, local and constant memory. Parameters are global too.
Operand is_global(Builder& builder, Value address, const KernelContext& kernel) {
  const VariableLayout& variables = kernel.variables;
  static_assert(kLocalWindow == kSharedWindow + kWindowBytes);
  const auto outside = [&](uint64_t first, uint64_t bytes) {
    return lies_within(builder, address, first + bytes, -bytes);
  };
  Operand plain = outside(kSharedWindow, uint64_t{2} * kWindowBytes);
  if (kernel.in_cluster)
    plain = builder.compute({Opcode::kAnd, Type::kPred},
                            {plain, outside(kClusterWindow, kClusterBytes)}, Type::kPred);
  if (variables.constant_bytes == 0) return plain;
  return builder.compute({Opcode::kAnd, Type::kPred},
                         {plain, outside(variables.constant_base, variables.constant_bytes)},
                         Type::kPred);
}

void translate_is_space(Translator& translator, const Mnemonic& /*mnemonic*/) {
  Builder& builder = translator.builder();
  const VariableLayout& variables = translator.kernel().variables;
  const Space space = take_space(translator.suffixes());
  const uint64_t first =
      space == Space::kParameter ? kParameterWindow : window_of(translator, space);
  const bool in_cluster = translator.kernel().in_cluster;
  const uint64_t bytes = space == Space::kConstant                ? variables.constant_bytes
                         : space == Space::kCluster && in_cluster ? kClusterBytes
                                                                  : kWindowBytes;
  translator.expect_operands(2);
  const ptx::Variable* held = translator.names().variable(translator.operand(1).name);
  const bool narrow = held != nullptr && held->element_bytes == kWordBytes;
  Value address = translator.read(1, narrow ? Type::kU32 : Type::kU64);
  if (space == Space::kShared && in_cluster)
    address.low =
        builder.compute({Opcode::kSubtract}, {address.low, translator.frame().shared_base});
  translator.write_word(translator.operand(0),
                        space == Space::kGlobal ? is_global(builder, address, translator.kernel())
                                                : lies_within(builder, address, first, bytes),
                        Type::kPred);
}

constexpr auto kMovementMnemonics = std::to_array<Mnemonic>({
    {"mov", translate_move},
    {"cvt", translate_convert, Opcode::kConvert},
    {"cvta", translate_convert_address},
    {"isspacep", translate_is_space},
});

}  // namespace

std::span<const Mnemonic> movement_mnemonics() { return kMovementMnemonics; }

}  // namespace warpsim
