#pragma once

#include <cstdint>

#include "isa/operation.h"

// sv/sp_pkg.sv, in C++.
namespace warpsim::rtl {

enum class Op : uint8_t {
  kNone,
  kMove,
  kSelect,
  kAdd,
  kSubtract,
  kAddCarry,
  kSubtractCarry,
  kNegate,
  kAbsolute,
  kMinimum,
  kMaximum,
  kCompare,
  kAnd,
  kOr,
  kXor,
  kNot,
  kShiftLeft,
  kShiftRight,
  kFunnelLeft,
  kFunnelRight,
  kMultiplyAdd,
  kMultiplyAddHigh,
  kFloatAbsolute,
  kFloatMinimum,
  kFloatMaximum,
  kFloatCompare,
  kFloatToInteger,
  kIntegerToFloat,
  kFloatAdd,
  kFloatMultiply,
  kFloatFused,
  kFloatTruncated,
};

enum class Size : uint8_t { k16, k24, k32, k64 };

struct Control {
  Op op = Op::kNone;
  Size size = Size::k32;
  bool is_signed = false;
  Rounding rounding = Rounding::kNearestEven;
  /// A set of Relation.
  uint8_t relation = 0;
  bool flush = false;
  bool saturate = false;
  bool negate_product = false;
  bool negate_addend = false;

  /// As control_i.
  [[nodiscard]] constexpr uint32_t packed() const {
    const auto at = [](auto field, uint32_t bit) { return static_cast<uint32_t>(field) << bit; };
    return at(op, 0) | at(size, 5) | at(is_signed, 7) | at(rounding, 8) | at(relation, 10) |
           at(flush, 14) | at(saturate, 15) | at(negate_product, 16) | at(negate_addend, 17);
  }
};

}  // namespace warpsim::rtl
