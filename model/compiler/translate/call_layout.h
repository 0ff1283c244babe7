#pragma once

#include <vector>

#include "compiler/translate/translator.h"

// Where the results and arguments of a call lie, in the area past the caller's frame.
namespace warpsim {

enum class Passing : uint8_t {
  /// A register or number.
  kAsValue,
  /// A .param variable, which the program fills or reads itself.
  kInMemory,
  /// The same for a parameter of any size. Only its address goes to the callee.
  kByAddress,
  /// A parameter of any size, for which the call has nothing.
  kLeftOut,
};

struct CallSlot {
  const ptx::Operand* operand = nullptr;
  /// For a value, what gives it its type. Otherwise the operand's own.
  const ptx::Variable* variable = nullptr;
  bool is_result = false;
  Passing passing = Passing::kAsValue;
  uint32_t offset = 0;
};

struct CallLayout {
  const ptx::Operand* callee = nullptr;
  std::vector<CallSlot> slots;
  /// As Frame::parameter_offsets gives them.
  std::vector<uint32_t> offsets;
};

/// Of the translator's instruction, which is a call.
CallLayout lay_out_call(Translator& translator);

}  // namespace warpsim
