#pragma once

#include <span>

#include "isa/semantics.h"

// The instruction table, a family to a file. Within a family the fast special cases come first.
namespace warpsim {

std::span<const Form> integer_forms();
std::span<const Form> bit_forms();
std::span<const Form> float_forms();
std::span<const Form> compare_forms();
std::span<const Form> convert_forms();
std::span<const Form> collective_forms();

inline constexpr TypeSet kInt16{Type::kU16, Type::kS16};
inline constexpr TypeSet kInt32{Type::kU32, Type::kS32};
inline constexpr TypeSet kInt64{Type::kU64, Type::kS64};
inline constexpr TypeSet kHalves{Type::kF16, Type::kBf16, Type::kF16x2, Type::kBf16x2};

}  // namespace warpsim
