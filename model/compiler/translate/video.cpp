#include "compiler/translate/video.h"

#include <algorithm>

namespace warpsim {
namespace {

Operand signed_literal(Builder& builder, int32_t value) {
  return builder.literal(static_cast<uint32_t>(value));
}

/// Fields are narrow, so no step here overflows a signed word.
Operand on_fields(Builder& builder, const VideoOperation& video, Operand a, Operand b) {
  const auto apply = [&](Opcode opcode, Operand x, Operand y) {
    return builder.compute({opcode, Type::kS32}, {x, y});
  };
  switch (video.opcode) {
    case Opcode::kAbsolute:
      return builder.compute({Opcode::kAbsoluteDifferenceAdd, Type::kS32},
                             {a, b, builder.literal(0)});
    case Opcode::kDivide: {
      // A half rounds away from zero.
      const Operand sum = apply(Opcode::kAdd, a, b);
      const Operand below_zero = apply(Opcode::kShiftRight, sum, builder.literal(31));
      const Operand bias = apply(Opcode::kAdd, below_zero, builder.literal(1));
      return apply(Opcode::kShiftRight, apply(Opcode::kAdd, sum, bias), builder.literal(1));
    }
    case Opcode::kCompare: {
      const Operand holds =
          builder.compute(Operation{Opcode::kCompare, Type::kS32}.with_variant(video.relations),
                          {a, b}, Type::kPred);
      return builder.compute({Opcode::kSelect}, {builder.literal(1), builder.literal(0), holds});
    }
    default:
      return apply(video.opcode, a, b);
  }
}

Operand saturate_field(Builder& builder, Operand value, uint32_t bits, Type type) {
  const int32_t span = 1 << bits;
  const int32_t least = is_signed(type) ? -span / 2 : 0;
  value = builder.compute({Opcode::kMaximum, Type::kS32}, {value, signed_literal(builder, least)});
  return builder.compute({Opcode::kMinimum, Type::kS32},
                         {value, signed_literal(builder, least + span - 1)});
}

/// Unsigned absolute differences of whole words, which chips still have an instruction for.
bool is_native(const VideoOperation& video, const std::array<Selected, 3>& operands) {
  return video.opcode == Opcode::kAbsolute && !video.saturates &&
         std::none_of(video.types.begin(), video.types.end(), is_signed) &&
         std::all_of(operands.begin(), operands.end(),
                     [](const Selected& operand) { return operand.fields.empty(); });
}

/// The destination and the two sources, of `count` fields each.
std::array<Selected, 3> packed_operands(Translator& translator, uint32_t count) {
  translator.expect_operands(4);
  std::array<Selected, 3> operands;
  for (size_t i = 0; i < operands.size(); ++i) {
    const Selected& operand = operands[i] = selected_operand(translator, i, i == 0 ? 1 : 2);
    const bool fits = operand.bits == 32 / count && (i == 0 || operand.fields.size() == count);
    if (operand.minus || (!operand.fields.empty() && !fits))
      translator.fail("the selector does not suit the instruction");
  }
  return operands;
}

/// vadd2, vadd4 and their kin. A selector picks among the fields of both sources.
void translate_packed_video(Translator& translator, const Mnemonic& mnemonic) {
  Builder& builder = translator.builder();
  const VideoOperation video = take_video_operation(translator.suffixes(), mnemonic.opcode);
  const bool sums = translator.suffixes().take("add");
  const uint32_t count = mnemonic.name.ends_with('4') ? 4 : 2;
  const uint32_t bits = 32 / count;
  const std::array<Selected, 3> operands = packed_operands(translator, count);
  const std::array words{translator.read(operands[1].plain, Type::kU32).low,
                         translator.read(operands[2].plain, Type::kU32).low};
  Operand result = translator.read_word(3);
  if (is_native(video, operands)) {
    const Operation whole{sums ? Opcode::kPackedDifferenceSum : Opcode::kPackedDifference};
    translator.write_word(operands[0].plain,
                          builder.compute(whole.with_variant(bits), {words[0], words[1], result}));
    return;
  }
  for (uint32_t i = 0; i < count; ++i) {
    const std::string_view mask = operands[0].fields;
    if (!mask.empty() && mask.find(static_cast<char>('0' + i)) == std::string_view::npos) continue;
    const auto source = [&](uint32_t side) {
      const std::string_view fields = operands[side + 1].fields;
      const uint32_t field =
          fields.empty() ? side * count + i : static_cast<uint32_t>(fields[count - 1 - i] - '0');
      return extract_field(builder, words[field / count], field % count, bits,
                           video.types[side + 1]);
    };
    const Operand a = source(0);
    Operand value = on_fields(builder, video, a, source(1));
    if (video.saturates) value = saturate_field(builder, value, bits, video.types[0]);
    result = sums ? builder.compute({Opcode::kAdd}, {result, value})
                  : insert_field(builder, result, i, bits, value);
  }
  translator.write_word(operands[0].plain, result);
}

constexpr auto kVideoMnemonics = std::to_array<Mnemonic>({
    {"vadd", translate_scalar_video, Opcode::kAdd},
    {"vsub", translate_scalar_video, Opcode::kSubtract},
    {"vabsdiff", translate_scalar_video, Opcode::kAbsolute},
    {"vmin", translate_scalar_video, Opcode::kMinimum},
    {"vmax", translate_scalar_video, Opcode::kMaximum},
    {"vshl", translate_scalar_video, Opcode::kShiftLeft},
    {"vshr", translate_scalar_video, Opcode::kShiftRight},
    {"vset", translate_scalar_video, Opcode::kCompare},
    {"vmad", translate_video_multiply_add, Opcode::kMultiplyAdd},

    {"vadd2", translate_packed_video, Opcode::kAdd},
    {"vadd4", translate_packed_video, Opcode::kAdd},
    {"vsub2", translate_packed_video, Opcode::kSubtract},
    {"vsub4", translate_packed_video, Opcode::kSubtract},
    {"vavrg2", translate_packed_video, Opcode::kDivide},
    {"vavrg4", translate_packed_video, Opcode::kDivide},
    {"vabsdiff2", translate_packed_video, Opcode::kAbsolute},
    {"vabsdiff4", translate_packed_video, Opcode::kAbsolute},
    {"vmin2", translate_packed_video, Opcode::kMinimum},
    {"vmin4", translate_packed_video, Opcode::kMinimum},
    {"vmax2", translate_packed_video, Opcode::kMaximum},
    {"vmax4", translate_packed_video, Opcode::kMaximum},
    {"vset2", translate_packed_video, Opcode::kCompare},
    {"vset4", translate_packed_video, Opcode::kCompare},
});

}  // namespace

std::span<const Mnemonic> video_mnemonics() { return kVideoMnemonics; }

Selected selected_operand(Translator& translator, size_t index, uint32_t words) {
  const ptx::Operand& operand = translator.operand(index);
  Selected selected{operand, 32, {}, operand.minus};
  selected.plain.minus = false;
  const size_t dot = operand.name.find('.');
  if (dot == std::string::npos) return selected;
  const std::string_view selector = std::string_view(operand.name).substr(dot + 1);
  if (selector.size() < 2) return selected;
  selected.plain.name.resize(dot);
  selected.bits = selector[0] == 'b' ? 8 : 16;
  selected.fields = selector.substr(1);
  const std::string_view digits =
      std::string_view("01234567").substr(0, words * 32 / selected.bits);
  if ((selector[0] != 'b' && selector[0] != 'h') ||
      selected.fields.find_first_not_of(digits) != std::string_view::npos) {
    translator.fail("the selector does not suit the instruction");
  }
  return selected;
}

VideoOperation take_video_operation(Suffixes& suffixes, Opcode opcode) {
  VideoOperation video{opcode};
  const bool compares = opcode == Opcode::kCompare;
  video.types[0] = suffixes.take_type();
  video.types[1] = compares ? video.types[0] : suffixes.take_type();
  video.types[2] = suffixes.take_type();
  for (const Type type : video.types) {
    if (type != Type::kU32 && type != Type::kS32) throw UndefinedOperation{};
  }
  if (compares) {
    video.relations = suffixes.require_one_of({"", "lt", "eq", "le", "gt", "ne", "ge"});
  } else {
    video.saturates = suffixes.take("sat");
  }
  return video;
}

Operand extract_field(Builder& builder, Operand word, uint32_t index, uint32_t bits, Type type) {
  if (bits == 32) return word;
  return builder.compute({Opcode::kExtractBits, type},
                         {word, builder.literal(index * bits), builder.literal(bits)});
}

Operand insert_field(Builder& builder, Operand word, uint32_t index, uint32_t bits, Operand field) {
  return builder.compute({Opcode::kInsertBits},
                         {field, word, builder.literal(index * bits), builder.literal(bits)});
}

bool translate_packed_integers(Translator& translator, Opcode opcode) {
  const std::optional<uint8_t> sign = translator.suffixes().take_one_of({"u16x2", "s16x2"});
  if (!sign) return false;
  Builder& builder = translator.builder();
  const Type type = sign == 1 ? Type::kS32 : Type::kU32;
  const bool relu = opcode != Opcode::kAdd && translator.suffixes().take("relu");
  translator.expect_operands(3);
  const Operand a = translator.read_word(1);
  const Operand b = translator.read_word(2);
  std::array<Operand, 2> halves;
  for (uint32_t i = 0; i < halves.size(); ++i) {
    halves[i] = builder.compute({opcode, type}, {extract_field(builder, a, i, 16, type),
                                                 extract_field(builder, b, i, 16, type)});
    if (relu)
      halves[i] = builder.compute({Opcode::kMaximum, type}, {halves[i], builder.literal(0)});
  }
  translator.write_word(translator.operand(0), insert_field(builder, halves[0], 1, 16, halves[1]));
  return true;
}

}  // namespace warpsim
