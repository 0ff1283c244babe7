#pragma once

#include <array>
#include <string_view>

#include "compiler/translate/handlers.h"

// Instructions on the bytes and halves of a word. They become ordinary integer operations, as they
// do in ptxas for every chip that it knows.
namespace warpsim {

/// An operand such as `a.b0` or `-a.h10`.
struct Selected {
  /// Without the selector and the sign.
  ptx::Operand plain;
  /// 8 or 16; 32 without a selector.
  uint32_t bits = 32;
  /// The selector's digits, the most significant field first.
  std::string_view fields;
  bool minus = false;
};

/// Fails unless every digit names a field within `words` words.
Selected selected_operand(Translator& translator, size_t index, uint32_t words);

/// What the suffixes say.
struct VideoOperation {
  /// Its kAbsolute is of the difference, and its kDivide is the average.
  Opcode opcode{};
  /// Of the result and the two sources: .u32 or .s32.
  std::array<Type, 3> types{};
  bool saturates = false;
  /// For kCompare.
  uint8_t relations = 0;
};

VideoOperation take_video_operation(Suffixes& suffixes, Opcode opcode);

/// A field of a word, extended as `type` is.
Operand extract_field(Builder& builder, Operand word, uint32_t index, uint32_t bits, Type type);
Operand insert_field(Builder& builder, Operand word, uint32_t index, uint32_t bits, Operand field);

/// vadd and its kin, which work on one field of each source.
void translate_scalar_video(Translator& translator, const Mnemonic& mnemonic);
void translate_video_multiply_add(Translator& translator, const Mnemonic& mnemonic);

}  // namespace warpsim
