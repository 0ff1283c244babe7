#include <limits>

#include "compiler/translate/video.h"
#include "compiler/translate/wide.h"

// These work on 33-bit values, held here in 64. In their corners the code that ptxas makes departs
// from the manual. The results here are an H100's, and each departure is noted.
namespace warpsim {
namespace {

Value on_64(Builder& builder, const Operation& operation, Value a, Value b) {
  return builder.compute(operation, std::array{a.low, a.high, b.low, b.high},
                         operation.opcode == Opcode::kCompare ? Type::kPred : operation.type);
}

Value shift_by(Builder& builder, Opcode opcode, Type type, Value a, uint32_t count) {
  return shift_64(builder, {opcode, type}, a, builder.literal(count));
}

Value at_least(Builder& builder, Value value, int64_t least) {
  return on_64(builder, {Opcode::kMaximum, Type::kS64}, value,
               builder.literal64(static_cast<uint64_t>(least)));
}

Value saturate_to_word(Builder& builder, Value value, bool is_signed) {
  using Limits = std::numeric_limits<int32_t>;
  return on_64(builder, {Opcode::kMinimum, Type::kS64},
               at_least(builder, value, is_signed ? Limits::min() : 0),
               builder.literal64(is_signed ? uint32_t{Limits::max()} : ~0U));
}

Selected single_field(Translator& translator, size_t index, bool may_be_negated) {
  Selected operand = selected_operand(translator, index, 1);
  if (operand.fields.size() > 1 || (operand.minus && !may_be_negated))
    translator.fail("the operand does not suit the instruction");
  return operand;
}

uint32_t field_index(const Selected& operand) {
  return operand.fields.empty() ? 0 : static_cast<uint32_t>(operand.fields[0] - '0');
}

Operand read_field(Translator& translator, const Selected& operand, Type type) {
  return extract_field(translator.builder(), translator.read(operand.plain, Type::kU32).low,
                       field_index(operand), operand.bits, type);
}

/// Saturation is to a word even if the destination is a field, and that word goes on as signed.
Value shift_field(Translator& translator, const VideoOperation& video, Value a, Operand count) {
  Builder& builder = translator.builder();
  count = translator.suffixes().require_one_of({"clamp", "wrap"}) == 0
              ? builder.compute({Opcode::kMinimum}, {count, builder.literal(32)})
              : builder.compute({Opcode::kAnd}, {count, builder.literal(31)});
  const bool left = video.opcode == Opcode::kShiftLeft;
  Value result = shift_64(builder, {video.opcode, left ? Type::kU64 : Type::kS64}, a, count);
  if (!video.saturates) return result;
  // Only 34 bits of the result take part.
  result.high = extract_field(builder, result.high, 0, 2, Type::kS32);
  result = saturate_to_word(builder, result, is_signed(video.types[0]));
  return extend_to_64(builder, result.low, Type::kS32);
}

Value combine_fields(Builder& builder, const VideoOperation& video, Value a, Value b) {
  if (video.opcode == Opcode::kCompare) {
    const Operation test = Operation{Opcode::kCompare, Type::kS64}.with_variant(video.relations);
    const Operand holds = on_64(builder, test, a, b).low;
    return builder.word(
        builder.compute({Opcode::kSelect}, {builder.literal(1), builder.literal(0), holds}));
  }
  if (video.opcode != Opcode::kAbsolute) return on_64(builder, {video.opcode, Type::kS64}, a, b);
  const Value difference = add_64(builder, Opcode::kSubtract, a, b);
  return builder.compute({Opcode::kAbsolute, Type::kS64},
                         std::array{difference.low, difference.high}, Type::kS64);
}

/// An unsigned word is only kept from going below zero, and in a field whatever is negative becomes
/// the largest value.
Value saturate_result(Builder& builder, Value value, uint32_t bits, Type type) {
  if (bits == 32)
    return is_signed(type) ? saturate_to_word(builder, value, true) : at_least(builder, value, 0);
  const uint32_t largest = (1U << (is_signed(type) ? bits - 1 : bits)) - 1;
  return on_64(builder, {Opcode::kMinimum, Type::kU64}, value, builder.literal64(largest));
}

Value primary_result(Translator& translator, const VideoOperation& video, uint32_t bits) {
  Builder& builder = translator.builder();
  const auto source = [&](size_t index) {
    const Type type = video.types[index];
    return extend_to_64(builder,
                        read_field(translator, single_field(translator, index, false), type), type);
  };
  const Value a = source(1);
  const Value b = source(2);
  if (video.opcode == Opcode::kShiftLeft || video.opcode == Opcode::kShiftRight)
    return shift_field(translator, video, a, b.low);
  Value result = combine_fields(builder, video, a, b);
  if (video.saturates) result = saturate_result(builder, result, bits, video.types[0]);
  // A sum or difference goes on as a signed word.
  const bool wraps = video.opcode == Opcode::kAdd || video.opcode == Opcode::kSubtract;
  return wraps ? extend_to_64(builder, result.low, Type::kS32) : result;
}

}  // namespace

void translate_scalar_video(Translator& translator, const Mnemonic& mnemonic) {
  static constexpr std::array kSecondary{Opcode::kAdd, Opcode::kMinimum, Opcode::kMaximum};
  Builder& builder = translator.builder();
  const VideoOperation video = take_video_operation(translator.suffixes(), mnemonic.opcode);
  const std::optional<uint8_t> secondary = translator.suffixes().take_one_of({"add", "min", "max"});
  translator.expect_operands(3, 4);
  const Selected target = single_field(translator, 0, false);
  translator.expect_operands(secondary || target.bits != 32 ? 4 : 3);
  Operand result;
  const Value primary = primary_result(translator, video, target.bits);
  if (secondary) {
    const Type type = video.types[0];
    const Value c = extend_to_64(builder, translator.read_word(3), type);
    const Operation operation{kSecondary[*secondary], is_signed(type) ? Type::kS64 : Type::kU64};
    result = on_64(builder, operation, primary, c).low;
  } else if (target.bits == 16 && field_index(target) == 1) {
    // The upper half comes from the result's upper half, and not from its lower.
    result = insert_field(builder, primary.low, 0, 16, translator.read_word(3));
  } else if (target.bits != 32) {
    result = insert_field(builder, translator.read_word(3), field_index(target), target.bits,
                          primary.low);
  } else {
    result = primary.low;
  }
  translator.write_word(target.plain, result);
}

/// Whole words count as signed, whatever their types.
void translate_video_multiply_add(Translator& translator, const Mnemonic& mnemonic) {
  Builder& builder = translator.builder();
  const VideoOperation video = take_video_operation(translator.suffixes(), mnemonic.opcode);
  const bool plus_one = translator.suffixes().take("po");
  const std::optional<uint8_t> scale = translator.suffixes().take_one_of({"shr7", "shr15"});
  translator.expect_operands(4);
  const Selected a = single_field(translator, 1, true);
  const Selected b = single_field(translator, 2, true);
  const Selected c = single_field(translator, 3, true);
  const bool negates_product = a.minus != b.minus;
  const bool signed_result =
      is_signed(video.types[1]) || is_signed(video.types[2]) || negates_product || c.minus;

  const Operand factor = read_field(translator, a, video.types[1]);
  const Value product =
      multiply_wide_32(builder, factor, read_field(translator, b, video.types[2]), Type::kS32);
  const Value addend = extend_to_64(builder, read_field(translator, c, Type::kS32), Type::kS32);
  Value result = negates_product
                     ? add_64(builder, Opcode::kSubtract, addend, product)
                     : add_64(builder, c.minus ? Opcode::kSubtract : Opcode::kAdd, product, addend);
  if (plus_one) result = add_64(builder, Opcode::kAdd, result, builder.literal64(1));
  if (scale) {
    result = shift_by(builder, Opcode::kShiftRight, signed_result ? Type::kS64 : Type::kU64, result,
                      scale == 0 ? 7 : 15);
  }
  if (video.saturates) result = saturate_to_word(builder, result, signed_result);
  translator.write_word(translator.operand(0), result.low);
}

}  // namespace warpsim
