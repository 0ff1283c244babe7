#include "compiler/translate/handlers.h"

namespace warpsim {
namespace {

void translate_eight_bits(Translator& translator, Element element) {
  Builder& builder = translator.builder();
  Suffixes& suffixes = translator.suffixes();
  suffixes.require_one_of({"rn"});
  const bool narrows = suffixes.take("satfinite");
  const uint16_t modifiers = suffixes.take("relu") ? kRelu : 0;
  const Type wide = suffixes.take_type();
  const Type to = narrows ? Type::kU16 : wide;
  const Type from = narrows ? wide : Type::kU16;
  const size_t count = from == Type::kF32 ? 2 : 1;
  translator.expect_operands(1 + count);
  std::vector<Operand> sources;
  for (size_t i = 1; i <= count; ++i) sources.push_back(translator.read_word(i, from));
  const Operation operation{
      narrows ? Opcode::kToEightBits : Opcode::kFromEightBits, to, from, {}, modifiers};
  translator.write(0, builder.compute(operation.with_variant(element), sources, to), to);
}

void translate_pack(Translator& translator) {
  Builder& builder = translator.builder();
  Suffixes& suffixes = translator.suffixes();
  suffixes.require_one_of({"sat"});
  const uint32_t field =
      suffixes.require_one_of({"u2", "s2", "u4", "s4", "u8", "s8", "u16", "s16"});
  const uint32_t width = 2U << field / 2;
  suffixes.require_one_of({"s32"});
  if (width != 16) suffixes.require_one_of({"b32"});
  translator.expect_operands(width != 16 ? 4 : 3);
  const Operation operation =
      Operation{Opcode::kPack, field % 2 == 1 ? Type::kS32 : Type::kU32}.with_variant(width);
  translator.write_word(
      translator.operand(0),
      builder.compute(operation, {translator.read_word(1), translator.read_word(2),
                                  width != 16 ? translator.read_word(3) : builder.literal(0)}));
}

}  // namespace

bool translate_packing(Translator& translator) {
  if (const std::optional<uint8_t> wider_range =
          translator.suffixes().take_one_of({"e4m3x2", "e5m2x2"})) {
    translate_eight_bits(translator, wider_range == 1 ? Element::kE5m2 : Element::kE4m3);
    return true;
  }
  const bool packs = translator.suffixes().take("pack");
  if (packs) translate_pack(translator);
  return packs;
}

}  // namespace warpsim
